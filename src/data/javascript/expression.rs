//! The value of an expression, as far as it is written out.

use super::module::{Module, Tokens};
use super::tokens::Kind;
use super::{EITHER, FUNCTION, unwrapped};
use crate::data::{COMPUTED, Entry, Node, UNKNOWN_KEYS, Value};
use crate::limits;

impl Module<'_> {
    pub fn statement_value(&self, start: usize, depth: usize) -> Node {
        self.value(self.rest_of_statement(start), depth + 1)
    }

    pub fn value(&self, range: Tokens, depth: usize) -> Node {
        let range = self.without_cast(range);
        if range.is_empty() || depth > limits::DATA_DEPTH || !self.spend(1) {
            return COMPUTED.clone();
        }
        Node {
            span: self.span(range.clone()),
            value: self.expression(range, depth + 1),
        }
    }

    fn without_cast(&self, range: Tokens) -> Tokens {
        let cast = self
            .outermost(range.clone())
            .skip(1)
            .find(|&at| matches!(self.word(at), Some("as" | "satisfies")));
        range.start..cast.unwrap_or(range.end)
    }

    fn expression(&self, range: Tokens, depth: usize) -> Value {
        let outer: Vec<usize> = self.outermost(range.clone()).collect();
        let [first, .., last] = outer[..] else {
            return self.primary(range.start, depth);
        };
        if matches!(self.word(first), Some("await" | "new")) {
            return self.value(first + 1..range.end, depth).value;
        }
        let position = |kind: Kind| {
            outer
                .iter()
                .copied()
                .find(|&at| self.tokens[at].kind == kind)
        };
        if let Some(arrow) = position(Kind::Arrow) {
            return self.function(arrow + 1..range.end, depth);
        }
        if outer[..2]
            .iter()
            .any(|&at| self.word(at) == Some("function"))
        {
            return self.function(last..range.end, depth);
        }
        if let Some(value) = self.operation(range, &outer, depth) {
            return value;
        }
        if self.is(last, b'(') {
            return self.call(&outer[..outer.len() - 1], last, depth);
        }
        // `require('a').default`
        if self.word(last) == Some("default") && self.is(last.saturating_sub(2), b')') {
            return self.value(first..last - 1, depth).value;
        }
        match self.dotted_names(&outer) {
            Some(names) => self.member(&names, depth).value,
            None => Value::Computed,
        }
    }

    /// One token, or one pair of brackets.
    fn primary(&self, at: usize, depth: usize) -> Value {
        match &self.tokens[at].kind {
            Kind::Text(text) if self.spend(text.len() / 64) => Value::Text(text.clone()),
            Kind::Template(body) => self
                .template(body, depth)
                .map_or(Value::Computed, Value::Text),
            Kind::Word("true") => Value::Bool(true),
            Kind::Word("false") => Value::Bool(false),
            Kind::Word("null" | "undefined") => Value::Null,
            Kind::Word(word) if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                Value::Number((*word).to_owned())
            }
            Kind::Word(name) => self.member(&[name], depth).value,
            Kind::Symbol(b'{') => Value::Map(self.object(at, depth)),
            Kind::Symbol(b'[') => Value::List(self.list(at, depth)),
            Kind::Symbol(b'(') => self.value(self.inside(at), depth).value,
            _ => Value::Computed,
        }
    }

    /// The names of `a.b.c`.
    pub fn dotted_names(&self, tokens: &[usize]) -> Option<Vec<&str>> {
        let name = |pair: &[usize]| match *pair {
            [_, separator] if !self.is(separator, b'.') => None,
            _ => self.word(pair[0]),
        };
        tokens.chunks(2).map(name).collect()
    }

    /// A function stands as a call on what it returns, so that a config written as one can be unwrapped.
    pub fn function(&self, body: Tokens, depth: usize) -> Value {
        let result = if self.is(body.start, b'{') {
            self.returned(self.inside(body.start), depth)
        } else {
            self.value(body, depth)
        };
        Value::Call(FUNCTION.to_owned(), vec![result])
    }

    fn returned(&self, body: Tokens, depth: usize) -> Node {
        let is_return = |at: &usize| self.word(*at) == Some("return");
        let Some(last) = self.outermost(body.clone()).filter(is_return).last() else {
            return COMPUTED.clone();
        };
        let mut earlier = body.start..last;
        let branches = self
            .outermost(earlier.clone())
            .any(|at| matches!(self.word(at), Some("if" | "switch" | "try")));
        if branches && earlier.any(|at| is_return(&at)) {
            return COMPUTED.clone();
        }
        self.statement_value(last + 1, depth)
    }

    pub fn list(&self, opener: usize, depth: usize) -> Vec<Node> {
        let mut items = Vec::new();
        for part in self.parts(opener) {
            if self.kind(part.start) != Some(&Kind::Spread) {
                items.push(self.value(part, depth));
                continue;
            }
            let spread = self.value(part.start + 1..part.end, depth);
            match spread.value {
                Value::List(more) => items.extend(more),
                _ => items.push(spread),
            }
        }
        items
    }

    fn object(&self, opener: usize, depth: usize) -> Vec<Entry> {
        let mut entries = Vec::new();
        for part in self.parts(opener) {
            if self.kind(part.start) == Some(&Kind::Spread) {
                entries.extend(self.spread_entries(part, depth));
            } else {
                entries.push(self.property(part, depth));
            }
        }
        entries
    }

    fn property(&self, part: Tokens, depth: usize) -> Entry {
        let at = part.start;
        let after_colon = at + 2..part.end;
        match &self.tokens[at].kind {
            Kind::Text(key) => self.entry(at, key, self.value(after_colon, depth)),
            Kind::Word(key) if self.is(at + 1, b':') => {
                self.entry(at, key, self.value(after_colon, depth))
            }
            Kind::Word(key) if part.len() == 1 => self.entry(at, key, self.variable(key, depth)),
            // A method, perhaps after `async` or `get`.
            Kind::Word(word) => {
                let body = self.outermost(part.clone()).last().unwrap_or(at);
                let method = Node {
                    span: self.span(part.clone()),
                    value: self.function(body..part.end, depth),
                };
                self.entry(at, self.word(at + 1).unwrap_or(word), method)
            }
            Kind::Symbol(b'[') => match self.value(self.inside(at), depth).text() {
                Some(key) => {
                    let after_colon = self.tokens[at].partner + 2..part.end;
                    self.entry(at, key, self.value(after_colon, depth))
                }
                None => self.entry(at, UNKNOWN_KEYS, COMPUTED.clone()),
            },
            _ => self.entry(at, UNKNOWN_KEYS, COMPUTED.clone()),
        }
    }

    fn spread_entries(&self, part: Tokens, depth: usize) -> Vec<Entry> {
        let unknown = |key: &str| self.entry(part.start, key, COMPUTED.clone());
        let spread = self.value(part.start + 1..part.end, depth);
        // `...(ci ? { a: 1 } : {})` can set only the keys that it names.
        if let Value::Call(name, sides) = &spread.value
            && name == EITHER
            && !sides.iter().any(Node::is_computed)
        {
            let named = sides.iter().flat_map(Node::entries);
            return named.map(|entry| unknown(&entry.key)).collect();
        }
        match unwrapped(spread).value {
            Value::Map(entries) => entries,
            _ => vec![unknown(UNKNOWN_KEYS)],
        }
    }

    fn entry(&self, at: usize, key: &str, node: Node) -> Entry {
        Entry {
            key: key.to_owned(),
            key_span: self.span(at..at + 1),
            node,
        }
    }
}
