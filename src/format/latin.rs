//! Typographic and full-width marks become ASCII in Latin sentences.

use super::Context;
use super::cells::Cells;
use super::sentences::{Language, Sentence};
use crate::config::Latin;
use crate::text::script;

pub fn convert(cells: &mut Cells, sentence: &Sentence, context: &Context) {
    let options = context.options;
    if sentence.language != Language::Latin || options.latin == Latin::Keep {
        return;
    }
    let straightens = options.latin_quotes && !cells.has_low_quotes;
    for index in sentence.cells.clone() {
        let Some(c) = cells[index].text().filter(|c| !c.is_ascii()) else {
            continue;
        };
        let is_lone = cells.char_at(index + 1) != c
            && index
                .checked_sub(1)
                .is_none_or(|before| cells[before].c != c);
        let follows_word = || {
            cells
                .before(index)
                .next()
                .is_some_and(|cell| script::is_latin(cell.c) || cell.c.is_ascii_digit())
        };
        let (first, rest) = match c {
            '“' | '”' if straightens => ('"', ""),
            '‘' | '’' if straightens => ('\'', ""),
            '…' if options.latin_ellipsis && is_lone => ('.', ".."),
            '–' if options.latin_dashes => ('-', ""),
            '—' if options.latin_dashes && is_lone => ('-', "-"),
            '，' | '。' | '；' | '：' | '？' | '！'
                if options.latin_marks && !context.has_cjk && follows_word() =>
            {
                let next = cells.after(index).next();
                let is_in_number = cells.char_at(index - 1).is_ascii_digit()
                    && cells.char_at(index + 1).is_ascii_digit();
                let precedes_word = next
                    .is_some_and(|cell| cell.c.is_alphanumeric() || cell.c == '\0')
                    && !is_in_number;
                (
                    if c == '。' {
                        '.'
                    } else {
                        super::characters::narrow(c)
                    },
                    if precedes_word { " " } else { "" },
                )
            }
            _ => continue,
        };
        cells.replace(index, first);
        cells.append(index, rest);
    }
}
