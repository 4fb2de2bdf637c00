//! MDX reads a paragraph that opens with `import` or `export` as JavaScript, up to the next blank line.

use super::{Problem, ProblemKind};
use crate::page::{Block, BlockKind, Page};
use crate::text::Span;
use crate::text::lines::lines_from;

pub fn problems<'a>(page: &Page<'a>) -> Vec<Problem<'a>> {
    let mut problems = Vec::new();
    for block in page
        .blocks
        .iter()
        .filter(|block| opens_with_keyword(page, block))
    {
        if is_prose(&page.source[block.span.clone()]) {
            problems.push(Problem {
                span: block.span.start..block.span.start + "import".len(),
                kind: ProblemKind::ProseAsStatement,
            });
        }
    }
    for module in &page.modules {
        if let Some(span) = prose_after_imports(page.source, module) {
            let kind = ProblemKind::ProseAfterStatement;
            problems.push(Problem { span, kind });
        }
    }
    problems
}

/// The pre-pass hides most statements, so such a block is prose or is laid out in a rare way.
pub fn opens_with_keyword(page: &Page, block: &Block) -> bool {
    let (before, text) = page.source.split_at(block.span.start);
    (text.starts_with("import ") || text.starts_with("export "))
        && block.kind == BlockKind::Paragraph
        && (before.ends_with('\n') || before.len() == page.frontmatter.end)
}

/// Any statement has a quote, a bracket or an equals sign.
fn is_prose(paragraph: &str) -> bool {
    let Some(rest) = paragraph.strip_prefix("export ") else {
        return !paragraph.contains(['"', '\'', '{', '*']);
    };
    let word = rest.split_whitespace().next().unwrap_or_default();
    let keywords = [
        "const", "let", "var", "function", "class", "default", "async",
    ];
    word.starts_with(char::is_alphabetic)
        && !keywords.iter().any(|keyword| word.starts_with(keyword))
}

/// The first line that follows whole imports and is no JavaScript.
fn prose_after_imports(source: &str, module: &Span) -> Option<Span> {
    if !source[module.clone()].starts_with("import ") {
        return None;
    }
    let mut follows_statement = false;
    for (at, line) in lines_from(&source[..module.end], module.start) {
        let text = line.trim();
        if follows_statement && !text.starts_with("import") {
            let is_code = ["export", "/", ";", "with", "assert"]
                .iter()
                .any(|opener| text.starts_with(opener));
            return (!is_code).then_some(at..at + line.len());
        }
        follows_statement = text.trim_end_matches(';').ends_with(['"', '\'']);
    }
    None
}
