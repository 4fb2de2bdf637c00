//! What rules know of the whole page.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::frozen;
use super::habits::Habits;
use super::reach::{Reach, Reached};
use crate::config::Punctuation;
use crate::page::Page;
use crate::text::{Span, script};

/// Common characters in their two forms.
pub const SIMPLIFIED: &str = "这们说为个对时过发现设应问题请";
const TRADITIONAL: &str = "這們說為個對時過發現設應問題請";

pub struct Context<'a> {
    pub source: &'a str,
    pub options: &'a Punctuation,
    pub reached: Reached,
    pub habits: Habits,
    /// Sorted, disjoint spans that are read but never edited.
    pub frozen: Vec<Span>,
    /// Anywhere, code included.
    pub has_cjk: bool,
    pub is_japanese: bool,
    /// Only known where corner quotes are on.
    pub is_simplified: bool,
    /// The page is in another language, and has almost no CJK.
    pub is_foreign: bool,
    called_names: OnceCell<FxHashSet<&'a str>>,
}

/// How many characters of each kind a page's prose has.
#[derive(Default)]
struct Census {
    bytes: usize,
    cjk: usize,
    kana: usize,
    simplified: usize,
    traditional: usize,
}

impl<'a> Context<'a> {
    pub fn of(page: &Page<'a>, options: &'a Punctuation, reach: Reach) -> Self {
        let census = Census::of(page, options);
        let reached = Reached::of(reach, page.source);
        Self {
            source: page.source,
            options,
            habits: Habits::of(page, &reached),
            reached,
            frozen: frozen::spans(page),
            has_cjk: census.cjk > 0 || page.source.contains(script::is_cjk),
            is_japanese: census.kana > 0 && census.kana * 5 >= census.cjk,
            is_simplified: census.simplified > census.traditional,
            is_foreign: census.cjk * 12 < census.bytes && !page.source.contains(['。', '，']),
            called_names: OnceCell::new(),
        }
    }

    /// Whether the page, code included, calls this name with no CJK argument.
    pub fn calls(&self, name: &str) -> bool {
        let names = self.called_names.get_or_init(|| called_names(self.source));
        names.contains(name)
    }
}

fn called_names(source: &str) -> FxHashSet<&str> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut names = FxHashSet::default();
    for (opener, _) in source.match_indices('(') {
        let mut arguments = source[opener + 1..].chars();
        if arguments.find(|&c| !c.is_ascii() || "()\n".contains(c)) == Some(')') {
            let start = source[..opener].trim_end_matches(is_in_name).len();
            names.insert(&source[start..opener]);
        }
    }
    names
}

impl Census {
    fn of(page: &Page, options: &Punctuation) -> Self {
        let mut census = Self::default();
        for (_, text) in page.all_prose() {
            census.bytes += text.len();
            if text.is_ascii() {
                continue;
            }
            for c in text.chars().filter(|&c| script::is_cjk(c)) {
                census.cjk += 1;
                census.kana += usize::from(script::is_kana(c));
                if options.chinese.corner_quotes {
                    census.simplified += usize::from(SIMPLIFIED.contains(c));
                    census.traditional += usize::from(TRADITIONAL.contains(c));
                }
            }
        }
        census
    }
}
