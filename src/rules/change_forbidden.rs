//! `change-forbidden`: what a change did to files that a collection's `changes` protects.

use rustc_hash::FxHashSet;

use super::change::Versions;
use super::{Change, KbFaults, KbInput};
use crate::config::Changes;
use crate::finding::{Fault, Rule, Severity};
use crate::index::{LinkSnapshot, LinkState};
use crate::text::counted;

pub const RULE: Rule = Rule {
    name: "change-forbidden",
    severity: Severity::High,
    summary: "The change edited or removed what its collection keeps as it is",
    explanation: "Set `changes` on a collection to turn it on. With `add-only`, no page may be edited, and no file removed or moved. With `append-only`, \
        a page's lines must all stay, in their order, and new ones may go anywhere. It needs a change, so only the hooks and `--since` report it.",
    example: &[
        ("kbcheck.toml", CONFIG),
        ("log.md", "- Tuesday: released.\n"),
    ],
    repaired: &[("kbcheck.toml", CONFIG), ("log.md", "- Monday: tested.\n")],
};

const CONFIG: &str = "[[collection]]\npages = \"log.md\"\nchanges = \"append-only\"\n";

pub fn check_change<'a>(kb: &KbInput<'a>, change: &Change<'a>) -> KbFaults<'a> {
    let mut faults = Vec::new();
    if kb
        .config
        .collections
        .iter()
        .all(|collection| collection.changes.is_none())
    {
        return faults;
    }
    let limit_of = |file: &str| {
        kb.collections_of(file)
            .iter()
            .filter_map(|collection| collection.changes)
            .max()
    };
    let mut report = |file: &'a str, deed: String| {
        let help = format!(
            "undo what `{}` shows, and put any correction in a new page or entry",
            change.diff_command(kb, file)
        );
        faults.push((
            file,
            Fault::in_file("", format!("this change {deed}"), help),
        ));
    };
    for file in change
        .before
        .files
        .iter()
        .filter(|file| !kb.resolver.files.is_file(file) && limit_of(file).is_some())
    {
        report(file, "removed a file that must stay".to_owned());
    }
    for page in kb.members().filter_map(|page| change.versions(page)) {
        let has_other_fields = page.before.frontmatter_hash != page.now.record.frontmatter_hash;
        match limit_of(page.now.path).filter(|_| page.is_edited() || has_other_fields) {
            None => {}
            Some(limit) if !has_other_fields && only_follows_links(kb, change, page, limit) => {}
            Some(Changes::AddOnly) => report(
                page.now.path,
                "edited a page that must stay as it was saved".to_owned(),
            ),
            Some(Changes::AppendOnly) => {
                let count = displaced_lines(&page.before.body.lines, &page.now.record.body.lines);
                if count > 0 {
                    let lines = counted(count, "line");
                    report(
                        page.now.path,
                        format!("rewrote, moved or removed {lines} of a page that may only grow"),
                    );
                }
            }
        }
    }
    faults
}

/// Whether no more lines were rewritten than the page had links to what the change moved or reworded.
/// Those links must follow, or they would block in turn.
fn only_follows_links(kb: &KbInput, change: &Change, page: Versions, limit: Changes) -> bool {
    let (old, new) = (&page.before.body.lines, &page.now.record.body.lines);
    let kept: FxHashSet<u32> = page
        .now
        .record
        .links()
        .map(|link| LinkSnapshot::hash_of(&link))
        .collect();
    let was_changed = |file: &str| match kb.index.page_at(file) {
        Some(target) => change
            .earlier(target)
            .is_some_and(|it| it.body.hash != kb.index[target].body.hash),
        None => !kb.resolver.files.is_file(file),
    };
    let had_to_follow = |link: &&LinkSnapshot| {
        !kept.contains(&link.hash)
            && matches!(link.state, LinkState::Reached(file) if was_changed(&change.before.files[file as usize]))
    };
    let rewritten = old
        .iter()
        .zip(new.iter())
        .filter(|(one, other)| one != other)
        .count();
    let keeps_its_lines =
        new.len() == old.len() || limit == Changes::AppendOnly && new.len() > old.len();
    keeps_its_lines && rewritten <= page.before.links.iter().filter(had_to_follow).count()
}

/// How many of the old lines are gone. If all are there in another order, that counts as one.
fn displaced_lines(old: &[u32], new: &[u32]) -> usize {
    let mut rest = new.iter();
    if old.iter().all(|line| rest.any(|other| other == line)) {
        return 0;
    }
    let kept: FxHashSet<_> = new.iter().collect();
    old.iter()
        .filter(|line| !kept.contains(line))
        .count()
        .max(1)
}
