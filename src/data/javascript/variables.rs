//! The value of a name: what it is declared or imported as, less what later statements change.

use super::module::Module;
use super::{either, file_at};
use crate::data::{COMPUTED, Entry, NULL, Node, Value};
use crate::limits;
use crate::text::NO_SPAN;

impl Module<'_> {
    /// The value of `a.b.c`.
    pub fn member(&self, names: &[&str], depth: usize) -> Node {
        let value = match names {
            ["__dirname"] | ["import", "meta", "dirname"] => file_at(self.folder().to_owned()),
            ["__filename"] | ["import", "meta", "url"] => file_at(self.file.to_owned()),
            [name] => return self.variable(name, depth),
            [name, members @ ..] => return self.variable(name, depth).at(members).clone(),
            [] => Value::Computed,
        };
        Node {
            span: NO_SPAN,
            value,
        }
    }

    pub fn variable(&self, name: &str, depth: usize) -> Node {
        if depth > limits::DATA_DEPTH || !self.spend(1 + self.tokens.len() / 256) {
            return COMPUTED.clone();
        }
        let (declarations, uses): (Vec<usize>, Vec<usize>) = (1..self.tokens.len())
            .filter(|&at| self.word(at) == Some(name) && !self.is(at - 1, b'.'))
            .partition(|&at| {
                matches!(
                    self.word(at - 1),
                    Some("const" | "let" | "var" | "function")
                )
            });
        let declared = match declarations[..] {
            [] => self
                .import_of(name)
                .map(|import| self.imported(import.specifier, import.exported_as, depth)),
            [at] => self.declared_value(at, depth),
            // Scopes are not followed, so it could be any of them.
            _ => None,
        };
        let mut node = declared.unwrap_or_else(|| COMPUTED.clone());
        for at in uses {
            self.forget_if_changed(&mut node, at, depth);
        }
        node
    }

    fn declared_value(&self, name: usize, depth: usize) -> Option<Node> {
        let mut rest = self.outermost_from(name);
        if self.word(name - 1) == Some("function") {
            let body = rest.find(|&at| self.is(at, b'{'))?;
            return Some(Node {
                span: NO_SPAN,
                value: self.function(body..body + 1, depth + 1),
            });
        }
        let equals = rest
            .take_while(|&at| !self.is(at, b';'))
            .find(|&at| self.is(at, b'='))?;
        Some(self.statement_value(equals + 1, depth))
    }

    /// Marks as computed whatever the statement at `at` assigns to or adds to.
    fn forget_if_changed(&self, node: &mut Node, at: usize, depth: usize) {
        let member = if self.is(at + 1, b'.') {
            self.word(at + 2)
        } else {
            None
        };
        match (member, &mut node.value) {
            (Some("push" | "unshift"), Value::List(items)) if self.is(at + 3, b'(') => {
                // The statement may never run.
                items.extend(self.list(at + 3, depth + 1).into_iter().map(|added| Node {
                    span: NO_SPAN,
                    value: either(NULL.clone(), added),
                }));
            }
            (Some(key), Value::Map(entries)) => {
                match entries.iter_mut().rev().find(|entry| entry.key == key) {
                    Some(entry) => self.forget_if_changed(&mut entry.node, at + 2, depth),
                    None if self.assigns(at + 3) => entries.push(Entry {
                        key: key.to_owned(),
                        key_span: NO_SPAN,
                        node: COMPUTED.clone(),
                    }),
                    None => {}
                }
            }
            _ if self.assigns(at + 1) || self.assigns_by_index(at + 1) => *node = COMPUTED.clone(),
            _ => {}
        }
    }

    /// `=` or `+=`.
    fn assigns(&self, at: usize) -> bool {
        self.is(at, b'=') && !self.is(at + 1, b'=') || self.is(at, b'+') && self.is(at + 1, b'=')
    }

    /// `[…] =`.
    fn assigns_by_index(&self, at: usize) -> bool {
        self.is(at, b'[') && self.assigns(self.tokens[at].partner + 1)
    }
}
