//! Seeded moves keep the link graph.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::project::{Project, text};

const PAGES: usize = 5;
const FOLDERS: [&str; 4] = ["", "guide/", "guide/deep/", "參考 資料/"];

struct Site {
    marker: &'static str,
    settings: &'static str,
    /// The ways to link from one page in `docs` to the page `N` beside it.
    links: &'static [&'static str],
}

const SITES: [Site; 5] = [
    Site {
        marker: "LICENSE",
        settings: "",
        links: &[
            "[x](N.md#part)",
            "[x](/docs/N.md)",
            "<a href=\"./N.md\">x</a>",
        ],
    },
    Site {
        marker: "mkdocs.yml",
        settings: "site_name: D\n",
        links: &["[x](N.md#part)", "<a href=\"../N/\">x</a>"],
    },
    Site {
        marker: "docs/.vitepress/config.js",
        settings: "export default {}\n",
        links: &["[x](./N#part)", "[x](/N.html)"],
    },
    Site {
        marker: "docusaurus.config.js",
        settings: "export default {}\n",
        links: &["[x](./N.md#part)", "[x](/docs/N)", "[x](N)"],
    },
    Site {
        marker: "docs/.obsidian/app.json",
        settings: "{}\n",
        links: &["[[N#Part|x]]", "[x](N.md)"],
    },
];

/// For each page, the pages that its links reach.
fn graph(project: &Project, names: &[String]) -> Vec<Vec<usize>> {
    let numbers: BTreeMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let targets = |name: &String| {
        let listing = project.kbcheck(&["links", "--format", "json", name]).json();
        let links = listing["outgoing"].as_array().unwrap().iter();
        links
            .map(|link| {
                assert_eq!(link["status"], "found", "{link}");
                numbers[text(&link["target"])]
            })
            .collect()
    };
    names.iter().map(targets).collect()
}

#[test]
fn random_moves_keep_every_link_at_its_target() {
    let links = prop::collection::vec((0..PAGES, 0..PAGES, 0..6usize), 12);
    let moves = prop::collection::vec((0..PAGES, 0..FOLDERS.len()), 3);
    for site in &SITES {
        let config = Config {
            cases: 3,
            failure_persistence: None,
            max_shrink_iters: 0,
            ..Config::default()
        };
        let mut runner =
            TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let outcome = runner.run(&(links.clone(), moves.clone()), |(links, moves)| {
            let project = Project::with(&[(site.marker, site.settings)]);
            let mut names: Vec<String> =
                (0..PAGES).map(|page| format!("docs/p{page}.md")).collect();
            let mut texts = vec!["# Page\n\n## Part\n".to_owned(); PAGES];
            for (from, to, form) in links {
                let link = site.links[form % site.links.len()].replace('N', &format!("p{to}"));
                texts[from] += &format!("\n{link}\n");
            }
            names
                .iter()
                .zip(texts)
                .for_each(|(name, text)| project.write(name, text));
            let before = graph(&project, &names);
            for (step, (page, folder)) in moves.into_iter().enumerate() {
                let new = format!("docs/{}p{page}-{step}.md", FOLDERS[folder]);
                let outcome = project.kbcheck(&["mv", &names[page], &new]);
                prop_assert_eq!(outcome.code, 0, "{:?}", outcome);
                names[page] = new;
            }
            prop_assert_eq!(graph(&project, &names), before);
            Ok(())
        });
        assert!(outcome.is_ok(), "{}: {outcome:?}", site.marker);
    }
}
