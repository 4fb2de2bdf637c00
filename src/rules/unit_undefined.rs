use std::collections::BTreeSet;

use super::units::{Mention, leading_id};
use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};

pub const RULE: Rule = Rule {
    name: "unit-undefined",
    severity: Severity::High,
    summary: "Prose names a unit that no page has as its id",
    explanation: "Set `id-from` on a collection to turn it on. A number blocks if it can be nothing else, as `04-9` can, \
        or if \"see\", \"unit\", 見 or a real unit beside it says what it is. Dates, ranges, figures and serial numbers pass; what may be either only warns.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nid-from = \"file-name\"\n",
        ),
        ("04-1-hooks.md", "For skills, see 04-2.\n"),
    ],
};

struct Units<'a> {
    ids: BTreeSet<&'a str>,
    /// Chapters are written with a leading zero.
    is_padded: bool,
    /// The most digits that a chapter has, and that a unit has.
    widths: (usize, usize),
}

impl<'a> Units<'a> {
    fn starting_with(&self, prefix: String) -> impl Iterator<Item = &'a str> {
        self.ids
            .range::<str, _>((
                std::ops::Bound::Included(prefix.as_str()),
                std::ops::Bound::Unbounded,
            ))
            .copied()
            .take_while(move |id| id.starts_with(&prefix))
    }

    /// A unit that has only parts, such as `04-6-1`, exists too.
    fn has(&self, id: &str) -> bool {
        self.starting_with(id.to_owned())
            .any(|known| !known[id.len()..].starts_with(|c: char| c.is_ascii_digit()))
    }

    /// Whether the mention is certainly a unit, or `None` if it most likely is not.
    fn certainty(&self, mention: &Mention, beside_unit: bool) -> Option<bool> {
        let (chapter, unit) = mention.id.split_once('-')?;
        let (first, second): (u32, u32) = (chapter.parse().ok()?, unit.parse().ok()?);
        let has_zero = chapter.len() > 1 && chapter.starts_with('0');
        if chapter.len() > self.widths.0.max(2) || unit.len() > self.widths.1.max(2) {
            return None;
        } else if self.is_padded && chapter.len() == 1 {
            return (mention.is_cued
                && self.starting_with(format!("0{chapter}-")).next().is_some())
            .then_some(false);
        }
        let has_chapter = self.starting_with(format!("{chapter}-")).next().is_some();
        let may_be_range = !has_zero && first < second;
        // `06-15` may be a day, and `09-17` office hours.
        let may_be_date = chapter.len() == 2 && unit.len() == 2;
        match () {
            () if beside_unit => Some(has_chapter && !mention.precedes_word || !may_be_range),
            () if mention.is_cued && may_be_date && !has_chapter && self.widths.1 == 1 => {
                Some(false)
            }
            () if mention.is_cued => Some(
                has_zero
                    || !may_be_range
                    || has_chapter && !mention.precedes_word && !self.is_padded && first > 1,
            ),
            () if has_zero && !may_be_date => self.is_padded.then_some(true),
            () => (has_chapter && !may_be_range).then_some(false),
        }
    }
}

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let ids: BTreeSet<&str> = kb
        .facts
        .iter()
        .filter_map(|facts| leading_id(&facts.id.as_ref()?.text))
        .collect();
    let width = |part: usize| {
        ids.iter()
            .filter_map(|id| id.split('-').nth(part))
            .map(str::len)
            .max()
            .unwrap_or_default()
    };
    let is_padded = ids
        .iter()
        .any(|id| id.starts_with('0') && !id.starts_with("0-"));
    let mut units = Units {
        is_padded,
        widths: (width(0), width(1)),
        ids,
    };
    if !units.ids.is_empty() {
        // A unit in a folder that no collection covers yet exists all the same.
        let outside = kb.members().filter(|(_, facts)| facts.id.is_none());
        units.ids.extend(
            outside.filter_map(|(page, _)| leading_id(crate::text::path::stem(&page.path))),
        );
    }
    // A page that could not be read may be the unit.
    let knows_all = kb.members().all(|(_, facts)| !facts.is_unread);
    let mut faults = Vec::new();
    for (page, facts) in kb.members().filter(|_| !units.ids.is_empty()) {
        for list in facts.mentions.chunk_by(|_, next| next.continues_list) {
            let beside_unit = list.iter().any(|mention| {
                units.has(&mention.id) && (mention.id.starts_with('0') || list[0].is_cued)
            });
            for mention in list.iter().filter(|mention| !units.has(&mention.id)) {
                let Some(certain) = units.certainty(mention, beside_unit) else {
                    continue;
                };
                let chapter = mention.id.split('-').next().unwrap_or_default();
                let siblings: Vec<&str> = units
                    .starting_with(format!("{chapter}-"))
                    .take(12)
                    .collect();
                let help = match siblings.is_empty() {
                    true => "name a unit that exists, or write that unit".to_owned(),
                    false => format!(
                        "name a unit that exists, or write that unit; chapter {chapter} has {}",
                        siblings.join(", ")
                    ),
                };
                let fault = Fault::new(
                    mention.span.clone(),
                    &*mention.id,
                    format!("there is no unit `{}`", mention.id),
                    help,
                );
                faults.push((page.path.as_str(), fault.certain_if(certain && knows_all)));
            }
        }
    }
    faults
}
