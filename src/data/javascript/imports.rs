//! What a file exports, and what it imports from the files beside it.

use std::cell::Cell;

use super::module::Module;
use super::{EXTENSIONS, ReadFile, tokens};
use crate::data::{COMPUTED, Node};
use crate::text::{bom_length, path};

/// Reading a file costs as much as building this many values.
const FUEL_FOR_FILE: usize = 500;

/// Where an imported name comes from.
pub struct Import<'a> {
    pub specifier: &'a str,
    pub exported_as: &'a str,
}

pub fn export(file: &str, name: &str, read: ReadFile, fuel: &Cell<usize>, depth: usize) -> Node {
    let Some(source) = read(file) else {
        return COMPUTED.clone();
    };
    let module = Module {
        tokens: tokens::split(&source, bom_length(&source)..source.len()),
        file,
        read,
        fuel,
    };
    if path::has_extension(file, &["json"]) {
        return module.value(module.all(), depth);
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
        if !self.spend(self.tokens.len() / 64) {
            return None;
        }
        self.outermost(self.all())
            .filter(|&at| self.word(at) == Some("import"))
            .find_map(|keyword| self.import_in_statement(keyword, name))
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

    /// The value that another file exports as `name`. Packages are not read.
    pub fn imported(&self, specifier: &str, name: &str, depth: usize) -> Node {
        if specifier.starts_with('.')
            && let Some(target) = path::join(path::parent(self.file), specifier)
            && self.spend(FUEL_FOR_FILE)
            && let Some(file) = self.resolve(&target)
        {
            return export(&file, name, self.read, self.fuel, depth + 4);
        }
        COMPUTED.clone()
    }

    /// A specifier may leave out the extension, or say `.js` for a TypeScript file.
    fn resolve(&self, target: &str) -> Option<String> {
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
            .find(|file| (self.read)(file).is_some())
    }
}
