//! The literal settings in a JavaScript or TypeScript config. Nothing is run: variables, spreads
//! and relative imports are followed, and whatever else takes code to know is `Computed`.

use std::cell::Cell;
use std::ops::Range;

use super::js_tokens::{Kind, Token, tokens};
use super::{COMPUTED, Entry, Node, UNKNOWN_KEYS, Value};
use crate::limits;
use crate::text::{Span, path, without_bom};

/// Reads a file by its path.
pub type Reader<'a> = &'a dyn Fn(&str) -> Option<String>;

pub const EXTENSIONS: [&str; 6] = ["js", "ts", "mjs", "mts", "cjs", "cts"];

/// The name of the `Call` that holds both sides of a condition.
const EITHER: &str = "?";

/// The module's default export, with wrappers such as `defineConfig(…)` taken off.
pub fn default_export(file: &str, read: Reader) -> Node {
    unwrapped(export(
        file,
        "default",
        read,
        &Cell::new(limits::COPIED_VALUES),
        0,
    ))
}

/// Reads one expression that refers to nothing else, such as a JSON document.
pub fn literal(source: &str, range: Span) -> Node {
    let module = Module {
        tokens: tokens(source, range),
        file: "",
        read: &|_| None,
        fuel: &Cell::new(usize::MAX),
    };
    module.value(0..module.tokens.len(), 0)
}

fn unwrapped(node: Node) -> Node {
    let Value::Call(name, arguments) = node.value else {
        return node;
    };
    let mut objects = arguments
        .into_iter()
        .map(unwrapped)
        .filter(|argument| argument.is_map() || argument.is_computed());
    let Some(mut merged) = objects.next().filter(|_| name != EITHER) else {
        return COMPUTED.clone();
    };
    objects
        .filter(Node::is_map)
        .for_each(|other| merged.overlay(other));
    merged
}

fn export(file: &str, name: &str, read: Reader, fuel: &Cell<usize>, depth: usize) -> Node {
    let Some(source) = read(file) else {
        return COMPUTED.clone();
    };
    let range = source.len() - without_bom(&source).len()..source.len();
    let module = Module {
        tokens: tokens(&source, range),
        file,
        read,
        fuel,
    };
    if path::has_extension(file, &["json"]) {
        return module.value(0..module.tokens.len(), depth);
    }
    if name != "default" {
        return module.variable(name, depth);
    }
    let start = (0..module.tokens.len()).find_map(|at| {
        match (module.word(at), module.word(at + 1), module.word(at + 2)) {
            (Some("export"), Some("default"), _) => Some(at + 2),
            (Some("module"), _, Some("exports")) if module.is(at + 3, b'=') => Some(at + 4),
            _ => None,
        }
    });
    start.map_or_else(
        || COMPUTED.clone(),
        |start| module.statement_value(start, depth),
    )
}

struct Module<'a> {
    tokens: Vec<Token<'a>>,
    file: &'a str,
    read: Reader<'a>,
    /// Values that may still be built: variables can copy each other exponentially.
    fuel: &'a Cell<usize>,
}

impl Module<'_> {
    fn kind(&self, at: usize) -> Option<&Kind<'_>> {
        self.tokens.get(at).map(|token| &token.kind)
    }

    fn is(&self, at: usize, symbol: u8) -> bool {
        self.kind(at) == Some(&Kind::Symbol(symbol))
    }

    fn word(&self, at: usize) -> Option<&str> {
        if let Some(Kind::Word(word)) = self.kind(at) {
            Some(word)
        } else {
            None
        }
    }

    fn spend(&self, amount: usize) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(amount));
        self.fuel.get() > 0
    }

    /// The tokens of `range` that are outside any brackets, openers included.
    fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| {
            Some(self.tokens.get(at)?.partner + 1)
        })
        .take_while(move |at| *at < range.end)
    }

    /// The comma-separated parts inside the bracket at `opener`.
    fn parts(&self, opener: usize) -> Vec<Range<usize>> {
        let closer = self.tokens[opener].partner;
        let mut start = opener + 1;
        let ends = self
            .outermost(start..closer)
            .filter(|&at| self.is(at, b','))
            .chain([closer]);
        ends.map(|end| std::mem::replace(&mut start, end + 1)..end)
            .filter(|part| !part.is_empty())
            .collect()
    }

    fn statement_value(&self, start: usize, depth: usize) -> Node {
        let continues = |at: usize| {
            matches!(
                self.kind(at - 1),
                Some(Kind::Arrow | Kind::Symbol(b'?' | b':' | b'+' | b'|' | b'&' | b'.'))
            )
        };
        let ends = |&at: &usize| {
            let next_statement = at > start
                && self.tokens[at].starts_line
                && self.word(at).is_some()
                && !continues(at);
            next_statement || matches!(self.kind(at), Some(Kind::Symbol(b';' | b',' | b'}' | b')')))
        };
        let end = self
            .outermost(start..self.tokens.len())
            .find(ends)
            .unwrap_or(self.tokens.len());
        self.value(start..end, depth + 1)
    }

    fn value(&self, range: Range<usize>, depth: usize) -> Node {
        let is_cast =
            |&at: &usize| at > range.start && matches!(self.word(at), Some("as" | "satisfies"));
        let range = range.start
            ..self
                .outermost(range.clone())
                .find(is_cast)
                .unwrap_or(range.end);
        if range.is_empty() || depth > limits::DATA_DEPTH || !self.spend(1) {
            return COMPUTED.clone();
        }
        let span = self.tokens[range.start].span.start..self.tokens[range.end - 1].span.end;
        Node {
            span,
            value: self.expression(range, depth + 1),
        }
    }

    fn expression(&self, range: Range<usize>, depth: usize) -> Value {
        let first = range.start;
        let outer: Vec<usize> = self.outermost(range.clone()).collect();
        let last = outer[outer.len() - 1];
        match (&self.tokens[first].kind, outer.len()) {
            (Kind::Text(text), 1) if self.spend(text.len() / 64) => {
                return Value::Text(text.clone());
            }
            (Kind::Word("true"), 1) => return Value::Bool(true),
            (Kind::Word("false"), 1) => return Value::Bool(false),
            (Kind::Word("null" | "undefined"), 1) => return Value::Null,
            (Kind::Word(word), 1) if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                return Value::Number((*word).to_owned());
            }
            (Kind::Symbol(b'{'), 1) => return self.object(first, depth),
            (Kind::Symbol(b'['), 1) => return Value::List(self.list(first, depth)),
            (Kind::Symbol(b'('), 1) => {
                return self
                    .value(first + 1..self.tokens[first].partner, depth)
                    .value;
            }
            (Kind::Word("await"), 2..) => return self.value(first + 1..range.end, depth).value,
            _ => {}
        }
        if let Some(arrow) = outer
            .iter()
            .find(|&&at| self.kind(at) == Some(&Kind::Arrow))
        {
            return self.function(arrow + 1..range.end, depth);
        }
        if outer
            .iter()
            .take(2)
            .any(|&at| self.word(at) == Some("function"))
        {
            return self.function(last..range.end, depth);
        }
        let position = |symbol| outer.iter().copied().find(|&at| self.is(at, symbol));
        if let (Some(question), Some(colon)) = (position(b'?'), position(b':')) {
            return Value::Call(
                EITHER.to_owned(),
                vec![
                    self.value(question + 1..colon, depth),
                    self.value(colon + 1..range.end, depth),
                ],
            );
        }
        let is_call = self.is(last, b'(');
        let chain = &outer[..outer.len() - usize::from(is_call)];
        if is_call && self.is(first, b'[') && self.word(last - 1) == Some("filter") {
            return Value::List(self.list(first, depth));
        }
        let names: Option<Vec<&str>> = chain
            .chunks(2)
            .map(|link| {
                self.word(link[0])
                    .filter(|_| link.get(1).is_none_or(|&dot| self.is(dot, b'.')))
            })
            .collect();
        match names.as_deref() {
            Some(names @ [name, ..]) if is_call => self.call(name, &names.join("."), last, depth),
            Some([name, members @ ..]) => self.variable(name, depth).at(members).value.clone(),
            // `defineConfig<Theme>({…})`
            _ if is_call && self.is(first + 1, b'<') => Value::Call(
                self.word(first).unwrap_or_default().to_owned(),
                self.list(last, depth),
            ),
            _ => Value::Computed,
        }
    }

    fn call(&self, head: &str, name: &str, opener: usize, depth: usize) -> Value {
        let arguments = self.list(opener, depth);
        match arguments.first().and_then(Node::text) {
            Some(specifier) if name == "require" && specifier.starts_with('.') => {
                self.import(specifier, "default", depth).value
            }
            _ if head == name => Value::Call(
                self.import_of(name)
                    .map_or(name, |(specifier, _)| specifier)
                    .to_owned(),
                arguments,
            ),
            _ => Value::Call(name.to_owned(), arguments),
        }
    }

    /// A function stands as a call on what it returns, so that a config written as one can be unwrapped.
    fn function(&self, body: Range<usize>, depth: usize) -> Value {
        let result = if self.is(body.start, b'{') {
            let returned = self
                .outermost(body.start + 1..self.tokens[body.start].partner)
                .find(|&at| self.word(at) == Some("return"));
            returned.map_or_else(
                || COMPUTED.clone(),
                |at| self.statement_value(at + 1, depth),
            )
        } else {
            self.value(body, depth)
        };
        Value::Call("function".to_owned(), vec![result])
    }

    fn list(&self, opener: usize, depth: usize) -> Vec<Node> {
        let mut items = Vec::new();
        for part in self.parts(opener) {
            if self.kind(part.start) != Some(&Kind::Spread) {
                items.push(self.value(part, depth));
                continue;
            }
            match self.value(part.start + 1..part.end, depth) {
                Node {
                    value: Value::List(spread),
                    ..
                } => items.extend(spread),
                other => items.push(other),
            }
        }
        items
    }

    fn object(&self, opener: usize, depth: usize) -> Value {
        let mut entries = Vec::new();
        for part in self.parts(opener) {
            let key_span = self.tokens[part.start].span.clone();
            let entry = |key: &str, node| Entry {
                key: key.to_owned(),
                key_span: key_span.clone(),
                node,
            };
            let rest = part.start + 2..part.end;
            match &self.tokens[part.start].kind {
                Kind::Spread => {
                    let spread = self.value(part.start + 1..part.end, depth);
                    match spread.value {
                        Value::Call(ref name, ref sides)
                            if name == EITHER && !sides.iter().any(Node::is_computed) =>
                        {
                            entries.extend(
                                sides
                                    .iter()
                                    .flat_map(Node::entries)
                                    .map(|side| entry(&side.key, COMPUTED.clone())),
                            );
                        }
                        _ => match unwrapped(spread).value {
                            Value::Map(spread) => entries.extend(spread),
                            _ => entries.push(entry(UNKNOWN_KEYS, COMPUTED.clone())),
                        },
                    }
                }
                Kind::Text(key) => entries.push(entry(key, self.value(rest, depth))),
                Kind::Word(key) if self.is(part.start + 1, b':') => {
                    entries.push(entry(key, self.value(rest, depth)))
                }
                Kind::Word(key) if part.len() == 1 => {
                    entries.push(entry(key, self.variable(key, depth)))
                }
                Kind::Word(key) => entries.push(entry(
                    self.word(part.start + 1).unwrap_or(key),
                    COMPUTED.clone(),
                )),
                _ => entries.push(entry(UNKNOWN_KEYS, COMPUTED.clone())),
            }
        }
        Value::Map(entries)
    }

    fn variable(&self, name: &str, depth: usize) -> Node {
        if depth > limits::DATA_DEPTH || !self.spend(1 + self.tokens.len() / 64) {
            return COMPUTED.clone();
        }
        let mentions: Vec<usize> = (1..self.tokens.len())
            .filter(|&at| self.word(at) == Some(name) && !self.is(at - 1, b'.'))
            .collect();
        let declares = |at: &usize| {
            matches!(
                self.word(at - 1),
                Some("const" | "let" | "var" | "function")
            )
        };
        let mut declarations = mentions.iter().copied().filter(declares);
        let mut node = match (declarations.next(), declarations.next()) {
            (Some(at), None) if self.word(at - 1) == Some("function") => {
                let body = self
                    .outermost(at..self.tokens.len())
                    .find(|&at| self.is(at, b'{'));
                Node {
                    span: 0..0,
                    value: body.map_or(Value::Computed, |body| {
                        self.function(body..body + 1, depth + 1)
                    }),
                }
            }
            (Some(at), None) => {
                match self
                    .outermost(at..self.tokens.len())
                    .find(|&at| self.is(at, b'=') || self.is(at, b';'))
                {
                    Some(equals) if self.is(equals, b'=') => {
                        self.statement_value(equals + 1, depth)
                    }
                    _ => COMPUTED.clone(),
                }
            }
            (None, _) => self.import_of(name).map_or_else(
                || COMPUTED.clone(),
                |(specifier, exported)| self.import(specifier, exported, depth),
            ),
            _ => COMPUTED.clone(),
        };
        for at in mentions.into_iter().filter(|at| !declares(at)) {
            self.forget_if_changed(&mut node, at);
        }
        node
    }

    /// Marks as computed whatever the statement at `at` assigns to or adds to.
    fn forget_if_changed(&self, node: &mut Node, at: usize) {
        let member = self.word(at + 2).filter(|_| self.is(at + 1, b'.'));
        match (member, &mut node.value) {
            (Some("push" | "unshift"), Value::List(items)) => items.push(COMPUTED.clone()),
            (Some(key), Value::Map(entries)) => {
                match entries.iter_mut().rev().find(|entry| entry.key == key) {
                    Some(entry) => self.forget_if_changed(&mut entry.node, at + 2),
                    None if self.assigns(at + 3) => entries.push(Entry {
                        key: key.to_owned(),
                        key_span: 0..0,
                        node: COMPUTED.clone(),
                    }),
                    None => {}
                }
            }
            _ if self.assigns(at + 1)
                || self.is(at + 1, b'[') && self.assigns(self.tokens[at + 1].partner + 1) =>
            {
                *node = COMPUTED.clone()
            }
            _ => {}
        }
    }

    fn assigns(&self, at: usize) -> bool {
        self.is(at, b'=') && !self.is(at + 1, b'=') || self.is(at, b'+') && self.is(at + 1, b'=')
    }

    /// The module that `name` is imported from, and the name that it has there.
    fn import_of<'s>(&'s self, name: &'s str) -> Option<(&'s str, &'s str)> {
        self.spend(self.tokens.len() / 64).then_some(())?;
        self.outermost(0..self.tokens.len())
            .filter(|&at| self.word(at) == Some("import"))
            .find_map(|import| {
                let from = self
                    .outermost(import..self.tokens.len())
                    .take(8)
                    .find(|&at| matches!(self.kind(at), Some(Kind::Text(_))))?;
                let Some(Kind::Text(specifier)) = self.kind(from) else {
                    return None;
                };
                let at = (import + 1..from)
                    .find(|&at| self.word(at) == Some(name) && self.word(at + 1) != Some("as"))?;
                let exported = match self.word(at - 1) {
                    Some("import") => "default",
                    Some("as") => self.word(at - 2)?,
                    _ => name,
                };
                Some((specifier.as_str(), exported))
            })
    }

    fn import(&self, specifier: &str, name: &str, depth: usize) -> Node {
        let target = path::join(path::parent(self.file), specifier)
            .filter(|_| specifier.starts_with('.') && self.spend(500));
        let Some(target) = target else {
            return COMPUTED.clone();
        };
        let stem = target
            .strip_suffix(".js")
            .or(target.strip_suffix(".mjs"))
            .unwrap_or(&target);
        let guesses = EXTENSIONS.iter().flat_map(|extension| {
            [
                format!("{stem}.{extension}"),
                format!("{stem}/index.{extension}"),
            ]
        });
        let file = std::iter::once(target.clone())
            .chain(guesses)
            .find(|file| (self.read)(file).is_some());
        file.map_or_else(
            || COMPUTED.clone(),
            |file| export(&file, name, self.read, self.fuel, depth + 4),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(source: &str) -> Node {
        let shared = "export const shared = defineConfig({ srcDir: 'pages' })";
        default_export("c.ts", &|file| {
            [("c.ts", source), ("shared.ts", shared)]
                .iter()
                .find(|(name, _)| *name == file)
                .map(|(_, text)| text.to_string())
        })
    }

    #[test]
    fn literals_are_found_however_they_are_written() {
        for source in [
            "// srcDir: 'no'\nexport default { /* } */ re: /['}]/, srcDir: `pages` } satisfies Config",
            "const dir = 'pages' as const\nconst config: Config = { srcDir: dir }\nexport default config",
            "const srcDir = \"pages\";\nmodule.exports = wrap(defineConfig<Theme>({ srcDir }));",
            "import { shared } from './shared'\nexport default defineConfig({ ...shared, title: f() })",
            "export default async function make() { const paths = { a: 'pages' }; return { srcDir: paths.a }; }",
            "export default defineConfig(({ mode }) => ({ ...(mode ? { x: 1 } : {}), srcDir: 'pages' }))",
        ] {
            assert_eq!(
                config(source).get("srcDir").text(),
                Some("pages"),
                "{source}"
            );
        }
    }

    #[test]
    fn what_takes_code_to_know_is_computed() {
        for source in [
            "export default { srcDir: process.env.DIR || 'pages' }",
            "export default { srcDir: `${a}/pages` }",
            "export default { srcDir: ci ? 'a' : 'b' }",
            "import base from 'theme'\nexport default { ...base }",
            "const c = { srcDir: 'a' }\nif (ci) c.srcDir = 'b'\nexport default c",
            "const a = b, b = a\nexport default a",
        ] {
            assert!(config(source).get("srcDir").is_computed(), "{source}");
        }
    }
}
