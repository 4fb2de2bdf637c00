//! OpenCode and pi, which run scripts and no commands. Our plugin for each speaks as Claude Code does.

use super::answers::Answers;
use super::settings::Names;
use super::wiring::Wiring;
use super::{Client, Tools, claude};
use crate::shell::Dialect;

pub static OPENCODE: Client = Client {
    id: "opencode",
    is_sender_of: |payload| payload["client"] == "opencode",
    tools: Tools {
        writers: Names("write edit multiedit patch apply_patch"),
        shells: &[("bash", Dialect::Posix)],
        readers: None,
        finisher: None,
    },
    states_what_it_wrote: false,
    answers: Answers {
        can_ask: false,
        ..claude::ANSWERS
    },
    wiring: Some(Wiring::Plugin {
        file: ".opencode/plugins/kbcheck.js",
        source: concat!(include_str!("hooks.js"), "\n", include_str!("opencode.js")),
    }),
    settings: None,
    ..claude::CLAUDE
};

pub static PI: Client = Client {
    id: "pi",
    is_sender_of: |payload| payload["client"] == "pi",
    wiring: Some(Wiring::Plugin {
        file: ".pi/extensions/kbcheck.js",
        source: concat!(include_str!("hooks.js"), "\n", include_str!("pi.js")),
    }),
    ..OPENCODE
};
