//! What remark-math takes for math. Unlike other readers, it pairs any two `$` in a paragraph.

use crate::page::{Block, Page, PieceKind};
use crate::text::Span;
use crate::text::lines::line_end;

/// In order.
pub fn spans(page: &Page) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let source = page.source;
    let has_dollar = |block: &&Block| source[block.span.clone()].contains('$');
    for block in page.blocks.iter().filter(has_dollar) {
        for piece in page
            .pieces_of(block)
            .iter()
            .filter(|piece| piece.kind == PieceKind::Text)
        {
            let mut at = piece
                .span
                .start
                .max(spans.last().map_or(0, |last| last.end));
            while let Some(length) = source
                .get(at..piece.span.end)
                .and_then(|text| text.find('$'))
            {
                let opener = at + length..run_end(source, at + length);
                at = opener.end;
                if let Some(end) = closer_end(source, &opener, block.span.end) {
                    spans.push(opener.start..end);
                    at = end;
                }
            }
        }
    }
    spans
}

fn run_end(source: &str, start: usize) -> usize {
    source.len() - source[start..].trim_start_matches('$').len()
}

/// A run of as many dollars closes it. `$$` that ends its line may pass blank lines.
fn closer_end(source: &str, opener: &Span, block_end: usize) -> Option<usize> {
    const LONGEST: usize = 20_000;
    let near = &source[..source.floor_char_boundary(opener.end + LONGEST)];
    let is_display =
        opener.len() > 1 && !near[opener.end..line_end(near.as_bytes(), opener.end)].contains('$');
    let limit = if is_display {
        near.len()
    } else {
        block_end.min(near.len())
    };
    let mut at = opener.end;
    loop {
        let start = at + source.get(at..limit)?.find('$')?;
        at = run_end(source, start);
        if at - start == opener.len() {
            return Some(at);
        }
    }
}
