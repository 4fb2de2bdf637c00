//! Our hooks, and where a client is told to run them.

#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    SessionStart,
    Prompt,
    BeforeChange,
    AfterChange,
    AfterAnyTool,
    /// Before the tool by which some clients end the agent's work.
    BeforeFinish,
    Stop,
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

pub struct Hook {
    pub extra: Option<Extra>,
    pub moment: Moment,
    /// Bare, since Codex drops `args`.
    pub command: &'static str,
    /// What `init` adds to the command. The hook works without it too.
    option: Option<&'static str>,
    /// Longer than the hook's own deadline.
    pub timeout_seconds: u32,
}

impl Hook {
    pub fn command_line(&self) -> String {
        match self.option {
            Some(option) => format!("{} {option}", self.command),
            None => self.command.to_owned(),
        }
    }

    pub fn name(&self) -> &'static str {
        self.command.trim_end_matches(" --hook")
    }

    /// Whether taking it out loosens the gate.
    pub fn is_gating(&self) -> bool {
        matches!(self.extra, None | Some(Extra::Guard))
    }
}

const fn hook(moment: Moment, command: &'static str, timeout_seconds: u32) -> Hook {
    Hook {
        extra: None,
        moment,
        command,
        timeout_seconds,
        option: None,
    }
}

pub const STOP: Hook = hook(Moment::Stop, "validate_kb --hook", 30);

pub const HOOKS: [Hook; 9] = [
    hook(Moment::SessionStart, "kbcheck hook start", 30),
    hook(Moment::Prompt, "kbcheck hook start", 30),
    Hook {
        option: Some("--edited"),
        ..hook(Moment::AfterChange, "normalize_punctuation", 10)
    },
    hook(Moment::AfterChange, "kbcheck hook review", 10),
    STOP,
    Hook {
        moment: Moment::BeforeFinish,
        ..STOP
    },
    Hook {
        extra: Some(Extra::Guard),
        ..hook(Moment::BeforeChange, "kbcheck hook guard", 10)
    },
    Hook {
        extra: Some(Extra::Context),
        ..hook(Moment::SessionStart, "kbcheck hook context", 30)
    },
    Hook {
        extra: Some(Extra::Log),
        ..hook(Moment::AfterAnyTool, "kbcheck hook log", 10)
    },
];

pub enum Wiring {
    Commands(Commands),
    /// For a client that runs no commands: a script that runs them for it.
    Plugin {
        file: &'static str,
        source: &'static str,
    },
}

impl Wiring {
    pub fn file(&self) -> &'static str {
        match self {
            Self::Commands(Commands { file, .. }) | Self::Plugin { file, .. } => file,
        }
    }
}

/// A settings file that lists shell commands by event.
pub struct Commands {
    pub file: &'static str,
    /// A file of the user's own, whose hooks run too.
    pub personal_file: Option<&'static str>,
    /// An event lists groups, each with a matcher and handlers. If not, it lists handlers, and the file states a version.
    pub has_groups: bool,
    pub events: Events,
    /// A matcher is a regular expression, which would also match part of a name.
    pub anchors_matchers: bool,
    pub project: Project,
    pub windows: Windows,
    pub timeout_key: &'static str,
    pub timeout_units_per_second: u32,
    /// Where a client that loads the file would block if a hook failed, as it does for someone who lacks kbcheck.
    pub fails_closed: &'static [Moment],
}

pub struct Events {
    pub session_start: &'static str,
    pub prompt: &'static str,
    pub before_tool: &'static str,
    pub after_tool: &'static str,
    pub stop: &'static str,
}

/// How a command names the project's folder.
pub enum Project {
    Variable(&'static str),
    /// Hooks run in the session's folder, which may lie deeper.
    AskGit,
    WorkingDirectory,
}

/// How a command is given to PowerShell on Windows.
pub enum Windows {
    /// The one command runs there.
    PowerShell,
    /// It does if the handler's `shell` says so.
    ShellField,
    /// The handler has a second command under this key.
    Key(&'static str),
}

impl Commands {
    pub fn event(&self, hook: &Hook) -> &'static str {
        match hook.moment {
            Moment::SessionStart => self.events.session_start,
            Moment::Prompt => self.events.prompt,
            Moment::BeforeChange | Moment::BeforeFinish => self.events.before_tool,
            Moment::AfterChange | Moment::AfterAnyTool => self.events.after_tool,
            Moment::Stop => self.events.stop,
        }
    }
}
