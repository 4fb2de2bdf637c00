//! Where a KB starts, and its configuration.

use std::path::{Component, Path, PathBuf};

use super::read_optional;
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::text::{nfc, path};
use crate::{rules, site};

pub struct Root {
    /// The repository. A KB in a subfolder may link anywhere in it.
    pub base: PathBuf,
    /// The KB's own folder, relative to `base`.
    pub folder: String,
    pub config: Config,
    /// Files that `init` is about to write, by local path. They are read in place of the disk's.
    pub planned: Vec<(String, String)>,
}

/// Resolves symlinks. The error names the path as it was given.
pub fn canonical(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| Error::at(path.display(), error))
}

/// Like `canonical`, for a path whose last parts may not exist yet.
pub fn absolute(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            Component::Normal(name) => {
                resolved =
                    dunce::canonicalize(resolved.join(name)).unwrap_or_else(|_| resolved.join(name))
            }
            other => resolved.push(other),
        }
    }
    resolved
}

/// A path as text, with `/` between its parts.
fn slashed(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// An absolute path as a user in `folder` would type it.
pub fn shown(file: &Path, folder: &Path) -> String {
    let shared = file
        .components()
        .zip(folder.components())
        .take_while(|(one, other)| one == other)
        .count();
    let climbed = folder
        .components()
        .skip(shared)
        .filter(|_| shared > 0)
        .map(|_| Component::ParentDir);
    slashed(
        &climbed
            .chain(file.components().skip(shared))
            .collect::<PathBuf>(),
    )
}

impl Root {
    /// Finds the KB that holds `start`, a canonical path, and reads its config or else `config_file`.
    pub fn find(start: &Path, project: Option<&Path>, config_file: Option<&Path>) -> Result<Self> {
        Self::locate(start, project).configured(config_file)
    }

    /// With neither a config nor a repository above `start`, the root is `project` if that holds it, else its own folder.
    /// The config is left at its defaults.
    pub fn locate(start: &Path, project: Option<&Path>) -> Self {
        let start = if start.is_dir() {
            start
        } else {
            start.parent().unwrap_or(start)
        };
        let repository = start
            .ancestors()
            .find(|folder| folder.join(".git").exists());
        let mut in_reach = start.ancestors().take_while(|folder| {
            repository.is_none_or(|repository| folder.starts_with(repository))
        });
        let configured = in_reach.find(|folder| folder.join(config::FILE_NAME).exists());
        let root = configured
            .or(repository)
            .or(project.filter(|project| start.starts_with(project)))
            .unwrap_or(start);
        let base = repository.or_else(|| enclosing_site(root)).unwrap_or(root);
        Self {
            base: base.to_owned(),
            folder: slashed(root.strip_prefix(base).unwrap_or(root)),
            config: Config::default(),
            planned: Vec::new(),
        }
    }

    pub fn configured(self, config_file: Option<&Path>) -> Result<Self> {
        let config = match config_file {
            Some(file) => read_config(file, &slashed(file))?
                .ok_or_else(|| Error::at(file.display(), "no such file"))?,
            None => {
                let file = self.path().join(config::FILE_NAME);
                read_config(
                    &file,
                    &shown(&file, &std::env::current_dir().unwrap_or_default()),
                )?
                .unwrap_or_default()
            }
        };
        Ok(Self { config, ..self })
    }

    pub fn has_config(&self) -> bool {
        self.path().join(config::FILE_NAME).exists()
    }

    pub fn is_repository(&self) -> bool {
        self.base.join(".git").exists()
    }

    /// Whether a path is written as one in this project, and a symlink takes it elsewhere.
    pub fn is_left_by(&self, written: &Path) -> bool {
        let stays = written.starts_with(&self.base)
            && written
                .components()
                .all(|step| step != Component::ParentDir);
        stays
            && (self.is_repository() || self.has_config())
            && !absolute(written).starts_with(&self.base)
    }

    /// Whether `git worktree add` made the repository's folder.
    pub fn is_linked_worktree(&self) -> bool {
        super::read_text(&self.base.join(".git"))
            .is_ok_and(|link| link.replace('\\', "/").contains("/worktrees/"))
    }

    pub fn path(&self) -> PathBuf {
        if self.folder.is_empty() {
            self.base.clone()
        } else {
            self.base.join(&self.folder)
        }
    }

    /// The name of a canonical path that lies in the KB.
    pub fn name_of(&self, file: &Path) -> Option<String> {
        let name = slashed(file.strip_prefix(&self.base).ok()?);
        path::within(&self.folder, &name).map(|local| path::child(&self.folder, &nfc(local)))
    }

    /// A file's path from the KB's own folder, as the config and the baseline name it.
    pub fn local(&self, file: &str) -> String {
        path::relative(&self.folder, file)
    }

    pub fn is_page(&self, file: &str) -> bool {
        path::within(&self.folder, file).is_some_and(|local| self.config.is_page(local))
    }

    /// Reads a file that the config names. `None` if there is no such file.
    pub fn read(&self, local: &str) -> Result<Option<String>> {
        match self.planned.iter().find(|(file, _)| file == local) {
            Some((_, text)) => Ok(Some(text.clone())),
            None => read_optional(&self.path().join(local), local),
        }
    }

    pub(super) fn site_options(&self) -> site::Options<'_> {
        site::Options {
            root: &self.folder,
            generator: self.config.generator.as_deref(),
            trust_render_hook: self.config.trust_render_hook,
        }
    }
}

fn read_config(file: &Path, name: &str) -> Result<Option<Config>> {
    read_optional(file, name)?
        .map(|source| Config::parse(name, &source, &rules::names()))
        .transpose()
}

/// Outside a repository, the site that a folder of pages belongs to is found by its marker.
fn enclosing_site(folder: &Path) -> Option<&Path> {
    const DEEPEST: usize = 6;
    folder
        .ancestors()
        .take(DEEPEST)
        .find(|folder| site::marker_names().any(|name| folder.join(name).exists()))
}
