//! `check --external`: asks lychee about the links to other sites. kbcheck itself opens no connection.
//!
//! `hosts` decides which addresses may be asked, and `lychee` runs the program and reads its answers.

mod hosts;
mod lychee;

use std::collections::{BTreeMap, BTreeSet};

pub use hosts::Private;
use lychee::Answer;

use crate::analysis::{Analysis, EarlierTexts};
use crate::error::Result;
use crate::page::{Link, Page, addresses};
use crate::rules::url_dead;
use crate::site::decoded;
use crate::text::counted;

/// Each page with the addresses in it.
pub fn addresses_of(analysis: &Analysis) -> Vec<(String, Vec<Link<'static>>)> {
    analysis.study_pages(|file, page| Some((file.to_owned(), addresses::all_in(page))))
}

/// No server sees the fragment.
fn request_of<'a>(address: &'a Link) -> &'a str {
    address.target.split('#').next().unwrap_or_default()
}

/// Adds a fault for each dead address, and returns a sentence on what was asked. With `earlier`, the
/// addresses that the KB had before are left alone.
pub fn check(
    analysis: &mut Analysis,
    earlier: Option<&EarlierTexts>,
    private: Private,
) -> Result<String> {
    let mut pages = addresses_of(analysis);
    let mut old = BTreeSet::new();
    if let Some(earlier) = earlier {
        let unchanged = pages
            .extract_if(.., |(file, _)| !earlier.is_changed(file))
            .flat_map(|(_, own)| own);
        let parsed = earlier
            .all()
            .filter_map(|text| Page::parse(text, Default::default()).ok());
        old.extend(
            unchanged
                .chain(parsed.flat_map(|page| addresses::all_in(&page)))
                .map(|it| request_of(&it).to_owned()),
        );
    }
    let root = analysis.root();
    pages.retain(|(file, _)| analysis.is_in_scope(file) && !root.is_verbatim(file));
    let is_wanted = |it: &&Link| {
        !it.doubtful
            && !old.contains(request_of(it))
            && !root.config.links.ignore.matches(&decoded(&it.target))
    };
    let wanted: BTreeSet<&str> = pages
        .iter()
        .flat_map(|(_, own)| own)
        .filter(is_wanted)
        .map(request_of)
        .collect();
    let asked: Vec<&str> = wanted
        .iter()
        .copied()
        .filter(|url| hosts::may_ask(url, private))
        .collect();
    let mut answers: BTreeMap<&str, Answer> = asked
        .iter()
        .copied()
        .zip(lychee::ask(&asked, private)?)
        .collect();

    let is_offline = !asked.is_empty()
        && answers
            .values()
            .all(|it| matches!(it, Answer::NoSuchHost | Answer::None));
    if is_offline {
        // Without a network, no name resolves.
        answers.clear();
    }
    for (file, own) in &pages {
        for address in own.iter().filter(|it| !it.doubtful) {
            let answer = match answers.get(request_of(address)) {
                Some(Answer::Status(code @ (404 | 410))) => format!("its server answers {code}"),
                Some(Answer::NoSuchHost) => "there is no such host".to_owned(),
                _ => continue,
            };
            analysis.add_fault(file, &url_dead::RULE, url_dead::fault(address, &answer));
        }
    }
    let links = counted(asked.len(), "external link");
    if is_offline {
        return Ok(format!(
            "Asked about {links}, and no server answered, so none was checked. Is the network down?"
        ));
    }
    let is_certain = |it: &&Answer| {
        matches!(
            it,
            Answer::Status(200..300 | 404 | 410) | Answer::NoSuchHost
        )
    };
    let unsure = asked.len() - answers.values().filter(is_certain).count();
    let withheld = wanted.len() - asked.len();
    Ok(format!(
        "Asked about {links}. Not checked: {unsure} without a certain answer, and {withheld} that are samples, private or secret."
    ))
}
