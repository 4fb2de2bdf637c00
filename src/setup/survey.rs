//! The habits of each page: which fields it carries, and how it punctuates.

use std::collections::BTreeMap;

use crate::analysis::Analysis;
use crate::config::CjkLanguage;
use crate::format::is_elision;
use crate::page::Page;
use crate::rules::{UPDATED, leading_id};
use crate::site::Site;
use crate::text::script::{is_cjk, is_kana};
use crate::text::{date, path};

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
    /// A generator builds its folder.
    pub is_claimed: bool,
    /// It is in a vault, or nothing builds it.
    pub is_note: bool,
    /// It is a draft, is excluded from its site, or is only shown inside other pages.
    pub is_unpublished: bool,
    pub is_unit: bool,

    /// The fields that have a value.
    pub fields: Vec<String>,
    pub frontmatter: serde_json::Value,
    /// Its `updated`, if that is written as `YYYY-MM-DD`.
    pub iso_date: Option<String>,
    pub prose: Prose,
}

#[derive(Default)]
pub struct Prose {
    latin_letters: usize,
    cjk: usize,
    kana: usize,
    /// How often each mark follows CJK text.
    pub marks: BTreeMap<char, usize>,
    pub quotes: Usage,
    /// French apostrophes, which count as quotes too.
    pub elisions: Usage,
    pub ellipses: Usage,
}

pub struct Survey<'a> {
    pub pages: Vec<Habits>,
    pub analysis: &'a Analysis,
}

impl<'a> Survey<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        let (root, sites) = (analysis.root(), &analysis.workspace().sites);
        let pages = analysis.study_pages(|file, page| {
            let site = sites.of(file);
            let content = path::within(&root.folder, site.content_folder(file)?);
            Some(Habits {
                path: root.local(file).to_string(),
                content: content.unwrap_or_default().to_owned(),
                is_claimed: sites.is_claimed(file),
                is_note: !sites.is_claimed(file) || site.reads_wikilinks(file),
                ..habits(file, page, site)
            })
        });
        Self { pages, analysis }
    }

    /// The pages that a navigation lists, in its order.
    pub fn listed_pages(&self) -> impl Iterator<Item = String> {
        let entries = self.analysis.view().graph.navigation_entries();
        let files = entries.flat_map(|entry| entry.target.files());
        files.map(|file| self.analysis.root().local(file).to_string())
    }
}

fn habits(file: &str, page: &Page, site: &Site) -> Habits {
    let frontmatter = &page.frontmatter;
    let description = site.describe(file, page);
    let title = frontmatter.get("title").text().unwrap_or_default();
    let fields = frontmatter.fields().entries().iter();
    let filled_fields = fields.filter(|entry| !entry.node.is_null());
    let updated = frontmatter.get(UPDATED).text();
    Habits {
        is_unpublished: description.is_partial || description.unpublished.is_some(),
        is_unit: leading_id(title).is_some() || leading_id(path::stem(file)).is_some(),
        frontmatter: frontmatter.fields().to_json(),
        fields: filled_fields.map(|entry| entry.key.clone()).collect(),
        iso_date: updated.filter(|text| date::is_iso(text)).map(str::to_owned),
        prose: Prose::of(page),
        ..Habits::default()
    }
}

impl Prose {
    fn of(page: &Page) -> Self {
        let mut prose = Self::default();
        for (_, text) in page.all_prose() {
            prose.latin_letters += text.bytes().filter(u8::is_ascii_alphabetic).count();
            if text.contains(is_cjk) {
                prose.count_cjk(text);
            } else {
                prose.count_latin(text);
            }
        }
        prose
    }

    fn count_cjk(&mut self, text: &str) {
        let mut follows_cjk = false;
        for c in text.chars().filter(|&c| c != ' ') {
            if is_cjk(c) {
                self.cjk += 1;
                self.kana += usize::from(is_kana(c));
            } else if follows_cjk && !c.is_alphanumeric() {
                *self.marks.entry(c).or_default() += 1;
            }
            follows_cjk = is_cjk(c);
        }
    }

    fn count_latin(&mut self, text: &str) {
        let elisions = |apostrophe: char| {
            let all = text.match_indices(apostrophe);
            all.filter(|(at, _)| is_elision(text, *at)).count()
        };
        self.quotes.other += text.matches(['“', '”', '‘', '’']).count();
        self.quotes.normal += text.matches(['"', '\'']).count();
        self.elisions.other += elisions('’');
        self.elisions.normal += elisions('\'');
        self.ellipses.other += text.matches('…').count();
        self.ellipses.normal += text.matches("...").count();
    }

    /// The language of its CJK text, however little that is.
    pub fn cjk_language(&self) -> CjkLanguage {
        if self.kana > 0 && self.kana * 5 >= self.cjk {
            CjkLanguage::Japanese
        } else {
            CjkLanguage::Chinese
        }
    }

    /// The tag of the page's main language. All that is not CJK passes for English.
    pub fn language(&self) -> &'static str {
        // A CJK character says about as much as three letters.
        if self.cjk * 3 <= self.latin_letters {
            return "en";
        }
        match self.cjk_language() {
            CjkLanguage::Chinese => "zh",
            CjkLanguage::Japanese => "ja",
        }
    }
}
