//! The ids that Python-Markdown and its usual extensions make.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use super::settings::Settings;
use crate::data::{Node, Value};
use crate::page::heading::Heading;
use crate::page::{Page, html};
use crate::site::description::{Description, Scope};
use crate::site::slug;
use crate::text::{nfc, script};

#[derive(Clone, Copy, PartialEq)]
enum Slugify {
    Ascii,
    Unicode,
    Pymdownx { lower: bool },
    Custom,
}

impl Slugify {
    fn named_by(setting: &Node) -> Self {
        match &setting.value {
            Value::Null => Self::Ascii,
            Value::Call(name, _) if name.ends_with("toc.slugify") => Self::Ascii,
            Value::Call(name, _) if name.ends_with("slugify_unicode") => Self::Unicode,
            Value::Call(name, _) if name.ends_with("slugs.uslugify") => {
                Self::Pymdownx { lower: true }
            }
            Value::Call(name, arguments) if name.ends_with("slugs.slugify") => {
                let options = arguments
                    .first()
                    .map(|arguments| arguments.get("kwds").entries())
                    .unwrap_or_default();
                match options {
                    [] => Self::Pymdownx { lower: false },
                    [only] if only.key == "case" && only.node.text() == Some("lower") => {
                        Self::Pymdownx { lower: true }
                    }
                    _ => Self::Custom,
                }
            }
            _ => Self::Custom,
        }
    }

    fn apply(self, text: &str) -> String {
        let is_word =
            |c: &char| c.is_alphanumeric() && !script::is_mark(*c) || matches!(c, '_' | '-');
        if let Self::Pymdownx { lower } = self {
            let text = slug::hyphenated(
                &nfc(&html::without_tags(text)).replace('-', "\0"),
                char::is_whitespace,
            );
            let text = if lower { text.to_lowercase() } else { text };
            return text.replace('\0', "-").chars().filter(is_word).collect();
        }
        let text: String = if self == Self::Unicode {
            text.to_owned()
        } else {
            text.nfkd().filter(char::is_ascii).collect()
        };
        let mut slug = String::with_capacity(text.len());
        for c in text
            .chars()
            .filter(|c| is_word(c) || c.is_whitespace())
            .collect::<String>()
            .trim()
            .to_lowercase()
            .chars()
        {
            match c {
                _ if c != '-' && !c.is_whitespace() => slug.push(c),
                _ if !slug.ends_with('-') => slug.push('-'),
                _ => {}
            }
        }
        slug
    }
}

pub struct Anchors {
    headings: Slugify,
    separator: String,
    tabs: Option<Slugify>,
    has_hooks: bool,
    has_mkdocstrings: bool,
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
            separator: option("toc", "separator")
                .and_then(Node::text)
                .unwrap_or("-")
                .to_owned(),
            tabs: option("tabbed", "slugify").map(Slugify::named_by),
            has_hooks: !settings.config.get("hooks").is_null(),
            has_mkdocstrings: settings.has_plugin_like("mkdocstrings")
                || settings.extension("mkdocs-click").is_some(),
        }
    }

    pub fn are_known(&self) -> bool {
        self.headings != Slugify::Custom && self.separator == "-"
    }

    pub fn of_headings(&self, headings: &[Heading]) -> Vec<String> {
        let readings: [fn(&Heading) -> String; 2] = [Heading::text, |heading| {
            heading.text_with(slug::without_emoji_codes)
        }];
        let has_emoji = headings.iter().any(|heading| {
            heading
                .runs
                .iter()
                .any(|(_, text)| text.matches(':').nth(1).is_some())
        });
        readings[..1 + usize::from(has_emoji)]
            .iter()
            .flat_map(|read| self.numbered(headings, *read))
            .collect()
    }

    /// An empty or used slug gets `_1`, or the next number after the one that it ends in.
    fn numbered(&self, headings: &[Heading], read: fn(&Heading) -> String) -> Vec<String> {
        let mut used: FxHashSet<String> = headings
            .iter()
            .filter_map(|heading| heading.id.clone())
            .collect();
        let mut last_number = rustc_hash::FxHashMap::<String, u64>::default();
        let id_of = |heading: &Heading| {
            heading.id.clone().unwrap_or_else(|| {
                let mut id = self.headings.apply(&read(heading));
                let numbered = id.rsplit_once('_').and_then(|(stem, number)| {
                    Some((stem.to_owned(), number.parse::<u32>().ok()?))
                });
                let (stem, start) = numbered.unwrap_or_else(|| (id.clone(), 0));
                while id.is_empty() || !used.insert(id.clone()) {
                    let number = last_number.entry(stem.clone()).or_default();
                    *number = (*number).max(start.into()) + 1;
                    id = format!("{stem}_{number}");
                }
                id
            })
        };
        slug::in_markdown(headings).map(id_of).collect()
    }

    pub fn describe(&self, page: &Page, description: &mut Description) {
        description.doubt(
            Scope::Prefix("__".into()),
            "extensions number tabs and code lines",
        );
        description.doubt(
            Scope::Prefix("tag:".into()),
            "the tags plugin makes these anchors",
        );
        if let Some(slugify) = self.tabs {
            let ids: Vec<(usize, String)> = {
                let starts = slug::in_markdown(&page.headings).map(|heading| heading.span.start);
                starts
                    .zip(self.numbered(&page.headings, Heading::text))
                    .collect()
            };
            let mut numbering = slug::Numbering::new('_', 1);
            for (at, title) in &page.tabs {
                let own = slugify.apply(&slug::without_emoji_codes(title));
                // With `combine_header_slug`, the id of the heading above comes first.
                let heading = ids[..ids.partition_point(|(start, _)| start < at)].last();
                description
                    .anchors
                    .extend(heading.map(|(_, id)| numbering.unique(format!("{id}-{own}"))));
                description.anchors.push(numbering.unique(own));
            }
        }
        // `#Title` is a heading here, and a code span may open with its language, as `#!py`.
        let tight = page.blocks.iter().filter_map(|block| {
            page.source[block.span.clone()]
                .strip_prefix('#')?
                .lines()
                .next()
        });
        let highlighted = page
            .headings
            .iter()
            .map(Heading::text)
            .filter(|text| text.contains("#!"))
            .map(|text| {
                text.split(' ')
                    .filter(|word| !word.starts_with("#!"))
                    .collect::<Vec<_>>()
                    .join(" ")
            });
        description.anchors.extend(
            tight
                .map(str::to_owned)
                .chain(highlighted)
                .map(|text| self.headings.apply(&text)),
        );
        if page.source.contains("/// ")
            && (page.source.contains("| #") || page.source.contains("attrs:"))
        {
            description.doubt_all("a block's options there may set an id");
        }
        if !self.are_known() {
            description.doubt_all("the site's configuration has its own slug function");
        }
        let line_of = |at: usize| {
            &page.source[crate::text::lines::line_start(page.source.as_bytes(), at)..at]
        };
        if self.has_hooks
            && page
                .comments
                .iter()
                .any(|(span, _)| line_of(span.start).trim_start().starts_with('#'))
        {
            description.doubt_all("a hook may turn the comments in its headings into anchors");
        }
        let arguments = page
            .comments
            .iter()
            .filter(|_| self.has_hooks)
            .filter_map(|(_, text)| text.split_whitespace().next_back());
        for argument in arguments.filter(|argument| argument.len() > 2) {
            description.doubt(
                Scope::Containing(argument.to_owned()),
                "a hook may turn a comment there into that anchor",
            );
        }
        if self.has_mkdocstrings
            && (page.source.contains("\n:::") || page.source.starts_with(":::"))
        {
            description.doubt_all("a plugin generates that page's sections");
        }
        if !page.templates.is_empty() {
            description.doubt_all("a macro there may add anchors");
        }
        if page.frontmatter.get("template").text().is_some() {
            description.doubt_all("that page has its own template");
        }
    }
}
