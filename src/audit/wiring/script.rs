//! The scripts that a hook's command runs: are they there, and can they be started?

use std::path::{Path, PathBuf};

use super::variables::PROJECT_VARIABLES;
use crate::audit::file::{Audit, fault};
use crate::audit::rules::HOOK_SCRIPT;
use crate::audit::sources::Source;
use crate::audit::trust;
use crate::shell::{self, Command};
use crate::text::{Span, path, quoted};
use crate::workspace;

const SCRIPT_EXTENSIONS: [&str; 11] = [
    "sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1",
];
const RUNNERS: [&str; 7] = ["uv", "bun", "deno", "tsx", "npx", "source", "."];

const BUILT_FOLDERS: [&str; 6] = ["node_modules", "target", "dist", "build", ".venv", "venv"];
const PROBING_PROGRAMS: [&str; 7] = ["cd", "pushd", "[", "[[", "test", "command", "which"];

struct Script<'a> {
    word: &'a str,
    /// It is the program itself, and no interpreter's argument.
    is_run_directly: bool,
}

struct Location {
    file: PathBuf,
    /// It is in the project or plugin, and no build makes it.
    is_own: bool,
}

pub fn check(audit: &mut Audit, line: &str, commands: &[&Command], cwd: &str, span: &Span) {
    // A command that tests for its script, or changes folder first, may know better than we do.
    let may_know_better = line.contains("||")
        || line.contains(" -C ")
        || commands
            .iter()
            .any(|command| PROBING_PROGRAMS.contains(&command.program()));
    for script in commands.iter().flat_map(|command| scripts(command)) {
        let Some(Location { file, is_own }) = locate(audit.source, script.word, cwd) else {
            continue;
        };
        if !file.is_file() {
            let message = format!("the script {} does not exist", quoted(script.word));
            let fault = fault(span, message, "correct the path, or add the script");
            audit.add(&HOOK_SCRIPT, fault.certain_if(is_own && !may_know_better));
            continue;
        }
        if script.is_run_directly {
            check_startable(audit, &file, script.word, span);
        }
        if is_own {
            audit.named_files.push(file);
        }
    }
}

fn scripts(command: &Command) -> Vec<Script<'_>> {
    let mut scripts = Vec::new();
    if let Some(word) = command.words.first()
        && word.contains('/')
    {
        scripts.push(Script {
            word,
            is_run_directly: true,
        });
    }
    let is_interpreter =
        trust::is_interpreter(command.program()) || RUNNERS.contains(&command.program());
    let is_script = |word: &&str| {
        path::has_extension(word, &SCRIPT_EXTENSIONS) && !word.contains([';', '(', '\n', '@'])
    };
    if is_interpreter
        && command.inner.is_empty()
        && let Some(word) = command.operands().into_iter().take(2).find(is_script)
    {
        scripts.push(Script {
            word,
            is_run_directly: false,
        });
    }
    scripts
}

/// Where a word points, if we can tell.
fn locate(source: &Source, word: &str, cwd: &str) -> Option<Location> {
    let local = path_from_owner(source, word, cwd)?;
    if local.contains(['$', '~', '*', '`', '%', '\\']) {
        return None;
    }
    let mut file = workspace::absolute(&source.owner.join(&local));
    let is_built = local.split('/').any(|step| BUILT_FOLDERS.contains(&step));
    let is_own = file.starts_with(&source.owner) && !is_built;
    // A skill's relative path may also start in its own folder.
    let beside = workspace::absolute(&source.file.with_file_name(&local));
    if !source.is_settings() && !file.exists() && beside.exists() {
        file = beside;
    }
    Some(Location { file, is_own })
}

/// Hooks run in the project, which a plugin and the user's own settings do not know.
fn path_from_owner(source: &Source, word: &str, cwd: &str) -> Option<String> {
    let word = word.replacen("$(git rev-parse --show-toplevel)", "$CLAUDE_PROJECT_DIR", 1);
    let has_drive = word.as_bytes().get(1) == Some(&b':');
    if word.starts_with('/') || has_drive {
        // A path of another platform says nothing here.
        return Path::new(&word).is_absolute().then_some(word);
    }
    if source.is_plugin {
        return shell::with_variable(&word, "CLAUDE_PLUGIN_ROOT", ".");
    }
    if source.is_in_home() {
        return None;
    }
    let mut from_project = PROJECT_VARIABLES
        .iter()
        .filter_map(|name| shell::with_variable(&word, name, "."));
    from_project.next().or(Some(format!("{cwd}/{word}")))
}

fn check_startable(audit: &mut Audit, file: &Path, word: &str, span: &Span) {
    if !is_executable(file) {
        return audit.report(
            &HOOK_SCRIPT,
            span,
            format!("the script {} is not executable", quoted(word)),
            "run `chmod +x` on it, and commit that",
        );
    }
    let head = workspace::read_head(file);
    let first_line = head.split('\n').next().unwrap_or_default();
    if first_line.contains("#!")
        && (first_line.ends_with('\r') || first_line.starts_with('\u{feff}'))
    {
        audit.warn(
            &HOOK_SCRIPT,
            span,
            format!(
                "the `#!` line of {} has a CRLF ending or a BOM, so it fails outside Windows",
                quoted(word)
            ),
            "save it with LF line endings and no BOM",
        );
    }
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    file.metadata()
        .is_ok_and(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}
