//! Times kbcheck beside rumdl and lychee, where those are on PATH.
//!
//! `cargo bench` runs every table on generated pages. An argument picks one table (`edit`, `server`,
//! `growth` or `memory`), or compares the checkers on a folder or a number of pages to generate.

mod edit;
mod floor;
mod generate;
mod growth;
mod peers;
mod server;
mod timing;

use std::fs::{self, File};
use std::io::Result;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const KBCHECK: &str = env!("CARGO_BIN_EXE_kbcheck");
const NORMALIZE: &str = env!("CARGO_BIN_EXE_normalize_punctuation");
const CHECK: [&str; 4] = [KBCHECK, "check", "--format", "concise"];
const STOP: [&str; 2] = [env!("CARGO_BIN_EXE_validate_kb"), "--hook"];

struct Bench {
    scratch: tempfile::TempDir,
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn generated(&self, pages: usize, broken: usize) -> Result<PathBuf> {
        let folder = self.path(&format!("{pages}-{broken}"));
        if !folder.exists() {
            generate::knowledge_base(&folder, pages, broken)?;
        }
        Ok(folder)
    }

    fn command(&self, folder: &Path, words: &[&str]) -> Command {
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .current_dir(folder)
            .env_remove("CLAUDE_PROJECT_DIR")
            .env("XDG_STATE_HOME", self.path("state"))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    fn hook(&self, folder: &Path, words: &[&str], payload: &str) -> Result<Command> {
        fs::write(self.path("payload.json"), payload)?;
        let mut command = self.command(folder, words);
        command.stdin(File::open(self.path("payload.json"))?);
        Ok(command)
    }

    fn time(&self, runs: usize, folder: &Path, words: &[&str]) -> Result<f64> {
        timing::median(runs, || Ok(self.command(folder, words)))
    }

    /// Times a command on `text`, which is written afresh before each run.
    fn on_page(&self, folder: &Path, text: &str, runs: usize, words: &[&str]) -> Result<f64> {
        let page = folder.join("edited.md");
        let time = timing::median(runs, || {
            fs::write(&page, text)?;
            self.hook(
                folder,
                words,
                r#"{"tool_input": {"file_path": "edited.md"}}"#,
            )
        });
        fs::remove_file(page).and(time)
    }
}

fn main() -> Result<()> {
    const ALL: [&str; 7] = [
        "1000", "10000", "40000", "edit", "server", "growth", "memory",
    ];
    let bench = Bench {
        scratch: tempfile::tempdir()?,
    };
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    words.retain(|word| !word.starts_with("--"));
    if words.is_empty() {
        words.extend(ALL.map(String::from));
    }
    let (tables, subjects): (Vec<String>, _) = words
        .into_iter()
        .partition(|word| ALL[3..].contains(&word.as_str()));
    if !subjects.is_empty() {
        peers::table(&bench, &subjects)?;
    }
    tables.iter().try_for_each(|table| match table.as_str() {
        "edit" => edit::table(&bench),
        "server" => server::table(&bench),
        "growth" => growth::table(&bench),
        _ => growth::memory(&bench),
    })
}
