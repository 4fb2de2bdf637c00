//! The marks that a KB writes in its own way, which the formatter must follow or leave.

use std::collections::BTreeMap;

use crate::config::CjkLanguage;
use crate::setup::survey::{Habits, Prose, Usage};

/// Fewer uses than this make no style.
const FEWEST_USES: usize = 5;
/// After this many sentences, a mark that has not appeared is not used.
const FEWEST_SENTENCES: usize = 10;

struct Mark {
    key: &'static str,
    ascii: &'static str,
    wide: &'static str,
}

const MARKS: [Mark; 7] = [
    Mark {
        key: "comma",
        ascii: ",",
        wide: "，、",
    },
    Mark {
        key: "period",
        ascii: ".",
        wide: "。．",
    },
    Mark {
        key: "semicolon",
        ascii: ";",
        wide: "；",
    },
    Mark {
        key: "colon",
        ascii: ":",
        wide: "：",
    },
    Mark {
        key: "question",
        ascii: "?",
        wide: "？",
    },
    Mark {
        key: "exclamation",
        ascii: "!",
        wide: "！",
    },
    Mark {
        key: "parentheses",
        ascii: "(",
        wide: "（",
    },
];

pub struct Setting {
    pub key: &'static str,
    pub value: toml::Value,
}

/// The settings that differ from the defaults, by config table.
pub type HouseStyle = BTreeMap<&'static str, Vec<Setting>>;

pub fn learn(pages: &[Habits]) -> HouseStyle {
    let prose: Vec<&Prose> = pages.iter().map(|page| &page.prose).collect();
    let mut style = HouseStyle::from([
        ("punctuation", latin(&prose)),
        ("punctuation.chinese", cjk(&prose, CjkLanguage::Chinese)),
        ("punctuation.japanese", cjk(&prose, CjkLanguage::Japanese)),
    ]);
    style.retain(|_, settings| !settings.is_empty());
    style
}

/// Whether the form that the formatter would change is the usual one.
fn is_style(other: usize, normal: usize) -> bool {
    other >= FEWEST_USES && other >= normal
}

fn latin(pages: &[&Prose]) -> Vec<Setting> {
    let is_kept = |usage: fn(&Prose) -> Usage| {
        let other = pages.iter().map(|page| usage(page).other).sum();
        let normal = pages.iter().map(|page| usage(page).normal).sum();
        is_style(other, normal)
    };
    let mut keys = Vec::new();
    if is_kept(|page| page.quotes) {
        keys.push("latin-quotes");
    } else if is_kept(|page| page.elisions) {
        keys.push("french-apostrophes");
    }
    if is_kept(|page| page.ellipses) {
        keys.push("latin-ellipsis");
    }
    let off = |key| Setting {
        key,
        value: false.into(),
    };
    keys.into_iter().map(off).collect()
}

fn cjk(pages: &[&Prose], language: CjkLanguage) -> Vec<Setting> {
    let count = |forms: &str| -> usize {
        let own = pages.iter().filter(|page| page.cjk_language() == language);
        let marks = own.flat_map(|page| &page.marks);
        marks
            .filter(|(mark, _)| forms.contains(**mark))
            .map(|(_, uses)| uses)
            .sum()
    };
    let is_japanese = language == CjkLanguage::Japanese;
    let mut settings = Vec::new();
    for Mark { key, ascii, wide } in MARKS {
        let is_never_wide = count(wide) == 0 && count("。．") >= FEWEST_SENTENCES;
        let value = match key {
            _ if is_style(count(ascii), count(wide)) => false.into(),
            "comma" if is_japanese && is_style(count("，"), count("、")) => "，".into(),
            "period" if is_style(count("．"), count("。")) => "．".into(),
            // Most Japanese has no semicolon of its own, so one in ASCII is part of something else.
            "semicolon" if is_japanese && is_never_wide => false.into(),
            _ => continue,
        };
        settings.push(Setting { key, value });
    }
    settings
}
