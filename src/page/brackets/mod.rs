//! Brackets that the parser could not resolve: citations, footnote markers and references.

mod citations;
mod sources;
mod undefined;

pub use citations::Citation;
use citations::{Attachment, Candidate};
pub use undefined::Undefined;

use super::Page;
use crate::text::{Span, covers};

/// Longer text in brackets is neither a citation nor a footnote marker.
const LONGEST: usize = 80;

/// What the Markdown parser found that brackets may refer to.
pub struct Context {
    /// Each `[text][label]` with no definition.
    pub unresolved: Vec<Span>,
    pub definitions: Vec<Definition>,
    /// The items of the outermost ordered lists.
    pub numbered_items: Vec<NumberedItem>,
}

/// `[label]: destination`.
#[derive(Debug)]
pub struct Definition {
    pub label: String,
    pub span: Span,
}

pub struct NumberedItem {
    /// By its position in the list.
    pub number: u64,
    pub span: Span,
}

/// The brackets in a page's text, before it is known which of them are prose.
#[derive(Default)]
pub struct Brackets {
    footnote_markers: Vec<Span>,
    citations: Vec<Candidate>,
}

impl Brackets {
    /// Notes the bracket that opens `rest_of_block`.
    pub fn note(&mut self, source: &str, rest_of_block: Span, line_start: Option<usize>) {
        let Span { start, end } = rest_of_block;
        let near = &source.as_bytes()[start..end.min(start + LONGEST)];
        let Some(closer) = memchr::memchr(b']', near) else {
            return;
        };
        let span = start..start + closer + 1;
        if source[start..].starts_with("[^") {
            self.footnote_markers.push(span);
            return;
        }
        let Some(mut citation) = Citation::read(source, span.clone()) else {
            return;
        };
        let opens_line = line_start == Some(start);
        let previous = self.citations.last().map(|last| &last.citation);
        if let Some(previous) = previous.filter(|previous| previous.span.end == start) {
            // `[1][2]` is all citations, or all indexes.
            citation.is_attached = previous.is_attached;
            citation.certain &= previous.is_evidence();
        } else if !opens_line {
            match citations::attachment(&source[..start]) {
                Attachment::None => {}
                Attachment::ToName => citation.is_attached = true,
                Attachment::ToWord => {
                    citation.is_attached = true;
                    citation.certain = false;
                }
                Attachment::ToCode => return,
            }
        }
        self.citations.push(Candidate {
            could_be_entry: opens_line && citation.numbers.len() == 1 && span.end < end,
            citation,
        });
    }

    /// Gives the page its citations, sources and undefined labels.
    pub fn classify(mut self, page: &mut Page, context: &Context) {
        self.footnote_markers
            .retain(|span| !covers(&page.protected, span.start));
        self.citations
            .retain(|candidate| !covers(&page.protected, candidate.citation.span.start));
        page.undefined_footnotes = undefined::footnotes(page, &self.footnote_markers);
        page.undefined_references = undefined::references(page, context);
        sources::tell_from_citations(page, self.citations, context);
    }
}
