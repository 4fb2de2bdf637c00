//! The names that a page mentions, so that a search need not read the pages that lack them.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::compare::line_hash;
use crate::data::Node;
use crate::page::{Page, PieceKind};
use crate::site::decoded;
use crate::text::path_tokens::{self, is_link_key};
use crate::text::{nfc, path};

/// Hashes of the last steps of the paths in a page's frontmatter, attributes, directives and code spans.
#[derive(Default, Serialize, Deserialize, Clone)]
pub struct MentionedNames(Box<[u32]>);

/// The same for a file and for each usual way to write it.
pub(super) fn name_hash(written: &str) -> u32 {
    let path = written.split(['#', '?']).next().unwrap_or_default();
    let name = path::stem(path.trim_end_matches('/'));
    if name
        .bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
    {
        return line_hash(name.as_bytes());
    }
    line_hash(nfc(&decoded(name)).to_lowercase().as_bytes())
}

fn add_link_values<'a>(node: &'a Node, paths: &mut Vec<&'a str>) {
    for entry in node.entries() {
        match entry.node.text() {
            Some(text) if is_link_key(&entry.key) => paths.push(text),
            Some(_) => {}
            None => add_link_values(&entry.node, paths),
        }
    }
    for item in node.items() {
        add_link_values(item, paths);
    }
}

impl MentionedNames {
    pub fn of(page: &Page) -> Self {
        let mut paths = Vec::new();
        add_link_values(page.frontmatter.fields(), &mut paths);
        for attribute in page.tags.iter().flat_map(|tag| &tag.attributes) {
            if attribute.name == "file" || is_link_key(attribute.name) {
                match attribute.value {
                    Some(value) => paths.push(value),
                    None => path_tokens::scan(&page.source[attribute.span.clone()], |it| {
                        paths.push(it.text)
                    }),
                }
            }
        }
        for line in page.directive_lines() {
            path_tokens::scan(line, |token| paths.push(token.text));
        }
        for piece in page.pieces.iter().filter(|it| it.kind == PieceKind::Code) {
            let code = &page.source[piece.span.clone()];
            if code.bytes().any(|byte| byte == b'/') && !code.contains(' ') {
                paths.push(code.trim_matches('`'));
            }
        }
        paths.retain(|path| !path.starts_with("https:"));
        let mut names: Vec<u32> = paths.into_iter().map(name_hash).collect();
        names.sort_unstable();
        names.dedup();
        Self(names.into())
    }

    pub(super) fn any_of(&self, wanted: &FxHashSet<u32>) -> bool {
        self.0.iter().any(|name| wanted.contains(name))
    }
}
