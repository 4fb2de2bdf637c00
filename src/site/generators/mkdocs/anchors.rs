//! The ids that Python-Markdown and its usual extensions make.

use rustc_hash::{FxHashMap, FxHashSet};

use super::settings::Settings;
use super::slugify::Slugify;
use crate::data::Node;
use crate::page::heading::{Heading, Run};
use crate::page::{Page, Tab, html};
use crate::site::description::{Description, Scope};
use crate::site::{HeadingAnchor, slug};
use crate::text::span_of;

/// What `smartsymbols` makes of typed signs.
const SYMBOLS: [(&str, &str); 12] = [
    ("(tm)", "™"),
    ("(c)", "©"),
    ("(r)", "®"),
    ("c/o", "℅"),
    ("+/-", "±"),
    ("<-->", "↔"),
    ("-->", "→"),
    ("<--", "←"),
    ("=/=", "≠"),
    ("1/4", "¼"),
    ("1/2", "½"),
    ("3/4", "¾"),
];

pub struct Anchors {
    headings: Slugify,
    /// `None` for one that a slug would not keep.
    separator: Option<char>,
    tabs: Option<Slugify>,
    block_tabs: Option<Slugify>,
    combines_tab_slugs: bool,
    has_smart_dashes: bool,
    has_smart_symbols: bool,
    has_attribute_lists: bool,
}

/// Spaces are made plain before entities are read, so `&nbsp;` is no separator.
fn without_space(entity: &str) -> Option<&str> {
    html::decoded(entity)
        .trim()
        .is_empty()
        .then_some("\u{200B}")
}

impl Anchors {
    pub fn new(settings: &Settings) -> Self {
        let option = |extension, key| {
            settings
                .extension(extension)
                .map(|options| options.get(key))
                .filter(|value| !value.is_null())
        };
        Self {
            headings: option("toc", "slugify").map_or(Slugify::Ascii, Slugify::named_by),
            separator: match option("toc", "separator").and_then(Node::text) {
                None | Some("-") => Some('-'),
                Some("_") => Some('_'),
                Some(_) => None,
            },
            tabs: option("tabbed", "slugify").map(Slugify::named_by),
            block_tabs: option("tab", "slugify").map(Slugify::named_by),
            combines_tab_slugs: ["tabbed", "tab"]
                .iter()
                .filter_map(|name| option(name, "combine_header_slug"))
                .any(|value| !value.says(false)),
            has_smart_dashes: settings.extension("smarty").is_some(),
            has_smart_symbols: settings.extension("smartsymbols").is_some(),
            has_attribute_lists: ["attr_list", "extra"]
                .iter()
                .any(|name| settings.extension(name).is_some()),
        }
    }

    pub fn are_known(&self) -> bool {
        self.headings != Slugify::Custom && self.separator.is_some()
    }

    fn slug(&self, text: &str) -> String {
        self.headings.apply(text, self.separator.unwrap_or('-'))
    }

    pub fn of_headings(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        if !self.headings.drops_odd_spaces() {
            return self.ids(headings);
        }
        slug::with_entities(headings, without_space, |headings| self.ids(headings))
    }

    fn ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        let mut ids = self.numbered(headings, Heading::text);
        if headings
            .iter()
            .flat_map(slug::run_texts)
            .any(slug::may_hold_emoji_code)
        {
            ids.extend(self.numbered(headings, |heading| {
                heading.text_with(slug::without_emoji_codes)
            }));
        }
        if self.has_smart_dashes || self.has_smart_symbols {
            ids.extend(self.numbered(headings, |heading| {
                heading.text_with(|prose| self.typeset(prose))
            }));
        }
        if self.has_smart_symbols {
            // They are entities, which older releases drop before they make the slug.
            let is_symbol = |c: char| SYMBOLS.iter().any(|(_, symbol)| symbol.contains(c));
            ids.extend(self.numbered(headings, |heading| {
                heading.text_with(|prose| self.typeset(prose).replace(is_symbol, ""))
            }));
        }
        ids
    }

    /// Prose after the extensions that replace typed signs.
    fn typeset(&self, prose: &str) -> String {
        let mut text = prose.to_owned();
        if self.has_smart_symbols {
            for (typed, symbol) in SYMBOLS {
                text = text.replace(typed, symbol);
            }
        }
        if self.has_smart_dashes {
            text = slug::without_dashes(&text);
        }
        text
    }

    fn numbered(
        &self,
        headings: &[Heading],
        read: impl Fn(&Heading) -> String,
    ) -> Vec<HeadingAnchor> {
        let explicit = headings.iter().filter_map(|heading| heading.id.clone());
        let mut ids = UniqueIds {
            used: explicit.collect(),
            last_numbers: FxHashMap::default(),
        };
        let id_of = |heading: &Heading| match &heading.id {
            Some(id) => id.clone(),
            None => ids.unique(self.slug(&read(heading))),
        };
        slug::in_markdown(headings)
            .map(HeadingAnchor::by(id_of))
            .collect()
    }

    pub fn describe(&self, page: &Page, description: &mut Description) {
        if let Some(slugify) = self.tabs {
            self.describe_tabs(page, &page.tabs, slugify, description);
        }
        if let Some(slugify) = self.block_tabs {
            self.describe_tabs(page, &block_tabs(page), slugify, description);
        }
        description.anchors.extend(self.of_odd_headings(page));
        if !self.has_attribute_lists {
            description
                .heading_anchors
                .extend(self.with_lists_as_text(page));
        }
        self.add_doubts(page, description);
    }

    /// Without its extension, `{#id}` is part of the heading.
    fn with_lists_as_text(&self, page: &Page) -> Vec<HeadingAnchor> {
        let list_of = |heading: &Heading| {
            let tail = page.source.get(heading.title.end..heading.span.end)?;
            tail.ends_with('}').then_some(tail)
        };
        if page.headings.iter().all(|it| list_of(it).is_none()) {
            return Vec::new();
        }
        let mut headings = page.headings.clone();
        for heading in &mut headings {
            if let Some(list) = list_of(heading) {
                heading.id = None;
                heading.runs.push((Run::Prose, list.to_owned()));
            }
        }
        self.of_headings(&headings)
    }

    fn describe_tabs(
        &self,
        page: &Page,
        tabs: &[Tab],
        slugify: Slugify,
        description: &mut Description,
    ) {
        if tabs.is_empty() {
            return;
        }
        let headings: Vec<&Heading> = slug::in_markdown(&page.headings).collect();
        let heading_ids = self.numbered(&page.headings, Heading::text);
        let mut numbering = slug::Numbering::new('_', 1);
        for tab in tabs {
            let own = slugify.apply(&slug::without_emoji_codes(tab.title), '-');
            // With `combine_header_slug`, the id of the heading above comes first.
            let above = headings.partition_point(|heading| heading.span.start < tab.span.start);
            if let Some(heading_id) = heading_ids[..above].last() {
                description
                    .anchors
                    .push(numbering.unique(format!("{}-{own}", heading_id.id)));
            }
            if self.combines_tab_slugs {
                description.doubt(
                    Scope::Containing(format!("-{own}")),
                    "a tab's id starts with that of a heading, which may be another than the last",
                );
            }
            description.anchors.push(numbering.unique(own));
        }
    }

    /// `#Title` is a heading here, and a code span may open with its language, as `#!py`.
    fn of_odd_headings(&self, page: &Page) -> Vec<String> {
        let mut ids = Vec::new();
        for block in &page.blocks {
            let after_mark = page.source[block.span.clone()].strip_prefix('#');
            if let Some(title) = after_mark.and_then(|rest| rest.lines().next()) {
                ids.push(self.slug(title));
            }
        }
        for text in page.headings.iter().map(Heading::text) {
            if text.contains("#!") {
                let words: Vec<&str> = text
                    .split(' ')
                    .filter(|word| !word.starts_with("#!"))
                    .collect();
                ids.push(self.slug(&words.join(" ")));
            }
        }
        ids
    }

    fn add_doubts(&self, page: &Page, description: &mut Description) {
        description.doubt(
            Scope::Prefix("__".into()),
            "extensions number tabs and code lines",
        );
        description.doubt(
            Scope::Prefix("tag:".into()),
            "the tags plugin makes these anchors",
        );
        if page.source.contains("/// ")
            && (page.source.contains("| #") || page.source.contains("attrs:"))
        {
            description.doubt_all("a block's options there may set an id");
        }
        if !self.are_known() {
            description.doubt_all("the site's configuration has its own slug function");
        }
    }
}

/// Each `/// tab | title`.
fn block_tabs<'a>(page: &Page<'a>) -> Vec<Tab<'a>> {
    let tab = |line: &'a str| {
        let opener = line
            .trim()
            .strip_prefix("///")?
            .trim_start_matches(['/', ' ']);
        let title = opener
            .strip_prefix("tab")?
            .trim_start()
            .strip_prefix('|')?
            .trim();
        Some(Tab {
            span: span_of(page.source, line)?,
            title,
        })
    };
    page.source.lines().filter_map(tab).collect()
}

struct UniqueIds {
    used: FxHashSet<String>,
    /// By stem, so that many namesakes do not each count up from 1.
    last_numbers: FxHashMap<String, u64>,
}

impl UniqueIds {
    /// An empty or used slug gets `_1`, or the next number after the one that it ends in.
    fn unique(&mut self, slug: String) -> String {
        if !slug.is_empty() && self.used.insert(slug.clone()) {
            return slug;
        }
        let numbered = slug
            .rsplit_once('_')
            .and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
        let (stem, start) = numbered.unwrap_or((&slug, 0));
        let number = self.last_numbers.entry(stem.to_owned()).or_default();
        loop {
            *number = (*number).max(start.into()) + 1;
            let id = format!("{stem}_{number}");
            if self.used.insert(id.clone()) {
                return id;
            }
        }
    }
}
