//! What points to a page or heading, and what that points to.

use crate::page::Page;
use std::collections::BTreeMap;

use super::reference::Reference;
use crate::analysis::Analysis;
use crate::error::{Error, Result};
use crate::index::{self, PageId, Verdict};
use crate::page::LinkKind;
use crate::rules::KbInput;
use crate::site::decoded;
use crate::text::Span;
use crate::text::lines::Cursor;

pub struct Connection {
    /// The file that holds the reference.
    pub file: String,
    pub span: Span,
    pub line: usize,
    pub column: usize,
    /// `link`, `image`, `import`, `include` or `navigation`.
    pub kind: &'static str,
    pub text: String,
    /// The file that it leads to.
    pub target: Option<String>,
    /// `found`, `broken`, `unverified` or `external`.
    pub status: &'static str,
}

fn of_link(kb: &KbInput, page: PageId, number: usize) -> Connection {
    let (file, link) = (&kb.index[page].path, kb.index[page].link(number));
    let failed = kb.graph.failed_link(kb.index, page, number);
    Connection {
        kind: match link.kind {
            LinkKind::Image => "image",
            LinkKind::Import | LinkKind::AgentImport => "import",
            _ => "link",
        },
        status: match failed.map(|failed| failed.verdict) {
            None | Some(Verdict::Found) => "found",
            Some(Verdict::Unknown(_)) => "unverified",
            Some(_) => "broken",
        },
        target: Reference::of_link(file, &link).target(kb),
        ..Connection::found(file, link.span, link.target)
    }
}

/// The includes of a page, less those that an import makes, which is a link already.
fn includes(kb: &KbInput, host: PageId) -> Vec<Connection> {
    let record = &kb.index[host];
    let mut found = Vec::new();
    for (include, part) in record
        .includes
        .iter()
        .zip(record.included_files(kb.resolver.files))
    {
        if part.is_some()
            && !record
                .links()
                .any(|link| link.kind == LinkKind::Import && link.target == include.name)
        {
            found.push(Connection {
                kind: "include",
                target: part.map(str::to_owned),
                ..Connection::found(
                    &record.path,
                    include.span.clone().unwrap_or_default(),
                    &include.name,
                )
            });
        }
    }
    found
}

impl Connection {
    fn found(file: &str, span: Span, text: &str) -> Self {
        Self {
            file: file.to_owned(),
            span,
            line: 1,
            column: 1,
            kind: "link",
            text: text.to_owned(),
            target: None,
            status: "found",
        }
    }
}

/// Every reference of the KB, by file and position. One to another site has the status `external`.
pub fn all(analysis: &Analysis) -> Vec<Connection> {
    let kb = analysis.view();
    let mut found = Vec::new();
    for (page, record) in kb.index.members() {
        found.extend((0..record.links().len()).map(|number| of_link(&kb, page, number)));
        found.extend(includes(&kb, page));
    }
    found.extend(kb.graph.navigation_entries().map(of_entry));
    let external = |file: &str, it: crate::page::addresses::Address| Connection {
        status: "external",
        ..Connection::found(file, it.span, &it.url)
    };
    let of_pages = analysis.study_pages(|file, page| {
        Some(
            crate::page::addresses::all_in(page)
                .into_iter()
                .map(|it| external(file, it))
                .collect::<Vec<_>>(),
        )
    });
    found.extend(of_pages.into_iter().flatten());
    placed(analysis, found)
}

fn of_entry(entry: &crate::site::NavigationEntry) -> Connection {
    Connection {
        kind: "navigation",
        target: Reference::of_entry(entry, "")
            .meant(entry.target.files())
            .cloned(),
        status: match entry.target {
            crate::site::Target::Missing(_) => "broken",
            crate::site::Target::Unknown(_) => "unverified",
            _ => "found",
        },
        ..Connection::found(&entry.file, entry.span.clone(), &entry.name)
    }
}

/// The references to a file, or to one anchor of it, by file and position.
pub fn incoming(analysis: &Analysis, file: &str, anchor: Option<&str>) -> Result<Vec<Connection>> {
    let kb = analysis.view();
    let entries: Vec<_> = kb.graph.navigation_entries().collect();
    let mut found = Vec::new();
    let mut references = kb.graph.references_to(kb.index, file);
    references.dedup();
    for reference in references {
        match reference {
            index::Reference::Link { page, number } => {
                found.push(of_link(&kb, page, number as usize))
            }
            index::Reference::Include { host } => found.extend(includes(&kb, host)),
            index::Reference::Navigation { entry } => found.push(of_entry(entries[entry as usize])),
        }
    }
    found.retain(|connection| connection.target.as_deref() == Some(file));
    match anchor {
        None => found.retain(|connection| connection.file != file),
        Some(anchor) => {
            let site = kb.resolver.sites.of(file);
            let outline = kb.index.page_at(file).map(|page| &kb.index[page].outline);
            let section = outline.and_then(|outline| outline.section_named(anchor, site));
            let names = |written: &str| {
                let last = decoded(written.rsplit('#').next().unwrap_or_default());
                match outline.zip(section) {
                    Some((outline, section)) => outline.find_section(&last, site) == Some(section),
                    None => site.anchor_key(&last) == site.anchor_key(anchor),
                }
            };
            found.retain(|connection| {
                connection
                    .text
                    .split_once('#')
                    .is_some_and(|(_, written)| names(written))
            });
        }
    }
    Ok(placed(analysis, found))
}

/// The references in a page, or in the section that an anchor starts.
pub fn outgoing(analysis: &Analysis, file: &str, anchor: Option<&str>) -> Result<Vec<Connection>> {
    let kb = analysis.view();
    let Some(page) = kb.index.page_at(file) else {
        return Ok(Vec::new());
    };
    let record = &kb.index[page];
    let links = (0..record.links().len()).map(|number| of_link(&kb, page, number));
    let found = links.chain(includes(&kb, page));
    let mut found = placed(analysis, found.collect());
    if let Some(anchor) = anchor {
        let section = record
            .outline
            .section_named(anchor, kb.resolver.sites.of(file));
        let section = section.map(|number| record.outline.section(number).span);
        found.retain(|connection| {
            section
                .as_ref()
                .is_some_and(|span| span.contains(&connection.span.start))
        });
    }
    Ok(found)
}

/// Any version of a page, parsed as its site reads it.
pub(super) fn parsed<'a>(analysis: &Analysis, file: &str, source: &'a str) -> Result<Page<'a>> {
    let dialect = analysis.workspace().sites.of(file).dialect(file);
    Page::parse(source, dialect).map_err(|cause| Error::at(analysis.root().local(file), cause))
}

pub fn source_of(analysis: &Analysis, file: &str) -> Result<String> {
    let tree = &analysis.workspace().tree;
    let source = tree.root.storage.text(&tree.path(file));
    source.map_err(|cause| Error::at(tree.root.local(file), cause))
}

fn placed(analysis: &Analysis, connections: Vec<Connection>) -> Vec<Connection> {
    let mut by_file: BTreeMap<String, Vec<Connection>> = BTreeMap::new();
    for connection in connections {
        by_file
            .entry(connection.file.clone())
            .or_default()
            .push(connection);
    }
    for (file, own) in &mut by_file {
        let source = source_of(analysis, file).unwrap_or_default();

        own.sort_by_key(|connection| connection.span.start);
        let mut cursor = Cursor::new(&source);
        for connection in own {
            cursor.advance(connection.span.start);
            (connection.line, connection.column) = (cursor.line, cursor.column);
        }
    }
    by_file.into_values().flatten().collect()
}
