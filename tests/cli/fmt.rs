//! `kbcheck fmt`: its modes and options. `cases` covers the default rules.

use crate::project::{KBCHECK, NORMALIZE, Project};

pub const ROUGH: &str = "先備份,再升級.\n";
pub const CLEAN: &str = "先備份，再升級。\n";

#[test]
fn check_and_diff_write_nothing() {
    let project = Project::with(&[("a.md", ROUGH), ("b.md", CLEAN)]);
    let (check, diff) = (
        project.kbcheck(&["fmt", "--check"]),
        project.kbcheck(&["fmt", "--diff"]),
    );
    assert!(
        check.code == 1 && check.stdout.contains("a.md") && !check.stdout.contains("b.md"),
        "{check:?}"
    );
    assert!(
        diff.code == 1
            && diff
                .stdout
                .contains(&format!("@@ -1 +1 @@\n-{ROUGH}+{CLEAN}")),
        "{diff:?}"
    );
    assert_eq!(project.read("a.md"), ROUGH);
    assert_eq!(project.run(NORMALIZE, &["a.md"], "").code, 0);
    assert_eq!(
        (
            project.read("a.md").as_str(),
            project.kbcheck(&["fmt", "--check"]).code
        ),
        (CLEAN, 0)
    );
}

#[test]
fn stdin_is_formatted_as_the_page_it_stands_for() {
    let project = Project::with(&[("vault/.obsidian/app.json", "{}")]);
    let filtered = |name: &str| {
        project
            .run(
                KBCHECK,
                &["fmt", "-", "--stdin-filename", name],
                "# 備份,升級\n",
            )
            .stdout
    };
    assert_eq!(filtered("a.md"), "# 備份，升級\n");
    assert_eq!(filtered("vault/a.md"), "# 備份,升級\n");
}

#[test]
fn each_option_switches_its_own_rule() {
    for (settings, input, expected) in [
        (
            "chinese.parentheses = false",
            "先備份(很重要),再升級\n",
            "先備份(很重要)，再升級\n",
        ),
        ("chinese.comma = false", ROUGH, "先備份,再升級。\n"),
        (
            "japanese.colon = true",
            "注意:これは必要です.\n",
            "注意：これは必要です。\n",
        ),
        (
            "chinese.corner-quotes = true",
            "這個叫做“備份”。\n",
            "這個叫做「備份」。\n",
        ),
        ("latin = \"keep\"", "It’s “done”…\n", "It’s “done”…\n"),
        ("latin-quotes = false", "It’s done…\n", "It’s done...\n"),
        ("latin-ellipsis = false", "It’s done…\n", "It's done…\n"),
        (
            "latin-marks = false",
            "First，then ＡＢ\n",
            "First，then AB\n",
        ),
        (
            "latin-dashes = true",
            "Pages 1–2 are long—very long.\n",
            "Pages 1-2 are long--very long.\n",
        ),
        ("width = false", "版本ＡＢ,完成\n", "版本ＡＢ，完成\n"),
        (
            "nfc = false",
            "The cafe\u{301} is “open”.\n",
            "The cafe\u{301} is \"open\".\n",
        ),
        ("cjk-spacing = true", "使用Git備份\n", "使用 Git 備份\n"),
    ] {
        let project = Project::with(&[("kbcheck.toml", &format!("[punctuation]\n{settings}\n"))]);
        assert_eq!(
            project.run(KBCHECK, &["fmt", "-"], input).stdout,
            expected,
            "{settings}"
        );
    }
}

#[test]
fn comments_switch_the_formatter_off_and_on() {
    for (file, open, close) in [("a.md", "<!--", "-->"), ("a.mdx", "{/*", "*/}")] {
        let page = |last| {
            format!(
                "{open} kbcheck-fmt off {close}\n\n{ROUGH}\n{open} kbcheck-fmt on {close}\n\n{last}"
            )
        };
        let project = Project::with(&[(file, &page(ROUGH))]);
        project.kbcheck(&["fmt"]);
        assert_eq!(project.read(file), page(CLEAN));
    }
}

#[test]
fn a_page_that_is_unsafe_to_edit_is_left_with_the_reason() {
    let page = format!("<<<<<<< HEAD\n{ROUGH}=======\n{ROUGH}>>>>>>> topic\n");
    let project = Project::with(&[("a.md", &page), ("b.md", ROUGH)]);
    assert!(project.kbcheck(&["fmt"]).stderr.contains("merge conflict"));
    assert_eq!(
        [project.read("a.md"), project.read("b.md")],
        [page, CLEAN.to_owned()]
    );
}
