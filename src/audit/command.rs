//! A hook's command: its variables, and the scripts that it runs.

use std::path::{Path, PathBuf};

use super::rules::{HOOK_SCRIPT, HOOK_VARIABLE};
use super::wiring::Place;
use super::{Audit, trust};
use crate::data::Node;
use crate::shell::{self, Command};
use crate::text::{Span, path, quoted};
use crate::workspace;

const FOLDER_VARIABLES: [&str; 2] = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"];
const SCRIPT_EXTENSIONS: [&str; 11] = [
    "sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1",
];
const RUNNERS: [&str; 7] = ["uv", "bun", "deno", "tsx", "npx", "source", "."];

pub fn check(audit: &mut Audit, handler: &Node, place: &Place) {
    let node = handler.get("command");
    let Some(text) = node.text() else { return };
    let is_exec_form = handler.entry("args").is_some() && place.client.reads_args;
    let words: Vec<&str> = [text]
        .into_iter()
        .chain(handler.get("args").texts())
        .collect();
    let script = if is_exec_form {
        shlex::try_join(words.iter().copied()).unwrap_or_default()
    } else {
        text.to_owned()
    };
    if handler.get("shell").text() == Some("powershell") {
        return trust::scan_line(audit, text, &node.span, true);
    }
    let Some(commands) = shell::parse(&script) else {
        trust::scan_line(audit, text, &node.span, true);
        return audit.report_if_certain(
            false,
            &HOOK_SCRIPT,
            &node.span,
            "the command could not be read as shell",
            "check its quotes and brackets",
        );
    };
    trust::scan_commands(audit, &commands, &|_| node.span.clone(), true);
    trust::scan_text(audit, &script, &|_| node.span.clone());
    let all = shell::flattened(&commands);
    if is_exec_form {
        check_exec_form(audit, &words, &node.span);
    } else {
        check_variables(audit, &all, &node.span, place);
    }
    // A command that tests for its script, or changes folder first, may know better than we do.
    let is_plain = !script.contains("||")
        && !script.contains(" -C ")
        && !all.iter().any(|command| {
            ["cd", "pushd", "[", "[[", "test", "command", "which"].contains(&command.program())
        });
    all.iter()
        .for_each(|command| check_script(audit, command, &node.span, is_plain));
}

fn check_exec_form(audit: &mut Audit, words: &[&str], span: &Span) {
    let runs_shell = shell::SHELLS.contains(&path::file_name(words[0]))
        && words
            .iter()
            .any(|word| word.starts_with('-') && word.ends_with('c'));
    let is_expanded = |word: &str, name: &str| {
        name.starts_with("CLAUDE_P") && word.contains(&format!("${{{name}}}"))
    };
    let is_literal = |word: &&&str| {
        word.starts_with("~/")
            || word.starts_with('$')
                && shell::variable_names(word)
                    .any(|name| !is_expanded(word, name) && !word.contains("${user_config."))
    };
    if let Some(word) = words.iter().filter(|_| !runs_shell).find(is_literal) {
        audit.report(
            &HOOK_VARIABLE,
            span,
            format!(
                "with `args` there is no shell, so {} is not expanded",
                quoted(word)
            ),
            "only `${CLAUDE_PROJECT_DIR}` and a plugin's folders, in braces, are; or drop `args`",
        );
    } else if words[0].contains(' ') && !words[0].contains('/') {
        audit.report(
            &HOOK_SCRIPT,
            span,
            "with `args`, `command` is one program's name, but this has spaces",
            "move the arguments into `args`",
        );
    }
}

fn check_variables(audit: &mut Audit, commands: &[&Command], span: &Span, place: &Place) {
    let words = || commands.iter().flat_map(|command| &command.written);
    let is_set_here = |name: &str| {
        place.env.entry(name).is_some()
            || words().any(|word| word == name || shell::assigned_name(word) == Some(name))
    };
    for (word, variable) in words().flat_map(|word| {
        shell::variables(word)
            .into_iter()
            .map(move |variable| (word, variable))
    }) {
        let name = variable.name;
        let is_plugins = name.starts_with("CLAUDE_PLUGIN_");
        let is_provided = place.client.variables.contains(&name)
            && (!is_plugins
                || audit.source.is_plugin
                || !matches!(audit.source.kind, super::Kind::Settings(_)));
        let names_payload = ["TOOL_", "FILE_PATH", "HOOK_EVENT"]
            .iter()
            .any(|part| name.trim_start_matches("CLAUDE_").starts_with(part));
        let is_doubtful = name.starts_with("CLAUDE_")
            && !name.starts_with("CLAUDE_CODE_")
            && !name.starts_with("CLAUDE_PLUGIN_OPTION_")
            || names_payload;
        if is_provided
            && FOLDER_VARIABLES.contains(&name)
            && !variable.is_quoted
            && shell::assigned_name(word).is_none()
        {
            audit.report_if_certain(
                false,
                &HOOK_VARIABLE,
                span,
                format!("`${name}` is not quoted, so the hook breaks in a path with a space"),
                format!("write `\"${name}\"`"),
            );
        } else if !is_provided && is_doubtful && !variable.has_default && !is_set_here(name) {
            let is_certain =
                names_payload && name.starts_with("CLAUDE_") || FOLDER_VARIABLES.contains(&name);
            let help = if names_payload {
                "read the JSON payload on stdin instead"
            } else {
                "use a variable that the client sets, or a path from the working directory"
            };
            audit.report_if_certain(
                is_certain,
                &HOOK_VARIABLE,
                span,
                format!("{} does not set `${name}` for this hook", place.client.name),
                help,
            );
        }
    }
}

/// Where a word points, if we can tell, and whether that is sure.
fn locate(audit: &Audit, word: &str) -> Option<(PathBuf, bool)> {
    let source = audit.source;
    let is_project = !source.is_plugin && Some(&source.owner) != std::env::home_dir().as_ref();
    let own_variable = FOLDER_VARIABLES[usize::from(source.is_plugin)];
    let word = &word.replacen("$(git rev-parse --show-toplevel)", "$CLAUDE_PROJECT_DIR", 1);
    let expanded =
        shell::with_variable(word, own_variable, ".").filter(|_| is_project || source.is_plugin);
    let local = expanded
        .or_else(|| (is_project || word.starts_with('/')).then(|| word.to_owned()))
        .filter(|word| !word.contains(['$', '~', '*', '`']))?;
    let file = workspace::absolute(&source.owner.join(&local));
    let is_built = local
        .split('/')
        .any(|step| ["node_modules", "target", "dist", "build", ".venv", "venv"].contains(&step));
    // A skill's relative path may also start in its own folder.
    let beside = source
        .file
        .parent()
        .map(|folder| workspace::absolute(&folder.join(&local)))
        .filter(|beside| {
            !file.exists() && beside.exists() && matches!(source.kind, super::Kind::Content)
        });
    let is_sure = file.starts_with(&source.owner) && !is_built;
    Some((beside.unwrap_or(file), is_sure))
}

fn check_script(audit: &mut Audit, command: &Command, span: &Span, is_plain: bool) {
    let run_directly = command
        .words
        .first()
        .filter(|word| word.contains('/'))
        .map(|word| (word.as_str(), true));
    let is_interpreter =
        trust::is_interpreter(command.program()) || RUNNERS.contains(&command.program());
    let is_script = |word: &&str| {
        path::has_extension(word, &SCRIPT_EXTENSIONS) && !word.contains([';', '(', '\n', '@'])
    };
    let interpreted = command
        .operands()
        .into_iter()
        .take(2)
        .find(is_script)
        .filter(|_| is_interpreter && command.inner.is_empty())
        .map(|word| (word, false));
    for (word, is_direct) in run_directly.into_iter().chain(interpreted) {
        let Some((file, is_sure)) = locate(audit, word) else {
            continue;
        };
        if !file.is_file() {
            audit.report_if_certain(
                is_sure && is_plain,
                &HOOK_SCRIPT,
                span,
                format!("the script {} does not exist", quoted(word)),
                "correct the path, or add the script",
            );
        } else if is_direct && !is_executable(&file) {
            audit.report(
                &HOOK_SCRIPT,
                span,
                format!("the script {} is not executable", quoted(word)),
                "run `chmod +x` on it, and commit that",
            );
        } else if is_direct
            && workspace::read_head(&file)
                .split('\n')
                .next()
                .is_some_and(|line| {
                    line.contains("#!") && (line.ends_with('\r') || line.starts_with('\u{feff}'))
                })
        {
            audit.report_if_certain(
                false,
                &HOOK_SCRIPT,
                span,
                format!(
                    "the `#!` line of {} has a CRLF ending or a BOM, so it fails outside Windows",
                    quoted(word)
                ),
                "save it with LF line endings and no BOM",
            );
        }
        audit
            .scripts
            .extend((is_sure && file.is_file()).then_some(file));
    }
}

/// Queues a file of hooks that a plugin's manifest names.
pub fn follow(audit: &mut Audit, name: &str) {
    let file = workspace::absolute(&audit.source.owner.join(name));
    audit
        .scripts
        .extend((file.starts_with(&audit.source.owner) && file.is_file()).then_some(file));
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
