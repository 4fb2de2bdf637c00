//! Moves translations with their source, and tells the user of those that stay behind.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::relocation::Renames;
use crate::analysis::Analysis;
use crate::edit::Moves;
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

/// Adds a move for each translation of a page or folder, where the config or the site says which those are.
pub fn with_translations(analysis: &Analysis, mut moves: Moves) -> Moves {
    let tree = &analysis.workspace().tree;
    let named: Vec<(String, String)> = moves
        .iter()
        .filter_map(|(from, to)| tree.name(from).zip(tree.name(to)))
        .collect();
    for (from, to) in named {
        let (old, new) = (
            places_of_translations(&analysis.view(), &from),
            places_of_translations(&analysis.view(), &to),
        );
        for (layout, old) in &old {
            let file = tree.path(old);
            if let Some(new) = new.get(layout).filter(|new| *new != old)
                && tree.root.storage.status(&file).is_ok()
                && moves.after(&file) == file
            {
                moves.add(file, tree.path(new));
            }
        }
    }
    moves
}

/// Where the translations of a source page or folder would be, each under a key for its language and layout.
fn places_of_translations(kb: &KbInput, file: &str) -> BTreeMap<String, String> {
    let mut places: BTreeMap<String, String> = kb
        .resolver
        .sites
        .of(file)
        .translation_places(file)
        .into_iter()
        .collect();
    let Some(settings) = kb
        .config
        .translations
        .as_ref()
        .filter(|_| places.is_empty())
    else {
        return places;
    };
    let is_locale = |name: &str| {
        settings
            .all_locales()
            .any(|locale| locale.eq_ignore_ascii_case(name))
    };
    let neutral = match Localized::of(file, is_locale) {
        Some(own) if !own.locale.eq_ignore_ascii_case(&settings.source) => return places,
        Some(own) => own.neutral(),
        None => file.to_owned(),
    };
    for layout in kb
        .index
        .members()
        .filter_map(|(_, page)| Localized::of(&page.path, is_locale))
    {
        if !layout.locale.eq_ignore_ascii_case(&settings.source)
            && let Some(key) = layout.sibling(&path::child(layout.scope(), "a.md"), layout.locale)
            && !places.contains_key(&key)
        {
            places.extend(
                layout
                    .sibling(&neutral, layout.locale)
                    .map(|place| (key, place)),
            );
        }
    }
    places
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
        "not moved: {} in other languages: {}{more}; move those too, or set `[translations]` so that they follow their source",
        counted(behind.len(), "page"),
        shown.join(", ")
    ))
}
