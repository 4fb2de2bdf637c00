//! Asks git, without changing anything, which `.env` files a script would stage or commit.

use std::path::{Path, PathBuf};
use std::process;

use super::action::is_env_file;
use super::scope::Scope;
use crate::shell::Command;

/// A git command, with git's own options read.
pub struct Call {
    pub folder: PathBuf,
    /// Such as `add -A`.
    pub verb: Command,
}

impl Call {
    pub fn of(command: &Command, scope: &Scope) -> Self {
        let mut folder = scope.cwd.clone();
        let mut words = command.arguments().iter().peekable();
        while let Some(option) = words.next_if(|word| word.starts_with('-')) {
            if option == "-c" {
                words.next();
            } else if option == "-C"
                && let Some(named) = words.next().and_then(|word| scope.paths(word).pop())
            {
                folder = named;
            }
        }
        let verb = Command {
            words: words.cloned().collect(),
            ..Command::default()
        };
        Self { folder, verb }
    }
}

/// What the script's earlier commands have done to git's index.
#[derive(Default)]
pub struct Staging {
    added: Vec<String>,
    /// The `.env` files that were staged before the script are taken out.
    is_reset: bool,
    /// A `.gitignore` was written, so what git would add now says nothing.
    has_new_ignore_rules: bool,
}

impl Staging {
    pub fn note_write(&mut self, file: &Path) {
        self.has_new_ignore_rules |= file.ends_with(".gitignore");
    }

    pub fn add(&mut self, folder: &Path, add: &Command) {
        let is_forced = add.has_option("f", "force");
        if self.has_new_ignore_rules && !is_forced {
            return;
        }
        let mut arguments = vec!["ls-files", "-z", "--modified"];
        if !add.has_option("u", "update") {
            arguments.push("--others");
        }
        if !is_forced {
            arguments.push("--exclude-standard");
        }
        arguments.push("--");
        match add.operands().as_slice() {
            [] => arguments.push(":/"),
            operands => arguments.extend(operands),
        }
        self.added.extend(env_files(folder, &arguments));
    }

    pub fn unstage(&mut self, command: &Command) {
        let covers_env_files =
            |word: &&str| matches!(*word, "." | "HEAD") || is_env_file(Path::new(word));
        if command.operands().last().is_none_or(covers_env_files) {
            self.is_reset = true;
            self.added.clear();
        }
    }

    /// The `.env` files that the commit would hold.
    pub fn commit(&mut self, folder: &Path, commit: &Command) -> Vec<String> {
        let mut files = std::mem::take(&mut self.added);
        if self.is_reset {
            return files;
        }
        let changed = |side| {
            env_files(
                folder,
                &["diff", "-z", "--name-only", "--diff-filter=d", side],
            )
        };
        files.extend(changed("--cached"));
        if commit.has_option("a", "all") {
            files.extend(changed("--"));
        }
        files
    }
}

fn env_files(folder: &Path, arguments: &[&str]) -> Vec<String> {
    // A repository's own config could otherwise name a program for git to run.
    let output = process::Command::new("git")
        .current_dir(folder)
        .args(["-c", "core.fsmonitor=false", "--no-optional-locks"])
        .args(arguments)
        .output();
    let Ok(output) = output else {
        return Vec::new();
    };
    String::from_utf8_lossy(&output.stdout)
        .split('\0')
        .filter(|file| is_env_file(Path::new(file)))
        .map(str::to_owned)
        .collect()
}
