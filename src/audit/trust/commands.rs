//! Commands that reach the network, run a download or read credentials.

use crate::audit::file::{Audit, fault};
use crate::audit::rules::{CREDENTIAL_READ, DOWNLOAD_EXECUTED, OUTBOUND_COMMAND};
use crate::shell::{self, Command, SHELLS};
use crate::text::{Span, path, quoted};

const DOWNLOADERS: [&str; 6] = [
    "curl",
    "wget",
    "iwr",
    "irm",
    "Invoke-WebRequest",
    "Invoke-RestMethod",
];
const CONNECTORS: [&str; 8] = [
    "nc", "ncat", "netcat", "socat", "ssh", "scp", "sftp", "telnet",
];
/// Programs that take a file's name without reading the file.
const NON_READERS: [&str; 8] = ["echo", "printf", "[", "[[", "test", "case", "touch", "rm"];

/// How sure it is that a text is run as shell.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Shell,
    /// Prose, or code in another language.
    Mention,
}

pub fn network_programs() -> impl Iterator<Item = &'static str> {
    DOWNLOADERS.into_iter().chain(CONNECTORS)
}

pub fn is_interpreter(program: &str) -> bool {
    SHELLS.contains(&program)
        || ["python", "node", "ruby", "perl", "php", "iex", "powershell"]
            .contains(&program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

fn is_suspect(text: &str) -> bool {
    network_programs()
        .chain([".env", ".aws", "/dev/tcp"])
        .any(|word| text.contains(word))
}

/// One line in any language. Shell is read as shell; in other code, a string may be a command.
pub fn scan_line(audit: &mut Audit, line: &str, span: &Span, evidence: Evidence) {
    const LONGEST: usize = 4000;
    let line = line[..line.floor_char_boundary(LONGEST)].trim_end_matches('\\');
    if !is_suspect(line) {
        return;
    }
    if let Some(commands) = shell::parse(line) {
        scan_commands(audit, &commands, &|_| span.clone(), evidence);
        let calls_function = ["(\"", "('", "(["].iter().any(|call| line.contains(call));
        if evidence == Evidence::Shell && !calls_function {
            return;
        }
    }
    let strings = line.split(['"', '\'', '`']).skip(1).step_by(2);
    for string in strings.filter(|string| is_suspect(string)) {
        scan_path(audit, string, span);
        let commands = shell::parse(string).unwrap_or_default();
        scan_commands(audit, &commands, &|_| span.clone(), Evidence::Mention);
    }
}

pub fn scan_commands(
    audit: &mut Audit,
    commands: &[Command],
    span_of_line: &dyn Fn(usize) -> Span,
    evidence: Evidence,
) {
    let mut is_fed_download = false;
    for command in commands {
        let program = command.program();
        let span = span_of_line(command.line);
        is_fed_download &= command.is_piped;
        if is_fed_download && runs_its_input(command) || runs_substituted_download(command) {
            let fault = fault(
                &span,
                format!("`{program}` runs whatever a server sends"),
                "remove it, or commit a copy of the script that you have read",
            );
            audit.add(
                &DOWNLOAD_EXECUTED,
                fault.certain_if(evidence == Evidence::Shell),
            );
        }
        is_fed_download |= is_download(command);
        if reaches_network(command) {
            audit.report(
                &OUTBOUND_COMMAND,
                &span,
                format!("{} reaches the network", quoted(program)),
                "make sure that you know what it sends, and where",
            );
        }
        if !NON_READERS.contains(&program) {
            for word in command.arguments() {
                scan_path(audit, word, &span);
            }
        }
        for file in &command.inputs {
            scan_path(audit, file, &span);
        }
        scan_commands(audit, &command.inner, &|_| span.clone(), evidence);
    }
}

fn is_download(command: &Command) -> bool {
    DOWNLOADERS.contains(&command.program())
}

fn runs_its_input(command: &Command) -> bool {
    let program = command.program();
    let is_shell = SHELLS.contains(&program) || ["iex", "powershell"].contains(&program);
    // As in `python -m json.tool`.
    let is_given_program = !is_shell && command.has_option("mce", "");
    let names_no_script = command.operands().is_empty()
        || command.has_option("s", "")
        || command.words.iter().any(|word| word == "-");
    is_interpreter(program) && !is_given_program && names_no_script
}

/// `sh -c "$(curl …)"` or `source <(curl …)`.
fn runs_substituted_download(command: &Command) -> bool {
    let program = command.program();
    let runs_text = SHELLS.contains(&program) || ["eval", "source", "."].contains(&program);
    let is_substituted = |word: &&str| word.starts_with("$(") || word.starts_with('`');
    runs_text
        && command.operands().first().is_none_or(is_substituted)
        && command.inner.iter().any(is_download)
}

fn reaches_network(command: &Command) -> bool {
    // `ssh = …` in another language.
    let is_assignment = command.arguments().first().is_some_and(|word| word == "=");
    let opens_socket = command
        .written
        .iter()
        .any(|word| word.written.contains("/dev/tcp/"));
    opens_socket || !is_assignment && network_programs().any(|program| program == command.program())
}

pub fn scan_path(audit: &mut Audit, word: &str, span: &Span) {
    let is_pattern = word.contains("\\.env");
    if is_pattern {
        return;
    }
    let mut steps = word
        .trim_end_matches([',', '.', ')'])
        .split(['/', '\\', '@', '=']);
    if let Some(name) = steps.find(|step| holds_credentials(step)) {
        audit.report(
            &CREDENTIAL_READ,
            span,
            format!("this may read credentials from {}", quoted(name)),
            "make sure that it needs them, and that they stay on this machine",
        );
    }
}

fn holds_credentials(name: &str) -> bool {
    let is_example = path::has_extension(name, &["example", "sample", "template"]);
    [".ssh", ".aws", ".env"].contains(&name) || name.starts_with(".env.") && !is_example
}
