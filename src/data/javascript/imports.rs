//! What a file exports, and what it imports from the files beside it.

use super::EXTENSIONS;
use super::module::Module;
use super::script::Loader;
use crate::data::{COMPUTED, Node, Value};
use crate::text::{NO_SPAN, path};

/// Reading a file costs as much as building this many values.
const FUEL_FOR_FILE: usize = 500;

/// Where an imported name comes from.
pub struct Import<'a> {
    pub specifier: &'a str,
    pub exported_as: &'a str,
}

pub fn export(file: &str, name: &str, loader: &Loader, depth: usize) -> Node {
    let Some(source) = loader.load(file) else {
        return COMPUTED.clone();
    };
    let module = Module::of(&source, loader);
    if path::has_extension(file, &["json"]) {
        let document = module.value(module.all(), depth);
        return match name {
            "default" => document,
            _ => document.get(name).clone(),
        };
    }
    if name != "default" {
        return module.variable(name, depth);
    }
    match module.all().find_map(|at| module.default_export_start(at)) {
        Some(start) => module.statement_value(start, depth),
        None => COMPUTED.clone(),
    }
}

impl Module<'_> {
    /// Where the value starts, if `export default` or `module.exports =` stands at `at`.
    fn default_export_start(&self, at: usize) -> Option<usize> {
        match self.word(at)? {
            "export" if self.word(at + 1) == Some("default") => Some(at + 2),
            "module" if self.word(at + 2) == Some("exports") && self.is(at + 3, b'=') => {
                Some(at + 4)
            }
            _ => None,
        }
    }

    pub fn import_of<'s>(&'s self, name: &'s str) -> Option<Import<'s>> {
        if !self.spend(1 + self.tokens.len() / 512) {
            return None;
        }
        self.outermost(self.all())
            .filter(|&at| self.opens_import(at))
            .find_map(|keyword| self.import_in_statement(keyword, name))
    }

    /// `import`, or the `export { … } from` that passes an import on.
    fn opens_import(&self, at: usize) -> bool {
        match self.word(at) {
            Some("import") => !self.is(at + 1, b'.') && !self.is(at + 1, b'('),
            Some("export") if self.is(at + 1, b'{') => {
                self.word(self.tokens[at + 1].partner + 1) == Some("from")
            }
            _ => false,
        }
    }

    fn import_in_statement<'s>(&'s self, keyword: usize, name: &'s str) -> Option<Import<'s>> {
        let specifier = self
            .outermost_from(keyword)
            .take(8)
            .find(|&at| self.text(at).is_some())?;
        let at = (keyword + 1..specifier)
            .find(|&at| self.word(at) == Some(name) && self.word(at + 1) != Some("as"))?;
        Some(Import {
            specifier: self.text(specifier)?,
            exported_as: match self.word(at - 1) {
                Some("import") => "default",
                Some("as") => self.word(at - 2)?,
                _ => name,
            },
        })
    }

    /// The value that another file exports as `name`. A package is not read, and stands as a call on nothing.
    pub fn imported(&self, specifier: &str, name: &str, depth: usize) -> Node {
        if !specifier.starts_with('.') {
            return Node {
                span: NO_SPAN,
                value: Value::Call(specifier.to_owned(), Vec::new()),
            };
        }
        match self.load(specifier) {
            Some(file) if self.spend(FUEL_FOR_FILE) => export(&file, name, self.loader, depth + 4),
            _ => COMPUTED.clone(),
        }
    }

    /// A specifier may leave out the extension, or say `.js` for a TypeScript file.
    pub fn load(&self, specifier: &str) -> Option<String> {
        if !self.spend(EXTENSIONS.len()) {
            return None;
        }
        let target = &path::join(self.folder(), specifier)?;
        let stem = target
            .strip_suffix(".js")
            .or(target.strip_suffix(".mjs"))
            .unwrap_or(target);
        let guesses = EXTENSIONS.iter().flat_map(|extension| {
            [
                format!("{stem}.{extension}"),
                format!("{stem}/index.{extension}"),
            ]
        });
        std::iter::once(target.to_owned())
            .chain(guesses)
            .find(|file| self.loader.load(file).is_some())
    }
}
