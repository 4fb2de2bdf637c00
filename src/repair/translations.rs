//! Tells the user of translations that a move leaves behind.

use rustc_hash::FxHashMap;

use super::relocation::Renames;
use crate::rules::KbInput;
use crate::text::locale::{Localized, is_tag};
use crate::text::{counted, path, quoted};

struct Version<'a> {
    file: &'a str,
    /// Empty if its path names none.
    locale: &'a str,
}

/// A page's path in its content folder, less its language and extension.
fn neutral_name(kb: &KbInput, file: &str) -> String {
    let folder = kb.resolver.sites.of(file).content_folder(file);
    let inside = folder
        .and_then(|folder| path::within(folder, file))
        .unwrap_or(file);
    let neutral = Localized::of(inside, is_tag).map_or(inside.to_owned(), |it| it.neutral());
    path::without_extension(&neutral).to_owned()
}

pub fn left_behind(kb: &KbInput, renames: &Renames) -> Option<String> {
    const MOST_SHOWN: usize = 5;
    let mut versions: FxHashMap<String, Vec<Version>> = FxHashMap::default();
    for (_, page) in kb.index.members() {
        let file = page.path.as_str();
        let locale = Localized::of(file, is_tag).map_or("", |it| it.locale);
        versions
            .entry(neutral_name(kb, file))
            .or_default()
            .push(Version { file, locale });
    }
    let mut behind = Vec::new();
    for versions in versions.values() {
        let Some(moved) = versions.iter().find(|it| renames.moves(it.file)) else {
            continue;
        };
        let stays = |it: &&Version| it.locale != moved.locale && !renames.moves(it.file);
        behind.extend(
            versions
                .iter()
                .filter(stays)
                .map(|it| path::relative(kb.root, it.file)),
        );
    }
    behind.sort_unstable();
    let shown: Vec<String> = behind
        .iter()
        .take(MOST_SHOWN)
        .map(|file| quoted(file))
        .collect();
    let more = if behind.len() > MOST_SHOWN {
        ", …"
    } else {
        ""
    };
    behind.first()?;
    Some(format!(
        "not moved: {} in other languages: {}{more}",
        counted(behind.len(), "page"),
        shown.join(", ")
    ))
}
