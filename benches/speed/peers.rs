//! A whole KB, beside other link checkers.

use std::fs::{self, File};
use std::io::Result;
use std::path::Path;
use std::time::SystemTime;

use crate::timing::{median, shown};
use crate::{Bench, CHECK, STOP, floor};

const LYCHEE: &str = "lychee --offline --include-fragments --no-progress \
    --fallback-extensions mdx,md --extensions md,mdx . --root-dir";
const RUMDL: &str = "rumdl check --no-config -e MD051,MD052,MD057 -q .";

/// Each subject is a folder, or a number of pages to generate.
pub fn table(bench: &Bench, subjects: &[String]) -> Result<()> {
    println!(
        "| KB | Floor | `kbcheck` | lychee | rumdl | Stop | Stop after an edit | After a new page | rumdl, cached |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for subject in subjects {
        let folder = match subject.parse() {
            Ok(pages) => bench.generated(pages, 0)?,
            Err(_) => fs::canonicalize(subject)?,
        };
        let peer = |command: &str, more: &[&str]| {
            let words: Vec<&str> = command.split(' ').chain(more.iter().copied()).collect();
            bench.time(3, &folder, &words)
        };
        let payload = format!(r#"{{"session_id": {subject:?}}}"#);
        let stop = || bench.hook(&folder, &STOP, &payload);
        let after_new_pages = || {
            // They are removed when this is dropped.
            let mut pages = Vec::new();
            median(15, || {
                pages.push(
                    tempfile::Builder::new()
                        .prefix("new-")
                        .suffix(".md")
                        .tempfile_in(&folder)?,
                );
                stop()
            })
        };
        let times = [
            Ok(floor::read_and_parse(&folder)),
            bench.time(15, &folder, &CHECK),
            peer(LYCHEE, &[&folder.to_string_lossy()]),
            peer(RUMDL, &["--no-cache"]),
            median(15, stop),
            median(15, || touch_a_page(&folder).and_then(|()| stop())),
            after_new_pages(),
            peer(
                RUMDL,
                &["--cache-dir", &bench.path("rumdl").to_string_lossy()],
            ),
        ];
        println!(
            "| {subject} | {} |",
            times.each_ref().map(shown).join(" | ")
        );
    }
    Ok(())
}

/// To the cache, a page with new times has been edited.
fn touch_a_page(folder: &Path) -> Result<()> {
    match floor::pages_in(folder).next() {
        Some(page) => File::open(page)?.set_modified(SystemTime::now()),
        None => Ok(()),
    }
}
