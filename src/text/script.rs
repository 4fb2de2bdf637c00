//! Which writing system a character belongs to.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3005}'..='\u{3007}' | '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

pub fn is_kana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{3096}' | '\u{309d}'..='\u{309f}' | '\u{30a1}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{31f0}'..='\u{31ff}' | '\u{ff66}'..='\u{ff9f}')
}

/// Han or kana. Hangul is left out: Korean is written with ASCII marks.
pub fn is_cjk(c: char) -> bool {
    c >= '\u{3005}' && (is_han(c) || is_kana(c))
}

pub fn is_hangul(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{11ff}' | '\u{3130}'..='\u{318f}' | '\u{ac00}'..='\u{d7ff}')
}

pub fn is_latin(c: char) -> bool {
    c.is_ascii_alphabetic()
        || matches!(c, '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}') && !matches!(c, '×' | '÷')
}

/// As `char::is_alphanumeric`, which alone took 6% of a check of a KB in many scripts.
pub fn is_alphanumeric(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric();
    }
    c.general_category_group() == GeneralCategoryGroup::Letter || c.is_alphanumeric()
}

/// Combining marks, variation selectors included.
pub fn is_mark(c: char) -> bool {
    c >= '\u{300}' && !is_han(c) && c.general_category_group() == GeneralCategoryGroup::Mark
}

pub fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_and_digits_of_any_script_count() {
        assert!("a1éя字かカ한ก②".chars().all(is_alphanumeric));
        assert!(!"_×、「🚀".chars().any(is_alphanumeric));
    }
}
