//! What points to a page or heading, and what that points to.

use std::collections::BTreeMap;

use super::outline::Outline;
use super::reference::Reference;
use crate::analysis::Analysis;
use crate::error::{Error, Result};
use crate::index::{self, PageId, Verdict};
use crate::page::LinkKind;
use crate::rules::KbInput;
use crate::text::lines::Cursor;
use crate::text::{Span, path};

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
    /// `found`, `broken` or `unverified`.
    pub status: &'static str,
}

fn of_link(kb: &KbInput, page: PageId, number: usize) -> Connection {
    let (file, link) = (&kb.index[page].path, kb.index[page].link(number));
    let failed = kb.graph.failed_link(kb.index, page, number);
    Connection {
        kind: match link.kind {
            LinkKind::Image => "image",
            LinkKind::Import => "import",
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

/// `None` where an import does the including, which is a link already.
fn of_include(kb: &KbInput, host: PageId, part: &str) -> Option<Connection> {
    let record = &kb.index[host];
    let mut imports = record.links().filter(|link| link.kind == LinkKind::Import);
    if imports.any(|link| {
        Reference::of_link(&record.path, &link)
            .target(kb)
            .as_deref()
            == Some(part)
    }) {
        return None;
    }
    Some(Connection {
        kind: "include",
        target: Some(part.to_owned()),
        ..Connection::found(&record.path, 0..0, path::file_name(part))
    })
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

/// The references to a file, or to one anchor of it, by file and position.
pub fn incoming(analysis: &Analysis, file: &str, anchor: Option<&str>) -> Result<Vec<Connection>> {
    let kb = analysis.view();
    let entries: Vec<_> = kb.graph.navigation_entries().collect();
    let mut found = Vec::new();
    for reference in kb.graph.references_to(kb.index, file) {
        found.extend(match reference {
            index::Reference::Link { page, number } => Some(of_link(&kb, page, number as usize)),
            index::Reference::Include { host } => of_include(&kb, host, file),
            index::Reference::Navigation { entry } => {
                let entry = entries[entry as usize];
                let files = entry.target.files();
                Some(Connection {
                    kind: "navigation",
                    target: Reference::of_entry(entry, "").meant(files).cloned(),
                    ..Connection::found(&entry.file, entry.span.clone(), &entry.name)
                })
            }
        });
    }
    found.retain(|connection| connection.target.as_deref() == Some(file));
    match anchor {
        None => found.retain(|connection| connection.file != file),
        Some(anchor) => {
            let source = source_of(analysis, file)?;
            let outline = Outline::read(analysis, file, &source)?;
            let names = outline.matcher(anchor);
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
    let parts = record.included_files(kb.resolver.files).flatten();
    let found = links.chain(parts.filter_map(|part| of_include(&kb, page, part)));
    let mut found = placed(analysis, found.collect());
    if let Some(anchor) = anchor {
        let source = source_of(analysis, file)?;
        let section = Outline::read(analysis, file, &source)?.section(anchor);
        found.retain(|connection| {
            section
                .as_ref()
                .is_some_and(|span| span.contains(&connection.span.start))
        });
    }
    Ok(found)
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
        // A record does not keep where an include is written.
        for include in own.iter_mut().filter(|it| it.kind == "include") {
            if let Some(start) = source.find(&include.text) {
                include.span = start..start + include.text.len();
            }
        }
        own.sort_by_key(|connection| connection.span.start);
        let mut cursor = Cursor::new(&source);
        for connection in own {
            cursor.advance(connection.span.start);
            (connection.line, connection.column) = (cursor.line, cursor.column);
        }
    }
    by_file.into_values().flatten().collect()
}
