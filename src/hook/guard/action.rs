//! What a tool call would do, as far as the guard cares.

use std::path::{Path, PathBuf};

use crate::text::path;

pub enum Action {
    Write(PathBuf),
    /// A folder and all that it holds. The path is canonical, except that a symlink stands for itself.
    Remove(PathBuf, Removal),
    /// Of a `.env` file, by name.
    Commit(String),
    /// With the command's name.
    ChangeGate(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Removal {
    Plain,
    /// Recursive and forced, as by `rm -rf`.
    Sweeping,
}

/// `.env` and `.env.local`, but not the examples that people commit.
pub fn is_env_file(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let is_example = name
        .split('.')
        .any(|part| ["example", "sample", "template", "dist"].contains(&part));
    (name == ".env" || name.starts_with(".env."))
        && !is_example
        && !path::is_page(&name)
        && !file.is_dir()
}
