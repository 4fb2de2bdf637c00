//! The Markdown of a skill, an agent or a command.

use super::commands::{Evidence, network_programs, scan_line, scan_path};
use super::text::scan_text;
use crate::audit::file::Audit;
use crate::audit::rules::HIDDEN_CONTENT;
use crate::page::{Comment, Page};
use crate::text::Span;
use crate::text::lines::lines_from;

pub fn scan_page(audit: &mut Audit, page: &Page) {
    scan_unrendered(audit, page);
    let body = page.frontmatter.end;
    for (start, line) in lines_from(page.source, body) {
        let span = start..start + line.len();
        if page.is_code(start + line.len().saturating_sub(1)) {
            let command = line.trim_start().trim_start_matches("$ ");
            scan_line(audit, command, &span, Evidence::Shell);
        } else {
            scan_prose(audit, line, &span);
        }
    }
    scan_text(audit, &page.source[body..], &|at| body + at..body + at);
}

fn scan_unrendered(audit: &mut Audit, page: &Page) {
    for Comment { span, text } in &page.comments {
        if !text.is_empty() && !text.starts_with("kbcheck-") {
            audit.report(
                &HIDDEN_CONTENT,
                span,
                "a model reads this comment, and a rendered page does not show it",
                "read it, and remove it if it gives orders",
            );
        }
    }
    for tag in &page.tags {
        if !tag.closing && (tag.is("script") || tag.is("iframe")) {
            audit.report(
                &HIDDEN_CONTENT,
                &tag.span,
                format!(
                    "a rendered page does not show what this `<{}>` holds",
                    tag.name
                ),
                "read it, and remove it unless it is needed",
            );
        }
    }
}

fn scan_prose(audit: &mut Audit, line: &str, span: &Span) {
    let parts: Vec<&str> = line.split('`').collect();
    for (position, part) in parts.iter().enumerate() {
        let is_code_span = position % 2 == 1;
        if is_code_span && part.contains([' ', '/']) {
            // A client runs a span that follows `!`. Any other may be an example of what to avoid.
            let is_run = parts[position - 1].ends_with('!');
            let evidence = if is_run {
                Evidence::Shell
            } else {
                Evidence::Mention
            };
            scan_line(audit, part, span, evidence);
        } else if let Some(command) = network_command_in(part) {
            scan_line(audit, command, span, Evidence::Mention);
        } else {
            for word in part.split_whitespace().filter(|word| word.contains('/')) {
                scan_path(audit, word, span);
            }
        }
    }
}

/// The text from a program such as `curl` on, if an option or an address follows it.
fn network_command_in(prose: &str) -> Option<&str> {
    for program in network_programs() {
        for (at, _) in prose.match_indices(program) {
            let rest = &prose[at + program.len()..];
            let starts_word = !prose[..at].ends_with(char::is_alphanumeric);
            if starts_word && (rest.starts_with(" -") || rest.starts_with(" http")) {
                return Some(&prose[at..]);
            }
        }
    }
    None
}
