//! What `kbcheck init` learns from the pages, and how it writes.

use crate::project::{KBCHECK, Project};

const SETTINGS: &str = ".claude/settings.json";
const DATED: &str = "---\ntitle: A\nupdated: 2026-06-01\n---\n";

fn unit(title: &str, text: &str) -> String {
    format!("---\ntitle: {title}\nupdated: 2026-06-01\n---\n\n{text}\n")
}

/// Adds twelve pages, which are enough to show habits.
fn fill(project: &Project, folder: &str, page: &str) {
    for number in 0..12 {
        project.write(&format!("{folder}/page-{number}.md"), page);
    }
}

fn config_after(project: &Project, arguments: &[&str]) -> String {
    let outcome = project.kbcheck(&[&["init"], arguments].concat());
    assert_eq!(outcome.code, 0, "{outcome:?}");
    project.read("kbcheck.toml")
}

fn lacks_fields(project: &Project, page: &str) -> bool {
    let finding = format!("{page}:1 frontmatter-schema");
    project.blocking().contains(&finding)
}

#[test]
fn a_vault_may_link_to_notes_that_are_not_written_yet() {
    let project = Project::with(&[(".obsidian/app.json", "{}")]);
    fill(&project, "notes", "See [[page-0]].\n");
    config_after(&project, &[]);
    project.write("notes/new.md", "See [[an idea]].\n");
    assert_eq!(project.blocking(), [""; 0]);
}

#[test]
fn fields_are_required_only_of_what_the_site_publishes() {
    for is_large in [false, true] {
        let project = Project::with(&[
            ("mkdocs.yml", "site_name: A\nexclude_docs: |\n  drafts/\n"),
            ("docs/index.md", DATED),
            ("docs/drafts/idea.md", "# Idea\n"),
            ("notes/release.md", "# Release\n"),
        ]);
        if is_large {
            fill(&project, "docs", DATED);
            fill(&project, "notes", DATED);
        }
        config_after(&project, &[]);
        for page in ["docs/new.md", "docs/drafts/new.md", "notes/new.md"] {
            project.write(page, "---\ntitle: New\n---\n");
        }
        assert_eq!(project.blocking(), ["docs/new.md:1 frontmatter-schema"]);
    }
}

#[test]
fn the_units_preset_covers_a_new_chapter_whatever_its_name() {
    for (old, new) in [
        ("en/basics/01-1-backups.md", "en/tools/02-1-hooks.md"),
        ("en/basics/backups.md", "en/tools/hooks.md"),
        ("第一章/backups.md", "第二章/hooks.md"),
        ("01-1-backups.md", "tools/02-1-hooks.md"),
    ] {
        let project = Project::with(&[(old, &unit("01-1 Backups", "")), ("en/blog/a.md", "")]);
        config_after(&project, &["--preset", "units"]);
        for page in [new, "en/blog/2026-06-01-news.md"] {
            project.write(page, "---\ntitle: 02-1 Hooks\n---\n");
        }
        assert!(lacks_fields(&project, new), "{new}");
        assert!(
            !lacks_fields(&project, "en/blog/2026-06-01-news.md"),
            "{new}"
        );
    }
}

#[test]
fn the_source_language_is_told_from_the_kb() {
    let navigation = r#"{"name": "A", "navigation": {"pages": ["zh-TW/units/a", "en/units/a"]}}"#;
    let later = "---\ntitle: 01-1 A\nupdated: 2026-06-09\n---\n\nBack up first.\n";
    for (sign, text, source) in [
        ("docs.json", navigation, "zh-TW"),
        ("README.md", "這是一門備份課程。\n", "zh-TW"),
        ("en/units/a.mdx", later, "zh-TW"),
        ("README.md", "A course on backups.\n", "en"),
    ] {
        let project = Project::with(&[
            ("zh-TW/units/a.mdx", &unit("01-1 甲", "請先備份。")),
            ("en/units/a.mdx", &unit("01-1 A", "Back up first.")),
        ]);
        project.write(sign, text);
        let config = config_after(&project, &["--preset", "units"]);
        assert!(
            config.contains(&format!("source = \"{source}\"")),
            "{sign}: {config}"
        );
    }
}

#[test]
fn a_source_without_a_folder_is_named_after_its_script() {
    let project = Project::with(&[]);
    fill(&project, "guide", "請先備份。\n");
    fill(&project, "ja/guide", "まずバックアップします。\n");
    assert!(config_after(&project, &[]).contains("source = \"zh\""));
}

#[test]
fn a_japanese_house_style_is_followed() {
    let project = Project::with(&[]);
    fill(&project, "notes", "本稿では，提案手法を評価する．\n");
    config_after(&project, &[]);
    project.write("new.md", "まず保存し,つぎに閉じる; それで終わる.\n");
    project.kbcheck(&["fmt"]);
    assert_eq!(
        project.read("new.md"),
        "まず保存し，つぎに閉じる; それで終わる．\n"
    );
}

#[test]
fn french_keeps_its_apostrophes_beside_english_that_does_not() {
    let project = Project::with(&[]);
    fill(&project, "en", "It's \"done\", isn't it?\n");
    fill(&project, "fr", "C’est fini.\n");
    config_after(&project, &[]);
    assert_eq!(project.kbcheck(&["fmt", "--check"]).code, 0);
    project.write("en/new.md", "It’s new.\n");
    project.kbcheck(&["fmt"]);
    assert_eq!(project.read("en/new.md"), "It's new.\n");
}

#[cfg(unix)]
#[test]
fn an_init_that_cannot_write_one_file_leaves_none() {
    for folder in ["schema", ".claude"] {
        let project = Project::with(&[("README.md", "[a](gone.md)\n")]);
        std::os::unix::fs::symlink("nowhere", project.root.join(folder)).unwrap();
        assert_eq!(project.kbcheck(&["init"]).code, 2, "{folder}");
        for file in [
            "kbcheck.toml",
            "kbcheck-baseline.jsonl",
            "schema/page.schema.json",
        ] {
            assert!(!project.root.join(file).exists(), "{folder}: {file}");
        }
        assert_eq!(project.blocking(), ["README.md:1 link-broken"]);
    }
}

#[test]
fn read_only_settings_are_left_and_nothing_is_written() {
    let project = Project::with(&[(SETTINGS, "{}")]);
    let file = project.root.join(SETTINGS);
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(file, permissions).unwrap();
    let outcome = project.kbcheck(&["init"]);
    assert!(
        outcome.code == 2 && outcome.stderr.contains("read-only"),
        "{outcome:?}"
    );
    assert_eq!(project.files(), [SETTINGS]);
}

#[test]
fn inits_that_run_at_once_lose_no_hook() {
    let project = Project::with(&[("a.md", DATED)]);
    let hooks = ["guard", "context", "log"];
    std::thread::scope(|scope| {
        for hook in hooks {
            let project = &project;
            scope.spawn(move || {
                assert_eq!(project.run(KBCHECK, &["init", "--with", hook], "").code, 0)
            });
        }
    });
    for hook in hooks {
        assert!(
            project
                .read(SETTINGS)
                .contains(&format!("kbcheck hook {hook}")),
            "{hook}"
        );
    }
}
