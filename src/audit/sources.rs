//! Finds the files from which a client loads hooks, skills, agents and commands.

use std::path::{Path, PathBuf};

use crate::clients::claude::SETTINGS as CLAUDE;
use crate::clients::codex::SETTINGS as CODEX;
use crate::clients::settings::Settings;
use crate::text::path;
use crate::{clients, workspace};

const CONTENT_FOLDERS: [&str; 4] = ["hooks", "skills", "agents", "commands"];
const ALSO_IN_PLUGIN: [&str; 3] = [".claude-plugin/plugin.json", "scripts", "bin"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Settings,
    /// Markdown or a script.
    Content,
}

/// A file to audit, and the client that reads it.
#[derive(Clone)]
pub struct Source {
    pub file: PathBuf,
    pub kind: Kind,
    /// The client by whose rules it is judged.
    pub client: &'static Settings,
    /// The project or plugin that the file belongs to.
    pub owner: PathBuf,
    pub is_plugin: bool,
}

impl Source {
    fn new(file: PathBuf) -> Self {
        let folders = || file.ancestors().skip(1);
        let plugin = folders()
            .take_while(|folder| client_of(folder).is_none())
            .find(|folder| is_plugin(folder));
        let mut source = Self {
            file: file.clone(),
            kind: Kind::Content,
            client: if is_named(&file, &["config.toml"]) {
                &CODEX
            } else {
                &CLAUDE
            },
            owner: file.parent().unwrap_or(&file).to_owned(),
            is_plugin: plugin.is_some(),
        };
        if let Some(plugin) = plugin {
            source.owner = plugin.to_owned();
            source.client = plugin_client(plugin);
            if is_named(&file, &["hooks.json", "plugin.json"]) {
                source.kind = Kind::Settings;
            }
        } else if let Some(folder) = folders().find(|folder| client_of(folder).is_some())
            && let Some(client) = client_of(folder)
        {
            source.owner = folder.parent().unwrap_or(folder).to_owned();
            source.client = client;
            if is_settings_of(client, &workspace::shown(&file, folder)) {
                source.kind = Kind::Settings;
            }
        }
        source
    }

    pub fn is_settings(&self) -> bool {
        self.kind == Kind::Settings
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

fn is_named(file: &Path, names: &[&str]) -> bool {
    file.file_name()
        .is_some_and(|name| names.iter().any(|known| name.eq_ignore_ascii_case(known)))
}

/// The client whose own folder this is.
fn client_of(folder: &Path) -> Option<&'static Settings> {
    clients::audited().find(|client| client.folders.iter().any(|name| is_named(folder, &[name])))
}

fn is_settings_of(client: &Settings, local: &str) -> bool {
    client
        .settings
        .iter()
        .any(|pattern| match pattern.split_once("/*") {
            Some((folder, ending)) => path::parent(local) == folder && local.ends_with(ending),
            None => local.eq_ignore_ascii_case(pattern),
        })
}

fn is_plugin(folder: &Path) -> bool {
    client_of(folder).is_none()
        && (folder.join(CLAUDE.manifest).is_file() || folder.join("hooks/hooks.json").is_file())
}

fn plugin_client(plugin: &Path) -> &'static Settings {
    let marked = clients::audited().find(|client| plugin.join(client.manifest).is_file());
    marked.unwrap_or(&CLAUDE)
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
    let mut client_folders = clients::audited().flat_map(|client| client.folders.iter());
    let is_project = is_plugin(folder) || client_folders.any(|name| folder.join(name).exists());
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

fn starts_in_client_folder(client: &Settings, folder: &Path) -> Vec<PathBuf> {
    let names = client.settings.iter().chain(CONTENT_FOLDERS);
    names.map(|name| folder.join(name)).collect()
}

/// The files and folders that may hold something to audit.
fn starts(folder: &Path) -> Vec<PathBuf> {
    if let Some(client) = client_of(folder) {
        return starts_in_client_folder(client, folder);
    }
    if is_content_folder(folder) {
        return vec![folder.to_owned()];
    }
    let mut starts = Vec::new();
    for client in clients::audited() {
        for name in client.folders.iter() {
            starts.extend(starts_in_client_folder(client, &folder.join(name)));
        }
    }
    starts.push(folder.join("skills"));
    for plugin in plugins_in(folder) {
        starts.extend(
            CONTENT_FOLDERS
                .iter()
                .chain(&ALSO_IN_PLUGIN)
                .map(|name| plugin.join(name)),
        );
    }
    starts
}

/// A file, or the files of a project, a plugin, a skill or a client's folder.
pub fn under(given: &Path) -> Vec<Source> {
    if !given.is_dir() {
        let mut source = Source::new(given.to_owned());
        if path::has_extension(&given.to_string_lossy(), &["json", "toml"]) {
            source.kind = Kind::Settings;
        }
        return vec![source];
    }
    starts(given)
        .iter()
        .filter(|start| start.exists())
        .flat_map(|start| files_in(start))
        .map(Source::new)
        .collect()
}
