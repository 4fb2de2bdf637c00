//! What the hooks keep between calls never changes an answer.

use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::project::{KBCHECK, Project, TOKEN, VALIDATE, files_under, outcome};

/// Each file with the texts that it may have. Pages keep their size, so that only their times tell.
const FILES: [(&str, &[&str]); 12] = [
    (
        "docs/a.md",
        &[
            "[b](b.md#one)",
            "[b](b.md#two)",
            "[c](sub/c.md)",
            "![](../i.png)",
            "[r](/old/url)",
        ],
    ),
    ("docs/b.md", &["## One", "## Two"]),
    ("docs/sub/c.md", &["[a](../a.md)", "[x](../x.md)"]),
    (
        "docs/sub/kbcheck.toml",
        &["", "[rules]\nlink-broken = 'off'"],
    ),
    ("i.png", &[""]),
    (
        "mkdocs.yml",
        &["site_name: A", "site_name: A\nnav: [b.md]", "site_name: ["],
    ),
    (".gitignore", &["*.png", "sub/"]),
    (".git/info/exclude", &["x.md"]),
    ("../home/.config/git/ignore", &["b.md", "a.md"]),
    (
        "kbcheck.toml",
        &[
            "exclude = 'docs/a.md'",
            "[[collection]]\npages = '**/b.md'\nschema = 's.json'",
        ],
    ),
    ("s.json", &["{}", r#"{"required":["title"]}"#]),
    (
        "kbcheck-baseline.jsonl",
        &[r#"{"page":"docs/sub/c.md","rule":"link-broken","subject":"../x.md","count":1}"#],
    ),
];

/// A file that has just been written is not trusted, and so would test nothing.
fn let_files_age() {
    std::thread::sleep(Duration::from_millis(60));
}

fn stop(project: &Project) -> String {
    project.run(VALIDATE, &["--hook"], "").stdout
}

fn stop_without_state(project: &Project) -> String {
    let state = tempfile::tempdir().unwrap();
    let mut command = project.command(VALIDATE, &["--hook"]);
    outcome(command.env("XDG_STATE_HOME", state.path())).stdout
}

fn kept_files(project: &Project) -> Vec<std::path::PathBuf> {
    let folder = project.home.join("state/kbcheck");
    let names = files_under(&folder);
    names.iter().map(|name| folder.join(name)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cached_answer_equals_a_fresh_one(
        steps in prop::collection::vec((select(&FILES[..]), 0..6_usize), 16),
    ) {
        let project = Project::with(&[("s.json", "{}")]);
        for (file, texts) in &FILES[..3] {
            project.write(file, texts[0]);
        }
        for ((file, texts), choice) in steps {
            let_files_age();
            stop(&project);
            let path = project.root.join(file);
            let modified = fs::metadata(&path).and_then(|old| old.modified());
            if choice == 5 {
                let _ = fs::remove_file(&path);
            } else {
                project.write(file, texts[choice % texts.len()]);
                // Windows has no time of a change that cannot be set back.
                if cfg!(unix) && let Ok(time) = modified {
                    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
                }
            }
            prop_assert_eq!(stop(&project), stop_without_state(&project), "after {}", file);
        }
    }
}

#[test]
fn a_damaged_cache_is_rebuilt_in_silence() {
    let project = Project::with(&[("a.md", "[b](b.md#gone)\n"), ("b.md", "# B\n")]);
    let_files_age();
    let answer = stop(&project);
    assert_eq!(kept_files(&project).len(), 3);
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes[20] ^= 1,
        |bytes| bytes.fill(0xff),
    ];
    for damage in damages {
        for file in kept_files(&project) {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert_eq!(stop(&project), answer);
    }
}

#[test]
fn nothing_that_is_kept_holds_a_secret() {
    let page = format!("## {TOKEN}\n\n[a](x.md?key={TOKEN})\n");
    let project = Project::with(&[
        ("a.md", &page),
        (&format!("{TOKEN}.md"), "x"),
        ("b.md", "y"),
    ]);
    let_files_age();
    project.hook(KBCHECK, &["hook", "start"], json!({ "session_id": "s" }));
    let_files_age();
    project.stop("s", false);
    for file in kept_files(&project) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).to_lowercase();
        assert!(!text.contains(&TOKEN[4..].to_lowercase()), "{file:?}");
    }
}

#[test]
fn a_heading_that_leaves_a_hidden_include_breaks_the_links_to_its_host() {
    let project = Project::with(&[
        (
            "mkdocs.yml",
            "site_name: A\nmarkdown_extensions: [pymdownx.snippets]\n",
        ),
        ("docs/index.md", "[b](b.md#one)\n"),
        ("docs/b.md", "--8<-- \".parts/c.md\"\n"),
        (".parts/c.md", "## One\n"),
    ]);
    let_files_age();
    assert_eq!(stop(&project), "");
    project.write(".parts/c.md", "## Two\n");
    let_files_age();
    let answer = stop(&project);
    assert!(answer.contains("anchor-broken"), "{answer}");
}
