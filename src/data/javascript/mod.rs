//! The literal settings in a JavaScript or TypeScript config. Nothing is run: variables, spreads
//! and relative imports are followed, and whatever else takes code to know is `Computed`.
//!
//! Every `at` and `Tokens` counts tokens, not bytes. Every `depth` counts the values, variables and
//! imports that lead to the one being read, so that a cycle ends.

mod expression;
mod imports;
mod module;
mod tokens;
mod variables;

use std::cell::Cell;

use super::{COMPUTED, Node, Value};
use crate::limits;
use crate::text::Span;
use module::Module;

/// Reads a file by its path.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Option<String>;

pub const EXTENSIONS: [&str; 6] = ["js", "ts", "mjs", "mts", "cjs", "cts"];

/// The name of the `Call` that holds both sides of a condition.
const EITHER: &str = "?";

/// The module's default export, with wrappers such as `defineConfig(…)` taken off.
pub fn default_export(file: &str, read: ReadFile) -> Node {
    let fuel = Cell::new(limits::COPIED_VALUES);
    unwrapped(imports::export(file, "default", read, &fuel, 0))
}

/// Reads one expression that refers to nothing else, such as a JSON document.
pub fn literal(source: &str, range: Span) -> Node {
    let module = Module {
        tokens: tokens::split(source, range),
        file: "",
        read: &|_| None,
        fuel: &Cell::new(usize::MAX),
    };
    module.value(module.all(), 0)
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
