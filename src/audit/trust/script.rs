//! A script in any language.

use super::commands::{Evidence, scan_commands, scan_line};
use super::text::scan_text;
use crate::audit::file::Audit;
use crate::shell::{self, SHELLS};
use crate::text::lines::lines_from;
use crate::text::{Span, path, without_bom};

pub fn scan_script(audit: &mut Audit, text: &str, name: &str) {
    let lines: Vec<Span> = lines_from(text, 0)
        .map(|(start, line)| start..start + line.len())
        .collect();
    let first_line = text.lines().next().unwrap_or_default();
    let is_shell = path::has_extension(name, &SHELLS)
        || first_line.contains("#!") && first_line.trim_end().ends_with("sh");
    if is_shell && let Some(commands) = shell::parse(without_bom(text)) {
        let span_of_line = |line: usize| lines.get(line - 1).cloned().unwrap_or_default();
        scan_commands(audit, &commands, &span_of_line, Evidence::Shell);
    } else {
        let evidence = if is_shell {
            Evidence::Shell
        } else {
            Evidence::Mention
        };
        for span in &lines {
            let line = &text[span.clone()];
            if !is_comment(line) {
                scan_line(audit, line, span, evidence);
            }
        }
    }
    scan_text(audit, text, &|at| at..at);
}

fn is_comment(line: &str) -> bool {
    ["#", "*", "//"]
        .iter()
        .any(|opener| line.trim_start().starts_with(opener))
}
