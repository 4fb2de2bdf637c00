//! A script's value together with the files that it was read from.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::module::Module;
use super::{ReadFile, imports, unwrapped};
use crate::data::{NULL, Node};
use crate::limits;
use crate::text::Span;

/// One file of a script. Spans count through all its files, as if they were joined in the order read.
#[derive(Clone)]
pub struct Source {
    pub file: String,
    pub text: Arc<str>,
    pub start: usize,
}

/// What the files of one script share while it is read.
pub struct Loader<'a> {
    read: ReadFile<'a>,
    sources: RefCell<Vec<Source>>,
    /// Values that may still be built: variables can copy each other exponentially.
    pub fuel: Cell<usize>,
}

impl<'a> Loader<'a> {
    pub fn new(read: ReadFile<'a>, fuel: usize) -> Self {
        Self {
            read,
            sources: RefCell::default(),
            fuel: Cell::new(fuel),
        }
    }

    pub fn load(&self, file: &str) -> Option<Source> {
        let mut sources = self.sources.borrow_mut();
        if let Some(known) = sources.iter().find(|source| source.file == file) {
            return Some(known.clone());
        }
        let source = Source {
            file: file.to_owned(),
            text: (self.read)(file)?.into(),
            start: sources
                .last()
                .map_or(0, |last| last.start + last.text.len()),
        };
        sources.push(source.clone());
        Some(source)
    }
}

pub struct Script {
    pub value: Node,
    sources: Vec<Source>,
}

/// Where a string is written, with its quotes.
pub struct Origin<'a> {
    pub file: &'a str,
    pub span: Span,
}

impl Script {
    pub fn absent() -> Self {
        Self {
            value: NULL.clone(),
            sources: Vec::new(),
        }
    }

    /// The file's default export, with wrappers such as `defineConfig(…)` taken off.
    pub fn default_export(file: &str, read: ReadFile) -> Self {
        let loader = Loader::new(read, limits::COPIED_VALUES);
        Self {
            value: unwrapped(imports::export(file, "default", &loader, 0)),
            sources: loader.sources.into_inner(),
        }
    }

    /// The first argument of the first call to a function, named as it is written or by its package.
    pub fn argument_of(function: &str, file: &str, read: ReadFile) -> Option<Self> {
        let loader = Loader::new(read, limits::COPIED_VALUES);
        let source = loader.load(file)?;
        let value = Module::of(&source, &loader).argument_of(function)?;
        Some(Self {
            value,
            sources: loader.sources.into_inner(),
        })
    }

    /// For every call to a function, the list of its arguments.
    pub fn arguments_of(function: &str, file: &str, read: ReadFile) -> Self {
        Self::of_module(file, read, |module| module.arguments_of(function))
    }

    /// The value of a name that the file declares or imports.
    pub fn variable(name: &str, file: &str, read: ReadFile) -> Self {
        Self::of_module(file, read, |module| module.variable(name, 0))
    }

    fn of_module(file: &str, read: ReadFile, value: impl Fn(&Module) -> Node) -> Self {
        let loader = Loader::new(read, limits::COPIED_VALUES);
        let Some(source) = loader.load(file) else {
            return Self::absent();
        };
        let value = value(&Module::of(&source, &loader));
        Self {
            value,
            sources: loader.sources.into_inner(),
        }
    }

    /// `None` for a string that is put together, or is named by a variable.
    pub fn place(&self, node: &Node) -> Option<Origin<'_>> {
        let mut from_last = self.sources.iter().rev();
        let source = from_last.find(|source| source.start <= node.span.start)?;
        let span = node.span.start - source.start..node.span.end - source.start;
        let unquoted = source.text.get(span.start + 1..span.end.checked_sub(1)?)?;
        if unquoted != node.text()? {
            return None;
        }
        Some(Origin {
            file: &source.file,
            span,
        })
    }

    /// How often the files that were read hold this text.
    pub fn mentions(&self, text: &str) -> usize {
        let counts = self.sources.iter().map(|it| it.text.matches(text).count());
        counts.sum()
    }
}
