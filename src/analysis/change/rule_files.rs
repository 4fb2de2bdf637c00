//! Reads the files that decide which findings count, and puts an earlier version of them back.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::analysis::Analysis;
use crate::clients;
use crate::config::{BASELINE_NAME, FILE_NAME};
use crate::error::Result;
use crate::index::RuleFiles;
use crate::text::{path, secret};
use crate::workspace::{Overlay, Root};

pub fn of(analysis: &Analysis) -> RuleFiles {
    let (root, tree) = (analysis.root(), &analysis.workspace().tree);
    let in_kb = |local: &str| path::join(&root.folder, local);
    let mut names: BTreeSet<String> = [FILE_NAME, BASELINE_NAME]
        .into_iter()
        .chain(analysis.schemas().files())
        .filter_map(in_kb)
        .collect();
    names.extend(tree.ignore_files());
    let read = |file: &str| root.storage.text(&root.base.join(file)).ok();

    let mut rules = RuleFiles::default();
    for name in names {
        if let Some(text) = read(&name) {
            rules.texts.insert(name, secret::mask(&text).into_owned());
        }
    }
    for folder in BTreeSet::from(["", root.folder.as_str()]) {
        for file in clients::settings_files()
            .iter()
            .map(|file| path::child(folder, file))
        {
            if let Some(hooks) = read(&file).and_then(|text| clients::wired_hooks(&file, &text)) {
                rules.hooks.insert(file, hooks);
            }
        }
    }
    rules
}

/// Today's pages, under the earlier rules.
pub fn restored(root: &Root, before: &RuleFiles, now: &RuleFiles) -> Result<Root> {
    let mut overlay = Overlay::over(root.storage.clone());
    for file in differing(before, now) {
        overlay.set(
            root.base.join(file),
            before.texts.get(file).map(String::as_bytes),
        );
    }
    root.over(Arc::new(overlay))
}

pub fn differing<'a>(before: &'a RuleFiles, now: &'a RuleFiles) -> BTreeSet<&'a str> {
    let files = before.texts.keys().chain(now.texts.keys());
    files
        .filter(|file| before.texts.get(*file) != now.texts.get(*file))
        .map(String::as_str)
        .collect()
}
