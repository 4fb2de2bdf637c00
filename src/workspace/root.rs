//! Where a KB starts, which version of its files is meant, and its configuration.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::disk::Disk;
use super::paths::{absolute, shown, slashed};
use super::read::read_text;
use super::storage::{Kind, Storage};
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::policy::Baseline;
use crate::text::{KbPath, fingerprint, nfc, path};
use crate::{rules, site};

/// Where npm and its like put a project's commands.
pub const NODE_PROGRAMS: &str = "node_modules/.bin";

/// A KB's place, its config, and the version of its files that is meant.
#[derive(Clone)]
pub struct Root {
    /// The repository. A KB in a subfolder may link anywhere in it.
    pub base: PathBuf,
    /// The KB's own folder, relative to `base`.
    pub folder: String,
    pub storage: Arc<dyn Storage>,
    pub config: Config,
    /// Equal for equal configs.
    pub config_fingerprint: u64,
    /// The file that is read in place of the KB's own config.
    config_file: Option<PathBuf>,
}

impl Root {
    /// Finds the KB that holds `start`, a canonical path, and reads its config or else `config_file`.
    pub fn find(start: &Path, project: Option<&Path>, config_file: Option<&Path>) -> Result<Self> {
        Self::locate(start, project).configured(config_file)
    }

    /// With neither a config nor a repository above `start`, the root is `project` if that holds it,
    /// else its own folder. The config is left at its defaults.
    pub fn locate(start: &Path, project: Option<&Path>) -> Self {
        let start = match start.parent() {
            Some(folder) if !start.is_dir() => folder,
            _ => start,
        };
        let repository = start
            .ancestors()
            .find(|folder| folder.join(".git").exists());
        let configured = start
            .ancestors()
            .take_while(|folder| repository.is_none_or(|repository| folder.starts_with(repository)))
            .find(|folder| folder.join(config::FILE_NAME).exists());
        let project = project.filter(|project| start.starts_with(project));
        let root = configured.or(repository).or(project).unwrap_or(start);
        let base = repository.or_else(|| enclosing_site(root)).unwrap_or(root);
        Self {
            base: base.to_owned(),
            folder: slashed(root.strip_prefix(base).unwrap_or(root)),
            storage: Arc::new(Disk),
            config: Config::default(),
            config_fingerprint: 0,
            config_file: None,
        }
    }

    pub fn configured(mut self, config_file: Option<&Path>) -> Result<Self> {
        let (name, source) = if let Some(file) = config_file {
            let name = slashed(file);
            let source = self.storage.optional_text(file, &name)?;
            (
                name,
                source.ok_or_else(|| Error::at(file.display(), "no such file"))?,
            )
        } else {
            let file = self.path().join(config::FILE_NAME);
            let name = shown(&file, &std::env::current_dir().unwrap_or_default());
            let source = self.storage.optional_text(&file, &name)?;
            (name, source.unwrap_or_default())
        };
        self.config = Config::parse(&name, &source, &rules::names())?;
        self.config_fingerprint = fingerprint(&source);
        self.config_file = config_file.map(Path::to_owned);
        Ok(self)
    }

    /// The same KB in another version of its files, with the config that this version has.
    pub fn over(&self, storage: Arc<dyn Storage>) -> Result<Self> {
        self.with_files_of(storage)
            .configured(self.config_file.as_deref())
    }

    /// The same KB and config, in another version of its files.
    pub fn with_files_of(&self, storage: Arc<dyn Storage>) -> Self {
        Self {
            storage,
            ..self.clone()
        }
    }

    /// The KB in `folder`, inside this one.
    pub fn nested(&self, folder: &Path) -> Result<Self> {
        Self::locate(folder, None).over(self.storage.clone())
    }

    pub fn has_config(&self) -> bool {
        self.storage
            .status(&self.path().join(config::FILE_NAME))
            .is_ok()
    }

    /// The KBs directly inside this folder, which are found without listing a whole project.
    pub fn configured_subfolders(&self) -> Vec<Self> {
        const MOST_ENTRIES: usize = 200;
        let entries = self
            .storage
            .list(&self.path())
            .into_iter()
            .flatten()
            .flatten();
        let mut folders = Vec::new();
        for entry in entries.take(MOST_ENTRIES) {
            let folder = self.path().join(&entry.name);
            if entry.kind == Kind::Folder
                && !config::is_skipped_folder(&entry.name.to_string_lossy())
                && folder.join(config::FILE_NAME).exists()
            {
                folders.push(folder);
            }
        }
        folders.sort_unstable();
        folders
            .iter()
            .map(|folder| Self::locate(folder, None))
            .collect()
    }

    /// Whether kbcheck is a dependency of this Node project, and so may not be on `PATH`.
    pub fn has_own_copy(&self) -> bool {
        self.path().join(NODE_PROGRAMS).join("kbcheck").exists()
    }

    pub fn is_repository(&self) -> bool {
        self.base.join(".git").exists()
    }

    /// Whether a path is written as one in this project, and a symlink takes it elsewhere.
    pub fn is_left_by(&self, written: &Path) -> bool {
        let climbs = written
            .components()
            .any(|step| step == Component::ParentDir);
        written.starts_with(&self.base)
            && !climbs
            && (self.is_repository() || self.has_config())
            && !absolute(written).starts_with(&self.base)
    }

    /// Whether `git worktree add` made the repository's folder.
    pub fn is_linked_worktree(&self) -> bool {
        read_text(&self.base.join(".git"))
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
        let local = path::within(&self.folder, &name)?;
        Some(path::child(&self.folder, &nfc(local)))
    }

    /// A file's path from the KB's own folder, as the config and the baseline name it.
    pub fn local(&self, file: &str) -> KbPath {
        KbPath::of(&self.folder, file)
    }

    pub fn is_page(&self, file: &str) -> bool {
        KbPath::inside(&self.folder, file).is_some_and(|local| self.config.is_page(&local))
    }

    pub fn may_hold_pages(&self, folder: &str) -> bool {
        self.is_page(&path::child(folder, "index.md"))
    }

    pub fn collections_of(&self, file: &str) -> Vec<&config::Collection> {
        match KbPath::inside(&self.folder, file) {
            Some(local) => self.config.collections_of(&local),
            None => Vec::new(),
        }
    }

    /// Whether the config forbids every change to a page's text.
    pub fn is_verbatim(&self, file: &str) -> bool {
        self.collections_of(file)
            .iter()
            .any(|collection| collection.verbatim)
    }

    /// Reads a file that the config names. `None` if there is no such file.
    pub fn read(&self, local: &str) -> Result<Option<String>> {
        self.storage.optional_text(&self.path().join(local), local)
    }

    /// `None` if the KB has none.
    pub fn baseline(&self) -> Result<Option<Baseline>> {
        let source = self.read(config::BASELINE_NAME)?;
        source.as_deref().map(Baseline::parse).transpose()
    }

    pub(super) fn site_options(&self) -> site::Options<'_> {
        site::Options {
            root: &self.folder,
            generator: self.config.generator.as_deref(),
            trust_render_hook: self.config.trust_render_hook,
        }
    }
}

/// Outside a repository, the site that a folder of pages belongs to is found by its marker.
fn enclosing_site(folder: &Path) -> Option<&Path> {
    const DEEPEST: usize = 6;
    let is_marked = |folder: &&Path| site::marker_names().any(|name| folder.join(name).exists());
    folder.ancestors().take(DEEPEST).find(is_marked)
}
