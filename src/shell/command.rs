//! One simple command: its program, options and operands.

use super::word::{Word, assigned_name};
use crate::text::path;

pub const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh"];

/// Words that run the command after them, each with its options that take a value.
const WRAPPERS: [(&str, &[&str]); 10] = [
    ("sudo", &["-u", "-g"]),
    ("env", &["-u", "-C"]),
    ("command", &[]),
    ("exec", &[]),
    ("time", &[]),
    ("nohup", &[]),
    ("nice", &["-n"]),
    ("timeout", &["-k", "-s"]),
    ("xargs", &["-n", "-I", "-P", "-L"]),
    ("builtin", &[]),
];
const KEYWORDS: [&str; 9] = [
    "if", "then", "elif", "else", "while", "until", "do", "!", "{",
];

#[derive(Debug, Default)]
pub struct Command {
    /// The program and its arguments, unquoted, after any assignments and wrappers such as `sudo`.
    pub words: Vec<String>,
    /// Every word, assignments and redirected files included.
    pub written: Vec<Word>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// The command before it is piped into it.
    pub is_piped: bool,
    /// The commands that `$(…)`, `<(…)`, `sh -c` or `eval` give it.
    pub inner: Vec<Command>,
    /// How many subshells have closed since the command before it.
    pub subshells_closed: usize,
    /// How many have opened after that.
    pub subshells_opened: usize,
    /// Counted from 1.
    pub line: usize,
}

impl Command {
    /// The program's name, without its folder.
    pub fn program(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    /// Each word as the name of a program, for finding one behind a runner such as `uvx`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.words
            .iter()
            .map(|word| path::file_name(word).trim_end_matches(".exe"))
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The arguments that are not options.
    pub fn operands(&self) -> Vec<&str> {
        let mut parts = self.arguments().splitn(2, |word| word == "--");
        let before = parts
            .next()
            .unwrap_or_default()
            .iter()
            .filter(|word| !word.starts_with('-'));
        before
            .chain(parts.next().unwrap_or_default())
            .map(String::as_str)
            .collect()
    }

    pub fn has_option(&self, letters: &str, long: &str) -> bool {
        let matches = |word: &String| match word.strip_prefix("--") {
            Some(name) => name.split('=').next() == Some(long),
            None => word
                .strip_prefix('-')
                .is_some_and(|short| short.contains(|c| letters.contains(c))),
        };
        self.arguments()
            .iter()
            .take_while(|word| *word != "--")
            .any(matches)
    }

    pub(super) fn is_powershell(&self) -> bool {
        ["pwsh", "powershell"].contains(&self.program())
    }

    /// The script that `eval` or `sh -c` is given.
    pub(super) fn script_argument(&self) -> Option<String> {
        if self.program() == "eval" {
            return Some(self.arguments().join(" "));
        }
        if self.is_powershell() {
            let is_flag =
                |word: &String| ["-c", "-command"].contains(&word.to_lowercase().as_str());
            let flag = self.arguments().iter().position(is_flag)?;
            return Some(self.arguments()[flag + 1..].join(" "));
        }
        if !SHELLS.contains(&self.program()) || !self.has_option("c", "command") {
            return None;
        }
        let is_flag = |word: &String| word.starts_with('-') && word.contains('c');
        let flag = self.arguments().iter().position(is_flag)?;
        self.arguments().get(flag + 1).cloned()
    }

    /// Drops the keywords, assignments and wrappers that stand before the program.
    pub(super) fn drop_prefixes(&mut self) {
        let mut start = 0;
        while let Some(length) = prefix_length(&self.words[start..]) {
            start = self.words.len().min(start + length);
        }
        self.words.drain(..start);
    }
}

/// How many words the keyword, assignment or wrapper at the start takes, if there is one.
fn prefix_length(words: &[String]) -> Option<usize> {
    let first = words.first()?;
    if KEYWORDS.contains(&first.as_str()) || assigned_name(first).is_some() {
        return Some(1);
    }
    // `command -v curl` only asks where a program is.
    if first == "command"
        && words
            .get(1)
            .is_some_and(|option| option.eq_ignore_ascii_case("-v"))
    {
        return None;
    }
    let (_, valued_options) = WRAPPERS
        .iter()
        .find(|(name, _)| *name == path::file_name(first))?;
    let mut length = 1;
    while let Some(option) = words.get(length)
        && option.starts_with(|c: char| c == '-' || c.is_ascii_digit())
    {
        length += if valued_options.contains(&option.as_str()) {
            2
        } else {
            1
        };
    }
    Some(length)
}

/// Each command, after the commands inside it.
pub fn flattened(commands: &[Command]) -> Vec<&Command> {
    commands
        .iter()
        .flat_map(|command| flattened(&command.inner).into_iter().chain([command]))
        .collect()
}
