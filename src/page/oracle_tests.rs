//! Compares the page model with markdown-rs, which parses MDX itself, and the splitter with gray_matter.
//!
//! `KBCHECK_ORACLE_PAGES=FOLDER cargo test oracle` runs both on any folder of pages.

use std::path::PathBuf;

use gray_matter::Matter;
use gray_matter::engine::YAML;
use markdown::mdast::Node;
use markdown::{MdxSignal, ParseOptions};

use super::{Dialect, LinkKind, Page, Syntax, frontmatter};

fn pages(extensions: &[&str]) -> Vec<(PathBuf, String)> {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/content-fixtures");
    let files = ignore::Walk::new(
        std::env::var("KBCHECK_ORACLE_PAGES")
            .as_deref()
            .unwrap_or(own),
    )
    .flatten();
    let files = files.map(|entry| entry.into_path()).filter(|file| {
        extensions
            .iter()
            .any(|name| file.extension().is_some_and(|own| own == *name))
    });
    files
        .filter_map(|file| std::fs::read_to_string(&file).ok().map(|text| (file, text)))
        .collect()
}

#[derive(Debug, Default, PartialEq)]
struct Outline {
    destinations: Vec<String>,
    heading_levels: Vec<u8>,
    code_blocks: usize,
}

impl Outline {
    fn add(&mut self, node: &Node) {
        match node {
            Node::Link(link) => self.destinations.push(link.url.clone()),
            Node::Image(image) => self.destinations.push(image.url.clone()),
            Node::Definition(definition) => self.destinations.push(definition.url.clone()),
            Node::Heading(heading) => self.heading_levels.push(heading.depth),
            Node::Code(_) => self.code_blocks += 1,
            _ => {}
        }
        node.children()
            .into_iter()
            .flatten()
            .for_each(|child| self.add(child));
    }

    fn of(page: &Page) -> Self {
        let links = page
            .links
            .iter()
            .filter(|link| matches!(link.kind, LinkKind::Markdown | LinkKind::Image));
        Self {
            destinations: links.map(|link| link.target.to_string()).collect(),
            heading_levels: page
                .headings
                .iter()
                .filter(|heading| !heading.is_html)
                .map(|heading| heading.level)
                .collect(),
            code_blocks: page.code_blocks.len(),
        }
    }

    fn sorted(mut self) -> Self {
        self.destinations.sort();
        self
    }
}

fn assert_agreement(compared: usize, differences: &[String]) {
    println!("{compared} pages compared, {} differ", differences.len());
    assert!(
        compared > 0 && differences.is_empty(),
        "{}",
        differences.join("\n")
    );
}

#[test]
fn mdx_has_the_links_headings_and_code_that_markdown_rs_finds() {
    let mut options = ParseOptions {
        mdx_esm_parse: Some(Box::new(|_| MdxSignal::Ok)),
        ..ParseOptions::mdx()
    };
    (options.constructs.frontmatter, options.constructs.gfm_table) = (true, true);
    options.constructs.gfm_footnote_definition = true;
    let (mut compared, mut differences) = (0, Vec::new());
    for (file, source) in pages(&["mdx"]) {
        let dialect = Dialect {
            syntax: Syntax::Mdx,
            ..Dialect::default()
        };
        let (Ok(tree), Ok(page)) = (
            markdown::to_mdast(&source, &options),
            Page::parse(&source, dialect),
        ) else {
            continue;
        };
        let mut theirs = Outline::default();
        theirs.add(&tree);
        let (theirs, ours) = (theirs.sorted(), Outline::of(&page).sorted());
        compared += 1;
        differences.extend(
            (ours != theirs)
                .then(|| format!("{}\n  ours: {ours:?}\ntheirs: {theirs:?}", file.display())),
        );
    }
    assert_agreement(compared, &differences);
}

#[test]
fn ordinary_pages_split_as_gray_matter_splits_them() {
    let (mut compared, mut differences) = (0, Vec::new());
    for (file, source) in pages(&["md", "mdx"])
        .iter()
        .filter(|(_, text)| text.starts_with("---\n") && !text.contains('\r'))
    {
        let (Ok(theirs), Ok(ours)) = (
            Matter::<YAML>::new().parse::<serde_json::Value>(source),
            frontmatter::split(source, Dialect::default()),
        ) else {
            continue;
        };
        let is_same = theirs.data.unwrap_or_default() == ours.fields().to_json()
            && theirs.content.trim() == source[ours.end..].trim();
        compared += 1;
        differences.extend((!is_same).then(|| file.display().to_string()));
    }
    assert_agreement(compared, &differences);
}
