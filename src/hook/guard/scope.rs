//! The folder and variables in force at one point of a script, and so the paths that its words name.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::{shell, workspace};

const MOST_MATCHES: usize = 200;
/// No system has a longer path, and a script of many `cd`s could otherwise make one.
const LONGEST_PATH: usize = 4096;

pub struct Scope {
    pub cwd: PathBuf,
    /// Where `cd -` and `popd` lead back to.
    visited: Vec<PathBuf>,
    variables: HashMap<String, String>,
}

impl Scope {
    pub fn new(cwd: &Path) -> Self {
        let mut scope = Self {
            cwd: workspace::absolute(cwd),
            visited: Vec::new(),
            variables: HashMap::new(),
        };
        scope.set("PWD", ".");
        if let Some(home) = std::env::home_dir() {
            scope.set("HOME", &home.to_string_lossy());
        }
        scope
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.insert(name.to_owned(), value.to_owned());
    }

    pub fn enter(&mut self, operands: &[&str]) {
        self.visited.push(self.cwd.clone());
        if let Some(folder) = self.all_paths(operands).pop()
            && folder.as_os_str().len() <= LONGEST_PATH
        {
            self.cwd = folder;
        }
    }

    pub fn go_back(&mut self) {
        if let Some(folder) = self.visited.pop() {
            self.cwd = folder;
        }
    }

    /// The paths that a word names, with known variables and wildcards filled in.
    pub fn paths(&self, word: &str) -> Vec<PathBuf> {
        let mut word = self.expanded(word);
        if word.is_empty() || word.len() > LONGEST_PATH {
            return Vec::new();
        }
        if cfg!(windows)
            && let Some(native) = shell::from_git_bash(&word)
        {
            word = native;
        }
        let mut paths = vec![self.cwd.clone()];
        for step in Path::new(&word) {
            paths = match wildcard(step) {
                Some(pattern) => matching_entries(&paths, &pattern),
                None => paths.iter().map(|folder| folder.join(step)).collect(),
            };
        }
        paths
    }

    pub fn all_paths(&self, words: &[&str]) -> Vec<PathBuf> {
        words.iter().flat_map(|word| self.paths(word)).collect()
    }

    fn expanded(&self, word: &str) -> String {
        let mut word = word.replacen("$(pwd)", "$PWD", 1);
        if let Some(rest) = word.strip_prefix('~') {
            word = format!("$HOME{rest}");
        }
        if let Some(name) = shell::variable_names(&word).next()
            && let Some(value) = self.variables.get(name)
            && let Some(expanded) = shell::with_variable(&word, name, value)
        {
            return expanded;
        }
        word
    }
}

fn wildcard(step: &OsStr) -> Option<globset::Glob> {
    let step = step.to_str()?;
    if !step.contains(['*', '?', '[', '{']) {
        return None;
    }
    globset::Glob::new(step).ok()
}

fn matching_entries(folders: &[PathBuf], pattern: &globset::Glob) -> Vec<PathBuf> {
    let matcher = pattern.compile_matcher();
    let matches = |name: &OsStr| {
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        (!is_hidden || pattern.glob().starts_with('.')) && matcher.is_match(name)
    };
    let entries = folders
        .iter()
        .flat_map(std::fs::read_dir)
        .flatten()
        .flatten();
    entries
        .filter(|entry| matches(&entry.file_name()))
        .map(|entry| entry.path())
        .take(MOST_MATCHES)
        .collect()
}
