//! Conditions, and strings that are put together.

use super::module::{Module, Tokens};
use super::{either, file_at, file_of};
use crate::data::{NULL, Node, Value};
use crate::text::path;

impl Module<'_> {
    /// The value of `range`, if an operator that we know stands among its `outer` tokens.
    pub fn operation(&self, range: Tokens, outer: &[usize], depth: usize) -> Option<Value> {
        let find = |wanted: &dyn Fn(usize) -> bool| outer.iter().copied().find(|&at| wanted(at));
        let doubled = |symbol: u8| find(&|at| self.is(at, symbol) && self.is(at + 1, symbol));
        let value = |range: Tokens| self.value(range, depth);
        if let Some(question) = find(&|at| self.opens_condition(at))
            && let Some(colon) = find(&|at| self.is(at, b':'))
        {
            let (yes, no) = (value(question + 1..colon), value(colon + 1..range.end));
            return Some(either(yes, no));
        }
        if let Some(or) = doubled(b'|').or_else(|| doubled(b'?')) {
            return Some(either(value(range.start..or), value(or + 2..range.end)));
        }
        if let Some(and) = doubled(b'&') {
            return Some(either(NULL.clone(), value(and + 2..range.end)));
        }
        let plus = find(&|at| self.is(at, b'+'))?;
        let (left, right) = (value(range.start..plus), value(plus + 1..range.end));
        Some(self.joined(&left, &right).unwrap_or(Value::Computed))
    }

    /// A `?` that is no part of `??` or `?.`.
    fn opens_condition(&self, at: usize) -> bool {
        self.is(at, b'?')
            && !self.is(at + 1, b'?')
            && !self.is(at + 1, b'.')
            && !self.is(at.saturating_sub(1), b'?')
    }

    fn joined(&self, left: &Node, right: &Node) -> Option<Value> {
        match (&left.value, &right.value) {
            (Value::Text(left), Value::Text(right)) if self.spend(left.len() + right.len()) => {
                Some(Value::Text(format!("{left}{right}")))
            }
            (_, Value::Text(right)) => Some(file_at(path::join(file_of(left)?, right)?)),
            _ => None,
        }
    }

    /// The text of a template in which each substitution names a known string.
    pub fn template(&self, body: &str, depth: usize) -> Option<String> {
        let mut parts = body.split("${");
        let mut text = parts.next()?.to_owned();
        for part in parts {
            let (written, rest) = part.split_once('}')?;
            let names: Vec<&str> = written.trim().split('.').collect();
            text.push_str(self.member(&names, depth).text()?);
            text.push_str(rest);
            if !self.spend(text.len() / 8) {
                return None;
            }
        }
        Some(text)
    }
}
