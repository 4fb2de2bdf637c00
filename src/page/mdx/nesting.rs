//! Whether elements close in order, and in the paragraph, list item or quote that they open in.

use super::{Layout, Problem, ProblemKind};
use crate::page::html::Tag;
use crate::text::Span;

/// How far out a closing tag looks for its element.
const DEEPEST_SEARCH: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Paragraph,
    Blocks { item: Option<usize>, quotes: usize },
}

struct Element<'a> {
    name: &'a str,
    span: Span,
    scope: Scope,
    /// How many emphases and links were open around it.
    markup_depth: usize,
    /// Its tag has been reported already.
    is_malformed: bool,
}

pub struct Nesting<'a> {
    /// Those that opened on a line of tags.
    around_blocks: Vec<Element<'a>>,
    in_paragraph: Vec<Element<'a>>,
    /// Those that their paragraph left open. A later closing tag for one is the same fault.
    left_open: Vec<Element<'a>>,
    markup_depth: usize,
    knows_containers: bool,
    sees_all_tags: bool,
    problems: Vec<Problem<'a>>,
}

impl<'a> Nesting<'a> {
    pub fn new(layout: &Layout) -> Self {
        Self {
            around_blocks: Vec::new(),
            in_paragraph: Vec::new(),
            left_open: Vec::new(),
            markup_depth: 0,
            knows_containers: !layout.has_unsure_containers,
            sees_all_tags: !layout.has_unseen_tags,
            problems: Vec::new(),
        }
    }

    /// Some tag could not be read, so nothing can be said of the page's nesting.
    pub fn give_up(&mut self) {
        self.sees_all_tags = false;
    }

    pub fn add(&mut self, tag: &Tag<'a>, scope: Scope) {
        if tag.closing {
            self.close(tag, scope);
        } else if !tag.self_closing {
            self.open(self.element(tag, scope));
        }
    }

    pub fn add_malformed(&mut self, tag: &Tag<'a>, scope: Scope) {
        if tag.closing || tag.self_closing {
            return self.add(tag, scope);
        }
        self.open(Element {
            is_malformed: true,
            ..self.element(tag, scope)
        });
    }

    fn element(&self, tag: &Tag<'a>, scope: Scope) -> Element<'a> {
        Element {
            name: tag.name,
            span: tag.span.clone(),
            scope,
            markup_depth: self.markup_depth,
            is_malformed: false,
        }
    }

    fn open(&mut self, element: Element<'a>) {
        match element.scope {
            Scope::Paragraph => self.in_paragraph.push(element),
            Scope::Blocks { .. } => self.around_blocks.push(element),
        }
    }

    fn close(&mut self, tag: &Tag<'a>, scope: Scope) {
        let name = tag.name;
        let is_in_place = if let Some(position) = innermost(&self.in_paragraph, name) {
            let element = self.close_in_paragraph(position);
            element.markup_depth == self.markup_depth
        } else if self.closes_one_left_open(name) {
            return;
        } else if let Some(position) = innermost(&self.around_blocks, name) {
            for inner in self.around_blocks.split_off(position + 1) {
                self.report_open(&inner, ProblemKind::Unclosed(inner.name));
            }
            let opened_in = self.around_blocks.remove(position).scope;
            opened_in == scope || scope != Scope::Paragraph && !self.knows_containers
        } else {
            return self.report(tag.span.clone(), ProblemKind::Unopened(name));
        };
        if !is_in_place {
            self.report(tag.span.clone(), ProblemKind::ClosedElsewhere(name));
        }
    }

    fn close_in_paragraph(&mut self, position: usize) -> Element<'a> {
        self.left_open
            .extend(self.in_paragraph.drain(position + 1..));
        self.in_paragraph.remove(position)
    }

    fn closes_one_left_open(&mut self, name: &str) -> bool {
        let Some(position) = innermost(&self.left_open, name) else {
            return false;
        };
        let rival = innermost(&self.around_blocks, name).map(|rival| &self.around_blocks[rival]);
        if rival.is_some_and(|rival| rival.span.start > self.left_open[position].span.start) {
            return false;
        }
        let element = self.left_open.remove(position);
        self.report_open(&element, ProblemKind::UnclosedInParagraph(element.name));
        true
    }

    pub fn open_markup(&mut self) {
        self.markup_depth += 1;
    }

    pub fn close_markup(&mut self) {
        self.markup_depth = self.markup_depth.saturating_sub(1);
    }

    pub fn end_paragraph(&mut self) {
        self.left_open.append(&mut self.in_paragraph);
        self.markup_depth = 0;
    }

    pub fn finish(mut self) -> Vec<Problem<'a>> {
        if !self.sees_all_tags {
            return Vec::new();
        }
        let mut open = std::mem::take(&mut self.around_blocks);
        open.append(&mut self.left_open);
        for element in open {
            self.report_open(&element, ProblemKind::Unclosed(element.name));
        }
        self.problems
    }

    fn report_open(&mut self, element: &Element, kind: ProblemKind<'a>) {
        if !element.is_malformed {
            self.report(element.span.clone(), kind);
        }
    }

    fn report(&mut self, span: Span, kind: ProblemKind<'a>) {
        self.problems.push(Problem { span, kind });
    }
}

fn innermost(open: &[Element], name: &str) -> Option<usize> {
    let outermost = open.len().saturating_sub(DEEPEST_SEARCH);
    (outermost..open.len()).rfind(|&position| open[position].name == name)
}
