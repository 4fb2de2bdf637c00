//! The one type for a piece of text that names something: a link, an image, an import, an include, a
//! navigation entry, a path in settings, or the address of another site.
//!
//! `target` follows a reference, `editing` rewrites one, and `list_item` adds or removes its line.
//! Records keep links packed, and make a `Reference` of one when asked.

mod editing;
mod list_item;
mod target;

use std::borrow::Cow;

use super::{Escaping, StoredLink};
use crate::page::{Link, LinkKind};
use crate::site::{Destination, Include, NavigationEntry, decoded};
use crate::text::{Span, nfc, path};

/// A piece of text that names a file, a page or an address.
#[derive(Clone)]
pub struct Reference {
    /// The file that holds it.
    pub file: String,
    /// What a message points at.
    pub span: Span,
    /// The bytes that spell it, if they may be rewritten.
    pub spelled: Option<Span>,
    /// With any query and fragment.
    pub text: String,
    pub kind: ReferenceKind,
}

/// How a reference is followed.
#[derive(Clone, PartialEq)]
pub enum ReferenceKind {
    /// As a link on its own page.
    Link(LinkKind),
    /// As a URL of the site that builds `page`. A relative one starts at the URL `folder`.
    Url { page: String, folder: String },
    /// As a path from its own file's folder.
    Beside,
    /// As a path from this folder, after any `/` or `@alias/`.
    From(String),
    /// Only its site can follow it, with the rest of the navigation.
    Navigation,
    /// A file that its site splices into the page.
    Include,
    /// It leads to another site.
    External,
}

impl Reference {
    pub fn of_link(file: &str, link: &StoredLink) -> Self {
        Self {
            file: file.to_owned(),
            span: link.span.clone(),
            spelled: link.destination_span.clone(),
            text: link.target.to_owned(),
            kind: ReferenceKind::Link(link.kind),
        }
    }

    /// One that is not rewritten.
    fn fixed(file: &str, span: Span, text: &str, kind: ReferenceKind) -> Self {
        Self {
            file: file.to_owned(),
            span,
            spelled: None,
            text: text.to_owned(),
            kind,
        }
    }

    pub fn of_include(file: &str, include: &Include) -> Self {
        let span = include.span.clone().unwrap_or_default();
        Self::fixed(file, span, &include.name, ReferenceKind::Include)
    }

    pub fn external(file: &str, link: &Link) -> Self {
        Self::fixed(
            file,
            link.span.clone(),
            &link.target,
            ReferenceKind::External,
        )
    }

    /// `source` is the text of the entry's file.
    pub fn of_entry(entry: &NavigationEntry, source: &str) -> Self {
        let around = source.get(entry.span.clone()).unwrap_or_default();
        // In a Markdown link, the text and the title may repeat the destination.
        let after_text = around.rfind("](").unwrap_or(0);
        let start = around[after_text..].find(&entry.name);
        let start = start.map(|at| entry.span.start + after_text + at);
        Self {
            file: entry.file.clone(),
            span: entry.span.clone(),
            spelled: start.map(|start| start..start + entry.name.len()),
            text: entry.name.clone(),
            kind: ReferenceKind::Navigation,
        }
    }

    pub fn is_wikilink(&self) -> bool {
        matches!(
            self.kind,
            ReferenceKind::Link(LinkKind::Wiki | LinkKind::PageField)
        )
    }

    /// The length of the path at the start of a destination.
    fn path_length(&self, destination: &str) -> usize {
        let ends: &[char] = if self.is_wikilink() {
            &['#']
        } else {
            &['?', '#']
        };
        destination.find(ends).unwrap_or(destination.len())
    }

    pub fn written_path(&self) -> &str {
        &self.text[..self.path_length(&self.text)]
    }

    pub fn path(&self) -> String {
        self.plain(self.written_path())
    }

    /// `None` if it has no `#`.
    pub fn fragment(&self) -> Option<String> {
        let (_, written) = self.text.split_once('#')?;
        // It follows the tag, and so is part of a URL.
        if self.kind == ReferenceKind::Link(LinkKind::LiteralReference) {
            return Some(nfc(&decoded(written)).into_owned());
        }
        Some(self.plain(written))
    }

    fn plain(&self, written: &str) -> String {
        let plain = match self.escaping() {
            Escaping::Verbatim => Cow::Borrowed(written),
            Escaping::Url | Escaping::BracketedUrl => decoded(written),
        };
        nfc(&plain).into_owned()
    }

    fn escaping(&self) -> Escaping {
        match self.kind {
            ReferenceKind::Link(kind) => Escaping::of(kind),
            ReferenceKind::Url { .. } | ReferenceKind::External => Escaping::Url,
            ReferenceKind::Navigation if path::is_page(&self.file) => Escaping::Url,
            _ => Escaping::Verbatim,
        }
    }

    /// Its text, were its path another.
    pub fn text_with_path(&self, plain: &str) -> String {
        let (path, rest) = self.text.split_at(self.path_length(&self.text));
        self.escaping().spell(plain, path) + rest
    }

    pub fn may_have_fragment(&self) -> bool {
        matches!(
            self.kind,
            ReferenceKind::Link(
                LinkKind::Markdown
                    | LinkKind::Href
                    | LinkKind::Wiki
                    | LinkKind::Reference
                    | LinkKind::LiteralReference
            )
        )
    }
}

/// Whether a destination stays inside the site.
pub fn is_internal(text: &str) -> bool {
    Destination::parse(text).is_some()
}
