//! Why the MDX compiler would reject a page, from the facts of the one parse.
//!
//! The pre-pass reads tags and expressions leniently. Here each is read again by the compiler's own
//! grammar, and whatever cannot be judged is let pass.

mod expression;
mod math;
mod nesting;
mod statements;
mod tag;

#[cfg(test)]
mod tests;

use expression::Outcome;
use nesting::{Nesting, Scope};
use tag::Failure;

use super::html::is_in_quote;
use super::jsx::{Reach, Scanner};
use super::{Block, BlockKind, MdxRules, Page, Piece, PieceKind};
use crate::text::{Span, covers};

/// What the parse keeps for this module.
#[derive(Debug, Default)]
pub struct Layout {
    pub jsx_lines: Vec<JsxLine>,
    /// Where the parser fell back to raw HTML, since the pre-pass could not read a tag.
    pub html_blocks: Vec<Span>,
    /// Some tag may lie in another list item than it seems to.
    pub has_unsure_containers: bool,
    /// Some tag was taken for indented code.
    pub has_unseen_tags: bool,
}

/// Tags and expressions with no text beside them. Only such tags may hold whole blocks.
#[derive(Debug)]
pub struct JsxLine {
    pub span: Span,
    /// Where the innermost list item starts.
    pub item: Option<usize>,
    pub quotes: usize,
}

#[derive(Debug)]
pub struct Problem<'a> {
    pub span: Span,
    pub kind: ProblemKind<'a>,
}

#[derive(Debug)]
pub enum ProblemKind<'a> {
    /// `<2.1`
    StrayAngle,
    /// `<https://…>`
    Autolink,
    HtmlComment,
    /// It opens like a tag of this name, and stops being one at the end of the span.
    MalformedTag(&'a str),
    /// The `100` of `width=100`.
    UnquotedValue,
    /// From the `{` to its `}`, or to the first thing that is no JavaScript.
    NotJavaScript,
    NotJavaScriptInAttribute,
    /// A paragraph or a table cell ends inside the tag or expression.
    CutOff,
    Unclosed(&'a str),
    /// It has text beside it, and is not closed in that paragraph.
    UnclosedInParagraph(&'a str),
    Unopened(&'a str),
    /// It closes an element that opened in another paragraph, list item or quote.
    ClosedElsewhere(&'a str),
    /// A paragraph that opens with `import` or `export`.
    ProseAsStatement,
    /// Text directly below an import.
    ProseAfterStatement,
}

struct Checker<'p, 'a> {
    page: &'p Page<'a>,
    rules: MdxRules,
    math: Vec<Span>,
    scanner: Scanner,
    nesting: Nesting<'a>,
    problems: Vec<Problem<'a>>,
    /// The end of the last tag or expression.
    resume: usize,
}

/// In order. There are none unless the site is known to compile the page as MDX.
pub fn problems<'a>(page: &Page<'a>) -> Vec<Problem<'a>> {
    let Some(rules) = page.dialect.mdx else {
        return Vec::new();
    };
    if !page.dialect.syntax.has_jsx() || page.garbled || opts_out(page) {
        return Vec::new();
    }
    let mut checker = Checker {
        page,
        rules,
        math: if rules.math {
            math::spans(page)
        } else {
            Vec::new()
        },
        scanner: Scanner::for_text_of(page.source.len()),
        nesting: Nesting::new(&page.mdx_layout),
        problems: statements::problems(page),
        resume: 0,
    };
    let mut lines = page.mdx_layout.jsx_lines.iter().peekable();
    for block in &page.blocks {
        while let Some(line) = lines.next_if(|line| line.span.start <= block.span.start) {
            checker.jsx_line(line);
        }
        checker.block(block);
        // The first line of a list item is a block even if it holds only tags.
        while let Some(line) = lines.next_if(|line| line.span.start < block.span.end) {
            checker.resume = line.span.start;
            checker.jsx_line(line);
        }
    }
    for line in lines {
        checker.jsx_line(line);
    }
    for html in &page.mdx_layout.html_blocks {
        checker.html_block(html);
    }
    let mut problems = checker.problems;
    problems.extend(checker.nesting.finish());
    problems.sort_by_key(|problem| problem.span.start);
    problems.dedup_by_key(|problem| problem.span.start);
    problems
}

/// Docusaurus lets a page ask to be read as plain Markdown.
fn opts_out(page: &Page) -> bool {
    let fields = page.frontmatter.fields();
    let formats = [fields.at(&["mdx", "format"]), fields.get("format")];
    formats
        .iter()
        .any(|format| matches!(format.text(), Some("md" | "detect")))
}

impl<'a> Checker<'_, 'a> {
    fn report(&mut self, span: Span, kind: ProblemKind<'a>) {
        self.problems.push(Problem { span, kind });
    }

    fn jsx_line(&mut self, line: &JsxLine) {
        if self.page.is_code(line.span.start) {
            return;
        }
        let scope = Scope::Blocks {
            item: line.item,
            quotes: line.quotes,
        };
        self.scan(line.span.clone(), self.page.source.len(), scope);
    }

    /// The tags in it went unseen, so only its first is judged.
    fn html_block(&mut self, html: &Span) {
        self.nesting.give_up();
        let text = &self.page.source[html.clone()];
        let start = html.end - text.trim_start().len();
        self.resume = start;
        self.scan(start..start + 1, self.page.source.len(), Scope::Paragraph);
    }

    fn block(&mut self, block: &Block) {
        if statements::opens_with_keyword(self.page, block) {
            return;
        }
        for piece in self.page.pieces_of(block) {
            if !self.is_in_jsx_line(piece) {
                self.piece(piece, block);
            }
        }
        self.nesting.end_paragraph();
    }

    fn is_in_jsx_line(&self, piece: &Piece) -> bool {
        let lines = &self.page.mdx_layout.jsx_lines;
        matches!(piece.kind, PieceKind::Tag | PieceKind::Opaque)
            && lines
                .get(lines.partition_point(|line| line.span.end <= piece.span.start))
                .is_some_and(|line| line.span.start <= piece.span.start)
    }

    fn piece(&mut self, piece: &Piece, block: &Block) {
        let Span { start, end } = piece.span;
        match piece.kind {
            PieceKind::Text | PieceKind::Tag | PieceKind::Opaque => {
                let written = &self.page.source[start..end];
                let is_heading = matches!(block.kind, BlockKind::Heading(_));
                if is_heading && self.rules.heading_ids && written.contains("{#") {
                    return;
                }
                let known = self.problems.len();
                self.scan(start..end, block.span.end, Scope::Paragraph);
                let was_read = self.resume == end && self.problems.len() == known;
                if piece.kind != PieceKind::Text && was_read && is_cut_off(written, block.kind) {
                    self.report(start..end, ProblemKind::CutOff);
                }
            }
            PieceKind::Label => self.scan(start..start + 1, block.span.end, Scope::Paragraph),
            PieceKind::Open(_) if self.is_live(start) => self.nesting.open_markup(),
            PieceKind::Close(_) if self.is_live(start) => self.nesting.close_markup(),
            _ => {}
        }
    }

    fn is_live(&self, at: usize) -> bool {
        at >= self.resume && !covers(&self.math, at)
    }

    /// Judges each `<` and `{` in `span`. What they open may run up to `limit`.
    fn scan(&mut self, span: Span, limit: usize, scope: Scope) {
        let source = self.page.source;
        for length in memchr::memchr2_iter(b'<', b'{', &source.as_bytes()[span.clone()]) {
            let at = span.start + length;
            if !self.is_live(at) || self.scanner.is_spent() {
                continue;
            }
            if source[at..].starts_with('<') {
                self.angle(&source[..limit], at, scope);
            } else {
                self.brace(&source[..limit], at, span.end);
            }
        }
    }

    fn angle(&mut self, text: &'a str, at: usize, scope: Scope) {
        let rest = &self.page.source[at + 1..];
        if rest.starts_with([' ', '\t', '\r', '\n']) {
            return;
        }
        if rest.starts_with("!--") {
            return self.html_comment(at);
        }
        let lenient = self.page.tags_in(&(at..at + 1)).first();
        // The quote's marks stand between its lines.
        let is_unreadable = lenient.is_some_and(|tag| self.spans_quoted_lines(&tag.span));
        let strict = tag::read(text, at, &mut self.scanner);
        match (strict, lenient) {
            (Ok(tag), _) if !is_unreadable => {
                self.resume = tag.span.end;
                self.nesting.add(&tag, scope);
            }
            (Err(Failure::Invalid(problem)), _) if !is_unreadable => {
                self.resume = problem.span.end;
                if let Some(tag) = lenient {
                    self.resume = tag.span.end;
                    self.nesting.add_malformed(tag, scope);
                }
                self.problems.push(problem);
            }
            (_, Some(tag)) => {
                self.resume = tag.span.end;
                self.nesting.add(tag, scope);
            }
            (_, None) => self.nesting.give_up(),
        }
    }

    fn html_comment(&mut self, at: usize) {
        let closer = self
            .scanner
            .find(self.page.source.as_bytes(), at + 2, b"-->");
        self.resume = closer.map_or(at + 4, |closer| closer + 3);
        if !self.rules.html_comments {
            self.report(at..self.resume, ProblemKind::HtmlComment);
        }
    }

    /// `piece_end` is where the pre-pass took the expression to end, if it hid one.
    fn brace(&mut self, text: &'a str, at: usize, piece_end: usize) {
        let lenient_end = self
            .scanner
            .expression_end(text.as_bytes(), at, Reach::Page);
        let lenient = at..lenient_end.unwrap_or(piece_end);
        if belongs_to_other_syntax(&text[..at]) || self.spans_quoted_lines(&lenient) {
            self.resume = lenient.end;
            return;
        }
        match expression::read(text, at, &mut self.scanner) {
            Outcome::Ends(end) => self.resume = end,
            Outcome::Unknown => self.resume = lenient.end,
            Outcome::Invalid => {
                self.resume = lenient_end.unwrap_or(at + 1);
                self.report(at..self.resume, ProblemKind::NotJavaScript);
            }
        }
    }

    fn spans_quoted_lines(&self, span: &Span) -> bool {
        self.page.source[span.clone()].contains('\n') && is_in_quote(self.page.source, span.start)
    }
}

/// Paragraphs and cells are split before any tag or expression in them is read.
fn is_cut_off(jsx: &str, block: BlockKind) -> bool {
    if jsx.starts_with("<!--") {
        return false;
    }
    let has_bar = || {
        jsx.match_indices('|')
            .any(|(at, _)| !jsx[..at].ends_with('\\'))
    };
    block == BlockKind::Cell && has_bar() || jsx.lines().any(|line| line.trim().is_empty())
}

/// Whether a `{` after `before` is part of a bare URL, or holds the attributes of a `:directive[label]`.
fn belongs_to_other_syntax(before: &str) -> bool {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(500))..];
    let word = near
        .rsplit([' ', '\t', '\n', '<', '>'])
        .next()
        .unwrap_or(near);
    if ["http://", "https://", "www."]
        .iter()
        .any(|opener| word.contains(opener))
    {
        return true;
    }
    let unlabelled = match near
        .strip_suffix(']')
        .and_then(|rest| rest.rsplit_once('['))
    {
        Some((name, _label)) => name,
        None => near,
    };
    let lead =
        unlabelled.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    lead.len() < unlabelled.len() && lead.ends_with(':')
}
