//! The habits of a KB: which fields its pages carry, and how they punctuate.

use crate::analysis::Analysis;
use crate::page::{LinkKind, Page};
use crate::rules::{UPDATED, leading_id};
use crate::site::Site;
use crate::text::script::{is_cjk, is_kana};
use crate::text::{date, path};

/// Each mark's config key, its ASCII form and its full-width forms.
pub const MARKS: [(&str, char, &str); 7] = [
    ("comma", ',', "，、"),
    ("period", '.', "。"),
    ("semicolon", ';', "；"),
    ("colon", ':', "："),
    ("question", '?', "？"),
    ("exclamation", '!', "！"),
    ("parentheses", '(', "（"),
];

/// How often a mark is written in a form that the formatter would change, and in the form that it makes.
#[derive(Default, Clone, Copy)]
pub struct Usage {
    pub other: usize,
    pub normal: usize,
}

#[derive(Default)]
pub struct Habits {
    /// From the KB's folder.
    pub path: String,

    /// The content folder of its site, from the KB's folder.
    pub content: String,
    pub is_partial: bool,
    pub is_unit: bool,
    /// The fields that have a value.
    pub fields: Vec<String>,
    pub has_iso_date: bool,
    pub is_linked_note: bool,
    pub is_japanese: bool,
    /// In the order of `MARKS`.
    pub marks: [Usage; 7],
    pub quotes: Usage,
    pub ellipses: Usage,
}

pub struct Survey<'a> {
    pub pages: Vec<Habits>,
    analysis: &'a Analysis,
}

impl<'a> Survey<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        let root = analysis.root();
        let pages = analysis.study_pages(|file, page| {
            let site = analysis.workspace().sites.of(file);
            let content = path::within(&root.folder, site.content_folder(file)?);
            Some(Habits {
                path: root.local(file),
                content: content.unwrap_or_default().to_owned(),
                ..habits(file, page, site)
            })
        });
        Self { pages, analysis }
    }

    /// The sites that have pages, each with how many.
    pub fn active_sites(&self) -> impl Iterator<Item = (&Site, usize)> {
        let sites = self.analysis.active_sites().into_iter();
        sites.map(|active| (active.site, active.pages))
    }
}

fn habits(file: &str, page: &Page, site: &Site) -> Habits {
    let frontmatter = &page.frontmatter;
    let mut habits = Habits {
        is_partial: site.describe(file, page).is_partial,
        is_unit: frontmatter
            .get("title")
            .text()
            .into_iter()
            .chain([path::stem(file)])
            .any(|name| leading_id(name).is_some()),
        fields: frontmatter
            .fields()
            .entries()
            .iter()
            .filter(|entry| !entry.node.is_null())
            .map(|entry| entry.key.clone())
            .collect(),
        has_iso_date: frontmatter.get(UPDATED).text().is_some_and(date::is_iso),
        is_linked_note: site.reads_wikilinks(file)
            && page.links.iter().any(|link| link.kind == LinkKind::Wiki),
        ..Habits::default()
    };
    for (_, prose) in page.all_prose() {
        if prose.chars().any(is_cjk) {
            habits.is_japanese |= prose.chars().any(is_kana);
            count_marks(prose, &mut habits.marks);
        } else {
            habits.quotes.other += prose.matches(['“', '”', '‘', '’']).count();
            habits.quotes.normal += prose.matches(['"', '\'']).count();
            habits.ellipses.other += prose.matches('…').count();
            habits.ellipses.normal += prose.matches("...").count();
        }
    }
    habits
}

fn count_marks(prose: &str, marks: &mut [Usage; 7]) {
    let mut follows_cjk = false;
    for c in prose.chars() {
        if let Some(mark) = MARKS
            .iter()
            .position(|(_, ascii, wide)| c == *ascii || wide.contains(c))
            .filter(|_| follows_cjk)
        {
            *if c.is_ascii() {
                &mut marks[mark].other
            } else {
                &mut marks[mark].normal
            } += 1;
        }
        follows_cjk = is_cjk(c) || follows_cjk && c == ' ';
    }
}
