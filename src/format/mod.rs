//! Normalizes punctuation in prose, and nothing else.
//!
//! Each block is spread into `cells`, rules rewrite cells, and the differences become edits on the source
//! bytes. `guard` then re-parses the page and drops the edits of any block whose meaning they would change.

mod cells;
mod characters;
mod cjk;
mod guard;
mod latin;
mod pairs;
mod protect;
mod sentences;

use crate::config::Punctuation;
use crate::page::frontmatter::Problem;
use crate::page::{Block, Page, Piece, PieceKind, Syntax};
use crate::site::Site;
use crate::text::{Edit, Span, script, without_bom};
use cells::Cells;
use pairs::Pairs;

/// One edit can enable another, as when a folded letter makes a sentence Latin.
const MOST_ROUNDS: usize = 6;

/// What rules know of the whole page.
struct Context<'a> {
    options: &'a Punctuation,
    has_cjk: bool,
    is_japanese: bool,
    is_simplified: bool,
    /// The parts between `kbcheck-fmt off` and `on`, unfenced metadata, and HTML headings, whose anchors we do not model.
    frozen: Vec<Span>,
}

/// The formatted page, or `None` if nothing changes. Fails, with the reason, on a page that is unsafe to edit.
pub fn formatted(
    source: &str,
    path: &str,
    site: &Site,
    options: &Punctuation,
) -> Result<Option<String>, String> {
    if source.is_ascii() {
        return Ok(None);
    }
    let page = Page::parse(source, site.dialect(path))?;
    if let Some(reason) = refusal(&page) {
        return Err(reason.to_owned());
    }
    Ok(settled(&page, site, options, MOST_ROUNDS).flatten())
}

fn refusal(page: &Page) -> Option<&'static str> {
    if matches!(page.frontmatter.problem, Some(Problem::Unclosed(_))) {
        Some("its frontmatter never closes")
    } else if page
        .conflicts
        .iter()
        .any(|conflict| !page.is_code(conflict.start))
    {
        Some("it holds a merge conflict")
    } else if page.source.contains('\0') {
        Some("it holds NUL bytes")
    } else {
        page.garbled
            .then_some("it has many tags or braces that never close")
    }
}

/// Formats until nothing changes. The outer `None` means that it never settled, so the page is left alone.
fn settled(
    page: &Page,
    site: &Site,
    options: &Punctuation,
    rounds: usize,
) -> Option<Option<String>> {
    let context = Context::of(page, options);
    let edits = page
        .blocks
        .iter()
        .map(|block| edits_of(page, block, &context))
        .collect();
    let then = |text: &str, edited: &Page| {
        Some(
            settled(edited, site, options, rounds.checked_sub(1)?)?
                .or_else(|| Some(text.to_owned())),
        )
    };
    guard::with_safe_edits(page, site, edits, then).unwrap_or(Some(None))
}

fn edits_of(page: &Page, block: &Block, context: &Context) -> Vec<Edit> {
    let mut texts = page
        .pieces_of(block)
        .iter()
        .filter(|piece| piece.kind == PieceKind::Text);
    let may_change =
        |piece: &Piece| page.source[piece.span.clone()].contains(|c| !context.is_final(c));
    if page.source[block.span.clone()].is_ascii() || !texts.any(may_change) {
        return Vec::new();
    }
    let mut cells = Cells::of(page, block, &context.frozen);
    protect::mark(&mut cells, page.source);
    // Sentences are judged on their final letters, so these edits take a round of their own.
    characters::normalize(&mut cells, context.options);
    if cells.is_unchanged() {
        let pairs = Pairs::of(&cells);
        for sentence in sentences::split(&cells, &pairs, context.is_japanese) {
            cjk::convert(&mut cells, &pairs, &sentence, context);
            latin::convert(&mut cells, &sentence, context);
        }
        characters::space_scripts(&mut cells, context.options);
    }
    cells.edits()
}

/// MkDocs also reads `key: value` lines at the very top of a page, with no fences around them.
fn unfenced_metadata(page: &Page) -> Option<Span> {
    let first = page
        .blocks
        .first()
        .filter(|_| page.dialect.syntax == Syntax::PythonMarkdown)?;
    let (key, _) = without_bom(&page.source[..first.span.end]).split_once(':')?;
    key.bytes()
        .all(|byte| script::is_word_byte(byte) || byte == b'-')
        .then(|| first.span.clone())
}

impl<'a> Context<'a> {
    /// Whether no rule starts from this character. Most blocks hold no other, and are passed over.
    fn is_final(&self, c: char) -> bool {
        match c {
            ',' | '.' | ';' | ':' | '?' | '!' | '(' | ')' | '"' => false,
            '，' | '。' | '；' | '：' | '？' | '！' | '、' | '（' | '）' | '「' | '」' => {
                self.has_cjk
            }
            _ => c.is_ascii() || script::is_cjk(c) && !self.options.cjk_spacing,
        }
    }

    fn of(page: &Page, options: &'a Punctuation) -> Self {
        let (mut cjk, mut kana, mut simplified) = (0, 0, 0_i64);
        for c in page
            .all_prose()
            .filter(|(_, text)| !text.is_ascii())
            .flat_map(|(_, text)| text.chars())
            .filter(|&c| script::is_cjk(c))
        {
            cjk += 1;
            kana += usize::from(script::is_kana(c));
            if options.chinese.corner_quotes {
                simplified += i64::from("这们说为个对时过发现设应问题请".contains(c))
                    - i64::from("這們說為個對時過發現設應問題請".contains(c));
            }
        }
        let mut frozen: Vec<Span> = page
            .headings
            .iter()
            .filter(|heading| heading.is_html)
            .map(|heading| heading.span.clone())
            .collect();
        frozen.extend(unfenced_metadata(page));
        let mut off = None;
        for (span, text) in &page.comments {
            match text
                .to_ascii_lowercase()
                .strip_prefix("kbcheck-fmt")
                .map(|rest| rest.trim_start_matches([' ', ':', '-']))
            {
                Some(switch) if switch.starts_with("off") => off = off.or(Some(span.start)),
                Some(switch) if switch.starts_with("on") => {
                    frozen.extend(off.take().map(|start| start..span.end))
                }
                _ => {}
            }
        }
        frozen.extend(off.map(|start| start..page.source.len()));
        let has_cjk = cjk > 0 || page.source.chars().any(script::is_cjk);
        Self {
            options,
            has_cjk,
            is_japanese: kana > 0 && kana * 5 >= cjk,
            is_simplified: simplified > 0,
            frozen: crate::page::merged(frozen),
        }
    }
}
