//! The full-width forms that one language has on one page.

use crate::config::{CjkLanguage, Marks};
use crate::format::context::Context;
use crate::format::language::Language;

#[derive(Clone, Copy)]
pub struct Style<'a> {
    language: CjkLanguage,
    marks: &'a Marks,
    has_corner_quotes: bool,
    widens_parentheses: bool,
}

impl<'a> Style<'a> {
    pub fn of(language: Language, context: &Context<'a>) -> Option<Self> {
        let Language::Cjk(language) = language else {
            return None;
        };
        let marks = context.options.marks(language);
        let is_simplified = language == CjkLanguage::Chinese && context.is_simplified;
        Some(Self {
            language,
            marks,
            has_corner_quotes: marks.corner_quotes && !is_simplified,
            widens_parentheses: marks
                .parentheses
                .unwrap_or(!context.habits.keeps_ascii_parentheses),
        })
    }

    /// `None` if the mark stays.
    pub fn mark(&self, c: char) -> Option<char> {
        self.marks.wide_form(c, self.language)
    }

    /// `None` if the pair stays.
    pub fn pair(&self, opener: char, closer: char) -> Option<[char; 2]> {
        match (opener, closer) {
            ('(', _) | ('（', ')') if self.widens_parentheses => Some(['（', '）']),
            ('“' | '"', _) if self.has_corner_quotes => Some(['「', '」']),
            ('‘', _) if self.has_corner_quotes => Some(['『', '』']),
            _ => None,
        }
    }
}
