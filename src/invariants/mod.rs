//! What must hold for any input. Seeded property tests and the fuzz targets call the same functions.

#[cfg(test)]
mod property_tests;

use std::collections::BTreeSet;

use pulldown_cmark::{Event, Options as Extensions, Parser};
use unicode_normalization::UnicodeNormalization;

use crate::config::{Config, Punctuation};
use crate::data::{self, javascript};
use crate::files::FileList;
use crate::index::declared::Declared;
use crate::index::{Index, LinkGraph, PageId, PageRecord, Resolver, Role};
use crate::page::{Dialect, Page, Syntax, frontmatter};
use crate::policy::Baseline;
use crate::rules::{self, CHECKS, Facts, PageInput, Schemas};
use crate::site::{Files, Options, Site, Sites};
use crate::text::{Span, apply, path};
use crate::{finding, format, hook, shell};

/// Each generator, with its settings file and a page.
const SITES: [(&str, &str, &str); 10] = [
    ("github", "LICENSE", "a.md"),
    ("github", "LICENSE", "a.mdx"),
    ("mintlify", "docs.json", "a.mdx"),
    ("docusaurus", "docusaurus.config.js", "docs/a.md"),
    ("vitepress", ".vitepress/config.ts", "a.md"),
    ("mkdocs", "mkdocs.yml", "docs/a.md"),
    ("mdbook", "book.toml", "src/a.md"),
    ("hugo", "hugo.toml", "content/a.md"),
    ("starlight", "astro.config.mjs", "src/content/docs/a.mdx"),
    ("obsidian", ".obsidian/app.json", "a.md"),
];

/// A repository of one page and one settings file.
struct Repository<'a> {
    generator: &'static str,
    names: [String; 2],
    settings: Option<&'a str>,
}

impl Files for Repository<'_> {
    fn read(&self, file: &str) -> Option<String> {
        self.settings
            .filter(|_| file == self.names[0])
            .map(str::to_owned)
    }

    fn is_file(&self, file: &str) -> bool {
        self.names[usize::from(self.settings.is_none())..]
            .iter()
            .any(|name| name == file)
    }

    fn is_folder(&self, folder: &str) -> bool {
        self.names
            .iter()
            .any(|name| path::ancestors(name).any(|ancestor| ancestor == folder))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inside = self
            .names
            .iter()
            .filter_map(|name| path::within(folder, name));
        inside
            .map(|name| path::first_segment(name).to_owned())
            .collect()
    }

    fn under(&self, folder: &str) -> &[String] {
        &self.names[if path::within(folder, self.page()).is_some() {
            1
        } else {
            2
        }..]
    }

    fn why_absent(&self, _: &str) -> Option<String> {
        None
    }
}

impl<'a> Repository<'a> {
    fn new(choice: u8, settings: Option<&'a str>) -> Self {
        let (generator, marker, page) = SITES[usize::from(choice) % SITES.len()];
        Self {
            generator,
            names: [marker, page].map(str::to_owned),
            settings,
        }
    }

    fn page(&self) -> &str {
        &self.names[1]
    }

    fn sites(&self) -> Sites {
        let options = Options {
            root: "",
            generator: Some(self.generator),
            trust_render_hook: false,
        };
        let marker = self
            .settings
            .map(|_| path::first_segment(&self.names[0]).to_owned());
        Sites::detect(self, marker.as_slice(), options)
    }

    /// Parses the page, runs its rules, resolves its links and places the findings.
    fn check(&self, source: &str) {
        let sites = self.sites();
        let (site, path) = (sites.of(self.page()), self.page());
        let Ok(page) = Page::parse(source, site.dialect(path)) else {
            return;
        };
        let is_inside = |span: &Span| {
            assert!(
                source.get(span.clone()).is_some(),
                "{span:?} is no part of the page"
            )
        };
        page.pieces
            .iter()
            .map(|piece| &piece.span)
            .chain(&page.protected)
            .for_each(is_inside);
        page.links.iter().for_each(|link| is_inside(&link.span));
        assert!(
            page.pieces
                .is_sorted_by(|one, next| one.span.end <= next.span.start)
        );

        let settings = "[[collection]]\npages = '**'\nsections = ['a']\nid-from = 'title'\nmax-age-days = 9\nnumbered-headings = true";
        let config = Config::parse("", settings, &[]).expect("valid");
        let schemas = Schemas::compile(config.schemas(), &|_| Ok(None)).expect("there are none");
        let (collections, today) = (
            &config.collections_of(&crate::text::KbPath::of("", path)),
            jiff::civil::date(2026, 6, 1),
        );
        let input = PageInput {
            has_translations: true,
            path,
            page: &page,
            site: sites.of(path),
            is_built: true,
            collections,
            schemas: &schemas,
            today,
        };
        let record = PageRecord::new(
            path,
            &page,
            &sites,
            sites.id_of(path),
            Role::Member,
            Declared {
                links: &config.links,
                collections,
            },
        );
        let listed = FileList::new(self.under("").to_vec());
        let index = Index::new(vec![record.into()], listed.into(), &sites, self);
        let resolver = Resolver {
            index: &index,
            sites: &sites,
            files: self,
            links: &config.links,
            root: "",
        };
        let kb = rules::KbInput {
            index: &index,
            facts: &OnePage(Facts::of(&input)),
            today,
            change: None,
            graph: &LinkGraph::new(&resolver),
            resolver,
            config: &config,
            root: "",
        };
        for check in CHECKS {
            let own = check
                .kb
                .into_iter()
                .flat_map(|run| run(&kb))
                .filter(|(file, _)| *file == path)
                .map(|(_, fault)| fault);
            let faults = check
                .page
                .into_iter()
                .flat_map(|run| run(&input))
                .chain(own);
            let mut findings: Vec<_> = faults
                .map(|fault| {
                    finding::Finding::new(check.rule.name, check.rule.severity, "", path, fault)
                })
                .collect();
            findings.sort_by(finding::Finding::order);
            for finding in &findings {
                rules::advice(&kb, finding);
            }
            let read = |_: &str| finding::Source {
                path: crate::text::ShownPath::new(path),
                text: source.to_owned(),
            };
            finding::place(findings, &read(path), read);
        }
    }
}

/// `None` if nothing changes.
fn formatted(
    source: &str,
    path: &str,
    site: &Site,
    options: &Punctuation,
) -> Result<Option<String>, String> {
    match format::edits(source, path, site, options, format::Reach::Page) {
        Ok(edits) if edits.is_empty() => Ok(None),
        Ok(edits) => Ok(Some(apply(source, &edits))),
        Err(refusal) => Err(refusal.to_string()),
    }
}

/// The pre-pass, the parser and the rules: no panic, and spans that are ordered parts of the source.
pub fn page(choice: u8, source: &str) {
    Repository::new(choice, None).check(source);
}

/// The body starts at a character, and neither a BOM nor the shortcut for simple YAML changes anything.
pub fn frontmatter(choice: u8, source: &str) {
    if let Some(short) = data::simple_yaml::parse(source, 0..source.len()) {
        assert_eq!(
            Ok(short.to_json()),
            data::parse_file("a.yml", source).map(|full| full.to_json())
        );
    }
    let source = source.trim_start_matches('\u{feff}');
    let dialect = Dialect {
        shortcodes: choice % 2 == 1,
        ..Dialect::default()
    };
    let split = |source: &str| frontmatter::split(source, dialect).ok();
    let (Some(plain), Some(marked)) = (split(source), split(&format!("\u{feff}{source}"))) else {
        return;
    };
    assert!(source.is_char_boundary(plain.end));
    assert_eq!(
        (plain.end + 3, plain.fields().to_json()),
        (marked.end, marked.fields().to_json())
    );
}

/// Formatting keeps the words, the lines and the structure, and a second run changes nothing.
pub fn format(choice: u8, source: &str) {
    let repository = Repository::new(choice, None);
    let (sites, path, mut options) = (
        repository.sites(),
        repository.page(),
        Punctuation::default(),
    );
    if choice >= 128 {
        (options.cjk_spacing, options.latin_dashes) = (true, true);
        (
            options.chinese.corner_quotes,
            options.japanese.corner_quotes,
        ) = (true, true);
    }
    let site = sites.of(path);
    let Ok(Some(once)) = formatted(source, path, site, &options) else {
        return;
    };
    assert_eq!(
        formatted(&once, path, site, &options),
        Ok(None),
        "a second run changes {once:?}"
    );
    let words = |text: &str| {
        text.nfkd()
            .filter(|c| c.is_alphanumeric() || "\r\n".contains(*c))
            .collect::<String>()
    };
    assert_eq!(words(source), words(&once));

    let dialect = site.dialect(path);
    let facts = |text: &str| {
        let page = Page::parse(text, dialect).expect("it was formatted");
        let anchors: BTreeSet<_> = site.describe(path, &page).anchors.into_iter().collect();
        let targets: Vec<_> = page
            .links
            .iter()
            .map(|link| link.target.to_string())
            .collect();
        let structure = (dialect.syntax == Syntax::CommonMark && !dialect.definition_lists)
            .then(|| structure(&text[page.frontmatter.end..]));
        (
            text[..page.frontmatter.end].to_owned(),
            anchors,
            targets,
            structure,
        )
    };
    assert_eq!(facts(source), facts(&once), "in {once:?}");
}

/// All but the prose, straight from the CommonMark parser, so that the guard is not its own judge.
fn structure(text: &str) -> Vec<Event<'static>> {
    let extensions = Extensions::ENABLE_TABLES
        | Extensions::ENABLE_FOOTNOTES
        | Extensions::ENABLE_STRIKETHROUGH
        | Extensions::ENABLE_TASKLISTS;
    let events = Parser::new_ext(text, extensions).filter(|event| !matches!(event, Event::Text(_)));
    events.map(Event::into_static).collect()
}

/// Every reader of settings takes any text, and so does each generator that is opened with it.
pub fn settings(choice: u8, source: &str) {
    let _ = Config::parse("kbcheck.toml", source, &rules::names());
    let _ = Baseline::parse(source);
    for name in ["a.json", "a.yml", "a.toml"] {
        let _ = data::parse_file(name, source).map(|node| node.to_json());
    }
    javascript::default_export("a.js", &|_| Some(source.to_owned())).to_json();
    Repository::new(choice, Some(source))
        .check("# A\n\n[a](/a) [b](../b.md#c) ![d](d.png) [e](/docs/a/#a)\n");
}

/// What agents send: a patch names only what it holds, and any text may be a shell command.
pub fn tool_input(_: u8, source: &str) {
    assert!(
        hook::patch::edits(source)
            .iter()
            .all(|file| source.contains(&file.name) && !file.name.contains('\n'))
    );
    shell::parse(source);
}

struct OnePage(Facts);

impl std::ops::Index<PageId> for OnePage {
    type Output = Facts;

    fn index(&self, _: PageId) -> &Facts {
        &self.0
    }
}
