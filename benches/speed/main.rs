//! Times kbcheck beside rumdl and lychee, where those are on PATH.
//!
//! `cargo bench` runs every table on generated pages. `cargo bench -- ARG…` compares the checkers alone,
//! on each ARG: a folder, or a number of pages to generate.

mod generate;

use std::fs::{self, File};
use std::io::{self, Result};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const KBCHECK: &str = env!("CARGO_BIN_EXE_kbcheck");
const NORMALIZE: &str = env!("CARGO_BIN_EXE_normalize_punctuation");
const VALIDATE: &str = env!("CARGO_BIN_EXE_validate_kb");
const CHECK: [&str; 4] = [KBCHECK, "check", "--format", "concise"];

struct Bench {
    scratch: tempfile::TempDir,
}

fn command(folder: &Path, words: &[&str]) -> Command {
    let mut command = Command::new(words[0]);
    command
        .args(&words[1..])
        .current_dir(folder)
        .env_remove("CLAUDE_PROJECT_DIR")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

/// The median wall time in milliseconds, after one run to warm the caches. `prepare` is not timed.
fn median(runs: usize, mut prepare: impl FnMut() -> Result<Command>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..=runs {
        let mut command = prepare()?;
        let start = Instant::now();
        if !matches!(command.status()?.code(), Some(0..=2)) {
            return Err(io::Error::other(format!("{command:?} crashed")));
        }
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    times[1..].sort_by(f64::total_cmp);
    Ok(times[1 + runs / 2])
}

fn shown(time: &Result<f64>) -> String {
    match time {
        Ok(time) => format!("{time:.*} ms", usize::from(*time < 100.0)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => "not installed".to_owned(),
        Err(_) => "crashed".to_owned(),
    }
}

/// The most resident memory in MB, as Linux reports it just before the process ends.
fn peak_memory(mut command: Command) -> Result<Option<u64>> {
    let (mut child, mut peak) = (command.spawn()?, None);
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        peak = peak.max(status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .trim_end_matches("kB")
                .trim()
                .parse::<u64>()
                .ok()
        }));
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(peak.map(|kilobytes| kilobytes / 1000))
}

impl Bench {
    fn generated(&self, pages: usize, broken: usize) -> Result<PathBuf> {
        let folder = self.scratch.path().join(format!("{pages}-{broken}"));
        if !folder.exists() {
            generate::knowledge_base(&folder, pages, broken)?;
        }
        Ok(folder)
    }

    fn peers(&self, subjects: &[String]) -> Result<()> {
        println!(
            "| KB | `kbcheck` | `validate_kb --hook` | lychee | rumdl | Against the faster |\n|---|---|---|---|---|---|"
        );
        for subject in subjects {
            let folder = subject.parse().map_or_else(
                |_| fs::canonicalize(subject),
                |pages| self.generated(pages, 0),
            )?;
            let root = folder.to_string_lossy();
            let lychee = [
                "lychee",
                "--offline",
                "--include-fragments",
                "--no-progress",
                "--root-dir",
                &root,
                "--fallback-extensions",
                "mdx,md",
                "--extensions",
                "md,mdx",
                ".",
            ];
            let rumdl = [
                "rumdl",
                "check",
                "--no-config",
                "--no-cache",
                "-e",
                "MD051,MD052,MD057",
                "-q",
                ".",
            ];
            let time = |runs: usize, words: &[&str]| median(runs, || Ok(command(&folder, words)));
            let (ours, hook, peers) = (
                time(9, &CHECK)?,
                time(9, &[VALIDATE, "--hook"]),
                [time(3, &lychee), time(3, &rumdl)],
            );
            let ratio = peers
                .iter()
                .flatten()
                .copied()
                .reduce(f64::min)
                .map(|peer| format!("{:.1}×", peer / ours))
                .unwrap_or_default();
            println!(
                "| {subject} | {} | {} | {} | {} | {ratio} |",
                shown(&Ok(ours)),
                shown(&hook),
                shown(&peers[0]),
                shown(&peers[1])
            );
        }
        Ok(())
    }

    /// Times a command on `text`, which is written afresh before each run.
    fn on_page(&self, folder: &Path, text: &str, runs: usize, words: &[&str]) -> Result<f64> {
        let (page, payload) = (
            folder.join("edited.md"),
            self.scratch.path().join("payload.json"),
        );
        fs::write(&payload, r#"{"tool_input": {"file_path": "edited.md"}}"#)?;
        let time = median(runs, || {
            fs::write(&page, text)?;
            let mut command = command(folder, words);
            command.stdin(File::open(&payload)?);
            Ok(command)
        });
        fs::remove_file(page).and(time)
    }

    fn edit_hook(&self) -> Result<()> {
        let (small, large, clean) = (
            self.generated(10, 0)?,
            self.generated(100_000, 0)?,
            generate::page(20_000),
        );
        let rough = clean.replace('，', ",");
        println!("\n| One 20 kB page | Time |\n|---|---|");
        for (name, folder, text, words) in [
            ("An empty process (`true`)", &small, &clean, &["true"][..]),
            (
                "`normalize_punctuation`, nothing to change, beside 10 pages",
                &small,
                &clean,
                &[NORMALIZE],
            ),
            (
                "The same beside 100,000 pages",
                &large,
                &clean,
                &[NORMALIZE],
            ),
            (
                "`normalize_punctuation`, every comma to change",
                &small,
                &rough,
                &[NORMALIZE],
            ),
            (
                "`rumdl fmt`",
                &small,
                &clean,
                &[
                    "rumdl",
                    "fmt",
                    "--no-config",
                    "--no-cache",
                    "-q",
                    "edited.md",
                ],
            ),
        ] {
            println!(
                "| {name} | {} |",
                shown(&self.on_page(folder, text, 101, words))
            );
        }
        Ok(())
    }

    fn growth(&self) -> Result<()> {
        let row = |name: &str, time: &dyn Fn(usize) -> Result<f64>| {
            let (small, large) = (time(1)?, time(10)?);
            println!(
                "| {name} | {} | {} | {:.1}× |",
                shown(&Ok(small)),
                shown(&Ok(large)),
                large / small
            );
            io::Result::Ok(())
        };
        let check = |pages, broken| {
            self.generated(pages, broken)
                .and_then(|folder| median(5, || Ok(command(&folder, &CHECK))))
        };
        let alone = self.generated(0, 0)?;
        println!("\n| Growth | Small | Ten times that | Ratio |\n|---|---|---|---|");
        row("Checking 10,000 pages", &|scale| check(10_000 * scale, 0))?;
        row("The same with 1,000 broken links", &|scale| {
            check(10_000 * scale, 1000 * scale)
        })?;
        for (name, text) in [
            ("page", generate::page as fn(usize) -> String),
            ("line", generate::line),
        ] {
            row(&format!("Checking a 100 kB {name}"), &|scale| {
                self.on_page(&alone, &text(100_000 * scale), 9, &CHECK)
            })?;
            row(&format!("Formatting a 100 kB {name}"), &|scale| {
                self.on_page(
                    &alone,
                    &text(100_000 * scale).replace('，', ","),
                    9,
                    &[NORMALIZE],
                )
            })?;
        }
        if let Some(megabytes) = peak_memory(command(&self.generated(100_000, 0)?, &CHECK))? {
            println!("\nPeak memory at 100,000 pages: {megabytes} MB");
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let bench = Bench {
        scratch: tempfile::tempdir()?,
    };
    let subjects: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with("--"))
        .collect();
    if !subjects.is_empty() {
        return bench.peers(&subjects);
    }
    bench.peers(&["1000", "10000", "40000"].map(String::from))?;
    bench.edit_hook()?;
    bench.growth()
}
