//! What a shell script plainly does to files.

use std::path::PathBuf;

use super::action::{Action, Removal};
use super::git::{self, Staging};
use super::scope::Scope;
use crate::shell::Command;
use crate::workspace;

const PACKAGE_RUNNERS: [&str; 5] = ["uvx", "uv", "pipx", "npx", "cargo"];

pub fn actions(commands: &[Command], scope: Scope) -> Vec<Action> {
    let mut run = DryRun {
        scope,
        staging: Staging::default(),
        actions: Vec::new(),
    };
    run.follow_all(commands);
    run.actions
}

/// Follows a script from command to command, without running any.
struct DryRun {
    scope: Scope,
    staging: Staging,
    actions: Vec<Action>,
}

impl DryRun {
    /// A change of folder ends with its subshell.
    fn follow_all(&mut self, commands: &[Command]) {
        let start = self.scope.cwd.clone();
        let mut outer_folders = Vec::new();
        for command in commands {
            for _ in 0..command.subshells_closed {
                if let Some(folder) = outer_folders.pop() {
                    self.scope.cwd = folder;
                }
            }
            outer_folders.extend(vec![self.scope.cwd.clone(); command.subshells_opened]);
            self.follow_all(&command.inner);
            self.follow(command);
        }
        self.scope.cwd = start;
    }

    fn follow(&mut self, command: &Command) {
        for file in &command.outputs {
            self.write(self.scope.paths(file));
        }
        let operands = command.operands();
        match command.program() {
            "" => self.assign(command),
            "popd" => self.scope.go_back(),
            "cd" if command.arguments() == ["-"] => self.scope.go_back(),
            "cd" | "pushd" => self.scope.enter(&operands),
            "rm" | "unlink" | "shred" => self.remove(&operands, removal(command)),
            "tee" | "touch" | "truncate" => self.write(self.scope.all_paths(&operands)),
            "sed" | "perl" if edits_in_place(command) => {
                self.write(self.scope.all_paths(&operands))
            }
            "dd" => {
                for file in operands.iter().filter_map(|word| word.strip_prefix("of=")) {
                    self.write(self.scope.paths(file));
                }
            }
            "cp" | "mv" | "ln" | "install" => self.copy_or_move(command),
            "git" => self.follow_git(command),
            _ => {
                self.follow_kbcheck(command);
                self.actions.extend(gate_change(command));
            }
        }
    }

    fn assign(&mut self, command: &Command) {
        for word in &command.written {
            if let Some((name, value)) = word.text.split_once('=') {
                self.scope.set(name, value);
            }
        }
    }

    fn write(&mut self, files: Vec<PathBuf>) {
        for file in files {
            self.staging.note_write(&file);
            self.actions.push(Action::Write(file));
        }
    }

    fn remove(&mut self, words: &[&str], removal: Removal) {
        for mut tree in self.scope.all_paths(words) {
            if !tree.is_symlink() {
                tree = workspace::absolute(&tree);
            }
            self.actions.push(Action::Remove(tree, removal));
        }
    }

    fn copy_or_move(&mut self, command: &Command) {
        let operands = command.operands();
        let is_target_first = command.arguments().iter().take(2).any(|word| word == "-t");
        let split = if is_target_first {
            operands.split_first()
        } else {
            operands.split_last()
        };
        let Some((target, sources)) = split else {
            return;
        };
        self.write_into(target, sources);
        if command.program() == "mv" {
            self.remove(sources, Removal::Plain);
        }
    }

    fn write_into(&mut self, target: &str, sources: &[&str]) {
        for target in self.scope.paths(target) {
            if target.is_dir() {
                let sources = self.scope.all_paths(sources);
                let names = sources.iter().filter_map(|source| source.file_name());
                self.write(names.map(|name| target.join(name)).collect());
            } else {
                self.write(vec![target]);
            }
        }
    }

    /// Its verbs that move, remove or edit the pages that they name, run directly or through `npx` and its like.
    fn follow_kbcheck(&mut self, command: &Command) {
        let operands = command.operands();
        let own = match operands.iter().take(2).position(|word| *word == "kbcheck") {
            _ if command.program() == "kbcheck" => &operands[..],
            Some(position) => &operands[position + 1..],
            None => return,
        };
        if command.has_option("", "help") || command.has_option("", "dry-run") {
            return;
        }
        let pages: Vec<&str> = own
            .iter()
            .skip(1)
            .map(|word| word.split('#').next().unwrap_or(word))
            .collect();
        match (own.first().copied(), pages.split_last()) {
            (Some("mv" | "merge"), Some((target, sources))) => {
                self.write_into(target, sources);
                self.remove(sources, Removal::Plain);
            }
            (Some("rm"), _) => self.remove(&pages, Removal::Plain),
            (Some("rename-heading"), Some((_, page))) => self.write(self.scope.all_paths(page)),
            _ => {}
        }
    }

    fn follow_git(&mut self, command: &Command) {
        let git::Call { folder, verb } = git::Call::of(command, &self.scope);
        if verb.has_option("", "help") || verb.has_option("", "dry-run") {
            return;
        }
        match verb.program() {
            "add" | "stage" => self.staging.add(&folder, &verb),
            "mv" => self.copy_or_move(&verb),
            "checkout" | "restore" if !verb.has_option("S", "staged") => {
                let mut files = self.scope.all_paths(&verb.operands());
                files.retain(|file| file.is_file());
                self.actions.extend(files.into_iter().map(Action::Write));
            }
            "rm" if !verb.has_option("", "cached") => {
                self.remove(&verb.operands(), removal(command))
            }
            "rm" | "restore" | "reset" => self.staging.unstage(&verb),
            "commit" => {
                let files = self.staging.commit(&folder, &verb);
                self.actions.extend(files.into_iter().map(Action::Commit));
            }
            _ => {}
        }
    }
}

fn removal(command: &Command) -> Removal {
    if command.has_option("rR", "recursive") && command.has_option("f", "force") {
        Removal::Sweeping
    } else {
        Removal::Plain
    }
}

/// `-i`, `-pi` or `-i.bak`, but not `-Mstrict`.
fn edits_in_place(command: &Command) -> bool {
    let is_flag = |word: &String| {
        word.strip_prefix('-').is_some_and(|letters| {
            letters
                .trim_start_matches(['p', 'n', 'l', 'r', 'E', '0'])
                .starts_with('i')
        })
    };
    command.arguments().iter().any(is_flag) || command.has_option("", "in-place")
}

/// `kbcheck baseline` or `kbcheck init`, also behind a runner such as `uvx`.
fn gate_change(command: &Command) -> Option<Action> {
    if command.program() != "kbcheck" && !PACKAGE_RUNNERS.contains(&command.program()) {
        return None;
    }
    if command.has_option("h", "help") || command.has_option("", "dry-run") {
        return None;
    }
    let mut arguments = command
        .names()
        .skip_while(|word| *word != "kbcheck")
        .skip(1);
    match arguments.find(|word| !word.starts_with('-'))? {
        verb @ ("baseline" | "init") => Some(Action::ChangeGate(format!("kbcheck {verb}"))),
        _ => None,
    }
}
