//! The command lines. A first word that names a command is always that command, never a path.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use super::mv::Arguments;
use super::reorganise::Remove;
use crate::clients::wiring::Extra;
use crate::finding::Severity;
use crate::report::Format;
use crate::setup::Preset;
use crate::{clients, shell};

/// Keeps a Markdown knowledge base correct while agents and people edit it
#[derive(Parser)]
#[command(name = "kbcheck", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 if nothing fails, 1 on a CRITICAL or HIGH finding or a pending change, 2 on an error."
)]
pub struct Kbcheck {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Say on stderr why each verdict is what it is
    #[arg(long, global = true)]
    pub verbose: bool,
    #[command(flatten)]
    pub check: Check,
}

/// PostToolUse hook: formats the file that the JSON payload on stdin names. Given paths, it is `kbcheck fmt`
#[derive(Parser)]
#[command(name = "normalize_punctuation", version)]
pub struct NormalizePunctuation {
    /// As a hook, change only the lines that the call wrote
    #[arg(long, conflicts_with = "Fmt")]
    pub edited: bool,
    /// As a hook, do nothing without a kbcheck.toml
    #[arg(long, conflicts_with = "Fmt")]
    pub if_configured: bool,
    #[command(flatten)]
    pub fmt: Fmt,
}

/// With --hook, the Stop hook that blocks while CRITICAL or HIGH findings remain. Without it, `kbcheck check`
#[derive(Parser)]
#[command(name = "validate_kb", version)]
pub struct ValidateKb {
    /// Read a hook payload on stdin, and answer in JSON
    #[arg(long, conflicts_with_all = ["paths", "format", "fail_on", "statistics", "no_baseline", "config", "since", "fixing", "external", "staged"])]
    pub hook: bool,
    /// With --hook, do nothing without a kbcheck.toml
    #[arg(long, requires = "hook")]
    pub if_configured: bool,
    #[command(flatten)]
    pub check: Check,
}

#[derive(Subcommand)]
pub enum Command {
    /// Validate pages (the default)
    Check(Check),
    /// Normalize punctuation in place
    Fmt(Fmt),
    /// Move pages, images, folders or a section, and rewrite every reference to them
    Mv(Arguments),
    /// Append pages to another, remove them, and rewrite the links to them
    Merge(super::reorganise::Merge),
    /// Remove pages that nothing links to, or send their links elsewhere
    Rm(Remove),
    /// Reword a heading, and rewrite the links to it
    RenameHeading(super::rename_heading::Arguments),
    /// Show the knowledge base's health, as a web page or in Markdown
    Report(super::report::Arguments),
    /// List what points to a page or heading and what it points to, or else every link
    Links(super::links::Arguments),
    /// Run the language server for an editor
    Server {
        /// Talk on stdin and stdout, as it does in any case
        #[arg(long)]
        stdio: bool,
    },
    /// Write a config, a schema, a baseline and the hook wiring
    Init(Init),
    /// Accept today's blocking findings, so that only new ones block
    Baseline(Baseline),
    /// Check hook settings, and scan hooks, skills and agents before you trust them
    Audit(Audit),
    /// List the rules
    Rules,
    /// Explain a rule, with an example
    Explain { rule: String },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Run a hook on the JSON payload from stdin
    Hook {
        #[command(subcommand)]
        hook: Hook,
        /// Do nothing without a kbcheck.toml
        #[arg(long, global = true)]
        if_configured: bool,
    },
}

#[derive(Subcommand)]
pub enum Hook {
    /// SessionStart and UserPromptSubmit: record the findings that the agent inherits
    Start,
    /// PostToolUse: tell the agent what its last call broke
    Review,
    /// PreToolUse: deny destructive actions, and ask before the gate changes
    Guard,
    /// SessionStart: tell the agent what this knowledge base requires
    Context {
        /// Also export this variable to the agent's shell
        #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
        env: Vec<(String, String)>,
    },
    /// PostToolUse: append the call to .claude/logs/tools.jsonl
    Log,
}

#[derive(Args)]
#[command(group(ArgGroup::new("fixing").multiple(true)))]
pub struct Check {
    /// Files or folders to report on. Links are resolved against the whole knowledge base [default: all of it]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    /// Report only what is new since the merge base with this git revision, uncommitted work included
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
    /// Apply the fixes that are certain, then report what is left
    #[arg(long, group = "fixing")]
    pub fix: bool,
    /// Write nothing; print the fixes as a unified diff, and exit 1 if there are any
    #[arg(long, group = "fixing", conflicts_with_all = ["format", "statistics"])]
    pub diff: bool,
    /// With --fix or --diff, take the guesses too
    #[arg(long, requires = "fixing")]
    pub unsafe_fixes: bool,
    /// Also ask lychee whether the links to other sites are dead
    #[arg(long)]
    pub external: bool,
    /// With --external, also ask about localhost and private networks
    #[arg(long, requires = "external")]
    pub include_private: bool,
    /// Judge the files as git's index has them, and report only what is new since HEAD
    #[arg(long, conflicts_with = "fixing")]
    pub staged: bool,
    /// Also show the findings that the baseline accepts
    #[arg(long)]
    pub no_baseline: bool,
    /// Read this file instead of kbcheck.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Args)]
pub struct Audit {
    /// Projects, plugins, skills or single files [default: this project]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Output {
    /// How to print the findings
    #[arg(long, value_enum, default_value = "full", ignore_case = true)]
    pub format: Format,
    /// Exit 1 on a finding of this severity or worse
    #[arg(
        long,
        value_enum,
        value_name = "SEVERITY",
        default_value = "high",
        ignore_case = true
    )]
    pub fail_on: Threshold,
    /// Count the findings of each rule instead of listing them
    #[arg(long)]
    pub statistics: bool,
    /// List every finding, the cosmetic ones and those that share a cause too
    #[arg(long)]
    pub all: bool,
    /// Report only the findings of these rules
    #[arg(long = "rule", value_name = "NAME", value_delimiter = ',', value_parser = super::rule_name)]
    pub rules: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Threshold {
    Critical,
    High,
    Medium,
    Low,
}

impl Threshold {
    pub fn severity(self) -> Severity {
        match self {
            Self::Critical => Severity::Critical,
            Self::High => Severity::High,
            Self::Medium => Severity::Medium,
            Self::Low => Severity::Low,
        }
    }
}

#[derive(Args)]
pub struct Fmt {
    /// Files or folders, or `-` to filter stdin [default: the whole knowledge base]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Write nothing; list the pages that would change, and exit 1 if there are any
    #[arg(long)]
    pub check: bool,
    /// Write nothing; print the changes as a unified diff, and exit 1 if there are any
    #[arg(long)]
    pub diff: bool,
    /// Change only lines that are new since the merge base with this git revision
    #[arg(long, value_name = "REV", conflicts_with = "stdin_filename")]
    pub since: Option<String>,
    /// The page that stdin stands for, which decides its site and settings
    #[arg(long, value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,
    /// Read this file instead of kbcheck.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Args)]
pub struct Init {
    /// Start from ready-made rules instead of the pages' own habits
    #[arg(long, value_enum, ignore_case = true)]
    pub preset: Option<Preset>,
    /// The clients to wire
    #[arg(
        long,
        value_parser = clap::builder::PossibleValuesParser::new(clients::wired_ids()), value_delimiter = ',', default_value = "claude",
        ignore_case = true
    )]
    pub agent: Vec<String>,
    /// Optional hooks to wire as well
    #[arg(
        long,
        value_enum,
        value_delimiter = ',',
        value_name = "HOOKS",
        ignore_case = true
    )]
    pub with: Vec<Extra>,
    /// Remove the wiring of normalize_punctuation.py and validate_kb.py without asking
    #[arg(long)]
    pub replace_scripts: bool,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Baseline {
    /// Only remove the findings that have been repaired
    #[arg(long)]
    pub prune: bool,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let name = shell::assigned_name(text)
        .ok_or("expected NAME=VALUE, with a name of letters, digits and underscores")?;
    Ok((name.to_owned(), text[name.len() + 1..].to_owned()))
}

impl Output {
    pub fn selects(&self, rule: &str) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|name| name == rule)
    }
}
