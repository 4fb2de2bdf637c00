//! The log behind `--verbose` and `KBCHECK_LOG`.

use std::io::Write;
use std::path::Path;

use env_logger::{Builder, Target};

use crate::text::printable;
use crate::workspace;

/// Any value turns the log on. An absolute path also names a file for it, since clients hide a hook's stderr.
pub const VARIABLE: &str = "KBCHECK_LOG";

pub fn start() {
    let mut builder = Builder::new();
    builder.filter_module("kbcheck", log::LevelFilter::Debug);
    builder
        .format(|out, record| writeln!(out, "kbcheck: {}", printable(&record.args().to_string())));
    if let Some(file) = std::env::var_os(VARIABLE).filter(|value| Path::new(value).is_absolute())
        && let Ok(file) = workspace::private_options()
            .create(true)
            .append(true)
            .open(file)
    {
        builder.target(Target::Pipe(Box::new(file)));
    }
    // Both ways of asking for it may be used at once.
    let _ = builder.try_init();
}
