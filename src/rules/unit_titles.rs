//! The title that prose gives a unit, against the one that its page has.

use std::collections::{BTreeMap, BTreeSet};

use super::units::{Mention, leading_id};
use super::{KbFaults, KbInput};
use crate::finding::Fault;
use crate::page::Page;
use crate::text::script::is_cjk;
use crate::text::{Span, path, quoted};

/// The page's title, less the unit number that opens it.
pub fn of_page(page: &Page) -> Option<Box<str>> {
    let field = page.frontmatter.get("title").text().map(str::to_owned);
    let title = field.or_else(|| Some(page.headings.first()?.text()))?;
    let rest = &title[leading_id(&title).map_or(0, str::len)..];
    Some(
        rest.trim_start_matches(|c: char| !c.is_alphanumeric())
            .into(),
    )
}

/// The words after a number, if they are quoted, end a link's text, or are capitalized.
pub fn written_after(source: &str, number: &Span) -> Option<Box<str>> {
    const LONGEST: usize = 120;
    let rest = &source[number.end..source.floor_char_boundary(number.end + LONGEST)];
    let rest = rest.lines().next()?.trim_start_matches([' ', ':', '：']);
    let title = if let Some(quoted) = rest.strip_prefix(['「', '《', '“', '"']) {
        quoted.split_once(['」', '》', '”', '"'])?.0
    } else if source[..number.start].ends_with('[') {
        rest.split_once("](")?.0
    } else {
        let words = rest.split_inclusive(' ');
        let capitalized = words.take_while(|word| word.starts_with(char::is_uppercase));
        let run = &rest[..capitalized.map(str::len).sum()];
        run.split([',', '.', ';', ')', '|']).next()?
    };
    Some(title.trim())
        .filter(|title| title.chars().count() > 1)
        .map(Into::into)
}

/// Words by their first letters, so that endings do not matter, and CJK text by each pair of letters.
fn terms(title: &str) -> BTreeSet<String> {
    let lower = title.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphabetic() || is_cjk(c));
    let words = words.filter(|word| word.len() > 1);
    let mut terms: BTreeSet<String> = words.map(|word| word.chars().take(4).collect()).collect();
    let letters: Vec<char> = lower.chars().filter(|c| is_cjk(*c)).collect();
    terms.extend(letters.windows(2).map(String::from_iter));
    terms
}

/// Whether `written` is in the script of one of a unit's names, and shares no term with any.
fn is_another(written: &str, names: &[&str]) -> bool {
    let own = terms(written);
    let has_cjk = |text: &str| text.contains(is_cjk);
    !own.is_empty()
        && names
            .iter()
            .any(|name| has_cjk(name) == has_cjk(written) && !terms(name).is_empty())
        && names.iter().all(|name| terms(name).is_disjoint(&own))
}

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut names = BTreeMap::<&str, Vec<&str>>::new();
    for page in kb.members() {
        if let (Some(id), Some(title)) =
            (&page.facts.configured().id, &page.facts.configured().title)
        {
            names
                .entry(&id.text)
                .or_default()
                .extend([&**title, path::stem(page.path)]);
        }
    }
    let fault = |mention: &Mention| {
        let (written, names) = (mention.title.as_ref()?, names.get(&*mention.id)?);
        if !mention.is_cued && !mention.id.starts_with('0') || !is_another(written, names) {
            return None;
        }
        let message = format!(
            "unit `{}` is {}, not {}",
            mention.id,
            quoted(names[0]),
            quoted(written)
        );
        let subject = format!("{} {written}", mention.id);
        let help = "correct the number or the title";
        Some(Fault::new(mention.span.clone(), subject, message, help).certain_if(false))
    };
    let mut faults = Vec::new();
    for page in kb.members() {
        faults.extend(
            page.facts
                .configured()
                .mentions
                .iter()
                .filter_map(fault)
                .map(|it| (page.path, it)),
        );
    }
    faults
}
