//! Whether git ignores a path, which need not exist.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use crate::text::path;

/// The rules in force in one folder, each with the folder that it starts at. Later ones win.
#[derive(Clone, Default)]
pub struct InForce(Vec<Arc<(String, Gitignore)>>);

impl InForce {
    /// The user's own rules, and those of this clone.
    fn personal(base: &Path) -> Self {
        let global = GitignoreBuilder::new(base).build_global().0;
        Self(vec![Arc::new((String::new(), global))]).with(
            "",
            base,
            &base.join(".git/info/exclude"),
        )
    }

    /// Adds the rules in `file`, which start at `folder`, whose path on disk is `real`.
    pub fn with(mut self, folder: &str, real: &Path, file: &Path) -> Self {
        if file.is_file() {
            let mut builder = GitignoreBuilder::new(real);
            // Like git, pass over a pattern that cannot be read.
            builder.add(file);
            self.0.extend(
                builder
                    .build()
                    .map(|rules| Arc::new((folder.to_owned(), rules))),
            );
        }
        self
    }

    /// For something directly in the folder.
    pub fn ignores(&self, file: &str, is_folder: bool) -> bool {
        let mut verdicts = self
            .0
            .iter()
            .rev()
            .filter_map(|own| Some(own.1.matched(path::within(&own.0, file)?, is_folder)));
        verdicts
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }
}

/// Each folder's rules are read once, when first needed.
#[derive(Default)]
pub struct Ignores(Mutex<FxHashMap<String, InForce>>);

impl Ignores {
    pub fn covers(&self, base: &Path, file: &str, is_folder: bool) -> bool {
        let folders = path::ancestors(file)
            .filter(|folder| !folder.is_empty())
            .map(|folder| (folder, true));
        let mut steps = folders.chain([(file, is_folder)]);
        steps.any(|(step, is_folder)| {
            self.in_force(base, path::parent(step))
                .ignores(step, is_folder)
        })
    }

    pub fn in_force(&self, base: &Path, folder: &str) -> InForce {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut rules = None;
        let mut unknown = Vec::new();
        for step in
            std::iter::once(folder).chain(path::ancestors(folder).filter(|_| !folder.is_empty()))
        {
            rules = known.get(step).cloned();
            if rules.is_some() {
                break;
            }
            unknown.push(step);
        }
        unknown.into_iter().rfold(
            rules.unwrap_or_else(|| InForce::personal(base)),
            |outer, step| {
                let rules = outer.with(step, &base.join(step), &base.join(step).join(".gitignore"));
                known.insert(step.to_owned(), rules.clone());
                rules
            },
        )
    }
}
