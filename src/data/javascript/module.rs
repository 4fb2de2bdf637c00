//! One file's tokens, and ways to walk them.

use super::script::{Loader, Source};
use super::tokens::{self, Kind, Token};
use crate::text::{Span, bom_length, path};

/// A run of tokens, by their indexes.
pub type Tokens = std::ops::Range<usize>;

pub struct Module<'a> {
    pub tokens: Vec<Token<'a>>,
    pub file: &'a str,
    /// What is added to this file's offsets, to tell them from those of the script's other files.
    pub start: usize,
    pub loader: &'a Loader<'a>,
}

impl<'a> Module<'a> {
    pub fn of(source: &'a Source, loader: &'a Loader<'a>) -> Self {
        let text = &source.text;
        Self {
            tokens: tokens::split(text, bom_length(text)..text.len()),
            file: &source.file,
            start: source.start,
            loader,
        }
    }

    pub fn folder(&self) -> &str {
        path::parent(self.file)
    }

    /// The bytes of a run that is not empty.
    pub fn span(&self, range: Tokens) -> Span {
        let (first, last) = (&self.tokens[range.start], &self.tokens[range.end - 1]);
        self.start + first.span.start..self.start + last.span.end
    }

    pub fn all(&self) -> Tokens {
        0..self.tokens.len()
    }

    pub fn kind(&self, at: usize) -> Option<&Kind<'_>> {
        self.tokens.get(at).map(|token| &token.kind)
    }

    pub fn is(&self, at: usize, symbol: u8) -> bool {
        self.kind(at) == Some(&Kind::Symbol(symbol))
    }

    pub fn word(&self, at: usize) -> Option<&str> {
        match self.kind(at)? {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn text(&self, at: usize) -> Option<&str> {
        match self.kind(at)? {
            Kind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Returns whether any fuel is left.
    pub fn spend(&self, amount: usize) -> bool {
        let fuel = &self.loader.fuel;
        fuel.set(fuel.get().saturating_sub(amount));
        fuel.get() > 0
    }

    /// The tokens between the bracket at `opener` and its closer.
    pub fn inside(&self, opener: usize) -> Tokens {
        opener + 1..self.tokens[opener].partner
    }

    /// The tokens of `range` that are outside any brackets, openers included.
    pub fn outermost(&self, range: Tokens) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| Some(self.tokens.get(at)?.partner + 1);
        std::iter::successors(Some(range.start), next).take_while(move |at| *at < range.end)
    }

    pub fn outermost_from(&self, start: usize) -> impl Iterator<Item = usize> {
        self.outermost(start..self.tokens.len())
    }

    /// The comma-separated parts inside the bracket at `opener`.
    pub fn parts(&self, opener: usize) -> Vec<Tokens> {
        let inside = self.inside(opener);
        let commas = self
            .outermost(inside.clone())
            .filter(|&at| self.is(at, b','));
        let mut parts = Vec::new();
        let mut start = inside.start;
        for end in commas.chain([inside.end]) {
            if start < end {
                parts.push(start..end);
            }
            start = end + 1;
        }
        parts
    }

    /// The expression at `start`, up to the end of its statement, which may lack a semicolon.
    pub fn rest_of_statement(&self, start: usize) -> Tokens {
        let end = self.outermost_from(start).find(|&at| {
            matches!(self.kind(at), Some(Kind::Symbol(b';' | b',' | b'}' | b')')))
                || at > start && self.opens_statement(at)
        });
        start..end.unwrap_or(self.tokens.len())
    }

    fn opens_statement(&self, at: usize) -> bool {
        let follows_operator = matches!(
            self.kind(at - 1),
            Some(Kind::Arrow | Kind::Symbol(b'?' | b':' | b'+' | b'|' | b'&' | b'.'))
        );
        self.tokens[at].starts_line && self.word(at).is_some() && !follows_operator
    }
}
