//! Path patterns as people write them.

use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet};

use crate::text::{nfc, path};

/// `*` stays within a folder and `**` crosses folders. A pattern that matches a folder matches all that it holds.
#[derive(Debug, Clone, Default)]
pub struct Globs {
    /// Patterns that only name a file or folder. Most do, and these cost nothing to compile.
    literals: Vec<String>,
    others: Vec<Glob>,
    /// Compiled when first used, since the formatter hook reads the config and needs few of its globs.
    compiled: OnceLock<GlobSet>,
    pub patterns: Vec<String>,
}

impl Globs {
    /// Fails with the pattern at fault and the cause.
    pub fn new(patterns: &[String]) -> Result<Self, (String, String)> {
        let (mut literals, mut others) = (Vec::new(), Vec::new());
        for written in patterns {
            let pattern = nfc(written).replace('\\', "/");
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            let folder = if pattern == "**" {
                ""
            } else {
                pattern.strip_suffix("/**").unwrap_or(pattern)
            };
            if pattern.starts_with('!') {
                return Err((written.clone(), "a pattern cannot be negated".to_owned()));
            } else if folder.contains(['*', '?', '[', '{']) {
                let glob = GlobBuilder::new(folder).literal_separator(true).build();
                others.push(glob.map_err(|error| (written.clone(), error.kind().to_string()))?);
            } else {
                literals.push(folder.to_owned());
            }
        }
        Ok(Self {
            literals,
            others,
            compiled: OnceLock::new(),
            patterns: patterns.to_vec(),
        })
    }

    pub fn matches(&self, file: &str) -> bool {
        if self.patterns.is_empty() {
            return false;
        }
        let file = nfc(file.trim_matches('/'));
        let mut folders = std::iter::once(file.as_ref())
            .chain(path::ancestors(&file).filter(|folder| !folder.is_empty()));
        self.literals
            .iter()
            .any(|literal| path::within(literal, &file).is_some())
            || !self.others.is_empty()
                && folders.any(|folder| {
                    self.compiled
                        .get_or_init(|| GlobSet::new(&self.others).unwrap_or_default())
                        .is_match(folder)
                })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, file: &str) -> bool {
        Globs::new(&[pattern.to_owned()]).unwrap().matches(file)
    }

    #[test]
    fn a_folder_matches_however_it_is_spelled() {
        for pattern in [
            "drafts",
            "drafts/",
            "./drafts/**",
            "/drafts",
            "drafts\\**",
            "dr*",
            "**/drafts/**",
            "**",
        ] {
            assert!(matches(pattern, "drafts/old/a.md"), "{pattern}");
        }
        assert!(!matches("drafts", "drafts-2/a.md") && !matches("*.md", "drafts/a.md"));
    }
}
