//! PreToolUse: denies a few destructive actions, and asks before the gate itself changes.
//!
//! A seat belt, not a sandbox: it reads what a call plainly says, and cannot see what a program will do.

mod actions;
mod git;

use std::path::Path;

use serde_json::json;

use super::{Answer, Payload};
use crate::config::{BASELINE_NAME, FILE_NAME};
use crate::error::Result;
use crate::text::{path, printable, quoted};
use crate::workspace::{self, Disk, Root};
use actions::Action;

pub const CONSEQUENCE: &str = "the guard did not look at this tool call";

const HOOK_SETTINGS: [&str; 5] = [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/hooks.json",
    ".codex/config.toml",
    "hooks/hooks.json",
];
const READING_TOOLS: [&str; 4] = ["Read", "Grep", "Glob", "NotebookRead"];

/// The stricter compares greater.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Decision {
    Ask(String),
    Deny(String),
}

pub fn run(payload: &Payload) -> Result<Answer> {
    // With a broken config the built-in rules still hold, and the Stop hook reports it.
    let root = payload
        .root()?
        .configured(None)
        .or_else(|_| payload.root())?;
    let actions = match payload.tool_name.as_deref().unwrap_or_default() {
        tool if READING_TOOLS.contains(&tool) => Vec::new(),
        "Bash" => actions::of_script(payload.command(), payload.cwd(), &root),
        _ => payload
            .named_files()
            .into_iter()
            .map(Action::Write)
            .collect(),
    };
    Ok(actions.iter().filter_map(|action| decide(action, &root)).max().map(|decision| {
        let (verdict, reason) = match decision {
            Decision::Ask(reason) => ("ask", reason),
            Decision::Deny(reason) => ("deny", reason),
        };
        let reason = format!("kbcheck: {}", printable(&reason));
        json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "permissionDecision": verdict, "permissionDecisionReason": reason } })
    }))
}

/// `.env` and `.env.local`, but not the examples that people commit.
pub fn is_env_file(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let is_example = name
        .split('.')
        .any(|part| ["example", "sample", "template", "dist"].contains(&part));
    (name == ".env" || name.starts_with(".env."))
        && !is_example
        && !path::is_page(&name)
        && !file.is_dir()
}

fn decide(action: &Action, root: &Root) -> Option<Decision> {
    let name = |file: &Path| quoted(&workspace::shown(&workspace::absolute(file), &root.path()));
    match action {
        Action::Write(file) => on_write(file, root, &name(file)),
        Action::Remove { tree, is_forced } => {
            let inside = gate_files(root).chain(
                root.config
                    .protected
                    .patterns
                    .iter()
                    .map(|pattern| pattern.split('*').next().unwrap_or_default()),
            );
            let held = inside
                .map(|file| root.path().join(file))
                .chain([root.base.join(".git")])
                .filter(|file| file.starts_with(tree) && file.exists());
            let pages = (*is_forced && holds_pages(tree, root)).then(|| {
                Decision::Deny(format!("this would delete {}, which holds pages of the knowledge base. Pages are deleted one by one, by name.", name(tree)))
            });
            pages.or_else(|| {
                held.chain([tree.clone()])
                    .filter_map(|file| on_write(&file, root, &name(&file)))
                    .max()
            })
        }
        Action::Commit(file) => Some(Decision::Deny(format!(
            "this would commit {}, which holds credentials. `git restore --staged` takes it out.",
            quoted(file)
        ))),
        Action::ChangeGate(command) => Some(Decision::Ask(format!(
            "`{command}` changes what the knowledge base's check accepts."
        ))),
    }
}

fn gate_files(root: &Root) -> impl Iterator<Item = &str> {
    [FILE_NAME, BASELINE_NAME]
        .into_iter()
        .chain(HOOK_SETTINGS)
        .chain(root.config.schemas())
}

fn on_write(written: &Path, root: &Root, name: &str) -> Option<Decision> {
    let file = workspace::absolute(written);
    let lower = workspace::shown(&file, Path::new("")).to_lowercase();
    let local = root.name_of(&file).map(|file| root.local(&file));
    let is_schema = root.config.schemas().any(|schema| {
        let schema = workspace::absolute(&root.path().join(schema));
        // A schema may refer to those beside it.
        file == schema || file.parent() == schema.parent() && lower.ends_with(".schema.json")
    });
    if is_env_file(written) || is_env_file(&file) {
        Some(Decision::Deny(format!(
            "{name} holds credentials, so only the user edits it."
        )))
    } else if lower.split('/').any(|step| step == ".git") {
        Some(Decision::Deny(format!(
            "{name} is part of git's own data, which only git commands change."
        )))
    } else if local.is_some_and(|local| root.config.protected.matches(&local)) {
        Some(Decision::Deny(format!(
            "{name} is a protected path in this knowledge base."
        )))
    } else if is_schema
        || [FILE_NAME, BASELINE_NAME]
            .iter()
            .chain(&HOOK_SETTINGS)
            .any(|gate| lower.ends_with(&format!("/{gate}")))
    {
        Some(Decision::Ask(format!(
            "{name} decides what the knowledge base's check accepts."
        )))
    } else {
        None
    }
}

fn holds_pages(tree: &Path, root: &Root) -> bool {
    let name = if root.path().starts_with(tree) {
        Some(root.folder.clone())
    } else {
        root.name_of(tree)
    };
    name.is_some_and(|name| {
        Disk::walk(root).is_ok_and(|(disk, _)| {
            disk.pages()
                .chain(disk.nested.iter().map(String::as_str))
                .any(|page| path::within(&name, page).is_some())
        })
    })
}
