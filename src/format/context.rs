//! What rules know of the whole page.

use super::frozen;
use super::reach::{Reach, Reached};
use crate::config::Punctuation;
use crate::page::Page;
use crate::text::{Span, script};

/// Common characters in their two forms.
const SIMPLIFIED: &str = "这们说为个对时过发现设应问题请";
const TRADITIONAL: &str = "這們說為個對時過發現設應問題請";

pub struct Context<'a> {
    pub options: &'a Punctuation,
    pub reached: Reached,
    /// Sorted, disjoint spans that are read but never edited.
    pub frozen: Vec<Span>,
    /// Anywhere, code included.
    pub has_cjk: bool,
    pub is_japanese: bool,
    /// Only known where corner quotes are on.
    pub is_simplified: bool,
}

/// How many characters of each kind a page's prose has.
#[derive(Default)]
struct Census {
    cjk: usize,
    kana: usize,
    simplified: usize,
    traditional: usize,
}

impl<'a> Context<'a> {
    pub fn of(page: &Page, options: &'a Punctuation, reach: Reach) -> Self {
        let census = Census::of(page, options);
        Self {
            options,
            reached: Reached::of(reach, page.source),
            frozen: frozen::spans(page),
            has_cjk: census.cjk > 0 || page.source.contains(script::is_cjk),
            is_japanese: census.kana > 0 && census.kana * 5 >= census.cjk,
            is_simplified: census.simplified > census.traditional,
        }
    }
}

impl Census {
    fn of(page: &Page, options: &Punctuation) -> Self {
        let mut census = Self::default();
        for (_, text) in page.all_prose() {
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
