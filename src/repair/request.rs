//! Refuses the moves that would lose a file, leave the KB or take a site apart.

use std::collections::BTreeSet;
use std::path::Path;

use super::relocation::Renames;
use super::survey::{self, Survey};
use crate::analysis::Analysis;
use crate::config;
use crate::edit::Moves;
use crate::error::{Error, Result};
use crate::text::{counted, path, quoted};
use crate::workspace::{self, Kind, Tree};

/// The moves by name, if each stays in the KB and overwrites nothing.
pub fn renames(tree: &Tree, moves: &Moves) -> Result<Renames> {
    let mut pairs = Vec::new();
    let mut taken = BTreeSet::new();
    for (from, to) in moves.iter() {
        let (old, new) = (name_in_kb(tree, from)?, name_in_kb(tree, to)?);
        let refuse = |name: &str, cause: &str| Err(Error::at(tree.root.local(name), cause));
        if let Err(error) = tree.root.storage.status(from) {
            return refuse(&old, &error.to_string());
        } else if old == new && from == to {
            return refuse(&old, "it is already there");
        } else if old != new && path::within(&old, &new).is_some() {
            return refuse(&old, "it cannot be moved into itself");
        } else if is_taken(tree, from, to, &old, &new) || !taken.insert(new.clone()) {
            return refuse(&new, "it already exists, and is never overwritten");
        }
        let is_file = |folder: &&str| tree.root.storage.is(Kind::File, &tree.path(folder));
        if let Some(file) = path::ancestors(&new).find(is_file) {
            return refuse(file, "it is not a folder");
        }
        pairs.push((old, new));
    }
    let renames: Renames = pairs.iter().cloned().collect();
    for (old, new) in &pairs {
        if renames.moves(path::parent(old)) || renames.moves(path::parent(new)) {
            let cause =
                "a folder above it or its destination is moved as well; make two moves of this";
            return Err(Error::at(tree.root.local(old), cause));
        }
    }
    Ok(renames)
}

fn name_in_kb(tree: &Tree, file: &Path) -> Result<String> {
    let root = &tree.root;
    let refuse = |cause: &str| Err(Error::at(workspace::shown(file, &root.path()), cause));
    let Some(name) = tree.name(file) else {
        return refuse("it lies outside the knowledge base");
    };
    let is_nested = |folder: &String| path::within(folder, path::parent(&name)).is_some();
    match path::within(&root.folder, &name) {
        None | Some("") => refuse("it does not lie inside the knowledge base"),
        Some(config::FILE_NAME | config::BASELINE_NAME) => {
            refuse("it must stay where the knowledge base starts")
        }
        Some(_)
            if name
                .split('/')
                .any(|step| step.eq_ignore_ascii_case(".git")) =>
        {
            refuse("it belongs to git")
        }
        Some(_) if tree.nested.iter().any(is_nested) => refuse("it lies in another knowledge base"),
        Some(_) => Ok(name),
    }
}

fn is_taken(tree: &Tree, from: &Path, to: &Path, old: &str, new: &str) -> bool {
    let storage = &tree.root.storage;
    if old.to_lowercase() != new.to_lowercase() {
        return storage.status(to).is_ok() || storage.status(&tree.path(new)).is_ok();
    }
    // Where the disk ignores letter case, the source itself answers to the new name.
    let entries = storage.list(to.parent().unwrap_or(from));
    let mut entries = entries.into_iter().flatten().flatten();
    entries.any(|entry| Some(entry.name.as_os_str()) == to.file_name())
}

/// A note for each collection that a move takes pages out of, and one for the pages whose links are not known.
pub fn left_collections(analysis: &Analysis, renames: &Renames) -> Vec<String> {
    let (root, tree) = (analysis.root(), &analysis.workspace().tree);
    let mut notes = Vec::new();
    for collection in &root.config.collections {
        let leaves = |page: &&str| {
            renames.moves(page)
                && collection.holds(&root.local(page))
                && !collection.holds(&root.local(&renames.after(page)))
        };
        let count = tree.pages().filter(leaves).count();
        if count > 0 {
            let globs = quoted(&collection.pages.patterns.join(", "));
            notes.push(format!("the collection {globs} in {} loses {}, whose rules then no longer apply; change its `pages` unless that is meant", config::FILE_NAME, counted(count, "page")));
        }
    }
    let unread = analysis
        .view()
        .index
        .members()
        .filter(|(_, page)| !page.is_readable);
    notes.extend(unread.map(|(_, page)| {
        format!(
            "{} could not be read, so its links were not rewritten",
            root.local(&page.path)
        )
    }));
    notes
}

/// Git keeps a submodule's place in its own records, and another repository's files are not ours to move.
pub fn check_repositories(tree: &Tree, survey: &Survey, renames: &Renames) -> Result<()> {
    for repository in survey.repositories.iter().chain(tree.submodules()) {
        let is_inside = |name: &str| path::within(repository, name).is_some();
        let is_crossed = |old: &str| is_inside(old) || is_inside(&renames.after(old));
        if renames.moves(repository) || renames.sources().any(is_crossed) {
            let cause = "nothing was changed, since that is a repository of its own; \
                         move it with `git mv`, then run `kbcheck check --fix`";
            return Err(Error::at(tree.root.local(repository), cause));
        }
    }
    Ok(())
}

/// Refuses a move after which git would offer to commit a file that it ignores now. That happens when
/// the file leaves its pattern behind, or when the `.gitignore` moves away from it.
pub fn check_ignored(after: &Tree, survey: &Survey, renames: &Renames) -> Result<()> {
    let ignored_sources = renames.sources().filter(|old| survey.lies_in_ignored(old));
    let inside = ignored_sources.map(|name| {
        let is_folder = after
            .root
            .storage
            .is(Kind::Folder, &after.path(&renames.after(name)));
        (name, if is_folder { Kind::Folder } else { Kind::File })
    });
    let topmost = survey.ignored.iter().map(|it| (it.name.as_str(), it.kind));
    for (name, kind) in topmost.chain(inside) {
        let moved = renames.after(name);
        if !survey::is_ignored(after, &moved, kind) {
            return Err(Error::new(format!(
                "nothing was changed, since git ignores {} and would not ignore it as {}; add that to `.gitignore` first",
                quoted(after.root.local(name).as_str()),
                quoted(after.root.local(&moved).as_str()),
            )));
        }
    }
    Ok(())
}

/// An overlay cannot show a symlink that a move leaves dangling.
pub fn check_symlinks(tree: &Tree, survey: &Survey, moves: &Moves) -> Result<()> {
    for name in &survey.symlinks {
        let link = tree.path(name);
        let Ok(written) = std::fs::read_link(&link) else {
            continue;
        };
        let leads_to =
            |link: &Path| workspace::absolute(&link.parent().unwrap_or(link).join(&written));
        let target = leads_to(&link);
        if target.exists() && moves.after(&target) != leads_to(&moves.after(&link)) {
            let cause =
                "the move would break this symlink; remove it first, and make it again afterwards";
            return Err(Error::at(tree.root.local(name), cause));
        }
    }
    Ok(())
}

/// Refuses a move after which a page is not checked, or a site has lost its pages. Returns a note for
/// each page that goes to another site.
pub fn check_sites(before: &Analysis, after: &Analysis, renames: &Renames) -> Result<Vec<String>> {
    let (old, new) = (before.workspace(), after.workspace());
    let mut notes = Vec::new();
    let mut kept_sites = BTreeSet::new();
    for page in old.tree.pages() {
        let moved = renames.after(page);
        let local = old.root().local(&moved);
        if !new.tree.is_member(&moved) || new.tree.is_ignored(&moved) {
            let cause = "the page would leave the knowledge base: that place is excluded, git-ignored, hidden or not Markdown";
            return Err(Error::at(local, cause));
        }
        let (from, to) = (old.sites.of(page), new.sites.of(&moved));
        if from.name == to.name {
            kept_sites.insert(old.sites.id_of(page));
        } else if moved == page {
            return Err(Error::new(format!(
                "nothing was changed, since {} would be built by {} instead of {}",
                quoted(local.as_str()),
                to.name,
                from.name
            )));
        } else {
            notes.push(format!(
                "{} is now read as a {} page, no longer as a {} page",
                quoted(local.as_str()),
                to.name,
                from.name
            ));
        }
    }
    for page in old.tree.pages().filter(|page| old.sites.is_claimed(page)) {
        if !kept_sites.contains(&old.sites.id_of(page)) {
            return Err(Error::new(format!(
                "nothing was changed, since the {} site would lose all its pages; move that folder by other means, and change the site's settings",
                old.sites.of(page).name
            )));
        }
    }
    Ok(notes)
}
