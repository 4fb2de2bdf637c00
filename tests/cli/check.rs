//! `kbcheck check`: scope, settings, suppressions and output formats.

use serde_json::{Value, json};

use crate::project::{KBCHECK, Project, TOKEN, VALIDATE, blocks, in_checkout, outcome, text};

const BROKEN: &str = "See [the guide](gide.md).\n";

fn broken_project() -> Project {
    Project::with(&[("a.md", BROKEN), ("guide.md", "# Guide\n")])
}

#[test]
fn exit_status_tells_findings_from_errors() {
    let project = Project::with(&[("a.md", "TODO: write this.\n")]);
    assert_eq!(project.kbcheck(&[]).code, 0);
    assert_eq!(project.kbcheck(&["--fail-on", "medium"]).code, 1);
    assert_eq!(project.kbcheck(&["absent.md"]).code, 2);
    assert_eq!(project.kbcheck(&["--no-such-flag"]).code, 2);
    assert_eq!(broken_project().kbcheck(&["check"]).code, 1);
    assert_eq!(broken_project().run(VALIDATE, &[], "").code, 1);
}

#[test]
fn a_named_page_is_reported_alone_and_resolved_against_the_whole() {
    let project = Project::with(&[
        ("docs/a.md", "[b](../b.md#top-part) [c](c.md)\n"),
        ("b.md", "# Top part\n[x](x.md)\n"),
    ]);
    let mut command = project.command(KBCHECK, &["a.md", "--format", "json"]);
    assert_eq!(
        outcome(command.current_dir(project.root.join("docs"))).listed(blocks),
        ["a.md:1 link-broken"]
    );
}

#[test]
fn only_pages_of_the_kb_are_checked() {
    let project = Project::with(&[
        ("kbcheck.toml", "exclude = [\"drafts/**\"]\n"),
        (".gitignore", "out/\n"),
    ]);
    for path in [
        "drafts/a.md",
        "out/a.md",
        ".hidden/a.md",
        "node_modules/x/a.md",
        "a.txt",
        "LOUD.MD",
    ] {
        project.write(path, BROKEN);
    }
    assert_eq!(project.findings(), ["LOUD.MD:1 link-broken"]);
}

#[test]
fn a_folder_with_its_own_config_is_its_own_kb() {
    let project = Project::with(&[
        ("a.md", BROKEN),
        ("sub/a.md", BROKEN),
        ("sub/b.md", "```\n"),
    ]);
    project.write("sub/kbcheck.toml", "[rules]\nlink-broken = \"off\"\n");
    assert_eq!(
        project.findings(),
        ["a.md:1 link-broken", "sub/b.md:1 fence-unclosed"]
    );
}

#[test]
fn a_collection_overrides_a_severity() {
    let config = "[[collection]]\npages = \"old/**\"\nrules = { link-broken = \"low\" }\n";
    let project = Project::with(&[
        ("kbcheck.toml", config),
        ("old/a.md", BROKEN),
        ("new/a.md", BROKEN),
    ]);
    assert_eq!(project.blocking(), ["new/a.md:1 link-broken"]);
    assert_eq!(project.findings().len(), 2);
}

#[test]
fn ignored_destinations_pass() {
    let config = "[links]\nignore = [\"/api/**\"]\n";
    let project = Project::with(&[
        ("kbcheck.toml", config),
        ("a.md", "[a](/api/v1)\n\n[b](/apps/v1.md)\n"),
    ]);
    assert_eq!(project.findings(), ["a.md:3 link-broken"]);
}

#[test]
fn a_config_error_names_its_line_and_the_nearest_key() {
    for (config, expected) in [
        ("\nexlude = []\n", ["kbcheck.toml:2", "`exclude`"]),
        (
            "[rules]\nlink-brokn = \"off\"\n",
            ["kbcheck.toml:2", "`link-broken`"],
        ),
        ("site = \"mintlfy\"\n", ["kbcheck.toml:1", "`mintlify`"]),
    ] {
        let outcome = Project::with(&[("kbcheck.toml", config)]).kbcheck(&[]);
        assert!(
            outcome.code == 2 && expected.iter().all(|part| outcome.stderr.contains(part)),
            "{outcome:?}"
        );
    }
}

#[test]
fn findings_suggest_the_repair() {
    let schema = std::fs::read_to_string(in_checkout("schema/page.schema.json")).unwrap();
    let config =
        "rules.orphan = \"off\"\n[[collection]]\npages = \"a.md\"\nschema = \"page.json\"\n";
    let project = Project::with(&[
        ("kbcheck.toml", config),
        ("page.json", &schema),
        ("new/guide.md", "## Set up\n"),
    ]);
    let page = |fields: &str, body: &str| format!("---\ntitle: A\n{fields}\n---\n{body}\n");
    for (content, repair) in [
        (page("Updated: 2026-06-01", ""), "Updated"),
        (page("updated: 2026/6/1", ""), "2026-06-01"),
        (page("updated: 2026-06-01", "[a](guide.md)"), "new/guide.md"),
        (
            page("updated: 2026-06-01", "[a](new/Guide.md)"),
            "new/guide.md",
        ),
        (
            page("updated: 2026-06-01", "[a](new/guide.md#setup)"),
            "#set-up",
        ),
    ] {
        project.write("a.md", &content);
        let report = project.kbcheck(&["--format", "json"]).json();
        assert!(
            text(&report["findings"][0]["help"]).contains(repair),
            "{content}: {report}"
        );
    }
}

#[test]
fn suppressions_reach_the_next_block_or_the_page() {
    let project = Project::with(&[
        (
            "a.md",
            "<!-- kbcheck-ignore link-broken -- made at deploy -->\n[a](x.md)\n\n[b](y.md)\n",
        ),
        (
            "b.mdx",
            "[a](x.md)\n\n{/* kbcheck-ignore-page link-broken, secret */}\n",
        ),
        (
            "c.md",
            "`<!-- kbcheck-ignore-page link-broken -->` [a](x.md)\n",
        ),
    ]);
    assert_eq!(
        project.findings(),
        [
            "a.md:4 link-broken",
            "b.mdx:3 suppression-unused",
            "c.md:1 link-broken"
        ]
    );
}

#[test]
fn unit_numbers_are_told_from_dates_and_ranges() {
    let page = "See 04-1, 2026-06, 2026-06-01, CVE-2026-12, 30-60 seconds and 1-2 days.\n\nSee 04-1 / 04-4.\n\n詳見 04-9。\n";
    let config = "[[collection]]\npages = \"**\"\nid-from = \"file-name\"\n";
    let project = Project::with(&[("kbcheck.toml", config), ("04-1-hooks.md", page)]);
    assert_eq!(
        project.findings(),
        [
            "04-1-hooks.md:3 unit-undefined",
            "04-1-hooks.md:5 unit-undefined"
        ]
    );
}

#[test]
fn an_id_field_is_found_in_any_letter_case() {
    let (config, page) = (
        "[[collection]]\npages = \"**\"\nid-from = \"Title\"\n",
        "---\ntitle: 04-1 Hooks\n---\n",
    );
    let project = Project::with(&[("kbcheck.toml", config), ("a.md", page), ("b.md", page)]);
    assert_eq!(
        project.findings(),
        ["a.md:2 id-duplicate", "b.md:2 id-duplicate"]
    );
}

#[test]
fn the_full_format_aligns_its_marks_under_cjk() {
    let output = Project::with(&[("a.md", "請看[指南](x.md)。\n")])
        .kbcheck(&[])
        .stdout;
    assert!(
        output.contains(" --> a.md:1:3\n  |\n1 | 請看[指南](x.md)。\n  |     ^^^^^^^^^^^^"),
        "{output}"
    );
    assert!(
        output.ends_with("Checked 1 page (github): 1 HIGH.\n"),
        "{output}"
    );
}

#[test]
fn the_json_report_fits_its_schema_and_counts_characters() {
    let report = Project::with(&[("文件/a.md", "\u{feff}字🙂 [a](x.md)\r\n")])
        .kbcheck(&["--format", "json"])
        .json();
    let schema: Value =
        serde_json::from_str(include_str!("../../schema/report.schema.json")).unwrap();
    jsonschema::validate(&schema, &report).unwrap();
    let finding = &report["findings"][0];
    assert_eq!(
        json!([finding["path"], finding["line"], finding["column"]]),
        json!(["文件/a.md", 1, 4])
    );
}

#[test]
fn sarif_and_annotations_escape_names() {
    let project = Project::with(&[("a, b%.md", BROKEN)]);
    let sarif = project.kbcheck(&["--format", "sarif"]).json();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(
        json!([sarif["version"], result["ruleId"], result["level"]]),
        json!(["2.1.0", "link-broken", "error"])
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%2C%20b%25.md"
    );
    assert!(
        project
            .kbcheck(&["--format", "github"])
            .stdout
            .starts_with("::error file=a%2C b%25.md,line=1,")
    );
}

#[test]
fn statistics_count_by_rule() {
    let output = Project::with(&[("a.md", BROKEN), ("b.md", BROKEN)])
        .kbcheck(&["--statistics"])
        .stdout;
    assert_eq!(
        output,
        "     2  link-broken (2 blocking)\nChecked 2 pages (github): 2 HIGH.\n"
    );
}

#[test]
fn no_output_shows_a_secret_or_a_control_character() {
    let page = format!(
        "\u{1b}[2J [a](<x\u{1b}[31m\u{9b}\u{202e}.md>) [b](x.md?{TOKEN}) {TOKEN}\n\n[c]({TOKEN}.md)\n"
    );
    let project = Project::with(&[("a.md", &page)]);
    let formats = ["full", "concise", "json", "sarif", "github"]
        .map(|format| project.kbcheck(&["--format", format]).stdout);
    for output in formats
        .iter()
        .map(String::as_str)
        .chain([text(&project.stop("s", false)["reason"])])
    {
        assert!(
            output.contains("secret") && output.contains("link-broken"),
            "{output}"
        );
        assert!(
            !output.contains(&TOKEN[8..]) && !output.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{output}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::with(&[("a.md", &"TODO: more.\n\n".repeat(2000))]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = std::process::Command::new(KBCHECK)
        .current_dir(&project.root)
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn the_reference_commands_answer() {
    let project = Project::with(&[]);
    assert!(
        project
            .kbcheck(&["rules"])
            .stdout
            .contains("HIGH      link-broken")
    );
    assert!(
        project
            .kbcheck(&["explain", "orphan"])
            .stdout
            .starts_with("### orphan")
    );
    assert!(
        project
            .kbcheck(&["explain", "orphans"])
            .stderr
            .contains("did you mean `orphan`")
    );
    assert!(
        project
            .kbcheck(&["completions", "bash"])
            .stdout
            .contains("--no-baseline")
    );
}

#[test]
fn a_fragment_on_an_image_is_a_styling_hint() {
    let project = Project::with(&[
        ("a.md", "![Chart](c.png#gh-dark-mode-onl)\n"),
        ("c.png", ""),
    ]);
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn a_shared_unverified_link_is_merged_only_for_people() {
    let project = Project::with(&[(".gitignore", "build/\n")]);
    for page in 1..=6 {
        project.write(&format!("p{page}.md"), "[Report](build/report.html)\n");
    }
    assert_eq!(project.findings().len(), 6);
    let last = project.kbcheck(&["p6.md", "--format", "concise"]).stdout;
    assert!(
        last.starts_with("p6.md:1:1: LOW [link-unverified]"),
        "{last}"
    );
    let all = project.kbcheck(&["--format", "concise"]).stdout;
    assert_eq!(all.matches("link-unverified").count(), 1);
    assert!(all.contains("(and 5 more like it)"), "{all}");
    let each = project.kbcheck(&["--format", "concise", "--all"]).stdout;
    assert_eq!(each.matches("link-unverified").count(), 6);
}

#[test]
fn a_finding_ends_just_past_its_last_character() {
    let project = Project::with(&[("a.md", "\u{feff}字🚀 [a](頁.md)\r\n")]);
    let finding = &project.kbcheck(&["--format", "json"]).json()["findings"][0];
    let place = ["line", "column", "end_line", "end_column"].map(|field| &finding[field]);
    assert_eq!(place, [1, 4, 1, 13]);
}
