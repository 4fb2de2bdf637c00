//! A link that is also quoted as code beside itself shows the syntax, and need lead nowhere.

use rustc_hash::FxHashSet;

use super::{Page, PieceKind};

pub fn doubt(page: &mut Page) {
    let source = page.source;
    let mut quoted = FxHashSet::default();
    for piece in page.pieces.iter().filter(|it| it.kind == PieceKind::Code) {
        let code = source[piece.span.clone()].trim_matches('`').trim_ascii();
        if code.ends_with(')') && code.starts_with(['[', '!']) {
            quoted.extend(
                page.block_at(piece.span.start)
                    .map(|it| (it.span.start, code)),
            );
        }
    }
    if quoted.is_empty() {
        return;
    }
    for number in 0..page.links.len() {
        let span = page.links[number].span.clone();
        if let Some(block) = page.block_at(span.start) {
            page.links[number].doubtful |= quoted.contains(&(block.span.start, &source[span]));
        }
    }
}
