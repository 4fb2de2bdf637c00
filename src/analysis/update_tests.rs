//! After any series of changes, an updated analysis equals a fresh one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Analysis, Filter};
use crate::finding::Severity;
use crate::workspace::{self, Overlay, Root, Storage};

const PAGES: [&str; 9] = [
    "README.md",
    "docs/a.md",
    "docs/b.md",
    "docs/c.mdx",
    "docs/_part.md",
    "docs/SUMMARY.md",
    "docs/sub/index.md",
    "docs/sub/a.md",
    "docs/.hidden/part.md",
];

const BLOCKS: [&str; 23] = [
    "---\nslug: /moved\nupdated: 2026-01-01\n---",
    "---\ntitle: T\n---",
    "## One",
    "## Two",
    "<Widget />",
    "[a](a.md#one)",
    "[b](b.md#two)",
    "[b](/docs/b#one)",
    "[moved](/docs/moved)",
    "[1](/a/) [2](/b/) [3](/sub/a/)",
    "[own](#two)",
    "[sub](sub/)",
    "[up](../a.md#two)",
    "- [C](c.mdx)",
    "![i](image.png)",
    "[[a#One]]",
    "{{#include _part.md}}",
    "{{#include .hidden/part.md}}",
    "--8<-- \"docs/b.md\"",
    "import Part from './_part.md';",
    "<!-- kbcheck-ignore link-broken -->\n[gone](gone.md)",
    "TODO: write",
    "```",
];

const OTHER_FILES: [(&str, &str); 11] = [
    (
        "mkdocs.yml",
        "site_name: A\nnav: [a.md]\nmarkdown_extensions: [pymdownx.snippets]\n",
    ),
    ("mkdocs.yml", "site_name: [\n"),
    ("book.toml", "[book]\nsrc = 'docs'\n"),
    ("docusaurus.config.js", "export default {};\n"),
    ("docs/.obsidian/app.json", "{}"),
    ("docs/image.png", ""),
    ("_redirects", "/docs/moved /docs/a\n"),
    (".gitignore", "sub/\n"),
    (
        "kbcheck.toml",
        "exclude = 'docs/b.md'\n[rules]\norphan = 'high'\n",
    ),
    (
        "kbcheck.toml",
        "[[collection]]\npages = '**'\nid-from = 'file-name'\n",
    ),
    ("docs/sub/kbcheck.toml", ""),
];

#[derive(Debug, Clone)]
enum Step {
    Write(&'static str, String),
    Move(&'static str, &'static str),
    Delete(&'static str),
}

fn page_step() -> impl Strategy<Value = Step> {
    let blocks = prop::collection::vec(select(&BLOCKS[..]), 0..7);
    (select(&PAGES[..]), blocks).prop_map(|(page, blocks)| Step::Write(page, blocks.join("\n\n")))
}

fn step() -> impl Strategy<Value = Step> {
    let page = || select(&PAGES[..]);
    let other = || select(&OTHER_FILES[..]);
    prop_oneof![
        8 => page_step(),
        2 => other().prop_map(|(file, text)| Step::Write(file, text.to_owned())),
        1 => (page(), page()).prop_map(|(from, to)| Step::Move(from, to)),
        1 => page().prop_map(Step::Delete),
        1 => other().prop_map(|(file, _)| Step::Delete(file)),
    ]
}

/// Returns the files that it changed.
fn apply(step: &Step, files: &mut Overlay, base: &Path) -> Vec<PathBuf> {
    let contents = match step {
        Step::Write(file, text) => vec![(file, Some(text.clone().into_bytes()))],
        Step::Delete(file) => vec![(file, None)],
        Step::Move(from, to) => vec![
            (from, None),
            (to, <dyn Storage>::bytes(files, &base.join(from)).ok()),
        ],
    };
    for (file, content) in &contents {
        files.set(base.join(file), content.as_deref());
    }
    contents.iter().map(|(file, _)| base.join(file)).collect()
}

/// All that can be asked of an analysis.
fn answers(analysis: &Analysis) -> String {
    let mut text = format!(
        "{:#?}",
        analysis.report(analysis.findings().unwrap()).unwrap()
    );
    for file in PAGES.into_iter().chain(["docs/image.png"]) {
        text += &format!(
            "\n{file}: {:?}",
            analysis.graph.references_to(&analysis.index, file)
        );
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_updated_analysis_equals_a_fresh_one(
        (settings, text) in select(&OTHER_FILES[..6]),
        first in prop::collection::vec(page_step(), 12),
        steps in prop::collection::vec(step(), 1..16),
    ) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join(".git")).unwrap();
        let root = Root::locate(&workspace::canonical(folder.path()).unwrap(), None);
        let fresh = |files: &Overlay| {
            let root = root.over(Arc::new(files.clone())).unwrap();
            Analysis::open(&root, Filter::at_least(Severity::Low)).unwrap()
        };
        let mut files = Overlay::over(root.storage.clone());
        files.set(root.base.join(settings), Some(text.as_bytes()));
        for step in &first {
            apply(step, &mut files, &root.base);
        }
        let mut analysis = fresh(&files);
        for step in &steps {
            let changed = apply(step, &mut files, &root.base);
            analysis.update(Arc::new(files.clone()), &changed).unwrap();
            prop_assert_eq!(answers(&analysis), answers(&fresh(&files)), "after {:?}", step);
        }
    }
}
