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

impl Source {
    pub fn is_settings(&self) -> bool {
        matches!(self.kind, Kind::Settings(_))
    }

    /// It holds the user's own settings, and no project's.
    pub fn is_in_home(&self) -> bool {
        std::env::home_dir().as_ref() == Some(&self.owner)
    }

    /// A script, or a file of hooks, that this one names.
    pub fn naming(&self, file: PathBuf) -> Self {
        let is_json = file
            .extension()
            .is_some_and(|extension| extension == "json");
        Self {
            kind: if is_json { self.kind } else { Kind::Content },
            file,
            ..self.clone()
        }
    }
}

/// How a file came to be audited.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Given,
    Found,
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
const CONTENT_FOLDERS: [&str; 4] = ["hooks", "skills", "agents", "commands"];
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

fn source(file: PathBuf, origin: Origin) -> Source {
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
        && (origin == Origin::Given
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

/// A skill, or a folder of hooks, skills, agents or commands.
fn is_content_folder(folder: &Path) -> bool {
    if folder.join("SKILL.md").is_file() {
        return true;
    }
    let is_project = folder.join(".claude").exists() || is_plugin(folder);
    !is_project
        && folder
            .ancestors()
            .take(3)
            .any(|above| is_named(above, &CONTENT_FOLDERS))
}

/// The folder itself, or those in which a marketplace keeps its plugins.
fn plugins_in(folder: &Path) -> Vec<PathBuf> {
    let mut candidates = vec![folder.to_owned()];
    for parent in [folder, &folder.join("plugins")] {
        let entries = std::fs::read_dir(parent).into_iter().flatten().flatten();
        candidates.extend(entries.map(|entry| entry.path()));
    }
    candidates.retain(|candidate| is_plugin(candidate));
    candidates.sort();
    candidates
}

/// The files and folders that may hold something to audit.
fn starts(folder: &Path) -> Vec<PathBuf> {
    let in_client_folder = |folder: &Path| IN_CLIENT_FOLDER.map(|name| folder.join(name));
    if is_named(folder, &CLIENT_FOLDERS) {
        return in_client_folder(folder).into();
    }
    if is_content_folder(folder) {
        return vec![folder.to_owned()];
    }
    let mut starts = Vec::new();
    for name in CLIENT_FOLDERS {
        starts.extend(in_client_folder(&folder.join(name)));
    }
    starts.push(folder.join("skills"));
    for plugin in plugins_in(folder) {
        starts.extend(IN_PLUGIN.map(|name| plugin.join(name)));
    }
    starts
}

/// A file, or the files of a project, a plugin, a skill or a client's folder.
pub fn under(path: &Path) -> Vec<Source> {
    if !path.is_dir() {
        return vec![source(path.to_owned(), Origin::Given)];
    }
    starts(path)
        .iter()
        .filter(|start| start.exists())
        .flat_map(|start| files_in(start))
        .map(|file| source(file, Origin::Found))
        .collect()
}
