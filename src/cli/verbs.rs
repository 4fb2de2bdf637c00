//! Keeps the meaning of command lines that name folders which are now also commands.

use std::ffi::OsString;
use std::path::Path;

/// Commands that came after the first release, in which each was a path to check.
const LATER_VERBS: [&str; 4] = ["mv", "links", "rename-heading", "server"];

/// The options of `check` that take a value.
const OPTIONS: [&str; 3] = ["--format", "--fail-on", "--config"];
const FLAGS: [&str; 2] = ["--statistics", "--no-baseline"];

/// The process's arguments, with `check` put before a later verb if it and all its arguments are paths.
pub fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    let is_later_verb = |word: &OsString| LATER_VERBS.iter().any(|verb| word == verb);
    if arguments.get(1).is_some_and(is_later_verb) && is_check(&arguments[1..]) {
        arguments.insert(1, "check".into());
    }
    arguments
}

fn is_check(arguments: &[OsString]) -> bool {
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let name = text.split('=').next().unwrap_or_default();
        if OPTIONS.contains(&&*text) {
            words.next();
        } else if !OPTIONS.contains(&name) && !FLAGS.contains(&name) && !Path::new(word).exists() {
            return false;
        }
    }
    true
}
