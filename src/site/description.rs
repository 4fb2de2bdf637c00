//! What other pages need to know of a page: its URLs, its anchors, and which anchors cannot be known.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::HeadingAnchor;
use super::components::Component;
use super::slug::skeleton;
use crate::page::Page;
use crate::text::{Span, path, span_of};

/// What a site makes of one page.
#[derive(Debug, Default)]
pub struct Description {
    /// Where the page is served, its own URL first. One ends in `/` if relative links start below it.
    pub urls: Vec<String>,
    /// Redirects to the page.
    pub other_urls: Vec<String>,
    /// For each heading, the likeliest first.
    pub heading_anchors: Vec<HeadingAnchor>,
    /// The ids of all that is no heading.
    pub anchors: Vec<String>,
    pub doubts: Vec<Doubt>,
    pub includes: Vec<Include>,
    /// Only ever shown inside other pages.
    pub is_partial: bool,
    /// No generator claims it, and yet its frontmatter is for one.
    pub is_for_a_site: bool,
    /// Readers reach it without a link, or it is hidden on purpose.
    pub needs_no_link: bool,
    /// Set if the site does not build the page: what to do about a link to it. The page keeps the URLs
    /// that it would have, and its own links are not held to the site's routes.
    pub unpublished: Option<Cow<'static, str>>,
}

/// A file that is spliced into the page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Include {
    /// The bytes that name it, unless the page spells the name with escapes.
    pub span: Option<Span>,
    pub name: String,
    /// The paths where it may be.
    pub places: Vec<String>,
}

/// Anchors that the page may have once it is built.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Hash)]
pub struct Doubt {
    pub reason: Cow<'static, str>,
    pub(super) scope: Scope,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Hash)]
pub(super) enum Scope {
    Ascii,
    Prefix(Cow<'static, str>),
    Exactly(String),
    Containing(String),
    /// This id with any of its characters left out, and the numbered repeats of those.
    Abridged(String),
    /// Any with the letters and digits of one that the page has.
    Respelt,
    /// Any that has a word of a heading.
    Resembling(Vec<String>),
    /// Those that a template of the site can write. The name is the generator's own.
    Template(String),
    /// Those that its source can make.
    Component(Box<Component>),
}

impl Doubt {
    pub fn total(reason: &'static str) -> Self {
        Self {
            reason: reason.into(),
            scope: Scope::Prefix("".into()),
        }
    }

    /// Only the page's outline can say which fragments such a doubt covers.
    pub fn is_about_spelling(&self) -> bool {
        self.scope == Scope::Respelt
    }

    pub(super) fn covers(&self, fragment: &str) -> bool {
        match &self.scope {
            Scope::Ascii => fragment.is_ascii(),
            Scope::Prefix(prefix) => fragment.starts_with(prefix.as_ref()),
            Scope::Exactly(anchor) => fragment == anchor,
            Scope::Containing(part) => fragment.contains(part),
            Scope::Abridged(id) => {
                let unnumbered = fragment.trim_end_matches(|c: char| c.is_ascii_digit());
                let mut rest = id.chars();
                unnumbered
                    .strip_suffix('-')
                    .unwrap_or(fragment)
                    .chars()
                    .all(|c| rest.any(|other| other == c))
            }
            Scope::Template(_) | Scope::Component(_) => true,
            Scope::Resembling(words) => {
                let fragment = skeleton(fragment);
                words.iter().any(|word| fragment.contains(word))
            }
            Scope::Respelt => false,
        }
    }
}

impl Description {
    pub(super) fn of(page: &Page, heading_anchors: Vec<HeadingAnchor>) -> Self {
        let mut description = Self {
            heading_anchors,
            anchors: page.ids.iter().map(|id| id.to_string()).collect(),
            ..Self::default()
        };
        if page.garbled {
            description.doubt_all("the page has tags or braces that never close");
        }
        if page
            .headings
            .iter()
            .any(|heading| heading.is_computed && heading.id.is_none())
        {
            description.doubt_all("a heading there is computed");
        }
        if page
            .tags
            .iter()
            .any(|tag| tag.attribute("id").is_some_and(|id| id.value.is_none()))
        {
            description.doubt_all("an id there is computed");
        }
        if !page.footnotes.is_empty() {
            for prefix in ["fn", "footnote-", "user-content-fn"] {
                description.doubt(
                    Scope::Prefix(prefix.into()),
                    "the ids of footnotes depend on the renderer",
                );
            }
        }
        description
    }

    pub(super) fn doubt(&mut self, scope: Scope, reason: impl Into<Cow<'static, str>>) {
        self.doubts.push(Doubt {
            reason: reason.into(),
            scope,
        });
    }

    pub(super) fn doubt_all(&mut self, reason: impl Into<Cow<'static, str>>) {
        self.doubt(Scope::Prefix("".into()), reason);
    }

    /// The ids of headings are made in an unknown way. In ASCII, any way keeps some of their words.
    pub(super) fn doubt_style(&mut self, page: &Page, reason: String) {
        let titles: Vec<String> = page.headings.iter().map(|heading| heading.text()).collect();
        if !titles.iter().all(|title| title.is_ascii()) {
            return self.doubt_all(reason);
        }
        let mut words: Vec<String> = titles
            .iter()
            .flat_map(|title| title.split(|c: char| !c.is_alphanumeric()))
            .map(skeleton)
            .collect();
        // Short words are in too many others, unless a heading has no more.
        words.retain(|word| word.len() > 3);
        words.extend(
            titles
                .iter()
                .map(|title| skeleton(title))
                .filter(|title| !title.is_empty()),
        );
        words.sort_unstable();
        words.dedup();
        self.doubt(Scope::Resembling(words), reason);
    }

    /// Something may spell the page's anchors in another way.
    pub(super) fn doubt_spelling(&mut self, reason: impl Into<Cow<'static, str>>) {
        self.doubt(Scope::Respelt, reason);
    }

    /// Every fragment that misses goes through the doubts, so they may not grow freely.
    pub(super) fn drop_repeats(&mut self) {
        const MOST_DOUBTS: usize = 1000;

        self.doubts.dedup();
        if self.doubts.len() > MOST_DOUBTS {
            self.doubts = vec![Doubt::total("very many parts of that page may add anchors")];
        }
    }

    /// Includes the file that a page calls `name`, which may be at any of these paths.
    pub(super) fn include(
        &mut self,
        page: &Page,
        name: &str,
        places: impl IntoIterator<Item = String>,
    ) {
        self.includes.push(Include {
            span: span_of(page.source, name),
            name: name.to_owned(),
            places: places.into_iter().collect(),
        });
    }

    /// Includes each imported page. `locate` places a module that is not relative.
    pub(super) fn include_imports(
        &mut self,
        from: &str,
        page: &Page,
        locate: impl Fn(&str) -> Option<String>,
    ) {
        for import in &page.imports {
            let module = import.module;
            if !path::is_page(module) {
                continue;
            }
            if module.starts_with('.') {
                self.include(page, module, path::join(path::parent(from), module));
            } else {
                self.include(page, module, locate(module));
            }
        }
    }
}
