//! The index and the link graph, over files that are only in memory.

use std::sync::Arc;

use super::declared::Declared;
use super::graph::ReferenceId;
use super::{Index, LinkGraph, PageRecord, Resolver, Role, Verdict};
use crate::files::FileList;
use crate::page::Page;
use crate::site::{self, Files, Options, Sites};
use crate::text::path;

struct Memory {
    texts: Vec<(&'static str, &'static str)>,
    /// Leaves out hidden folders, as a walk does.
    listed: Arc<FileList>,
}

impl Files for Memory {
    fn read(&self, file: &str) -> Option<String> {
        let (_, text) = self.texts.iter().find(|(name, _)| *name == file)?;
        Some((*text).to_owned())
    }

    fn is_file(&self, file: &str) -> bool {
        self.read(file).is_some()
    }

    fn is_folder(&self, folder: &str) -> bool {
        !self.under(folder).is_empty()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inside = self
            .under(folder)
            .iter()
            .filter_map(|file| path::within(folder, file));
        inside
            .map(|file| path::first_segment(file).to_owned())
            .collect()
    }

    fn under(&self, folder: &str) -> &[String] {
        self.listed.under(folder)
    }

    fn why_absent(&self, file: &str) -> Option<String> {
        file.starts_with("build/")
            .then(|| "a build may make it".to_owned())
    }
}

struct Linked {
    index: Index,
    graph: LinkGraph,
}

/// Each record is stored and read back on its way into the index.
fn linked(texts: &[(&'static str, &'static str)]) -> Linked {
    let names = texts.iter().map(|(name, _)| (*name).to_owned());
    let listed = Arc::new(FileList::new(
        names.filter(|name| !name.starts_with('.')).collect(),
    ));
    let files = Memory {
        texts: texts.to_vec(),
        listed: listed.clone(),
    };
    let mut markers = listed.all().to_vec();
    markers.retain(|name| site::is_marker_name(name));
    let options = Options {
        root: "",
        generator: None,
        trust_render_hook: false,
    };
    let sites = Sites::detect(&files, &markers, options);

    let mut records = Vec::new();
    for (name, text) in texts.iter().filter(|(name, _)| path::is_page(name)) {
        let page = Page::parse(text, sites.of(name).dialect(name)).unwrap();
        let record = PageRecord::new(
            name,
            &page,
            &sites,
            sites.id_of(name),
            Role::Member,
            Declared {
                links: &Default::default(),
                collections: &[],
            },
        );
        records.push(postcard::from_bytes(&postcard::to_allocvec(&record).unwrap()).unwrap());
    }
    let index = Index::new(records, listed, &sites, &files);
    let graph = LinkGraph::new(&Resolver {
        index: &index,
        sites: &sites,
        files: &files,
        links: &Default::default(),
        root: "",
    });
    Linked { index, graph }
}

impl Linked {
    fn failures(&self, file: &str) -> Vec<String> {
        let failed = self
            .graph
            .failed_links(&self.index, self.index.page_at(file).unwrap());
        failed
            .map(|failed| match failed.verdict {
                Verdict::Unknown(_) => format!("unknown {}", failed.link.target),
                Verdict::NoAnchor { .. } => format!("no anchor {}", failed.link.target),
                _ => format!("missing {}", failed.link.target),
            })
            .collect()
    }

    fn references_to(&self, file: &str) -> Vec<String> {
        let describe = |reference| match reference {
            ReferenceId::Link { page, number } => {
                let page = &self.index[page];
                format!("{} links {}", page.path, page.link(number as usize).target)
            }
            ReferenceId::Include { host } => format!("{} includes", self.index[host].path),
            ReferenceId::Navigation { entry } => {
                let entry = self.graph.navigation_entries().nth(entry as usize).unwrap();
                format!("{} lists {}", entry.file, entry.name)
            }
        };
        self.graph
            .references_to(&self.index, file)
            .into_iter()
            .map(describe)
            .collect()
    }
}

#[test]
fn a_link_is_found_missing_or_unknown() {
    let page =
        "[a](b.md#b) [b](b.md#c) [c](c.md) [d](build/d.html) [e](https://example.org/e.md)\n";
    let kb = linked(&[("a.md", page), ("b.md", "# B\n")]);
    assert_eq!(
        kb.failures("a.md"),
        ["no anchor b.md#c", "missing c.md", "unknown build/d.html"]
    );
}

#[test]
fn a_record_knows_the_bytes_of_each_destination() {
    let page = "\u{feff}字 [a](<b c.md#d> \"Title\")\r\n\r\n<img src='e.png'>\r\n\r\n[f][g]\r\n\r\n[g]: h.md\r\n";
    let kb = linked(&[("a.md", page)]);
    let links = kb.index[kb.index.page_at("a.md").unwrap()].links();
    let mut written: Vec<&str> = links
        .map(|link| &page[link.destination_span.unwrap()])
        .collect();
    written.sort_unstable();
    assert_eq!(written, ["b c.md#d", "e.png", "h.md"]);
}

#[test]
fn links_includes_and_navigation_all_lead_back() {
    let kb = linked(&[
        ("book.toml", "[book]\n"),
        ("src/SUMMARY.md", "- [A](a.md)\n- [B](b.md)\n"),
        (
            "src/a.md",
            "[b](b.html#gone) [own](#b)\n\n{{#include b.md}}\n",
        ),
        ("src/b.md", "# B\n\n[top](#b)\n"),
    ]);
    let expected = [
        "src/a.md links b.html#gone",
        "src/b.md links #b",
        "src/a.md includes",
        "src/SUMMARY.md lists b.md",
    ];
    assert_eq!(kb.references_to("src/b.md"), expected);
    assert_eq!(kb.failures("src/a.md"), ["no anchor b.html#gone"]);
}

#[test]
fn files_that_are_no_pages_have_references_too() {
    let kb = linked(&[
        ("a.md", "![b](b.png) ![c](.assets/c.png)\n"),
        ("b.png", ""),
        (".assets/c.png", ""),
    ]);
    assert_eq!(kb.references_to("b.png"), ["a.md links b.png"]);
    assert_eq!(
        kb.references_to(".assets/c.png"),
        ["a.md links .assets/c.png"]
    );
}

#[test]
fn a_link_to_itself_does_not_make_a_page_linked() {
    let kb = linked(&[("a.md", "[a](a.md) [b](b.md)\n"), ("b.md", "")]);
    assert_eq!(kb.graph.linked_pages(&kb.index), [false, true]);
}
