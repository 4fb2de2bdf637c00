//! A hook's command, in shell form or with `args`.

use super::place::Place;
use super::{script, variables};
use crate::audit::file::Audit;
use crate::audit::rules::{HOOK_SCRIPT, HOOK_VARIABLE};
use crate::audit::trust::{self, Evidence};
use crate::data::Node;
use crate::shell;
use crate::text::{Span, path, quoted};

pub fn check(audit: &mut Audit, handler: &Node, place: &Place) {
    let node = handler.get("command");
    let span = &node.span;
    let Some(text) = node.text() else { return };
    if handler.get("shell").text() == Some("powershell") {
        return trust::scan_line(audit, text, span, Evidence::Shell);
    }
    let is_exec_form = handler.entry("args").is_some() && place.client.reads_args;
    let mut words = vec![text];
    words.extend(handler.get("args").texts());
    let line = if is_exec_form {
        shlex::try_join(words.iter().copied()).unwrap_or_default()
    } else {
        text.to_owned()
    };
    let Some(commands) = shell::parse(&line) else {
        trust::scan_line(audit, text, span, Evidence::Shell);
        return audit.warn(
            &HOOK_SCRIPT,
            span,
            "the command could not be read as shell",
            "check its quotes and brackets",
        );
    };
    trust::scan_commands(audit, &commands, &|_| span.clone(), Evidence::Shell);
    trust::scan_text(audit, &line, &|_| span.clone());
    let commands = shell::flattened(&commands);
    if is_exec_form {
        check_exec_form(audit, &words, span);
    } else {
        variables::check(audit, &commands, span, place);
    }
    script::check(audit, &line, &commands, span);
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
    } else if program.contains(' ') && !program.contains('/') {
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
