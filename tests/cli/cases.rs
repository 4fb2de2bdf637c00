//! The case files in `content-fixtures/cases`. Each case also runs as Windows editors would save it.
//!
//! `KBCHECK_CASES=hugo-,mkdocs-` runs only the cases whose id holds one of those parts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rayon::prelude::*;
use serde_json::Value;

use crate::fixture::Fixture;
use crate::project::{Project, files_under, in_checkout, text};

type Saving = fn(&str) -> String;
const SAVINGS: [(&str, Saving); 2] = [
    ("as written", str::to_owned),
    ("with BOM and CRLF", as_on_windows),
];

fn as_on_windows(text: &str) -> String {
    format!(
        "\u{feff}{}",
        text.trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\n', "\r\n")
    )
}

/// The chosen cases of every file whose name starts with `prefix`.
fn cases(prefix: &str) -> Vec<Value> {
    let mut cases = Vec::new();
    for entry in std::fs::read_dir(in_checkout("content-fixtures/cases")).unwrap() {
        let entry = entry.unwrap();
        if entry.file_name().to_string_lossy().starts_with(prefix) {
            let lines = std::fs::read_to_string(entry.path()).unwrap();
            cases.extend(lines.lines().map(|line| line.parse::<Value>().unwrap()));
        }
    }
    cases.retain(|case| is_chosen(case["id"].as_str().unwrap_or_default()));
    cases
}

fn is_chosen(id: &str) -> bool {
    std::env::var("KBCHECK_CASES")
        .map_or(true, |parts| parts.split(',').any(|part| id.contains(part)))
}

fn project_of(case: &Value, save: Saving) -> Project {
    let project = Project::with(&[]);
    for (path, content) in case["files"].as_object().into_iter().flatten() {
        project.write(path, save(text(content)));
    }
    project
}

/// Compares every finding, warnings too, so that a generator that doubts more fails.
fn disagreement(case: &Fixture) -> Option<String> {
    for (saving, save) in SAVINGS {
        let project = Project::with(&[]);
        case.files
            .iter()
            .for_each(|(path, content)| project.write(path, save(content)));
        let mut arguments = vec!["--format", "json"];
        if !case.changes.is_empty() {
            project.commit();
            arguments.extend(["--since", "HEAD"]);
        }
        for (path, content) in &case.changes {
            match content {
                Some(content) => project.write(path, save(content)),
                None => project.remove(path),
            }
        }
        let report = project.kbcheck(&arguments);
        assert!(report.code < 2, "{}: {report:?}", case.id);
        let describe = |it: &Value| {
            format!(
                "{}:{} {} {}",
                text(&it["path"]),
                it["line"],
                text(&it["severity"]),
                text(&it["rule"])
            )
        };
        let mut found: Vec<String> = report.json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(describe)
            .collect();
        found.sort();
        if found != case.expected {
            return Some(format!(
                "{} {saving}: {found:?}, not {:?}\n{}",
                case.id,
                case.expected,
                project
                    .kbcheck(&[&["--format", "concise", "--all"], &arguments[2..]].concat())
                    .stdout
            ));
        }
    }
    None
}

#[test]
fn finding_cases() {
    let folder = in_checkout("content-fixtures/cases");
    let files = files_under(&folder)
        .into_iter()
        .filter(|name| name.ends_with(".txt"));
    let mut fixtures: Vec<Fixture> = files
        .flat_map(|name| Fixture::all_in(&std::fs::read_to_string(folder.join(name)).unwrap()))
        .collect();
    fixtures.retain(|fixture| is_chosen(&fixture.id));
    assert!(!fixtures.is_empty(), "no case has such an id");
    let wrong: Vec<String> = fixtures.par_iter().filter_map(disagreement).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn format_cases() {
    let mut wrong = Vec::new();
    for case in cases("format") {
        let others = case["also_ok"].as_array().into_iter().flatten();
        let accepted: Vec<&str> = others.chain([&case["expected"]]).map(text).collect();
        for (saving, save) in SAVINGS {
            let (project, file) = (project_of(&case, save), text(&case["file"]));
            project.write(file, save(text(&case["input"])));
            project.kbcheck(&["fmt", file]);
            let once = project.read(file);
            project.edited(file);
            let is_right =
                accepted.iter().any(|right| save(right) == once) && project.read(file) == once;
            wrong.extend((!is_right).then(|| format!("{} {saving}: {once:?}", case["id"])));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn slug_cases() {
    const MKDOCS: &str = "site_name: Notes\nmarkdown_extensions:\n  - attr_list\n";
    let pymdownx = format!(
        "{MKDOCS}  - toc:\n      slugify: !!python/object/apply:pymdownx.slugs.slugify\n        kwds: {{case: lower}}\n"
    );
    let astro = "import starlight from '@astrojs/starlight';\nexport default { integrations: [starlight({})] };\n";
    let sites = [
        ("github", "LICENSE", "", "N.md"),
        (
            "mintlify",
            "docs.json",
            r#"{"name": "Notes", "navigation": {"pages": []}}"#,
            "N.mdx",
        ),
        (
            "docusaurus",
            "docusaurus.config.js",
            "export default {};\n",
            "docs/N.md",
        ),
        (
            "vitepress",
            ".vitepress/config.mjs",
            "export default {};\n",
            "N.md",
        ),
        ("mkdocs", "mkdocs.yml", MKDOCS, "docs/N.md"),
        ("mkdocs-pymdownx", "mkdocs.yml", &pymdownx, "docs/N.md"),
        ("mdbook", "book.toml", "[book]\n", "src/N.md"),
        ("mdbook-0.4", "book.toml", "[book]\n", "src/N.md"),
        (
            "hugo",
            "hugo.toml",
            "baseURL = \"https://example.com/\"\n",
            "content/N.md",
        ),
        (
            "starlight",
            "astro.config.mjs",
            astro,
            "src/content/docs/N.md",
        ),
    ];
    for (site, marker, settings, pattern) in sites {
        let (project, mut absent) = (Project::with(&[(marker, settings)]), Vec::new());
        for (number, case) in (100..).zip(cases("slugs")) {
            let Some(slug) = case["slugs"][site].as_str().filter(|slug| !slug.is_empty()) else {
                continue;
            };
            let titles = case["before"]
                .as_array()
                .into_iter()
                .flatten()
                .chain([&case["heading"]]);
            let headings: String = titles
                .map(|title| format!("## {}\n\n", text(title)))
                .collect();
            let slug =
                percent_encoding::utf8_percent_encode(slug, percent_encoding::NON_ALPHANUMERIC);
            let page = pattern.replace('N', &format!("p{number}"));
            project.write(
                &page,
                format!("[right](#{slug})\n\n[wrong](#no-such-part)\n\n{headings}"),
            );
            absent.push(format!("{page}:3"));
        }
        let found = project
            .kbcheck(&["--format", "json"])
            .listed(|finding| finding["rule"] != "orphan" && finding["rule"] != "mdx-syntax");
        assert_eq!(
            found
                .iter()
                .map(|line| line.split(' ').next().unwrap())
                .collect::<Vec<_>>(),
            absent,
            "{site}"
        );
    }
}

/// A link to each URL and id that a real build had must not block, nor lead to another page.
#[test]
fn built_cases() {
    const ODD: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    for case in cases("built") {
        let project = project_of(&case, str::to_owned);
        let pages = case["pages"].as_array().unwrap();
        let mut sources = BTreeMap::new();
        for page in pages {
            let url = utf8_percent_encode(text(&page["url"]), ODD).to_string();
            let ids = page["ids"].as_array().unwrap().iter();
            let with_ids = ids.map(|id| format!("{url}#{}", utf8_percent_encode(text(id), ODD)));
            sources.extend(
                with_ids
                    .chain([url.clone()])
                    .map(|link| (link, text(&page["source"]))),
            );
        }
        // In HTML, since some generators add the base to a Markdown link.
        let holder = text(&pages[0]["source"]);
        let links: String = sources
            .keys()
            .map(|link| format!("\nSee <a href=\"{link}\">it</a>.\n"))
            .collect();
        project.write(holder, project.read(holder) + &links);
        let listing = project
            .kbcheck(&["links", "--format", "json", holder])
            .json();
        for link in listing["outgoing"].as_array().unwrap() {
            if let Some(source) = sources.remove(text(&link["destination"])) {
                let is_right = link["status"] != "broken"
                    && (link["target"].is_null() || link["target"] == source);
                assert!(is_right, "{}: {link}, built from {source}", case["id"]);
            }
        }
        assert!(sources.is_empty(), "{}: not seen: {sources:?}", case["id"]);
    }
}

/// The rules on a change ask each generator things that a plain check never does.
#[test]
fn a_plain_move_on_each_built_site_is_judged() {
    for case in cases("built") {
        let project = project_of(&case, str::to_owned);
        project.commit();
        let pages = case["pages"].as_array().unwrap().iter();
        let sources: BTreeSet<&Path> = pages.map(|page| Path::new(text(&page["source"]))).collect();
        for source in sources {
            let name = source.file_name().unwrap().to_string_lossy();
            let moved = source.with_file_name(format!("moved-{name}"));
            std::fs::rename(project.root.join(source), project.root.join(moved)).unwrap();
        }
        let outcome = project.kbcheck(&["--since", "HEAD"]);
        assert!(outcome.code < 2, "{}: {}", case["id"], outcome.stderr);
    }
}
