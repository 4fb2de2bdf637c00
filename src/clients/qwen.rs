//! Qwen Code 0.24.4, by runs of the client. It has Claude Code's events and answers, and Gemini CLI's tools.

use super::settings::Names;
use super::wiring::{Commands, Project, Windows, Wiring};
use super::{Client, SYSTEM_SHELL, Tools, claude};

pub static QWEN: Client = Client {
    id: "qwen",
    is_sender_of: |payload| {
        payload.get("timestamp").is_some() && payload.get("permission_mode").is_some()
    },
    tools: Tools {
        writers: Names("write_file edit"),
        shells: &[("run_shell_command", SYSTEM_SHELL)],
        readers: None,
        finisher: None,
    },
    states_what_it_wrote: false,
    wiring: Some(Wiring::Commands(Commands {
        file: ".qwen/settings.json",
        personal_file: None,
        anchors_matchers: true,
        project: Project::WorkingDirectory,
        windows: Windows::ShellField,
        fails_closed: &[],
        ..claude::COMMANDS
    })),
    settings: None,
    ..claude::CLAUDE
};
