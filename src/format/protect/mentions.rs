//! Text about a character, which must show that very character.

use crate::format::cells::{Cell, Cells};

/// Each mark, and the nouns for it.
const NAMES: [(char, &str); 6] = [
    (',', "逗号 逗號 カンマ コンマ"),
    ('.', "点号 點號 句点 句點 ドット ピリオド"),
    (';', "分号 分號 セミコロン"),
    (':', "冒号 冒號 コロン"),
    ('?', "问号 問號 疑問符"),
    ('!', "叹号 嘆號 歎號 感嘆符"),
];
/// `用,分隔` says what a mark is used for.
const USES: &str = "分隔 分割 隔开 隔開 开头 開頭 结尾 結尾 连接 連接 表示 代替 符号 符號";
/// A mark before one of these is a noun.
const SIGN_WORDS: &str = "操作符 运算符 運算符 運算子 通配符 萬用字元 演算子 記号 マーク を";
/// So is one before these, unless it is a comma or a dot, after which they may start a word.
const PARTICLES: &str = "がはでにのや";
const WIDTH_WORDS: &str = "全角 半角 全形 半形 full-width fullwidth half-width halfwidth";

pub fn mark(cells: &mut Cells) {
    for index in 0..cells.len() {
        if cells[index].c.is_ascii_punctuation() && is_named(cells, index) {
            let same = cells.skip(index, |cell| cell.c == cells[index].c);
            cells.protect(index..same);
        }
    }
}

fn is_named(cells: &Cells, mark: usize) -> bool {
    let Some((_, nouns)) = NAMES.iter().find(|(c, _)| *c == cells[mark].c) else {
        return false;
    };
    let before = cells.skip_back(mark, Cell::is_space);
    let after = cells.skip(mark + 1, Cell::is_space);
    let precedes_sign = matches!(cells.char_at(after), '号' | '號')
        && !"称稱码碼召".contains(cells.char_at(after + 1));
    let is_used = "用以按由".contains(cells.char_before(before))
        && USES.split(' ').any(|verb| cells.starts_with(after, verb));
    let precedes_particle =
        !matches!(cells[mark].c, ',' | '.') && PARTICLES.contains(cells.char_at(mark + 1));
    precedes_sign
        || is_used
        || precedes_particle
        || SIGN_WORDS
            .split(' ')
            .any(|word| cells.starts_with(after, word))
        || nouns.split(' ').any(|noun| cells.ends_with(before, noun))
        || stands_alone(cells, mark)
        || asks_nothing(cells, mark)
}

/// A question mark with text pressed to it, in a clause without a word that asks.
fn asks_nothing(cells: &Cells, mark: usize) -> bool {
    const ASKING: &str = "吗嗎呢吧么麼何哪谁誰几幾否怎啥咋多不没沒还還难難为為かのな";
    const LONGEST_CLAUSE: usize = 60;
    let before = cells.before(mark).take(LONGEST_CLAUSE);
    let mut clause = before.take_while(|cell| !"。？！?!".contains(cell.c));
    let is_wide_typed = || {
        cells
            .after(mark)
            .take(LONGEST_CLAUSE)
            .any(|cell| "，。、".contains(cell.c))
    };
    cells[mark].c == '?'
        && cells.all().get(mark + 1).is_some_and(Cell::is_cjk)
        && is_wide_typed()
        && !clause.any(|cell| ASKING.contains(cell.c))
}

/// Punctuation follows a word. A mark that follows or precedes another mark is spoken of.
fn stands_alone(cells: &Cells, mark: usize) -> bool {
    const WIDE_MARKS: &str = "，。；：、";
    const QUOTES: &str = "“”‘’\"'";
    let previous = cells.char_before(cells.skip_back(mark, Cell::is_space));
    let is_spaced_off = matches!(cells[mark].c, '?' | '!') && cells.char_before(mark) == ' ';
    // Writers often type the same half of a quote twice, so the two need not pair up.
    let is_quoted = QUOTES.contains(cells.char_before(mark))
        && cells.char_at(mark + 1) == cells.char_before(mark)
        && cells[mark].c != ',';
    is_spaced_off
        || is_quoted
        || WIDE_MARKS.contains(previous)
        || WIDE_MARKS.contains(cells.char_at(mark + 1))
}

pub fn speaks_of_width(block: &str) -> bool {
    let block = block.to_ascii_lowercase().replace(" width", "-width");
    WIDTH_WORDS.split(' ').any(|word| block.contains(word))
}

pub fn speaks_of_code_points(block: &str) -> bool {
    ["U+", "\\u", "NFC", "NFD"]
        .iter()
        .any(|sign| block.contains(sign))
}
