//! Input past a limit, or in another encoding, is reported and left as it is.

use crate::fmt::ROUGH;
use crate::project::{NORMALIZE, Project, text};

#[test]
fn a_skipped_page_is_never_rewritten_and_links_into_it_do_not_block() {
    let copies = |level: usize| {
        format!(
            "a{level}: &a{level} [{}]\n",
            format!("*a{},", level - 1).repeat(9)
        )
    };
    let aliases = format!("a0: &a0 [x]\n{}", (1..12).map(copies).collect::<String>());
    for (start, cause) in [
        ("word ".repeat(2_000_001), "larger than 10000000 bytes"),
        (
            format!("---\ntitle: {}\n---\n", "x".repeat(250_000)),
            "larger than 250000 bytes",
        ),
        (format!("---\n{aliases}---\n"), "aliases"),
        (
            format!("---\na: {}{}\n---\n", "[".repeat(9000), "]".repeat(9000)),
            "64 levels",
        ),
        (
            format!("+++\na = {}{}\n+++\n", "[".repeat(9000), "]".repeat(9000)),
            "64 levels",
        ),
        (format!("{} deep\n", ">".repeat(101)), "100 levels"),
        ("```\r".to_owned(), "CR alone"),
    ] {
        let page = start + ROUGH.trim_end();
        let project = Project::with(&[
            ("big.md", &page),
            ("a.md", "[a](big.md#any)\n\n[b](gone.md)\n"),
        ]);
        assert_eq!(
            project.findings(),
            [
                "a.md:1 link-unverified",
                "a.md:3 link-broken",
                "big.md:1 page-skipped"
            ],
            "{cause}"
        );
        assert!(
            text(&project.edited("big.md")["systemMessage"]).contains(cause),
            "{cause}"
        );
        assert!(project.read("big.md") == page);
    }
}

#[test]
fn an_oversized_payload_is_refused() {
    let outcome = Project::with(&[]).run(NORMALIZE, &[], vec![b' '; 64_000_001]);
    assert!(text(&outcome.json()["systemMessage"]).contains("larger than 64000000 bytes"));
}

#[test]
fn another_encoding_is_named() {
    let utf16: Vec<u8> = format!("\u{feff}{ROUGH}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (bytes, name) in [
        (&utf16[..], "UTF-16"),
        (b"\xa4\xa4\xa4\xe5,\xa4\xa4\n", "Big5"),
    ] {
        let project = Project::with(&[]);
        project.write("a.md", bytes);
        assert_eq!(project.blocking(), ["a.md:1 encoding"]);
        assert!(
            project.kbcheck(&[]).stdout.contains(name)
                && project.kbcheck(&["fmt"]).stderr.contains(name)
        );
        assert_eq!(std::fs::read(project.root.join("a.md")).unwrap(), bytes);
        project.write("kbcheck.toml", bytes);
        assert!(project.kbcheck(&[]).stderr.contains(name));
    }
}

#[test]
fn site_settings_that_cannot_be_read_are_told_and_block_nothing() {
    let project = Project::with(&[
        ("mkdocs.yml", "site_name: Notes\nnav: [\n"),
        ("docs/index.md", "[a](gone.md)\n"),
    ]);
    assert_eq!(
        project.findings(),
        [
            "docs/index.md:1 link-unverified",
            "mkdocs.yml:1 page-skipped"
        ]
    );
    assert!(
        text(&project.stop("s", false)["systemMessage"])
            .contains("mkdocs.yml: not checked: line 2")
    );
}

#[test]
fn an_include_cycle_ends() {
    let project = Project::with(&[
        (".vitepress/config.js", "export default {}"),
        (
            "a.md",
            "<!--@include: ./b.md-->\n\n[b](#from-b)\n\n[c](#from-c)\n",
        ),
        ("b.md", "## From B\n\n<!--@include: ./a.md-->\n"),
    ]);
    assert_eq!(project.findings().len(), 1);
    assert!(project.findings()[0].starts_with("a.md:5"));
}
