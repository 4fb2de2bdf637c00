//! Whether git ignores a path, which need not exist.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use crate::text::path;

/// Each folder's rules are read once, when first needed.
#[derive(Default)]
pub struct Ignores {
    by_folder: Mutex<FxHashMap<String, Arc<Gitignore>>>,
    personal: OnceLock<[Gitignore; 2]>,
}

fn rules_in(folder: &Path, file: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(folder);
    if file.is_file() {
        // Like git, pass over a pattern that cannot be read.
        builder.add(file);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

impl Ignores {
    pub fn covers(&self, base: &Path, file: &str, is_folder: bool) -> bool {
        let folders = path::ancestors(file).filter(|folder| !folder.is_empty());
        folders
            .map(|folder| (folder, true))
            .chain([(file, is_folder)])
            .any(|(path, is_folder)| self.matches(base, path, is_folder))
    }

    fn matches(&self, base: &Path, file: &str, is_folder: bool) -> bool {
        let verdict = |rules: &Gitignore, folder: &str| {
            let found = rules.matched(path::within(folder, file)?, is_folder);
            (!found.is_none()).then(|| found.is_ignore())
        };
        let personal = || {
            let read =
                || [rules_in(base, &base.join(".git/info/exclude")), GitignoreBuilder::new(base).build_global().0];
            self.personal.get_or_init(read).iter().find_map(|rules| verdict(rules, ""))
        };
        path::ancestors(file)
            .find_map(|folder| verdict(&self.of(base, folder), folder))
            .or_else(personal)
            .unwrap_or(false)
    }

    fn of(&self, base: &Path, folder: &str) -> Arc<Gitignore> {
        let mut by_folder = self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rules) = by_folder.get(folder) {
            return Arc::clone(rules);
        }
        let rules = Arc::new(rules_in(&base.join(folder), &base.join(folder).join(".gitignore")));
        by_folder.insert(folder.to_owned(), Arc::clone(&rules));
        rules
    }
}
