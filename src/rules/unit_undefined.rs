//! `unit-undefined`: unit numbers in prose that no page has as its id.

use std::collections::BTreeSet;
use std::ops::Bound;

use super::units::{Mention, leading_id};
use super::{KbFaults, KbInput, unit_titles};
use crate::finding::{Fault, Rule, Severity};
use crate::text::path;

pub const RULE: Rule = Rule {
    name: "unit-undefined",
    severity: Severity::High,
    summary: "Prose names a unit that no page has as its id",
    explanation: "Set `id-from` on a collection to turn it on. A number blocks if it can be nothing else, as `04-9` can, \
        or if \"see\", \"unit\", 見 or a real unit beside it says what it is. Dates, ranges, figures and serial numbers pass; what may be either only warns. \
        So does a title after the number that shares no word with the unit's own.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nid-from = \"file-name\"\n",
        ),
        ("04-1-hooks.md", "For skills, see 04-2.\n"),
    ],
    repaired: &[("04-2-skills.md", "# Skills\n")],
};

/// Whether a number in prose names a unit.
#[derive(PartialEq)]
enum Likelihood {
    Unlikely,
    Possible,
    Certain,
}

impl Likelihood {
    fn certain_if(is_certain: bool) -> Self {
        if is_certain {
            Self::Certain
        } else {
            Self::Possible
        }
    }
}

struct Units<'a> {
    ids: BTreeSet<&'a str>,
    /// Chapters are written with a leading zero.
    is_padded: bool,
    most_chapter_digits: usize,
    most_unit_digits: usize,
}

impl<'a> Units<'a> {
    /// `None` if no page's id is a unit number.
    fn of(kb: &KbInput<'a>) -> Option<Self> {
        let page_ids = kb
            .index
            .iter()
            .filter_map(|(page, _)| kb.facts[page].configured().id.as_ref());
        let ids: BTreeSet<&str> = page_ids.filter_map(|id| leading_id(&id.text)).collect();
        let most_digits = |part: usize| {
            ids.iter()
                .filter_map(|id| id.split('-').nth(part))
                .map(str::len)
                .max()
        };
        let mut units = Self {
            is_padded: ids
                .iter()
                .any(|id| id.starts_with('0') && !id.starts_with("0-")),
            most_chapter_digits: most_digits(0)?,
            most_unit_digits: most_digits(1)?,
            ids,
        };
        // A unit in a folder that no collection covers yet exists all the same.
        for member in kb
            .members()
            .filter(|member| member.facts.configured().id.is_none())
        {
            units.ids.extend(leading_id(path::stem(member.path)));
        }
        Some(units)
    }

    fn starting_with(&self, prefix: String) -> impl Iterator<Item = &'a str> {
        self.ids
            .range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded))
            .copied()
            .take_while(move |id| id.starts_with(&prefix))
    }

    fn has_chapter(&self, chapter: &str) -> bool {
        self.starting_with(format!("{chapter}-")).next().is_some()
    }

    /// A unit that has only parts, such as `04-6-1`, exists too.
    fn has(&self, id: &str) -> bool {
        self.starting_with(id.to_owned())
            .any(|known| !known[id.len()..].starts_with(|c: char| c.is_ascii_digit()))
    }

    /// Whether a list of mentions has one that is plainly a unit.
    fn is_list_of_units(&self, list: &[Mention]) -> bool {
        list.iter().any(|mention| {
            self.has(&mention.id) && (mention.id.starts_with('0') || list[0].is_cued)
        })
    }

    fn likelihood(&self, mention: &Mention, is_among_units: bool) -> Likelihood {
        let (chapter, unit) = mention.id.split_once('-').unwrap_or_default();
        let (Ok(first), Ok(second)) = (chapter.parse::<u32>(), unit.parse::<u32>()) else {
            return Likelihood::Unlikely;
        };
        if chapter.len() > self.most_chapter_digits.max(2)
            || unit.len() > self.most_unit_digits.max(2)
        {
            return Likelihood::Unlikely;
        }
        if self.is_padded && chapter.len() == 1 {
            let lost_its_zero = mention.is_cued && self.has_chapter(&format!("0{chapter}"));
            return if lost_its_zero {
                Likelihood::Possible
            } else {
                Likelihood::Unlikely
            };
        }

        let has_zero = chapter.len() > 1 && chapter.starts_with('0');
        let has_chapter = self.has_chapter(chapter);
        let may_be_range = !has_zero && first < second;
        let counts_nothing = has_chapter && !mention.precedes_word;
        // `06-15` may be a day, and `09-17` office hours.
        let may_be_date = chapter.len() == 2 && unit.len() == 2;
        if is_among_units {
            Likelihood::certain_if(counts_nothing || !may_be_range)
        } else if mention.is_cued && may_be_date && !has_chapter && self.most_unit_digits == 1 {
            Likelihood::Possible
        } else if mention.is_cued {
            Likelihood::certain_if(!may_be_range || counts_nothing && !self.is_padded && first > 1)
        } else if has_zero && !may_be_date {
            if self.is_padded {
                Likelihood::Certain
            } else {
                Likelihood::Unlikely
            }
        } else if has_chapter && !may_be_range {
            Likelihood::Possible
        } else {
            Likelihood::Unlikely
        }
    }

    fn fault(&self, mention: &Mention) -> Fault {
        const MOST_LISTED: usize = 12;
        let chapter = mention.id.split('-').next().unwrap_or_default();
        let siblings: Vec<&str> = self
            .starting_with(format!("{chapter}-"))
            .take(MOST_LISTED)
            .collect();
        let mut help = "name a unit that exists, or write that unit".to_owned();
        if !siblings.is_empty() {
            help += &format!("; chapter {chapter} has {}", siblings.join(", "));
        }
        let message = format!("there is no unit `{}`", mention.id);
        Fault::new(mention.span.clone(), &*mention.id, message, help)
    }
}

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let Some(units) = Units::of(kb) else {
        return Vec::new();
    };
    // A page that could not be read may be the unit.
    let knows_all = kb
        .members()
        .all(|member| !member.facts.configured().is_unread);
    let mut faults = unit_titles::check(kb);
    for member in kb.members() {
        for list in member
            .facts
            .configured()
            .mentions
            .chunk_by(|_, next| next.continues_list)
        {
            let is_among_units = units.is_list_of_units(list);
            for mention in list.iter().filter(|mention| !units.has(&mention.id)) {
                let likelihood = units.likelihood(mention, is_among_units);
                if likelihood != Likelihood::Unlikely {
                    let is_certain = likelihood == Likelihood::Certain && knows_all;
                    faults.push((member.path, units.fault(mention).certain_if(is_certain)));
                }
            }
        }
    }
    faults
}
