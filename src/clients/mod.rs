//! One description of each agent client: its files, events, tools and answers.
//!
//! The hooks, `init`, the audit and the guard all read these, and name no client themselves. To add a
//! client, describe it in a file here and list it in `CLIENTS`.

pub mod answers;
pub mod claude;
pub mod codex;
mod copilot;
mod cursor;
mod droid;
mod gemini;
mod plugins;
mod qwen;
pub mod settings;
mod vscode;
pub mod wiring;

use std::collections::BTreeSet;

use answers::Answers;
use serde_json::Value;
use settings::{Names, Settings};
use wiring::{HOOKS, Wiring};

use crate::data::{self, Node};
use crate::shell::Dialect;

/// The first that finds its mark in a payload is the sender, so those with the weakest marks come last.
pub static CLIENTS: [&Client; 10] = [
    &plugins::OPENCODE,
    &plugins::PI,
    &cursor::CURSOR,
    &codex::CODEX,
    &qwen::QWEN,
    &droid::DROID,
    &gemini::GEMINI,
    &claude::CLAUDE,
    &vscode::VSCODE,
    &copilot::COPILOT,
];

/// All that is known of one agent client. The hooks, `init`, the audit and the guard all read it.
pub struct Client {
    /// What `init --agent` calls it.
    pub id: &'static str,
    is_sender_of: fn(&Value) -> bool,
    pub tools: Tools,
    /// A call that does not say which lines it wrote then counts for none.
    pub states_what_it_wrote: bool,
    /// Whether its payload can be believed that no hook has blocked in this turn.
    pub marks_first_stop: bool,
    pub answers: Answers,
    /// `None` if it only loads the files of others.
    pub wiring: Option<Wiring>,
    /// What the user must do before the hooks run.
    pub note: Option<&'static str>,
    /// `None` if the audit does not know its settings.
    pub settings: Option<&'static Settings>,
}

#[derive(Clone, Copy)]
pub struct Tools {
    pub writers: Names,
    pub shells: &'static [(&'static str, Dialect)],
    /// If set, every tool but these that names a file is taken to write it.
    pub readers: Option<Names>,
    /// The tool by which an agent ends its work, where no Stop hook can hold it afterwards.
    pub finisher: Option<&'static str>,
}

pub enum ToolKind {
    Writer,
    Shell(Dialect),
    Finisher,
    Other,
}

/// What a tool runs that is named only as a shell.
const SYSTEM_SHELL: Dialect = if cfg!(windows) {
    Dialect::PowerShell
} else {
    Dialect::Posix
};

impl Tools {
    fn kind_of(&self, tool: &str) -> Option<ToolKind> {
        if self.writers.contains(tool) {
            return Some(ToolKind::Writer);
        }
        let (_, dialect) = self.shells.iter().find(|(name, _)| *name == tool)?;
        Some(ToolKind::Shell(*dialect))
    }

    /// Those that can change a file.
    pub fn changing(&self) -> Vec<&'static str> {
        self.writers
            .iter()
            .chain(self.shells.iter().map(|(name, _)| *name))
            .collect()
    }
}

impl Client {
    /// A client that runs another's hooks gives its tools that one's names, so all names count.
    pub fn kind_of(&self, tool: &str) -> ToolKind {
        if self.tools.finisher == Some(tool) {
            return ToolKind::Finisher;
        }
        let mut tables = [self]
            .into_iter()
            .chain(CLIENTS)
            .map(|client| &client.tools);
        match tables.find_map(|tools| tools.kind_of(tool)) {
            Some(kind) => kind,
            None if self
                .tools
                .readers
                .is_some_and(|readers| !readers.contains(tool)) =>
            {
                ToolKind::Writer
            }
            None => ToolKind::Other,
        }
    }
}

/// The payload decides, and not the wiring, since several clients also run Claude Code's hooks. Those
/// that we do not know mostly copy it.
pub fn sender_of(payload: &Value) -> &'static Client {
    let sender = CLIENTS
        .into_iter()
        .find(|client| (client.is_sender_of)(payload));
    sender.unwrap_or(&claude::CLAUDE)
}

/// `part` is in lower case, with forward slashes.
fn transcript_has(payload: &Value, part: &str) -> bool {
    let transcript = payload["transcript_path"].as_str().unwrap_or_default();
    transcript.to_lowercase().replace('\\', "/").contains(part)
}

/// Claude Code's come first, since other clients share its folders.
pub fn audited() -> impl Iterator<Item = &'static Settings> {
    let others = CLIENTS
        .into_iter()
        .filter(|client| client.id != claude::CLAUDE.id);
    [&claude::SETTINGS]
        .into_iter()
        .chain(others.filter_map(|client| client.settings))
}

/// Every file of a project that can wire our hooks or switch them off.
pub fn settings_files() -> BTreeSet<String> {
    let wired = CLIENTS
        .into_iter()
        .filter_map(|client| client.wiring.as_ref());
    let mut files: BTreeSet<String> = wired.map(|wiring| wiring.file().to_owned()).collect();
    for settings in audited() {
        let folder = settings.folders.iter().next().unwrap_or_default();
        let names = settings.settings.iter().filter(|name| !name.contains('*'));
        files.extend(names.map(|name| format!("{folder}/{name}")));
    }
    files
}

/// Stands among the wired hooks for the setting that turns them all off.
pub const ALL_DISABLED: &str = "all hooks";

/// Which of the hooks that keep the gate a file runs. `None` if its client could not read it.
pub fn wired_hooks(file: &str, text: &str) -> Option<BTreeSet<String>> {
    let named_in = |command: &str| -> Vec<String> {
        let gating = HOOKS
            .iter()
            .filter(|hook| hook.is_gating() && command.contains(hook.name()));
        gating.map(|hook| hook.name().to_owned()).collect()
    };
    if !file.ends_with(".json") && !file.ends_with(".toml") {
        return Some(named_in(text).into_iter().collect());
    }
    let settings = data::parse_file(file, text).ok()?;
    let commands = settings
        .get("hooks")
        .descendants()
        .into_iter()
        .filter_map(Node::text);
    let mut hooks: BTreeSet<String> = commands.flat_map(named_in).collect();
    for switch in audited().filter_map(|it| it.file.off_switch.as_ref()) {
        if switch
            .keys
            .iter()
            .fold(&settings, |node, key| node.get(key))
            .is(switch.value)
        {
            hooks.insert(ALL_DISABLED.to_owned());
        }
    }
    Some(hooks)
}

/// Whether any client's settings run this hook. `read` gives a file's text.
pub fn wires(hook: &str, read: impl Fn(&str) -> Option<String>) -> bool {
    let files = settings_files();
    files
        .iter()
        .filter_map(|file| read(file))
        .any(|text| text.contains(hook))
}

/// What `init --agent` takes, sorted.
pub fn wired_ids() -> BTreeSet<&'static str> {
    CLIENTS
        .into_iter()
        .filter(|client| client.wiring.is_some())
        .map(|client| client.id)
        .collect()
}
