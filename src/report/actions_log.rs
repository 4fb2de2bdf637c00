//! Keeps users' text from acting as a command in the log of a GitHub job.
//!
//! The runner obeys a line that opens with `::`, after any space, and `##[` anywhere in a line. See
//! <https://github.com/actions/runner/blob/main/src/Runner.Common/ActionCommand.cs>.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};

fn is_command(line: &str) -> bool {
    line.trim_start().starts_with("::") || line.contains("##[")
}

/// Turns commands off around a text that holds one. No page can know the word that turns them on again.
pub fn fenced(text: &str) -> Cow<'_, str> {
    if !text.split(['\n', '\r']).any(is_command) {
        return text.into();
    }
    let word = format!("kbcheck-{:016x}", RandomState::new().hash_one(text));
    let text = text.strip_suffix('\n').unwrap_or(text);
    format!("::stop-commands::{word}\n{text}\n::{word}::\n").into()
}

/// One line that is no command, with a backslash put into what would make it one.
pub fn defused(line: &str) -> String {
    let line = line.replace("##[", "##\\[");
    if is_command(&line) {
        format!("\\{line}")
    } else {
        line
    }
}
