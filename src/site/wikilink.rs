//! Finds a note by its name, as wikilinks do.

use rustc_hash::FxHashSet;

use super::lookup::Lookup;
use super::target::{Request, Target};
use crate::page::LinkKind;
use crate::text::path;

const MOST_NAMESAKES: usize = 32;

const ATTACHMENTS: [&str; 24] = [
    "png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "bmp", "pdf", "mp3", "wav", "m4a", "ogg",
    "flac", "3gp", "mp4", "webm", "ogv", "mov", "mkv", "canvas", "base", "zip", "csv",
];

/// A path from the note or from `root`, else any path in `root` with that ending, in any letter case.
pub fn find_note(root: &str, request: Request, lookup: &Lookup) -> Target {
    let name = request.path.trim();
    let forms = [".md", "", ".mdx"].map(|extension| [name, extension].concat());
    let starts = [path::parent(request.from), root];
    let paths = forms
        .iter()
        .flat_map(|form| starts.iter().filter_map(|start| path::join(start, form)));
    let mut missing = match lookup.file(paths) {
        Target::Missing(missing) => missing,
        found => return found,
    };

    let mut endings: Vec<&str> = forms.iter().map(|it| it.trim_start_matches('/')).collect();
    // Otherwise each of these has one of those endings.
    if name.contains("./") || name.contains("//") {
        endings.extend(missing.tried.iter().map(String::as_str));
    }
    let mut seen = FxHashSet::default();
    let namesakes: Vec<String> = endings
        .into_iter()
        .flat_map(|ending| lookup.ending_with(ending))
        .filter(|file| path::within(root, file).is_some())
        .take(MOST_NAMESAKES)
        .filter(|file| seen.insert(*file))
        .map(str::to_owned)
        .collect();
    if !namesakes.is_empty() {
        return Target::OneOf(namesakes);
    }
    missing.is_note = request.kind != LinkKind::Image && !path::has_extension(name, &ATTACHMENTS);
    Target::Missing(missing)
}
