use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::index::Verdict;
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "note-missing",
    severity: Severity::Medium,
    summary: "A wikilink names no note",
    explanation: "In a vault, such a link is also how people plan a note, so it warns unless raised. \
        Outside an Obsidian vault, `[[…]]` may be no link at all, and never blocks.",
    example: &[("a.md", "See [[Road map]].\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    kb.failures(|failure| {
        let link = &failure.link;
        let Verdict::Missing(missing) = &failure.verdict else {
            return None;
        };
        missing.is_note.then(|| {
            let help = match kb.index.suggest_destination(failure.page, link, missing) {
                Some(note) => format!("did you mean {}?", quoted(&note)),
                None => "write the note, or remove the link".to_owned(),
            };
            Fault::new(
                link.span.clone(),
                link.target,
                format!("there is no note {}", quoted(link.destination().path)),
                help,
            )
        })
    })
}
