//! What the untouched lines of a page show of its writers' style, which new lines then follow.

use super::reach::Reached;
use crate::page::Page;
use crate::text::script;

#[derive(Default)]
pub struct Habits {
    pub keeps_ascii_parentheses: bool,
    pub keeps_curly_quotes: bool,
}

/// How often a mark has the form that the formatter would change, and the form that it would write.
#[derive(Default)]
struct Uses {
    own: usize,
    standard: usize,
}

impl Uses {
    fn is_habit(&self) -> bool {
        self.own >= 2 && self.own > 2 * self.standard
    }
}

impl Habits {
    pub fn of(page: &Page, reached: &Reached) -> Self {
        if reached.holds_all_of(&(0..page.source.len())) {
            return Self::default();
        }
        let (mut parentheses, mut quotes) = (Uses::default(), Uses::default());
        for (start, text) in page.all_prose() {
            let has_cjk = text.contains(script::is_cjk);
            let marks = text.match_indices(['(', '（', '“', '”', '‘', '’', '"', '\'']);
            for (at, mark) in marks.filter(|(at, _)| !reached.holds(start + at)) {
                match mark {
                    "（" => parentheses.standard += 1,
                    "(" => parentheses.own += usize::from(opens_cjk(&text[at + 1..])),
                    _ if has_cjk => {}
                    "\"" | "'" => quotes.standard += 1,
                    _ => quotes.own += 1,
                }
            }
        }
        Self {
            keeps_ascii_parentheses: parentheses.is_habit(),
            keeps_curly_quotes: quotes.is_habit(),
        }
    }
}

fn opens_cjk(rest: &str) -> bool {
    let mut inside = rest.chars().take_while(|c| !matches!(c, '(' | ')'));
    inside.any(script::is_cjk)
}
