//! The value of a call: known for a few functions that work on paths, and for the script's own constant ones.

use super::module::Module;
use super::{FUNCTION, file_at, file_of};
use crate::data::{NULL, Node, Value};
use crate::text::path;

impl Module<'_> {
    /// A call is named after the package that its function comes from, if it is imported.
    pub fn call(&self, callee: &[usize], opener: usize, depth: usize) -> Value {
        let first = callee[0];
        // `[…].filter(Boolean)`
        if self.is(first, b'[') && self.word(opener - 1) == Some("filter") {
            return Value::List(self.list(first, depth));
        }
        let arguments = self.list(opener, depth);
        let Some(names) = self.dotted_names(callee) else {
            // `defineConfig<Theme>({…})`
            if self.is(first + 1, b'<') {
                let name = self.word(first).unwrap_or_default();
                return Value::Call(name.to_owned(), arguments);
            }
            // `require('a')({…})`
            return match self.value(first..opener, depth).value {
                Value::Call(package, none) if none.is_empty() => Value::Call(package, arguments),
                _ => Value::Computed,
            };
        };
        if let Some(value) = self.built_in(&names, &arguments, depth) {
            return value;
        }
        let [name] = names[..] else {
            return Value::Call(names.join("."), arguments);
        };
        if let Some(import) = self.import_of(name)
            && import.specifier.starts_with('.')
            && !arguments.is_empty()
        {
            // The result is not known, but the function's source says what it may do.
            self.load(import.specifier);
            return Value::Call(name.to_owned(), arguments);
        }
        match self.variable(name, depth).value {
            Value::Call(kind, mut result) if kind == FUNCTION && arguments.is_empty() => {
                result.pop().map_or(Value::Computed, |result| result.value)
            }
            Value::Call(package, none) if none.is_empty() => Value::Call(package, arguments),
            _ => Value::Call(name.to_owned(), arguments),
        }
    }

    fn built_in(&self, names: &[&str], arguments: &[Node], depth: usize) -> Option<Value> {
        let (first, rest) = arguments.split_first()?;
        match names {
            ["require" | "import"] => Some(self.imported(first.text()?, "default", depth).value),
            ["require", "resolve"] => match first.text()? {
                name if name.starts_with('.') => Some(file_at(path::join(self.folder(), name)?)),
                package => Some(Value::Text(package.to_owned())),
            },
            ["URL"] => {
                let folder = path::parent(file_of(rest.first()?)?);
                Some(file_at(path::join(folder, first.text()?)?))
            }
            [.., "fileURLToPath"] => Some(file_at(file_of(first)?.to_owned())),
            [.., "dirname"] => Some(file_at(path::parent(file_of(first)?).to_owned())),
            [.., "join" | "resolve"] => {
                let mut file = file_of(first)?.to_owned();
                for step in rest {
                    file = path::join(&file, step.text()?)?;
                }
                Some(file_at(file))
            }
            _ => None,
        }
    }

    pub fn argument_of(&self, function: &str) -> Option<Node> {
        let opener = self.all().find(|&at| self.calls(at, function))?;
        let first = self.list(opener, 0).into_iter().next();
        Some(first.unwrap_or_else(|| NULL.clone()))
    }

    pub fn arguments_of(&self, function: &str) -> Node {
        let openers = self.all().filter(|&at| self.calls(at, function));
        let calls = openers.map(|opener| Node {
            span: self.span(self.inside(opener)),
            value: Value::List(self.list(opener, 0)),
        });
        Node {
            value: Value::List(calls.collect()),
            ..NULL.clone()
        }
    }

    /// Whether the bracket at `opener` holds the arguments of that function.
    fn calls(&self, opener: usize, function: &str) -> bool {
        if opener == 0 || !self.is(opener, b'(') {
            return false;
        }
        let Some(name) = self.word(opener - 1) else {
            return opener >= 2 && self.text(opener - 2) == Some(function);
        };
        name == function
            || matches!(self.variable(name, 0).value,
                Value::Call(package, none) if package == function && none.is_empty())
    }
}
