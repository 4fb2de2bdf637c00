//! What `init` is asked for, and the files that it answers with.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
    Gemini,
    Copilot,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Extra {
    /// Deny destructive actions, and ask before the gate changes
    Guard,
    /// Tell the agent the rules when a session starts
    Context,
    /// Log each tool call
    Log,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Preset {
    /// A course of numbered units, with required sections and sources
    Units,
    /// Sources in raw/, pages in wiki/, an index and a log
    Wiki,
}

pub struct Request<'a> {
    pub preset: Option<Preset>,
    pub agents: &'a [Agent],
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
