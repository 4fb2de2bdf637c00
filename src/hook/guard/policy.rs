//! Which actions are denied, and which need the user's word.

use std::cell::LazyCell;
use std::path::Path;

use super::action::{Action, Removal, is_env_file};
use crate::clients;
use crate::config::{BASELINE_NAME, FILE_NAME};
use crate::text::{path, quoted};
use crate::workspace::{self, Root, Workspace};

/// Where a plugin has its hooks.
const PLUGIN_HOOKS: &str = "hooks/hooks.json";

/// Each with its reason. The stricter compares greater.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision {
    Ask(String),
    Deny(String),
}

pub fn strictest(actions: &[Action], root: &Root) -> Option<Decision> {
    // Listing the KB is slow, and few calls need it.
    let workspace = LazyCell::new(|| Workspace::open(root).ok());
    let holds_pages = |tree: &Path| {
        let name = if root.path().starts_with(tree) {
            Some(root.folder.clone())
        } else {
            root.name_of(tree)
        };
        name.is_some_and(|name| {
            tree.exists()
                && workspace
                    .as_ref()
                    .is_some_and(|kb| has_page_within(kb, &name))
        })
    };
    actions
        .iter()
        .filter_map(|action| decide(action, root, &holds_pages))
        .max()
}

fn decide(action: &Action, root: &Root, holds_pages: &dyn Fn(&Path) -> bool) -> Option<Decision> {
    match action {
        Action::Write(file) => on_write(file, root),
        Action::Remove(tree, Removal::Sweeping) if holds_pages(tree) => {
            Some(Decision::Deny(format!(
                "this would delete {}, which holds pages of the knowledge base. Pages are deleted one by one, by name.",
                shown(tree, root)
            )))
        }
        Action::Remove(tree, _) => on_removal(tree, root),
        Action::Commit(file) => Some(Decision::Deny(format!(
            "this would commit {}, which holds credentials. `git restore --staged` takes it out.",
            quoted(file)
        ))),
        Action::ChangeGate(command) => Some(Decision::Ask(format!(
            "`{command}` changes what the knowledge base's check accepts."
        ))),
    }
}

fn shown(file: &Path, root: &Root) -> String {
    quoted(&workspace::shown(&workspace::absolute(file), &root.path()))
}

fn gate_files() -> impl Iterator<Item = String> {
    let own = [FILE_NAME, BASELINE_NAME, PLUGIN_HOOKS].map(str::to_owned);
    own.into_iter().chain(clients::settings_files())
}

/// Removing a folder counts as writing each guarded file in it.
fn on_removal(tree: &Path, root: &Root) -> Option<Decision> {
    let folder = root.path();
    let mut guarded = vec![root.base.join(".git")];
    guarded.extend(gate_files().map(|file| folder.join(file)));
    guarded.extend(root.config.schemas().map(|file| folder.join(file)));
    for pattern in &root.config.protected.patterns {
        let before_wildcard = pattern.split('*').next().unwrap_or_default();
        guarded.push(folder.join(before_wildcard));
    }
    guarded.retain(|file| file.starts_with(tree) && file.exists());
    guarded.push(tree.to_owned());
    guarded.iter().filter_map(|file| on_write(file, root)).max()
}

fn on_write(written: &Path, root: &Root) -> Option<Decision> {
    let name = shown(written, root);
    let file = workspace::absolute(written);
    let lower = workspace::shown(&file, Path::new("")).to_lowercase();
    let local = root.name_of(&file).map(|file| root.local(&file));
    let is_schema = root.config.schemas().any(|schema| {
        let schema = workspace::absolute(&root.path().join(schema));
        // A schema may refer to those beside it.
        file == schema || file.parent() == schema.parent() && lower.ends_with(".schema.json")
    });
    if is_env_file(written) || is_env_file(&file) {
        Some(Decision::Deny(format!(
            "{name} holds credentials, so only the user edits it."
        )))
    } else if lower.split('/').any(|step| step == ".git") {
        Some(Decision::Deny(format!(
            "{name} is part of git's own data, which only git commands change."
        )))
    } else if local.is_some_and(|local| root.config.protected.matches(local.as_str())) {
        Some(Decision::Deny(format!(
            "{name} is a protected path in this knowledge base."
        )))
    } else if is_schema || gate_files().any(|gate| lower.ends_with(&format!("/{gate}"))) {
        Some(Decision::Ask(format!(
            "{name} decides what the knowledge base's check accepts."
        )))
    } else {
        None
    }
}

fn has_page_within(workspace: &Workspace, folder: &str) -> bool {
    let nested_kbs = workspace.tree.nested.iter().map(String::as_str);
    let mut pages = workspace.tree.pages().chain(nested_kbs);
    pages.any(|page| path::within(folder, page).is_some())
}
