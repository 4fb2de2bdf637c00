//! What a translation should share with its source, and what it should not.

use serde::{Deserialize, Serialize};

use crate::page::{Block, BlockKind, Inline, LinkKind, Page, PieceKind};
use crate::text::lines::{Cursor, line_start};
use crate::text::script::is_cjk;
use crate::text::{Span, fingerprint, path, shorten, without_bom};

#[derive(Serialize, Deserialize, Clone)]
pub(super) struct Shape {
    /// In order.
    pub parts: Vec<Part>,
    /// Those that are sentences, and so would be translated.
    pub paragraphs: Vec<Paragraph>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum PartKind {
    Heading,
    CodeBlock,
    Table,
    Image,
}

#[derive(Serialize, Deserialize, Clone)]
pub(super) struct Part {
    pub kind: PartKind,
    /// A hash of what translating it would keep, such as a heading's level and id.
    pub likeness: u64,
    pub line: usize,
    /// Empty for one without a name.
    pub name: Box<str>,
}

#[derive(Serialize, Deserialize, Clone)]
pub(super) struct Paragraph {
    pub hash: u64,
    pub span: Span,
}

impl PartKind {
    pub const ALL: [Self; 4] = [Self::Heading, Self::CodeBlock, Self::Table, Self::Image];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Heading => "heading",
            Self::CodeBlock => "code block",
            Self::Table => "table",
            Self::Image => "image",
        }
    }
}

impl Shape {
    pub fn of(page: &Page) -> Self {
        let paragraphs = page.blocks.iter().filter_map(|block| {
            Some(Paragraph {
                hash: fingerprint(&sentences(page, block)?),
                span: block.span.clone(),
            })
        });
        Self {
            parts: parts(page),
            paragraphs: paragraphs.collect(),
        }
    }

    pub fn count(&self, kind: PartKind) -> usize {
        self.parts.iter().filter(|part| part.kind == kind).count()
    }
}

fn parts(page: &Page) -> Vec<Part> {
    let mut placed = Vec::new();
    let mut add = |start: usize, kind, likeness: &str, name: &str| {
        let part = Part {
            kind,
            likeness: fingerprint(likeness),
            line: 0,
            name: shorten(name.trim(), 60).into(),
        };
        placed.push((start, part));
    };
    // A title may be a heading in one language and frontmatter in another.
    for heading in page.headings.iter().filter(|heading| heading.level > 1) {
        let likeness = heading.level.to_string();
        add(
            heading.span.start,
            PartKind::Heading,
            &likeness,
            &heading.text(),
        );
    }
    for block in &page.code_blocks {
        let lines = page.source[block.clone()].lines().count();
        add(block.start, PartKind::CodeBlock, &lines.to_string(), "");
    }
    for run in page.blocks.chunk_by(|one, next| one.kind == next.kind) {
        if run[0].kind == BlockKind::Cell {
            add(run[0].span.start, PartKind::Table, "", "");
        }
    }
    for link in page
        .links
        .iter()
        .filter(|link| link.kind == LinkKind::Image)
    {
        let name = path::file_name(&link.target);
        add(link.span.start, PartKind::Image, name, name);
    }
    for tag in page.tags.iter().filter(|tag| !tag.closing) {
        let source = tag.text("src").unwrap_or_default();
        let name = path::file_name(&source);
        if tag.is("table") {
            add(tag.span.start, PartKind::Table, "", "");
        } else if tag.is("img") {
            add(tag.span.start, PartKind::Image, name, name);
        }
    }
    placed.sort_by_key(|(start, _)| *start);
    let mut cursor = Cursor::new(page.source);
    let with_line = |(start, part)| {
        cursor.advance(start);
        Part {
            line: cursor.line,
            ..part
        }
    };
    placed.into_iter().map(with_line).collect()
}

/// A paragraph's own words, unless they are mostly names, or a quotation that is meant to stay.
fn sentences(page: &Page, block: &Block) -> Option<String> {
    const FEWEST_PLAIN_WORDS: usize = 7;
    const FEWEST_CJK_LETTERS: usize = 15;
    let lead = &page.source[line_start(page.source.as_bytes(), block.span.start)..block.span.start];
    if block.kind != BlockKind::Paragraph || without_bom(lead).trim_start().starts_with('>') {
        return None;
    }
    if is_output_of_code(page, block) {
        return None;
    }
    let mut text = String::new();
    let mut is_in_link = false;
    for piece in page.pieces_of(block) {
        match piece.kind {
            PieceKind::Open(Inline::Link) => is_in_link = true,
            PieceKind::Close(Inline::Link) => is_in_link = false,
            PieceKind::Text if !is_in_link && page.is_prose(block, piece.span.clone()) => {
                text.extend([&page.source[piece.span.clone()], " "]);
            }
            _ => {}
        }
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_plain = |word: &&&str| {
        word.trim_end_matches([',', '.', ':'])
            .chars()
            .all(char::is_lowercase)
    };
    let is_long = words.iter().filter(is_plain).count() >= FEWEST_PLAIN_WORDS
        || text.chars().filter(|c| is_cjk(*c)).count() >= FEWEST_CJK_LETTERS;
    let is_sentence = words
        .last()?
        .ends_with(['.', '!', '?', ':', '。', '！', '？', '：']);
    (is_long && is_sentence && !words[0].starts_with(['"', '“', '「'])).then(|| words.join(" "))
}

/// Whether the paragraph shows how the code block above it is rendered, and so must match that.
fn is_output_of_code(page: &Page, block: &Block) -> bool {
    const LONGEST_SAMPLE: usize = 2000;
    let above = page
        .code_blocks
        .partition_point(|code| code.end <= block.span.start);
    page.code_blocks[..above].last().is_some_and(|code| {
        code.len() <= LONGEST_SAMPLE
            && page.source[code.clone()].contains(&page.source[block.span.clone()])
    })
}
