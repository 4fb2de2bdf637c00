//! A piece of text that names a file: a link, a navigation entry, or a path in settings or a directive.

use crate::repair::texts::Side;
use crate::text::locale::is_tag;
use std::borrow::Cow;

use crate::index::{Escaping, StoredLink};
use crate::page::LinkKind;
use crate::rules::KbInput;
use crate::site::{Destination, NavigationEntry, decoded};
use crate::text::{Edit, Span, nfc, path};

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
    pub reading: Reading,
    /// Whether it is edited where it is, or in text that goes to another page.
    pub side: Side,
}

/// How a reference is followed.
#[derive(Clone, PartialEq)]
pub enum Reading {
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
}

impl Reference {
    pub fn of_link(file: &str, link: &StoredLink) -> Self {
        Self {
            file: file.to_owned(),
            span: link.span.clone(),
            spelled: link.destination_span.clone(),
            text: link.target.to_owned(),
            reading: Reading::Link(link.kind),
            side: Side::Staying,
        }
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
            reading: Reading::Navigation,
            side: Side::Staying,
        }
    }

    pub fn is_wikilink(&self) -> bool {
        matches!(
            self.reading,
            Reading::Link(LinkKind::Wiki | LinkKind::PageField)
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
        if self.reading == Reading::Link(LinkKind::LiteralReference) {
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
        match self.reading {
            Reading::Link(kind) => Escaping::of(kind),
            Reading::Url { .. } => Escaping::Url,
            Reading::Navigation if path::is_page(&self.file) => Escaping::Url,
            Reading::Navigation | Reading::Beside | Reading::From(_) => Escaping::Verbatim,
        }
    }

    /// Its text, were its path another.
    pub fn text_with_path(&self, plain: &str) -> String {
        let (path, rest) = self.text.split_at(self.path_length(&self.text));
        self.escaping().spell(plain, path) + rest
    }

    /// The edit to `source`, its file's text, that gives it another path.
    pub fn path_edit(&self, source: &str, plain: &str) -> Option<Edit> {
        let span = self.spelled.clone()?;
        let written = source.get(span.clone())?;
        // The `#` of `&#32;` starts no fragment.
        let length = self.path_length(&written.replace("&#", "&&"));
        // A template may put the site's base before what is written.
        let supplied = self
            .written_path()
            .strip_suffix(&written[..length])
            .filter(|_| length > 0);
        let plain = plain.strip_prefix(&self.plain(supplied.unwrap_or_default()))?;
        self.edit(source, span.start..span.start + length, plain)
    }

    /// The one edit that gives it another path, fragment or both. An empty fragment is dropped.
    pub fn edit_to(
        &self,
        source: &str,
        path: Option<&str>,
        fragment: Option<&str>,
    ) -> Option<Edit> {
        let mut edits = Vec::new();
        if let Some(path) = path {
            edits.push(self.path_edit(source, path)?);
        }
        match fragment {
            None => {}
            Some(fragment) if self.text.contains('#') => {
                let mut edit = self.fragment_edit(source, fragment)?;
                edit.span.start -= usize::from(fragment.is_empty());
                edits.push(edit);
            }
            Some(fragment) => {
                let mut end = self.spelled.as_ref()?.end;
                if self.reading == Reading::Link(LinkKind::LiteralReference) {
                    end += source[end..].find("%}")? + 2;
                }
                let edit = self.edit(source, end..end, fragment)?;
                edits.push(Edit {
                    text: format!("#{}", edit.text),
                    ..edit
                });
            }
        }
        let span = edits.first()?.span.start..edits.last()?.span.end;
        let mut text = crate::text::apply(&source[..span.end], &edits).split_off(span.start);
        if self.is_in_single_quotes(source) {
            text = text.replace("''", "'").replace('\'', "''");
        }
        Some(Edit { span, text })
    }

    /// Whether it stands in such a string of YAML, where a quote is written twice.
    fn is_in_single_quotes(&self, source: &str) -> bool {
        let before = self
            .spelled
            .as_ref()
            .map_or("", |span| source[..span.start].trim_end_matches('['));
        let is_in_frontmatter = || {
            crate::page::frontmatter::split(source, Default::default())
                .is_ok_and(|it| before.len() < it.end)
        };
        before.ends_with('\'')
            && (path::has_extension(&self.file, &["yml", "yaml"]) || is_in_frontmatter())
    }

    /// Foam writes a definition for each wikilink, whose label must stay the wikilink's text.
    pub fn label_edit(&self, source: &str, path: &str) -> Option<Edit> {
        let start = self
            .is_wikilink()
            .then(|| source.find(&format!("\n[{}]: ", self.text)))??
            + 2;
        Some(Edit {
            span: start..start + self.text.len(),
            text: self.text_with_path(path),
        })
    }

    pub fn may_have_fragment(&self) -> bool {
        matches!(
            self.reading,
            Reading::Link(
                LinkKind::Markdown
                    | LinkKind::Href
                    | LinkKind::Wiki
                    | LinkKind::Reference
                    | LinkKind::LiteralReference
            )
        )
    }

    /// The edit that gives it another fragment.
    pub fn fragment_edit(&self, source: &str, plain: &str) -> Option<Edit> {
        let span = self.spelled.clone()?;
        let fragment = match source.get(span.clone())?.replace("&#", "&&").find('#') {
            Some(hash) => span.start + hash + 1..span.end,
            None => self.fragment_after_tag(source)?,
        };
        self.edit(source, fragment, plain)
    }

    /// In `{% link a.md %}#b`, the fragment stands apart from the path.
    fn fragment_after_tag(&self, source: &str) -> Option<Span> {
        let (_, fragment) = self.text.split_once('#')?;
        let path_end = self.spelled.as_ref()?.end;
        let (tag_end, rest) = source.get(path_end..self.span.end)?.split_once("}#")?;
        let start = path_end + tag_end.len() + "}#".len();
        rest.starts_with(fragment)
            .then_some(start..start + fragment.len())
    }

    fn edit(&self, source: &str, span: Span, plain: &str) -> Option<Edit> {
        let is_bracketed = source[..self.spelled.as_ref()?.start].ends_with('<');
        let escaping = match self.escaping() {
            Escaping::Url if is_bracketed => Escaping::BracketedUrl,
            escaping => escaping,
        };
        let written = &source[span.clone()];
        let is_composed_anew =
            self.plain(written) == plain && nfc(&decoded(written)) != decoded(written);
        let text = escaping.spell(plain, if is_composed_anew { "" } else { written });
        Some(Edit { span, text })
    }

    /// The files that it may lead to.
    pub fn files(&self, kb: &KbInput) -> Vec<String> {
        let as_link = |page: &str, kind, text: &str| match kb.index.page_at(page) {
            Some(page) => kb.resolver.trace(page, kind, text).files,
            None => Vec::new(),
        };
        let as_path = |folder: &str, rest: &str| {
            let file = path::join(folder, rest).filter(|file| kb.resolver.files.is_file(file));
            file.into_iter().collect()
        };
        match &self.reading {
            Reading::Link(kind) => as_link(&self.file, *kind, &self.text),
            Reading::Url { page, .. } if self.text.starts_with('/') => {
                as_link(page, LinkKind::Href, &self.text)
            }
            Reading::Url { page, folder } => match path::join(folder, &self.text) {
                Some(url) => as_link(page, LinkKind::Href, &format!("/{url}")),
                None => Vec::new(),
            },
            Reading::Beside => as_path(path::parent(&self.file), &self.path()),
            Reading::From(folder) => as_path(folder, without_alias(&self.path())),
            Reading::Navigation => Vec::new(),
        }
    }

    /// False if it only most likely leads to its files. A checker accepts that, and a writer must not bring it about.
    pub fn is_exact(&self, kb: &KbInput) -> bool {
        match (&self.reading, kb.index.page_at(&self.file)) {
            (Reading::Link(kind), Some(page)) => {
                kb.resolver.trace(page, *kind, &self.text).is_exact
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
            (
                has_language,
                has_name,
                shared,
                std::cmp::Reverse(file.len()),
            )
        })
    }

    pub fn target(&self, kb: &KbInput) -> Option<String> {
        self.meant(&self.files(kb)).cloned()
    }
}

fn without_alias(written: &str) -> &str {
    match written.split_once('/') {
        Some((first, rest)) if first.starts_with(['@', '~']) => rest,
        _ => written,
    }
}

/// Whether a destination stays inside the site.
pub fn is_internal(text: &str) -> bool {
    Destination::parse(text).is_some()
}
