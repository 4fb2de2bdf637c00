//! The least that a check can take: to read each page and run the Markdown parser, on every core.

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use pulldown_cmark::{Options, Parser};
use rayon::prelude::*;

use crate::timing::middle;

/// In milliseconds, within this process and with the pages already listed.
pub fn read_and_parse(folder: &Path) -> f64 {
    let pages: Vec<PathBuf> = pages_in(folder).collect();
    let once = |_| {
        let start = Instant::now();
        pages.par_iter().with_max_len(16).for_each(|page| {
            let text = fs::read_to_string(page).unwrap_or_default();
            let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
            black_box(Parser::new_ext(&text, options).into_offset_iter().count());
        });
        start.elapsed()
    };
    middle((0..9).map(once).collect())
}

pub fn pages_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = ignore::Walk::new(folder).flatten().map(|it| it.into_path());
    files.filter(|file| file.extension().is_some_and(|it| it == "md" || it == "mdx"))
}
