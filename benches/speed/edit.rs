//! The edit hook on one page.

use std::io::Result;

use crate::timing::shown;
use crate::{Bench, NORMALIZE, generate};

pub fn table(bench: &Bench) -> Result<()> {
    let small = bench.generated(10, 0)?;
    let large = bench.generated(100_000, 0)?;
    let clean = generate::page(20_000);
    let rough = clean.replace('，', ",");
    let row = |name: &str, folder, text: &str, words: &[&str]| {
        println!(
            "| {name} | {} |",
            shown(&bench.on_page(folder, text, 201, words))
        );
    };
    println!("\n| One 20 kB page | Time |\n|---|---|");
    row("An empty process", &small, &clean, &["true"]);
    row(
        "Nothing to change, beside 10 pages",
        &small,
        &clean,
        &[NORMALIZE],
    );
    row(
        "The same beside 100,000 pages",
        &large,
        &clean,
        &[NORMALIZE],
    );
    row("Every comma to change", &small, &rough, &[NORMALIZE]);
    let rumdl = [
        "rumdl",
        "fmt",
        "--no-config",
        "--no-cache",
        "-q",
        "edited.md",
    ];
    row("`rumdl fmt`", &small, &clean, &rumdl);
    Ok(())
}
