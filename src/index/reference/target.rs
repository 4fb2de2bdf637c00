//! The files that a reference leads to.

use std::cmp::Reverse;

use super::{Reference, ReferenceKind};
use crate::index::trace::Trace;
use crate::index::{Resolver, Verdict};
use crate::page::LinkKind;
use crate::site::Missing;
use crate::text::locale::is_tag;
use crate::text::path;

/// A reference in the terms in which it is looked up.
enum Lookup {
    Link(Trace),
    Path(String),
}

impl Reference {
    fn lookup(&self, resolver: &Resolver) -> Option<Lookup> {
        let as_link = |page: &str, kind, text: &str| {
            Some(Lookup::Link(resolver.trace(
                resolver.index.page_at(page)?,
                kind,
                text,
            )))
        };
        let as_path = |folder: &str, rest: &str| path::join(folder, rest).map(Lookup::Path);
        match &self.kind {
            ReferenceKind::Link(kind) => as_link(&self.file, *kind, &self.text),
            ReferenceKind::Url { page, .. } if self.text.starts_with('/') => {
                as_link(page, LinkKind::Href, &self.text)
            }
            ReferenceKind::Url { page, folder } => as_link(
                page,
                LinkKind::Href,
                &format!("/{}", path::join(folder, &self.text)?),
            ),
            ReferenceKind::Beside => as_path(path::parent(&self.file), &self.path()),
            ReferenceKind::From(folder) => as_path(folder, without_alias(&self.path())),
            ReferenceKind::Include => self.included_file(resolver).map(Lookup::Path),
            ReferenceKind::Navigation | ReferenceKind::External => None,
        }
    }

    /// The files that it may lead to.
    pub fn files(&self, resolver: &Resolver) -> Vec<String> {
        match self.lookup(resolver) {
            Some(Lookup::Link(trace)) => trace.files,
            Some(Lookup::Path(file)) if resolver.files.is_file(&file) => vec![file],
            _ => Vec::new(),
        }
    }

    /// What it asks for, if that is certainly not there.
    pub fn missing(&self, resolver: &Resolver) -> Option<Missing> {
        match self.lookup(resolver)? {
            Lookup::Link(Trace {
                verdict: Verdict::Missing(missing),
                ..
            }) => Some(missing),
            Lookup::Path(file) if !resolver.files.is_file(&file) => Some(Missing {
                tried: vec![file],
                ..Missing::default()
            }),
            _ => None,
        }
    }

    fn included_file(&self, resolver: &Resolver) -> Option<String> {
        let host = &resolver.index[resolver.index.page_at(&self.file)?];
        let mut parts = host
            .includes
            .iter()
            .zip(host.included_files(resolver.files));
        let (_, file) = parts.find(|(include, _)| include.name == self.text)?;
        file.map(str::to_owned)
    }

    /// False if it only most likely leads to its files. A checker accepts that, and a writer must not bring it about.
    pub fn is_exact(&self, resolver: &Resolver) -> bool {
        match (&self.kind, resolver.index.page_at(&self.file)) {
            (ReferenceKind::Link(kind), Some(page)) => {
                resolver.trace(page, *kind, &self.text).is_exact
            }
            _ => true,
        }
    }

    /// Of several files that it may lead to, the one that it most likely means.
    pub fn meant<'a>(&self, files: &'a [String]) -> Option<&'a String> {
        let [_, _, ..] = files else {
            return files.first();
        };
        let written = self.path();
        let name = path::file_name(&written);
        files.iter().max_by_key(|file| {
            let has_name = [path::file_name(file), path::stem(file)].contains(&name);
            let steps = file.split('/').zip(self.file.split('/'));
            let shared = steps.take_while(|(one, other)| one == other).count();
            // As in `faq.ja.md`, a page most likely means one in its own language.
            let language = |file| path::extension(path::stem(file));
            let has_language =
                language(file).is_some_and(is_tag) && language(file) == language(&self.file);
            (has_language, has_name, shared, Reverse(file.len()))
        })
    }

    pub fn target(&self, resolver: &Resolver) -> Option<String> {
        self.meant(&self.files(resolver)).cloned()
    }
}

fn without_alias(written: &str) -> &str {
    match written.split_once('/') {
        Some((first, rest)) if first.starts_with(['@', '~']) => rest,
        _ => written,
    }
}
