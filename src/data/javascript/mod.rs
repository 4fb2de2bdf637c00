//! The literal settings in a JavaScript or TypeScript config. Nothing is run: variables, spreads
//! and relative imports are followed, and whatever else takes code to know is `Computed`.
//!
//! Every `at` and `Tokens` counts tokens, not bytes. Every `depth` counts the values, variables and
//! imports that lead to the one being read, so that a cycle ends.

mod calls;
mod expression;
mod imports;
mod module;
mod operators;
mod script;
mod tokens;
mod variables;

use module::Module;
use script::Loader;
pub use script::Script;

use super::{COMPUTED, Node, Value};
use crate::limits;
use crate::text::{NO_SPAN, Span, path};

/// Reads a file by its path.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Option<String>;

pub const EXTENSIONS: [&str; 6] = ["js", "ts", "mjs", "mts", "cjs", "cts"];

/// The name of the `Call` that holds both sides of a condition.
const EITHER: &str = "?";

/// The name of the `Call` that holds what a function returns.
const FUNCTION: &str = "function";

/// The name of the `Call` that holds a path from the repository's root.
const FILE: &str = "__dirname";

/// The module's default export, with wrappers such as `defineConfig(…)` taken off.
pub fn default_export(file: &str, read: ReadFile) -> Node {
    Script::default_export(file, read).value
}

/// Reads the expression at the start of `range`, such as a JSON document. Nothing is imported.
pub fn literal(source: &str, range: Span) -> Node {
    let loader = Loader::new(&|_| None, range.len() + limits::COPIED_VALUES);
    let module = Module {
        tokens: tokens::split(source, range),
        file: "",
        start: 0,
        loader: &loader,
    };
    module.value(module.rest_of_statement(0), 0)
}

fn either(one: Node, other: Node) -> Value {
    Value::Call(EITHER.to_owned(), vec![one, other])
}

/// The values that a setting may have, one for each way in which its conditions can fall.
pub fn alternatives(node: &Node) -> Vec<&Node> {
    match &node.value {
        Value::Call(name, sides) if name == EITHER => sides.iter().flat_map(alternatives).collect(),
        _ => vec![node],
    }
}

/// What a function returns. Any other value stands for itself.
pub fn returned(node: &Node) -> &Node {
    match &node.value {
        Value::Call(name, result) if name == FUNCTION => result.first().unwrap_or(node),
        _ => node,
    }
}

/// What a list may hold. A list that is computed counts as one computed item.
pub fn possible_items(list: &Node) -> Vec<&Node> {
    let lists = alternatives(list).into_iter();
    let items = lists.flat_map(Node::one_or_many).flat_map(alternatives);
    items
        .filter(|item| !item.is_null() && !item.is(false))
        .collect()
}

/// The package that a value is imported from or made by, or else the function that makes it.
pub fn origin(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Call(name, _) if ![EITHER, FUNCTION, FILE].contains(&name.as_str()) => Some(name),
        _ => None,
    }
}

fn file_at(path: String) -> Value {
    let path = Node {
        span: NO_SPAN,
        value: Value::Text(path),
    };
    Value::Call(FILE.to_owned(), vec![path])
}

fn file_of(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Call(name, arguments) if name == FILE => arguments.first()?.text(),
        _ => None,
    }
}

/// The path that a setting names: as `path.resolve(__dirname, …)` and the like, or as a string from `folder`.
pub fn file_path(node: &Node, folder: &str) -> Option<String> {
    match file_of(node) {
        Some(file) => Some(file.to_owned()),
        None => path::join(folder, node.text()?),
    }
}

/// Takes a call to return the objects that it is given, laid over each other.
fn unwrapped(node: Node) -> Node {
    let Value::Call(name, arguments) = node.value else {
        return node;
    };
    if name == EITHER {
        return COMPUTED.clone();
    }
    let mut objects = arguments
        .into_iter()
        .map(unwrapped)
        .filter(|argument| argument.is_map() || argument.is_computed());
    let Some(mut merged) = objects.next() else {
        return COMPUTED.clone();
    };
    for other in objects.filter(Node::is_map) {
        merged.overlay(other);
    }
    merged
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
            "const a = 'pa', b = 1\nconst c = 'ge'\nexport default { srcDir: `${a}${c}` + 's' }",
            "function dir() { return 'pages' }\nexport default { srcDir: dir() }",
            "const key = 'srcDir'\nexport default { title: <b>it's, here</b>, [key]: 'pages' }",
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
            "function dir() { if (ci) return 'a'; return 'b' }\nexport default { srcDir: dir() }",
            "const dir = (name) => name\nexport default { srcDir: dir('a') }",
        ] {
            assert!(config(source).get("srcDir").is_computed(), "{source}");
        }
    }

    #[test]
    fn paths_are_followed_from_the_file() {
        for written in [
            "path.resolve(__dirname, '..', 'public')",
            "fileURLToPath(new URL('../public', import.meta.url))",
            "join(dirname(fileURLToPath(import.meta.url)), '../public')",
            "require.resolve('../public')",
            "'public'",
        ] {
            let source = format!("export default {{ folder: {written} }}");
            let config = default_export("site/config/a.js", &|_| Some(source.clone()));
            let folder = file_path(config.get("folder"), "site");
            assert_eq!(folder.as_deref(), Some("site/public"), "{written}");
        }
    }

    #[test]
    fn a_list_may_hold_what_conditions_add() {
        let config = config(
            "import a from 'pa'\nimport b from 'pb'\nconst plugins = [a, ci && require('pc')]\n\
             if (ci) plugins.push(b({}))\nexport default { plugins }",
        );
        let items = possible_items(config.get("plugins"));
        let packages: Vec<_> = items.into_iter().filter_map(origin).collect();
        assert_eq!(packages, ["pa", "pc", "pb"]);
    }

    #[test]
    fn a_string_is_placed_in_the_file_that_holds_it() {
        let menu = "export const menu = () => ['/a', '/' + 'b']";
        let read = |file: &str| match file {
            "c.ts" => {
                Some("import { menu } from './m'\nexport default { menu: menu() }".to_owned())
            }
            "m.ts" => Some(menu.to_owned()),
            _ => None,
        };
        let script = Script::default_export("c.ts", &read);
        let items = script.value.get("menu").items();
        let place = script.place(&items[0]).unwrap();
        assert_eq!((place.file, &menu[place.span]), ("m.ts", "'/a'"));
        assert!(script.place(&items[1]).is_none());
    }

    #[test]
    fn a_call_is_found_by_its_name_or_its_package() {
        for source in [
            "const options = { a: 'b' }\nexport const x = make(options)",
            "import other from 'make'\nconst wrap = other({ a: 'b' })",
            "const wrap = require('make')({ a: 'b' })",
        ] {
            let script = Script::argument_of("make", "c.js", &|_| Some(source.to_owned()));
            assert_eq!(script.unwrap().value.get("a").text(), Some("b"), "{source}");
        }
    }
}
