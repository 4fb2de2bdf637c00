//! Time against size, for inputs that could make it quadratic, and peak memory.

use std::fs;
use std::io::Result;
use std::path::PathBuf;

use crate::timing::{median, peak_memory, shown};
use crate::{Bench, CHECK, KBCHECK, NORMALIZE, STOP, generate};

/// `time` is given the scale, which is 1 or 10.
fn row(name: &str, time: impl Fn(usize) -> Result<f64>) -> Result<()> {
    let (small, large) = (time(1)?, time(10)?);
    let times = [small, large].map(|time| shown(&Ok(time))).join(" | ");
    println!("| {name} | {times} | {:.1}× |", large / small);
    Ok(())
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn kb_of(bench: &Bench, files: &[(&str, String)]) -> Result<PathBuf> {
    let folder = tempfile::tempdir_in(bench.path(""))?.keep();
    for (name, text) in files {
        fs::write(folder.join(name), text)?;
    }
    Ok(folder)
}

pub fn table(bench: &Bench) -> Result<()> {
    println!("\n| Work | Time | At ten times the size | Ratio |\n|---|---|---|---|");
    let check = |pages, broken| bench.time(3, &bench.generated(pages, broken)?, &CHECK);
    row("Checking 10,000 pages", |scale| check(10_000 * scale, 0))?;
    row("The same with 1,000 broken links", |scale| {
        check(10_000 * scale, 1000 * scale)
    })?;
    row(
        "A first Stop on 1,000 pages, each with a broken link in the baseline",
        |scale| {
            let folder = bench.generated(1000 * scale, 1000 * scale)?;
            bench.command(&folder, &[KBCHECK, "baseline"]).status()?;
            median(3, || {
                let _ = fs::remove_dir_all(bench.path("state"));
                Ok(bench.command(&folder, &STOP))
            })
        },
    )?;

    let check_files = |files: &[(&str, String)]| bench.time(5, &kb_of(bench, files)?, &CHECK);
    row("1,000 wildcard redirects and links", |scale| {
        let count = 1000 * scale;
        check_files(&[
            (
                "docs.json",
                r#"{"name": "A", "navigation": {"pages": ["a"]}}"#.to_owned(),
            ),
            ("_redirects", numbered(count, |n| format!("/old{n}/* /a\n"))),
            ("a.mdx", numbered(count, |n| format!("[a](/old{n}/x)\n\n"))),
        ])
    })?;
    row("1,000 includes and broken anchors", |scale| {
        let entry = |n| format!("{{{{#include b.md}}}}\n\n[a](#gone-{n})\n\n");
        check_files(&[
            ("book.toml", "[book]\nsrc = '.'\n".to_owned()),
            ("SUMMARY.md", "- [A](a.md)\n".to_owned()),
            ("a.md", numbered(1000 * scale, entry)),
            ("b.md", "## B\n".to_owned()),
        ])
    })?;
    row("1,000 suppressions in one paragraph", |scale| {
        let entry = |n| format!("[a]({n}.md) <!-- kbcheck-ignore link-broken -->\n");
        check_files(&[("a.md", numbered(1000 * scale, entry))])
    })?;

    let alone = bench.generated(0, 0)?;
    let texts = [
        ("page", generate::page as fn(usize) -> String),
        ("line", generate::line),
    ];
    for (name, text) in texts {
        row(&format!("Checking a {name} of 100 kB"), |scale| {
            bench.on_page(&alone, &text(100_000 * scale), 9, &CHECK)
        })?;
        row("Formatting it", |scale| {
            let rough = text(100_000 * scale).replace('，', ",");
            bench.on_page(&alone, &rough, 9, &[NORMALIZE])
        })?;
    }
    Ok(())
}

pub fn memory(bench: &Bench) -> Result<()> {
    println!("\n| Work | Peak memory |\n|---|---|");
    let row = |name: &str, folder: &PathBuf, words: &[&str]| -> Result<()> {
        if let Some(megabytes) = peak_memory(bench.command(folder, words))? {
            println!("| {name} | {megabytes} MB |");
        }
        Ok(())
    };
    let large = bench.generated(100_000, 0)?;
    row("Checking 100,000 pages", &large, &CHECK)?;
    row("A first Stop on them", &large, &STOP)?;
    fs::write(large.join("new.md"), "# New\n")?;
    row("A Stop after a page is added", &large, &STOP)?;
    fs::remove_file(large.join("new.md"))?;

    let page = generate::page(9_990_000).replace('，', ",");
    row(
        "Formatting a page of 10 MB",
        &kb_of(bench, &[("a.md", page)])?,
        &[KBCHECK, "fmt"],
    )?;
    let image = format!("![a]({})\n", "iVBORw0K/Gg+".repeat(100_000));
    row(
        "A broken destination of 1.2 MB",
        &kb_of(bench, &[("a.md", image)])?,
        &STOP,
    )
}
