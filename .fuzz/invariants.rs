//! Fuzzes the invariant that `INVARIANT` names. An input's first byte chooses the site and the options.
#![no_main]

use std::sync::LazyLock;

use kbcheck::invariants;

static INVARIANT: LazyLock<fn(u8, &str)> =
    LazyLock::new(|| match std::env::var("INVARIANT").as_deref() {
        Ok("page") => invariants::page,
        Ok("frontmatter") => invariants::frontmatter,
        Ok("format") => invariants::format,
        Ok("settings") => invariants::settings,
        Ok("tool_input") => invariants::tool_input,
        _ => panic!("set INVARIANT to page, frontmatter, format, settings or tool_input"),
    });

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Some((choice, text)) = input.split_first() {
        INVARIANT(*choice, &String::from_utf8_lossy(text));
    }
});
