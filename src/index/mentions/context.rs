//! What the place of a path in its file shows of its use.

use super::is_canvas;
use crate::page::Page;
use crate::text::path_tokens::{Token, is_link_key, is_path};
use crate::text::{Span, path};

/// Where a mention stands, which says whether it may be rewritten.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Context {
    /// A generator, a theme, a host or an editor follows it.
    Followed,
    /// Prose or code.
    PlainText,
    FullAddress,
    /// A shortcode's argument, which only the site can read.
    Template,
    UnmodelledSetting,
    /// A page of another knowledge base.
    OtherKb,
    /// A file of a repository inside this one. Only who lists the files can tell.
    OtherRepository,
}

/// A file's text, and what it is to the KB.
pub(super) struct Holder<'a> {
    pub name: &'a str,
    pub source: &'a str,
    /// `None` unless it is a page of the KB.
    pub page: Option<Page<'a>>,
    pub is_settings: bool,
    /// The files that it splices in, or where it would look for them.
    pub included: Vec<&'a str>,
    /// Links and navigation entries, which are references already.
    pub known: Vec<Span>,
}

impl Holder<'_> {
    pub fn context(&self, token: &Token, target: &str) -> Context {
        match &self.page {
            Some(page) => self.context_in_page(page, token, target),
            None if path::is_page(self.name) => Context::OtherKb,
            None if self.is_followed_setting(token) => Context::Followed,
            None => Context::UnmodelledSetting,
        }
    }

    fn is_followed_setting(&self, token: &Token) -> bool {
        let Some(key) = token.key.filter(|_| self.is_settings) else {
            return false;
        };
        if is_canvas(self.name) {
            return key == "file";
        }
        // A path as the key makes it a redirect.
        is_link_key(key) || is_path(key)
    }

    fn context_in_page(&self, page: &Page, token: &Token, target: &str) -> Context {
        let has_link_key = token.key.is_some_and(is_link_key);
        let at = token.span.start;
        let tag = page.tags[..page.tags.partition_point(|tag| tag.span.start <= at)].last();
        let is_followed = if at < page.frontmatter.end {
            // A page's own address is a setting, not a link.
            has_link_key && target != self.name
        } else if tag.is_some_and(|tag| at < tag.span.end) {
            has_link_key
                || token.key == Some("file")
                    && (token.text.starts_with('.') || self.included.contains(&target))
        } else {
            self.is_snippet(token) || page.is_directive_argument(at)
        };
        if is_followed {
            Context::Followed
        } else if has_link_key && page.templates.iter().any(|it| it.span.contains(&at)) {
            Context::Template
        } else {
            Context::PlainText
        }
    }

    pub fn is_snippet(&self, token: &Token) -> bool {
        let snippets = self.page.as_ref().map_or(&[][..], |page| &page.snippets);
        let place = snippets.binary_search_by_key(&token.span.start, |snippet| snippet.span.start);
        place.is_ok()
    }
}
