//! Lists of paths in the syntax of `.gitignore`, which several generators use to leave pages out.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

#[derive(Clone)]
pub struct PathPatterns(Gitignore);

impl PathPatterns {
    pub fn of<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let mut builder = GitignoreBuilder::new("");
        for line in lines {
            // Git and the generators, too, skip a pattern that they cannot read.
            let _ = builder.add_line(None, line);
        }
        Self(builder.build().unwrap_or_else(|_| Gitignore::empty()))
    }

    pub fn covers(&self, file: &str) -> bool {
        !self.0.is_empty() && self.0.matched_path_or_any_parents(file, false).is_ignore()
    }
}
