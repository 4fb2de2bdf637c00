//! Asks git, without changing anything, which `.env` files a command would stage or commit.

use std::path::Path;
use std::process;

use super::is_env_file;
use crate::shell::Command;

fn env_files(folder: &Path, arguments: &[&str]) -> Vec<String> {
    // A repository's own config could otherwise name a program for git to run.
    let output = process::Command::new("git")
        .current_dir(folder)
        .args(["-c", "core.fsmonitor=false", "--no-optional-locks"])
        .args(arguments)
        .output();
    let listing = output
        .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
        .unwrap_or_default();
    listing
        .split('\0')
        .filter(|file| is_env_file(Path::new(file)))
        .map(str::to_owned)
        .collect()
}

pub fn env_files_added(folder: &Path, add: &Command) -> Vec<String> {
    let mut arguments = vec!["ls-files", "-z", "--modified"];
    arguments.extend((!add.has_option("u", "update")).then_some("--others"));
    arguments.extend((!add.has_option("f", "force")).then_some("--exclude-standard"));
    let operands = add.operands();
    arguments.extend(["--"].into_iter().chain(if operands.is_empty() {
        vec![":/"]
    } else {
        operands
    }));
    env_files(folder, &arguments)
}

pub fn env_files_committed(folder: &Path, commit: &Command) -> Vec<String> {
    let changed = |extra: &str| {
        env_files(
            folder,
            &["diff", "-z", "--name-only", "--diff-filter=d", extra],
        )
    };
    let mut files = changed("--cached");
    if commit.has_option("a", "all") {
        files.extend(changed("--"));
    }
    files
}
