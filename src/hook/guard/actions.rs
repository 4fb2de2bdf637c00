//! What a shell command plainly does to files.

use std::path::{Path, PathBuf};

use super::git;
use crate::shell::{self, Command};
use crate::workspace::{self, Root};

pub enum Action {
    Write(PathBuf),
    /// A folder and all that it holds. The path is canonical, except that a symlink stands for itself.
    Remove {
        tree: PathBuf,
        is_forced: bool,
    },
    /// Of a `.env` file, by name.
    Commit(String),
    /// With the command's name.
    ChangeGate(String),
}

#[derive(Default)]
struct Reader {
    cwd: PathBuf,
    /// Where `cd -` and `popd` lead back to.
    visited: Vec<PathBuf>,
    variables: Vec<(String, String)>,
    /// `.env` files that an earlier command of the script stages.
    staged: Vec<String>,
    /// An earlier command takes them out of git's index.
    is_unstaged: bool,
    /// An earlier command writes a `.gitignore`, so what git would add now says nothing.
    is_git_unsure: bool,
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

pub fn of_script(script: &str, cwd: &Path, root: &Root) -> Vec<Action> {
    let project = super::super::payload::project().unwrap_or_else(|| root.base.clone());
    let known = [
        ("CLAUDE_PROJECT_DIR", Some(project)),
        ("KBCHECK_ROOT", Some(root.path())),
        ("HOME", std::env::home_dir()),
    ];
    let variables = known
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?.to_string_lossy().into_owned())))
        .collect();
    let mut reader = Reader {
        cwd: workspace::absolute(cwd),
        variables,
        ..Reader::default()
    };
    reader.read_all(&shell::parse(script).unwrap_or_default())
}

impl Reader {
    /// A change of folder ends with its subshell.
    fn read_all(&mut self, commands: &[Command]) -> Vec<Action> {
        let (start, mut outer, mut actions) = (self.cwd.clone(), Vec::new(), Vec::new());
        for command in commands {
            let (closed, opened) = command.subshells;
            self.cwd = outer
                .drain(outer.len().saturating_sub(closed)..)
                .next()
                .unwrap_or_else(|| self.cwd.clone());
            outer.extend(vec![self.cwd.clone(); opened]);
            actions.extend(self.read_all(&command.inner));
            actions.extend(self.read(command));
        }
        self.cwd = start;
        actions
    }

    /// The paths that a word names, with known variables and wildcards filled in.
    fn paths(&self, word: &str) -> Vec<PathBuf> {
        let word = word.replacen("$(pwd)", "$PWD", 1);
        let word = word
            .strip_prefix('~')
            .map_or_else(|| word.to_owned(), |rest| format!("$HOME{rest}"));
        let mut variables = self
            .variables
            .iter()
            .rev()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .chain([("PWD", ".")]);
        let word = variables
            .find_map(|(name, value)| shell::with_variable(&word, name, value))
            .unwrap_or(word);
        let mut paths = vec![self.cwd.clone()];
        for step in Path::new(&word).iter().filter(|_| !word.is_empty()) {
            let pattern = step
                .to_str()
                .filter(|step| step.contains(['*', '?', '[', '{']))
                .and_then(|step| globset::Glob::new(step).ok());
            paths = match pattern.map(|pattern| pattern.compile_matcher()) {
                None => paths.iter().map(|folder| folder.join(step)).collect(),
                Some(matcher) => {
                    let is_visible = |name: &std::ffi::OsStr| {
                        !name.as_encoded_bytes().starts_with(b".")
                            || step.as_encoded_bytes().starts_with(b".")
                    };
                    let entries = paths.iter().flat_map(std::fs::read_dir).flatten().flatten();
                    entries
                        .filter(|entry| {
                            is_visible(&entry.file_name()) && matcher.is_match(entry.file_name())
                        })
                        .map(|entry| entry.path())
                        .take(200)
                        .collect()
                }
            };
        }
        if word.is_empty() { Vec::new() } else { paths }
    }

    fn all_paths(&self, words: &[&str]) -> Vec<PathBuf> {
        words.iter().flat_map(|word| self.paths(word)).collect()
    }

    fn removals(&self, words: &[&str], is_forced: bool) -> Vec<Action> {
        let tree = |path: PathBuf| {
            if path.is_symlink() {
                path
            } else {
                workspace::absolute(&path)
            }
        };
        self.all_paths(words)
            .into_iter()
            .map(|path| Action::Remove {
                tree: tree(path),
                is_forced,
            })
            .collect()
    }

    fn read(&mut self, command: &Command) -> Vec<Action> {
        let operands = command.operands();
        let mut written: Vec<PathBuf> = command
            .outputs
            .iter()
            .flat_map(|file| self.paths(file))
            .collect();
        let mut actions = Vec::new();
        let is_sweeping = command.has_option("rR", "recursive") && command.has_option("f", "force");
        match command.program() {
            "" => self
                .variables
                .extend(command.written.iter().filter_map(|word| {
                    shell::unquoted(word)
                        .split_once('=')
                        .map(|(name, value)| (name.to_owned(), value.to_owned()))
                })),
            "cd" | "popd" if command.program() == "popd" || command.arguments() == ["-"] => {
                self.cwd = self.visited.pop().unwrap_or_else(|| self.cwd.clone());
            }
            "cd" | "pushd" => {
                let folder = self
                    .all_paths(&operands)
                    .pop()
                    .unwrap_or_else(|| self.cwd.clone());
                self.visited.push(std::mem::replace(&mut self.cwd, folder));
            }
            "rm" | "unlink" | "shred" => actions = self.removals(&operands, is_sweeping),
            "tee" | "touch" | "truncate" => written.extend(self.all_paths(&operands)),
            "sed" | "perl" if edits_in_place(command) => written.extend(self.all_paths(&operands)),
            "dd" => written.extend(
                operands
                    .iter()
                    .filter_map(|word| word.strip_prefix("of="))
                    .flat_map(|file| self.paths(file)),
            ),
            program @ ("cp" | "mv" | "ln" | "install") => {
                let is_target_first = command.arguments().iter().take(2).any(|word| word == "-t");
                let (target, sources) = if is_target_first {
                    operands.split_first()
                } else {
                    operands.split_last()
                }
                .unwrap_or((&"", &[]));
                for target in self.paths(target) {
                    let into_folder = self
                        .all_paths(sources)
                        .into_iter()
                        .filter_map(|source| Some(target.join(source.file_name()?)));
                    written.extend(if target.is_dir() {
                        into_folder.collect()
                    } else {
                        vec![target]
                    });
                }
                actions = if program == "mv" {
                    self.removals(sources, false)
                } else {
                    actions
                };
            }
            "git" => actions = self.read_git(command, is_sweeping),
            _ => {
                // Also behind a runner such as `uvx`.
                let is_runner = ["uvx", "uv", "pipx", "npx", "cargo"].contains(&command.program());
                let mut words = command.names();
                let is_ours = if is_runner {
                    words.any(|word| word == "kbcheck")
                } else {
                    words.next() == Some("kbcheck")
                };
                let verb = words
                    .find(|word| !word.starts_with('-'))
                    .filter(|verb| is_ours && ["baseline", "init"].contains(verb));
                let only_shows =
                    command.has_option("h", "help") || command.has_option("", "dry-run");
                actions.extend(
                    verb.filter(|_| !only_shows)
                        .map(|verb| Action::ChangeGate(format!("kbcheck {verb}"))),
                );
            }
        }
        self.is_git_unsure |= written.iter().any(|file| file.ends_with(".gitignore"));
        actions
            .into_iter()
            .chain(written.into_iter().map(Action::Write))
            .collect()
    }

    fn read_git(&mut self, command: &Command, is_sweeping: bool) -> Vec<Action> {
        let (mut folder, mut rest) = (self.cwd.clone(), command.arguments());
        while let [option, tail @ ..] = rest
            && option.starts_with('-')
        {
            folder = tail
                .first()
                .filter(|_| option == "-C")
                .and_then(|word| self.paths(word).pop())
                .unwrap_or(folder);
            rest = tail
                .get(usize::from(option == "-C" || option == "-c")..)
                .unwrap_or_default();
        }
        let verb = Command {
            words: rest.to_vec(),
            ..Command::default()
        };
        match verb.program() {
            _ if verb.has_option("", "help") || verb.has_option("", "dry-run") => {}
            "add" | "stage" if !self.is_git_unsure || verb.has_option("f", "force") => {
                self.staged.extend(git::env_files_added(&folder, &verb))
            }
            "mv" => return self.read(&verb),
            "checkout" | "restore" if !verb.has_option("S", "staged") => {
                return self
                    .all_paths(&verb.operands())
                    .into_iter()
                    .filter(|file| file.is_file())
                    .map(Action::Write)
                    .collect();
            }
            "rm" if !verb.has_option("", "cached") => {
                return self.removals(&verb.operands(), is_sweeping);
            }
            "rm" | "restore" | "reset" => {
                let unstages = |word: &&str| {
                    super::is_env_file(Path::new(word)) || matches!(*word, "." | "HEAD")
                };
                let operands = verb.operands();
                if operands.last().is_none_or(unstages) {
                    (self.is_unstaged, self.staged) = (true, Vec::new());
                }
            }
            "commit" => {
                return git::env_files_committed(&folder, &verb)
                    .into_iter()
                    .filter(|_| !self.is_unstaged)
                    .chain(self.staged.drain(..))
                    .map(Action::Commit)
                    .collect();
            }
            _ => {}
        }
        Vec::new()
    }
}
