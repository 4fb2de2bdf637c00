//! A hook's command, in shell form or with `args`.

use super::trigger::Trigger;
use super::{script, variables};
use crate::audit::file::Audit;
use crate::audit::rules::{HOOK_SCRIPT, HOOK_VARIABLE};
use crate::audit::trust::{self, Evidence};
use crate::clients::settings::Field;
use crate::data::Node;
use crate::shell::{self, Command};
use crate::text::{Span, path, quoted};

pub fn check(audit: &mut Audit, handler: &Node, trigger: &Trigger) {
    let rules = &trigger.client.handlers;
    let fields = || rules.types.iter().flat_map(|kind| rules.fields_of(kind));
    let has_arguments =
        fields().any(|(name, field)| field == Field::Arguments && handler.entry(name).is_some());
    let is_for_windows = handler.get("shell").text() == Some("powershell");
    for (name, field) in fields() {
        let node = handler.get(name);
        let Some(text) = node.text() else { continue };
        match field {
            Field::Program => check_program(audit, handler, text, &node.span),
            Field::Command if has_arguments => check_program(audit, handler, text, &node.span),
            Field::Command if !is_for_windows => check_line(audit, handler, node, trigger),
            Field::Command | Field::WindowsCommand => {
                trust::scan_line(audit, text, &node.span, Evidence::Shell)
            }
            _ => {}
        }
    }
}

fn check_line(audit: &mut Audit, handler: &Node, line: &Node, trigger: &Trigger) {
    let text = line.text().unwrap_or_default();
    if let Some(commands) = scanned(audit, handler, text, &line.span) {
        variables::check(audit, &shell::flattened(&commands), &line.span, trigger);
    }
}

fn check_program(audit: &mut Audit, handler: &Node, program: &str, span: &Span) {
    let mut words = vec![program];
    words.extend(handler.get("args").texts());
    let line = shlex::try_join(words.iter().copied()).unwrap_or_default();
    if scanned(audit, handler, &line, span).is_some() {
        check_exec_form(audit, &words, span);
    }
}

/// The commands of a line, once they are scanned for trust and for their scripts.
fn scanned(audit: &mut Audit, handler: &Node, line: &str, span: &Span) -> Option<Vec<Command>> {
    let Some(commands) = shell::parse(line) else {
        trust::scan_line(audit, line, span, Evidence::Shell);
        audit.warn(
            &HOOK_SCRIPT,
            span,
            "the command could not be read as shell",
            "check its quotes and brackets",
        );
        return None;
    };
    trust::scan_commands(audit, &commands, &|_| span.clone(), Evidence::Shell);
    trust::scan_text(audit, line, &|_| span.clone());
    let cwd = handler.get("cwd").text().unwrap_or(".");
    script::check(audit, line, &shell::flattened(&commands), cwd, span);
    Some(commands)
}

fn check_exec_form(audit: &mut Audit, words: &[&str], span: &Span) {
    let program = words[0];
    let runs_shell = shell::SHELLS.contains(&path::file_name(program))
        && words
            .iter()
            .any(|word| word.starts_with('-') && word.ends_with('c'));
    if !runs_shell && let Some(word) = words.iter().find(|word| needs_shell(word)) {
        audit.report(
            &HOOK_VARIABLE,
            span,
            format!(
                "with `args` there is no shell, so {} is not expanded",
                quoted(word)
            ),
            "only `${CLAUDE_PROJECT_DIR}` and a plugin's folders, in braces, are; or drop `args`",
        );
    } else if program.contains(' ') && !program.contains(['/', '\\']) {
        audit.report(
            &HOOK_SCRIPT,
            span,
            "with `args`, `command` is one program's name, but this has spaces",
            "move the arguments into `args`",
        );
    }
}

/// The word starts with `~` or a variable, and the client does not fill that in.
fn needs_shell(word: &str) -> bool {
    if !word.starts_with('$') || word.contains("${user_config.") {
        return word.starts_with("~/");
    }
    let is_filled_in =
        |name: &str| name.starts_with("CLAUDE_P") && word.contains(&format!("${{{name}}}"));
    !shell::variable_names(word).all(is_filled_in)
}
