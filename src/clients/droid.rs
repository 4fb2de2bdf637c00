//! Factory Droid 0.215.0, by runs of the client. It has Claude Code's events and answers.

use super::settings::Names;
use super::wiring::{Commands, Project, Windows, Wiring};
use super::{Client, SYSTEM_SHELL, Tools, claude, transcript_has};

pub static DROID: Client = Client {
    id: "droid",
    is_sender_of: |payload| {
        let mode = payload["permission_mode"].as_str().unwrap_or_default();
        transcript_has(payload, "/.factory/") || mode.starts_with("auto-")
    },
    tools: Tools {
        writers: Names("Create Edit MultiEdit ApplyPatch"),
        shells: &[("Execute", SYSTEM_SHELL)],
        readers: None,
        finisher: None,
    },
    states_what_it_wrote: false,
    wiring: Some(Wiring::Commands(Commands {
        file: ".factory/settings.json",
        personal_file: Some(".factory/settings.local.json"),
        project: Project::Variable("FACTORY_PROJECT_DIR"),
        windows: Windows::PowerShell,
        fails_closed: &[],
        ..claude::COMMANDS
    })),
    settings: None,
    ..claude::CLAUDE
};
