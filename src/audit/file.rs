//! The audit of one file, to which each check adds what it finds.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::sources::Source;
use crate::finding::{Fault, Rule};
use crate::text::Span;

/// The audit of one file, with the faults found so far.
pub struct Audit<'a> {
    pub source: &'a Source,
    pub faults: Vec<(&'static Rule, Fault)>,
    /// The scripts that its hooks run, and the files of hooks that it names.
    pub named_files: Vec<PathBuf>,
    /// The hooks seen so far in all files, by where they apply and what they do.
    pub seen_hooks: &'a mut BTreeSet<String>,
}

pub fn fault(span: &Span, message: impl Into<String>, help: impl Into<String>) -> Fault {
    Fault::new(span.clone(), "", message, help)
}

impl Audit<'_> {
    pub fn add(&mut self, rule: &'static Rule, fault: Fault) {
        self.faults.push((rule, fault));
    }

    pub fn report(
        &mut self,
        rule: &'static Rule,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.add(rule, fault(span, message, help));
    }

    /// Reports what may be right after all, which never blocks.
    pub fn warn(
        &mut self,
        rule: &'static Rule,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.add(rule, fault(span, message, help).certain_if(false));
    }
}
