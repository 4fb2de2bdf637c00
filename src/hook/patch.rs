//! The files that a Codex `apply_patch` names, and what it writes in them.

use super::written::{Hunk, Written};

const HEADERS: [&str; 4] = [
    "*** Add File:",
    "*** Update File:",
    "*** Move to:",
    "*** Delete File:",
];

/// Each once, in order. A line of content starts with a space, `+` or `-`, so it cannot pose as a header.
pub fn files(patch: &str) -> Vec<&str> {
    let mut seen = rustc_hash::FxHashSet::default();
    let named = patch
        .lines()
        .filter_map(|line| HEADERS.iter().find_map(|header| line.strip_prefix(header)));
    named
        .map(str::trim)
        .filter(|file| !file.is_empty() && seen.insert(*file))
        .collect()
}

/// What the patch writes in the file of this name.
pub(super) fn written<'a>(patch: &'a str, name: &str) -> Written<'a> {
    let [add, update, move_to, _] = HEADERS;
    let mut hunks: Vec<Hunk> = Vec::new();
    let mut is_ours = false;
    for line in patch.lines() {
        let names = |header| line.strip_prefix(header).map(|file| file.trim() == name);
        if names(add) == Some(true) {
            return Written::WholePage;
        } else if let Some(is_named) = names(update).or(names(move_to)) {
            is_ours = is_named;
            hunks.push(Hunk::default());
        } else if line.starts_with("***") {
            is_ours &= line.starts_with("*** End of File");
        } else if is_ours && line.starts_with("@@") {
            hunks.push(Hunk::default());
        } else if is_ours && let Some(hunk) = hunks.last_mut() {
            hunk.push(line);
        }
    }
    Written::Hunks(hunks)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_headers_name_files() {
        let patch = "*** Begin Patch\r\n*** Update File: a.md\r\n*** Move to: new name.md\r\n+*** Add File: b.md\r\n*** Update File: a.md\r\n";
        assert_eq!(super::files(patch), ["a.md", "new name.md"]);
    }
}
