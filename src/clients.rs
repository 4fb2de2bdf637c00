//! Where each agent client keeps its hooks.

use std::collections::BTreeSet;

use crate::data::Node;

/// Stands among the wired hooks for the setting that turns them all off.
pub const ALL_DISABLED: &str = "all hooks";

const OUR_HOOKS: [&str; 5] = [
    "validate_kb",
    "normalize_punctuation",
    "kbcheck hook start",
    "kbcheck hook review",
    "kbcheck hook guard",
];

/// From a project's folder.
pub fn settings_files() -> impl Iterator<Item = &'static str> {
    [
        ".claude/settings.json",
        ".claude/settings.local.json",
        ".codex/hooks.json",
        ".cursor/hooks.json",
        ".gemini/settings.json",
        ".github/hooks/kbcheck.json",
        ".github/copilot/settings.json",
    ]
    .into_iter()
}

/// Which of our hooks a client's settings run.
pub fn wired_hooks(settings: &Node) -> BTreeSet<String> {
    let mut hooks = BTreeSet::new();
    for command in settings
        .get("hooks")
        .descendants()
        .into_iter()
        .filter_map(Node::text)
    {
        hooks.extend(
            OUR_HOOKS
                .into_iter()
                .filter(|hook| command.contains(hook))
                .map(str::to_owned),
        );
    }
    if settings.get("disableAllHooks").is(true) {
        hooks.insert(ALL_DISABLED.to_owned());
    }
    hooks
}

/// Whether any client's settings run this hook. `read` gives a file's text.
pub fn wires(hook: &str, read: impl Fn(&str) -> Option<String>) -> bool {
    settings_files()
        .filter_map(read)
        .any(|text| text.contains(hook))
}
