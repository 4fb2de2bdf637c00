//! What `init` is asked for, and the files that it answers with.

use crate::clients::wiring::{Extra, Hook};
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Preset {
    /// A course of numbered units, with required sections and sources
    Units,
    /// Sources in raw/, pages in wiki/, an index and a log
    Wiki,
}

pub struct Request<'a> {
    pub preset: Option<Preset>,
    pub agents: &'a [String],
    pub extras: &'a [Extra],
    /// Asked with the commands that our hooks could replace.
    pub replaces_scripts: &'a dyn Fn(&[String]) -> bool,
}

pub struct PlannedFile {
    /// From the KB's folder.
    pub path: String,
    pub old: Option<String>,
    pub new: String,
    /// What the file is for.
    pub purpose: String,
}

impl Request<'_> {
    pub fn wants(&self, hook: &Hook) -> bool {
        hook.extra.is_none_or(|extra| self.extras.contains(&extra))
    }
}
