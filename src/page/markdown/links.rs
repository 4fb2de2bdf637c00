//! Markdown links and images. A reference link is recorded once, at its definition.

use std::borrow::Cow;

use pulldown_cmark::{CowStr, LinkType};
use rustc_hash::FxHashMap;

use super::destination;
use crate::page::brackets::Definition;
use crate::page::{Link, LinkKind};
use crate::text::Span;

pub struct LinkCollector<'v, 'a> {
    source: &'a str,
    /// What the parser read.
    view: &'v str,
    pub found: Vec<Link<'a>>,
    /// For each open link or image, its place in `found` if it is written inline.
    open: Vec<Option<usize>>,
    /// The labels in use, in lower case. One that any image uses is an image's.
    used_labels: FxHashMap<String, LinkKind>,
}

impl<'v, 'a> LinkCollector<'v, 'a> {
    pub fn new(source: &'a str, view: &'v str) -> Self {
        Self {
            source,
            view,
            found: Vec::new(),
            open: Vec::new(),
            used_labels: FxHashMap::default(),
        }
    }

    pub fn open(
        &mut self,
        kind: LinkKind,
        form: LinkType,
        target: CowStr,
        label: &str,
        span: Span,
    ) {
        match form {
            LinkType::Inline => {
                self.open.push(Some(self.found.len()));
                self.found.push(Link {
                    kind,
                    target: borrowed_if_last(&self.source[span.clone()], target),
                    span,
                    destination: None,
                    doubtful: false,
                });
            }
            LinkType::Autolink | LinkType::Email => self.open.push(None),
            _ => {
                self.open.push(None);
                let used_as = self.used_labels.entry(label.to_lowercase()).or_insert(kind);
                if kind == LinkKind::Image {
                    *used_as = kind;
                }
            }
        }
    }

    /// `tail` runs from the end of the link's text to the end of the link.
    pub fn close(&mut self, tail: Span) {
        if let Some(Some(index)) = self.open.pop() {
            let link = &mut self.found[index];
            link.destination = destination::of_inline_link(self.view, tail, &link.target);
            unmask(link, self.source, self.view);
        }
    }

    /// Needs every use to have been seen.
    pub fn define(&mut self, Definition { label, span }: &Definition, target: &str) {
        let used_as = self.used_labels.get(&label.to_lowercase()).copied();
        // Without a use, a lone word is as likely a note to the author as a path.
        if used_as.is_none() && !target.contains(['/', '.', '#', '{']) {
            return;
        }
        let mut link = Link {
            kind: used_as.unwrap_or(LinkKind::Markdown),
            span: span.clone(),
            destination: destination::of_definition(self.view, span.clone(), target),
            target: target.to_owned().into(),
            doubtful: used_as.is_none(),
        };
        unmask(&mut link, self.source, self.view);
        self.found.push(link);
    }
}

/// Where the pre-pass overwrote part of a destination, the target is what the source says.
fn unmask<'a>(link: &mut Link<'a>, source: &'a str, view: &str) {
    let Some(span) = link.destination.clone() else {
        return;
    };
    match source.get(span.clone()) {
        Some(written) if *written != view[span] => link.target = written.into(),
        Some(_) => {}
        None => link.destination = None,
    }
}

/// Most links end with their target and a `)`, and need no copy of it.
fn borrowed_if_last<'a>(link: &'a str, target: CowStr) -> Cow<'a, str> {
    match link.strip_suffix(')') {
        Some(rest) if rest.ends_with(&*target) => rest[rest.len() - target.len()..].into(),
        _ => target.into_string().into(),
    }
}
