//! The habits of a KB: which fields its pages carry, and how they punctuate.

use rayon::prelude::*;

use crate::error::{Result, isolated};
use crate::page::{LinkKind, Page};
use crate::rules::{UPDATED, leading_id};
use crate::site::{Site, Sites};
use crate::text::script::{is_cjk, is_kana};
use crate::text::{date, path};
use crate::workspace::{self, Disk, Root};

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
    /// A position in `Sites::all`.
    pub site: usize,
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

pub struct Survey {
    pub pages: Vec<Habits>,
    pub sites: Sites,
}

impl Survey {
    pub fn of(root: &Root) -> Result<Self> {
        let (disk, sites) = Disk::walk(root)?;
        let habits = |file: &str| {
            let site = sites.of(file);
            let source = workspace::read_text(&disk.path(file)).ok()?;
            let habits = isolated(file, || {
                Ok(Page::parse(&source, site.dialect(file)).map(|page| habits(file, &page, site)))
            })
            .ok()?
            .ok()?;
            let content = path::within(&root.folder, site.content_folder(file)?)
                .unwrap_or_default()
                .to_owned();
            Some(Habits {
                path: root.local(file),
                site: sites.position(file),
                content,
                ..habits
            })
        };
        Ok(Self {
            pages: disk
                .pages()
                .collect::<Vec<_>>()
                .into_par_iter()
                .filter_map(habits)
                .collect(),
            sites,
        })
    }

    /// The sites that have pages, each with how many.
    pub fn active_sites(&self) -> impl Iterator<Item = (&Site, usize)> {
        let counted = self.sites.all().iter().enumerate().map(|(position, site)| {
            (
                site,
                self.pages
                    .iter()
                    .filter(|page| page.site == position)
                    .count(),
            )
        });
        counted.filter(|(_, pages)| *pages > 0)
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
        is_linked_note: page.dialect.vault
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
