//! The names that a page mentions, so that a search need not read the pages that lack them.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::compare::line_hash;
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
    line_hash(nfc(&decoded(name)).to_lowercase().as_bytes())
}

impl MentionedNames {
    pub fn of(page: &Page) -> Self {
        let mut names = Vec::new();
        let mut add_from = |text: &str| {
            path_tokens::scan(text, |token| {
                if !token.text.contains("://") {
                    names.push(name_hash(token.text));
                }
            })
        };
        add_from(&page.source[..page.frontmatter.end]);
        for attribute in page.tags.iter().flat_map(|tag| &tag.attributes) {
            if attribute.name == "file" || is_link_key(attribute.name) {
                add_from(&page.source[attribute.span.clone()]);
            }
        }
        page.directive_lines().for_each(&mut add_from);
        for piece in page.pieces.iter().filter(|it| it.kind == PieceKind::Code) {
            let code = &page.source[piece.span.clone()];
            if code.contains('/') && !code.contains(' ') {
                add_from(code);
            }
        }
        names.sort_unstable();
        names.dedup();
        Self(names.into())
    }

    pub(super) fn any_of(&self, wanted: &FxHashSet<u32>) -> bool {
        self.0.iter().any(|name| wanted.contains(name))
    }
}
