//! What points to a page or heading, and what that points to.

use std::collections::BTreeMap;

use crate::analysis::Analysis;
use crate::error::{Error, Result};
use crate::index::{PageId, Reference, ReferenceId, Verdict};
use crate::page::{LinkKind, Page, addresses};
use crate::rules::KbInput;
use crate::site::{NavigationEntry, Target, decoded};
use crate::text::lines::Cursor;

/// A reference, and what it comes to.
pub struct Connection {
    pub reference: Reference,
    pub line: usize,
    pub column: usize,
    /// The file that it leads to.
    pub target: Option<String>,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Found,
    Broken,
    Unverified,
    External,
}

impl Connection {
    /// `placed` gives it its line.
    fn new(kb: &KbInput, reference: Reference, status: Status) -> Self {
        Self {
            target: reference.target(&kb.resolver),
            reference,
            line: 1,
            column: 1,
            status,
        }
    }

    fn of_link(kb: &KbInput, page: PageId, number: usize) -> Self {
        let failed = kb.graph.failed_link(kb.index, page, number);
        let status = match failed.map(|failed| failed.verdict) {
            None | Some(Verdict::Found) => Status::Found,
            Some(Verdict::Unknown(_)) => Status::Unverified,
            Some(_) => Status::Broken,
        };
        Self::new(kb, kb.index[page].reference(number), status)
    }

    fn of_entry(kb: &KbInput, entry: &NavigationEntry) -> Self {
        let status = match entry.target {
            Target::Missing(_) => Status::Broken,
            Target::Unknown(_) => Status::Unverified,
            _ => Status::Found,
        };
        let reference = Reference::of_entry(entry, "");
        Self {
            target: reference.meant(entry.target.files()).cloned(),
            ..Self::new(kb, reference, status)
        }
    }
}

/// The includes of a page, less those that an import makes, which is a link already.
fn includes(kb: &KbInput, host: PageId) -> Vec<Connection> {
    let record = &kb.index[host];
    let is_import = |name: &str| {
        let mut links = record.links();
        links.any(|link| link.kind == LinkKind::Import && link.target == name)
    };
    let own = record.includes.iter().filter(|it| !is_import(&it.name));
    own.map(|it| Connection::new(kb, Reference::of_include(&record.path, it), Status::Found))
        .filter(|connection| connection.target.is_some())
        .collect()
}

fn in_page(kb: &KbInput, page: PageId) -> Vec<Connection> {
    let numbers = 0..kb.index[page].links().len();
    let links = numbers.map(|number| Connection::of_link(kb, page, number));
    links.chain(includes(kb, page)).collect()
}

/// Every reference of the KB, by file and position.
pub fn all(analysis: &Analysis) -> Vec<Connection> {
    let kb = analysis.view();
    let mut found: Vec<Connection> = kb
        .index
        .members()
        .flat_map(|(page, _)| in_page(&kb, page))
        .collect();
    let entries = kb.graph.navigation_entries();
    found.extend(entries.map(|entry| Connection::of_entry(&kb, entry)));
    let external = analysis.study_pages(|file, page| {
        let links = addresses::all_in(page);
        Some(Vec::from_iter(
            links.iter().map(|link| Reference::external(file, link)),
        ))
    });
    for reference in external.into_iter().flatten() {
        found.push(Connection::new(&kb, reference, Status::External));
    }
    placed(analysis, found)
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
            ReferenceId::Link { page, number } => {
                found.push(Connection::of_link(&kb, page, number as usize))
            }
            ReferenceId::Include { host } => found.extend(includes(&kb, host)),
            ReferenceId::Navigation { entry } => {
                found.push(Connection::of_entry(&kb, entries[entry as usize]))
            }
        }
    }
    found.retain(|connection| connection.target.as_deref() == Some(file));
    match anchor {
        None => found.retain(|connection| connection.reference.file != file),
        Some(anchor) => {
            let site = kb.resolver.sites.of(file);
            let outline = kb.index.page_at(file).map(|page| kb.index[page].outline());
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
                    .reference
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
    let mut found = placed(analysis, in_page(&kb, page));
    if let Some(anchor) = anchor {
        let section = record
            .outline()
            .section_named(anchor, kb.resolver.sites.of(file));
        let section = section.map(|number| record.outline().section(number).span);
        found.retain(|connection| {
            section
                .as_ref()
                .is_some_and(|span| span.contains(&connection.reference.span.start))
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
            .entry(connection.reference.file.clone())
            .or_default()
            .push(connection);
    }
    for (file, own) in &mut by_file {
        let source = source_of(analysis, file).unwrap_or_default();
        own.sort_by_key(|connection| connection.reference.span.start);
        let mut cursor = Cursor::new(&source);
        for connection in own {
            cursor.advance(connection.reference.span.start);
            (connection.line, connection.column) = (cursor.line, cursor.column);
        }
    }
    by_file.into_values().flatten().collect()
}
