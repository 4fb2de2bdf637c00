//! Finds the files from which a client loads hooks, skills, agents and commands.

use std::path::{Path, PathBuf};

use super::clients::{CLAUDE, CODEX, Client};
use crate::text::path;

#[derive(Clone, Copy)]
pub enum Kind {
    Settings(&'static Client),
    /// Markdown or a script.
    Content,
}

#[derive(Clone)]
pub struct Source {
    pub file: PathBuf,
    pub kind: Kind,
    /// The project or plugin that the file belongs to.
    pub owner: PathBuf,
    pub is_plugin: bool,
}

const CLIENT_FOLDERS: [&str; 3] = [".claude", ".codex", ".agents"];
const IN_CLIENT_FOLDER: [&str; 8] = [
    "settings.json",
    "settings.local.json",
    "hooks.json",
    "config.toml",
    "hooks",
    "skills",
    "agents",
    "commands",
];
const IN_PLUGIN: [&str; 7] = [
    ".claude-plugin/plugin.json",
    "hooks",
    "skills",
    "agents",
    "commands",
    "scripts",
    "bin",
];

fn is_named(file: &Path, names: &[&str]) -> bool {
    file.file_name()
        .is_some_and(|name| names.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

fn is_plugin(folder: &Path) -> bool {
    !is_named(folder, &CLIENT_FOLDERS)
        && (folder.join(".claude-plugin/plugin.json").is_file()
            || folder.join("hooks/hooks.json").is_file())
}

pub fn is_media(file: &Path) -> bool {
    path::has_extension(
        &file.to_string_lossy(),
        &[
            "png", "jpg", "jpeg", "gif", "webp", "ico", "pdf", "ttf", "otf", "woff", "woff2",
            "mp3", "wav", "aiff",
        ],
    )
}

fn source(file: PathBuf, is_given: bool) -> Source {
    let client_folder = file
        .ancestors()
        .skip(1)
        .find(|folder| is_named(folder, &CLIENT_FOLDERS));
    let plugin = file
        .ancestors()
        .skip(1)
        .take_while(|folder| Some(*folder) != client_folder)
        .find(|folder| is_plugin(folder));
    let is_top = file.parent() == client_folder;
    let client = if client_folder.is_some_and(|folder| is_named(folder, &[".codex"]))
        || is_named(&file, &["config.toml"])
    {
        &CODEX
    } else {
        &CLAUDE
    };
    let is_data = path::has_extension(&file.to_string_lossy(), &["json", "toml"]);
    let is_settings = is_data
        && (is_given
            || is_top
            || plugin.is_some() && is_named(&file, &["hooks.json", "plugin.json"]));
    let owner = plugin
        .or(client_folder.and_then(Path::parent))
        .or(file.parent())
        .unwrap_or(&file)
        .to_owned();
    Source {
        kind: if is_settings {
            Kind::Settings(client)
        } else {
            Kind::Content
        },
        owner,
        is_plugin: plugin.is_some(),
        file,
    }
}

/// Git-ignored files count, since clients load them all the same.
fn files_in(start: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = ignore::WalkBuilder::new(start);
    walk.standard_filters(false)
        .follow_links(true)
        .max_depth(Some(8))
        .sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| {
        !is_named(
            entry.path(),
            &[".git", "node_modules", "__pycache__", ".venv", ".DS_Store"],
        )
    });
    walk.build()
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(ignore::DirEntry::into_path)
}

fn starts(folder: &Path) -> Vec<PathBuf> {
    let in_client_folder = |folder: PathBuf| IN_CLIENT_FOLDER.map(|name| folder.join(name));
    if is_named(folder, &CLIENT_FOLDERS) {
        return in_client_folder(folder.to_owned()).into();
    } else if folder.join("SKILL.md").is_file()
        || folder
            .ancestors()
            .take(3)
            .any(|above| is_named(above, &IN_PLUGIN[1..5]))
            && !folder.join(".claude").exists()
            && !is_plugin(folder)
    {
        return vec![folder.to_owned()];
    }
    // A marketplace keeps its plugins in folders of their own.
    let children = [folder.to_owned(), folder.join("plugins")]
        .into_iter()
        .flat_map(std::fs::read_dir)
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut plugins: Vec<PathBuf> = children
        .chain([folder.to_owned()])
        .filter(|folder| is_plugin(folder))
        .collect();
    plugins.sort();
    let own = CLIENT_FOLDERS
        .into_iter()
        .flat_map(|name| in_client_folder(folder.join(name)));
    own.chain([folder.join("skills")])
        .chain(
            plugins
                .iter()
                .flat_map(|plugin| IN_PLUGIN.map(|name| plugin.join(name))),
        )
        .collect()
}

/// A file, or the files of a project, a plugin, a skill or a client's folder.
pub fn under(path: &Path) -> Vec<Source> {
    if !path.is_dir() {
        return vec![source(path.to_owned(), true)];
    }
    starts(path)
        .iter()
        .filter(|start| start.exists())
        .flat_map(|start| files_in(start))
        .map(|file| source(file, false))
        .collect()
}
