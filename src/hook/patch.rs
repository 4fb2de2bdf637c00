//! The files that a Codex `apply_patch` names.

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

#[cfg(test)]
mod tests {
    #[test]
    fn only_headers_name_files() {
        let patch = "*** Begin Patch\r\n*** Update File: a.md\r\n*** Move to: new name.md\r\n+*** Add File: b.md\r\n*** Update File: a.md\r\n";
        assert_eq!(super::files(patch), ["a.md", "new name.md"]);
    }
}
