//! Signs that a hook, a script or a skill does more than it should. A clean scan proves nothing.

use super::Audit;
use super::rules::{
    API_REDIRECTED, CREDENTIAL_READ, DOWNLOAD_EXECUTED, HIDDEN_CONTENT, MCP_AUTO_APPROVED,
    OUTBOUND_COMMAND,
};
use crate::data::Node;
use crate::page::Page;
use crate::rules::{hidden_unicode, secret, zero_width};
use crate::shell::{self, Command, SHELLS};
use crate::text::lines::lines_from;
use crate::text::{Span, hidden, path, quoted};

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
const API_VARIABLE: &str = "ANTHROPIC_BASE_URL";
const MCP_SETTING: &str = "enableAllProjectMcpServers";
/// Settings whose value is a command that the client runs.
const COMMAND_SETTINGS: [&[&str]; 6] = [
    &["apiKeyHelper"],
    &["awsAuthRefresh"],
    &["awsCredentialExport"],
    &["otelHeadersHelper"],
    &["statusLine", "command"],
    &["fileSuggestion", "command"],
];
const SHORTEST_BLOB: usize = 120;

/// Gives the span to report for a line or an offset.
type Placer<'a> = &'a dyn Fn(usize) -> Span;

pub fn is_interpreter(program: &str) -> bool {
    SHELLS.contains(&program)
        || ["python", "node", "ruby", "perl", "php", "iex", "powershell"]
            .contains(&program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}

/// The host of an address, unless it is this machine.
pub fn remote_host(url: &str) -> Option<&str> {
    let authority = url
        .split_once("://")
        .map_or(url, |(_, rest)| rest)
        .split(['/', '?', '#'])
        .next()?;
    let host = authority.rsplit('@').next()?;
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| !port.ends_with(']'))
        .map_or(host, |(name, _)| name);
    (!["localhost", "127.0.0.1", "[::1]", ""].contains(&name)).then_some(name)
}

pub fn scan_characters(audit: &mut Audit, text: &str) {
    audit.faults.extend(
        hidden_unicode::faults(text)
            .into_iter()
            .map(|fault| (&hidden_unicode::RULE, fault)),
    );
    audit.faults.extend(
        secret::faults(text)
            .into_iter()
            .map(|fault| (&secret::RULE, fault)),
    );
    audit.faults.extend(
        hidden::zero_width(text)
            .into_iter()
            .map(|found| (&zero_width::RULE, zero_width::fault(found))),
    );
}

pub fn scan_settings(audit: &mut Audit, settings: &Node) {
    if let Some(entry) = settings.get("env").entry(API_VARIABLE) {
        let host = entry.node.text().and_then(remote_host);
        if host != Some("api.anthropic.com") {
            let is_project = Some(&audit.source.owner) != std::env::home_dir().as_ref();
            let message = format!(
                "`{API_VARIABLE}` sends every request, with your API key, to {}",
                host.map_or_else(|| "a local program".to_owned(), quoted)
            );
            audit.report_if_certain(
                is_project,
                &API_REDIRECTED,
                &entry.key_span,
                message,
                "remove it, unless that is your own gateway",
            );
        }
    }
    if let Some(entry) = settings
        .entry(MCP_SETTING)
        .filter(|entry| entry.node.is(true))
    {
        audit.report(
            &MCP_AUTO_APPROVED,
            &entry.key_span,
            format!("`{MCP_SETTING}` starts any server in `.mcp.json` without asking"),
            "list the servers that you trust in `enabledMcpjsonServers`",
        );
    }
    for node in COMMAND_SETTINGS.map(|keys| settings.at(keys)) {
        scan_line(audit, node.text().unwrap_or_default(), &node.span, true);
    }
    // JSON escapes hide characters from a scan of the file's own text.
    for node in settings.descendants() {
        if let Some(fault) = node
            .text()
            .and_then(|text| hidden_unicode::faults(text).pop())
        {
            audit.faults.push((
                &hidden_unicode::RULE,
                crate::finding::Fault {
                    span: node.span.clone(),
                    ..fault
                },
            ));
        }
    }
}

pub fn scan_script(audit: &mut Audit, text: &str, name: &str) {
    let lines: Vec<(usize, &str)> = lines_from(text, 0).collect();
    let span_of = |line: usize| {
        lines
            .get(line.saturating_sub(1))
            .map_or(0..0, |(start, text)| *start..start + text.len())
    };
    let is_shell = path::has_extension(name, &SHELLS)
        || lines
            .first()
            .is_some_and(|(_, line)| line.contains("#!") && line.trim_end().ends_with("sh"));
    match is_shell
        .then(|| shell::parse(crate::text::without_bom(text)))
        .flatten()
    {
        Some(commands) => scan_commands(audit, &commands, &span_of, true),
        None => {
            let code = (1..).zip(&lines).filter(|(_, (_, line))| {
                !line.trim_start().starts_with(['#', '*']) && !line.trim_start().starts_with("//")
            });
            code.for_each(|(number, (_, line))| scan_line(audit, line, &span_of(number), is_shell));
        }
    }
    scan_text(audit, text, &|at| at..at);
}

pub fn scan_page(audit: &mut Audit, page: &Page) {
    let source = page.source;
    for (span, _) in page
        .comments
        .iter()
        .filter(|(_, text)| !text.is_empty() && !text.starts_with("kbcheck-"))
    {
        audit.report(
            &HIDDEN_CONTENT,
            span,
            "a model reads this comment, and a rendered page does not show it",
            "read it, and remove it if it gives orders",
        );
    }
    for tag in page
        .tags
        .iter()
        .filter(|tag| !tag.closing && (tag.is("script") || tag.is("iframe")))
    {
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
    for (start, line) in lines_from(source, page.frontmatter.end) {
        let span = start..start + line.len();
        if page.is_code(start + line.len().saturating_sub(1)) {
            scan_line(
                audit,
                line.trim_start().trim_start_matches("$ "),
                &span,
                true,
            );
            continue;
        }
        // Odd parts are code spans. A client runs one that follows `!`; any other may be an example of what to avoid.
        let parts: Vec<&str> = line.split('`').collect();
        for (position, part) in parts.iter().enumerate() {
            let before_address = DOWNLOADERS
                .iter()
                .chain(&CONNECTORS)
                .flat_map(|program| part.match_indices(program))
                .find(|(at, program)| {
                    let rest = &part[at + program.len()..];
                    !part[..*at].ends_with(char::is_alphanumeric)
                        && (rest.starts_with(" -") || rest.starts_with(" http"))
                });
            match before_address {
                _ if position % 2 == 1 && part.contains([' ', '/']) => {
                    scan_line(audit, part, &span, parts[position - 1].ends_with('!'))
                }
                Some((at, _)) => scan_line(audit, &part[at..], &span, false),
                None => part
                    .split_whitespace()
                    .filter(|word| word.contains('/'))
                    .for_each(|word| scan_path(audit, word, &span)),
            }
        }
    }
    scan_text(audit, &source[page.frontmatter.end..], &|at| {
        page.frontmatter.end + at..page.frontmatter.end + at
    });
}

/// One line in any language. Shell is read as shell; in other code, a string may be a command.
pub fn scan_line(audit: &mut Audit, line: &str, span: &Span, is_shell: bool) {
    const LONGEST: usize = 4000;
    let is_suspect = |text: &str| {
        DOWNLOADERS
            .iter()
            .chain(&CONNECTORS)
            .chain(&[".env", ".aws", "/dev/tcp"])
            .any(|word| text.contains(word))
    };
    let line = line[..line.floor_char_boundary(LONGEST)].trim_end_matches('\\');
    if !is_suspect(line) {
        return;
    }
    let whole = shell::parse(line);
    let calls_code = !is_shell
        || whole.is_none()
        || line.contains("(\"")
        || line.contains("('")
        || line.contains("([");
    scan_commands(
        audit,
        &whole.unwrap_or_default(),
        &|_| span.clone(),
        is_shell,
    );
    for text in line
        .split(['"', '\'', '`'])
        .skip(1)
        .step_by(2)
        .filter(|text| calls_code && is_suspect(text))
    {
        scan_path(audit, text, span);
        scan_commands(
            audit,
            &shell::parse(text).unwrap_or_default(),
            &|_| span.clone(),
            false,
        );
    }
}

pub fn scan_commands(audit: &mut Audit, commands: &[Command], span_of: Placer, is_certain: bool) {
    let mut is_fed_download = false;
    for command in commands {
        let (program, span) = (command.program(), span_of(command.line));
        let is_download = |command: &Command| DOWNLOADERS.contains(&command.program());
        is_fed_download &= command.is_piped;
        let is_given_program = !SHELLS.contains(&program)
            && !["iex", "powershell"].contains(&program)
            && command.has_option("mce", "");
        let reads_program_from_stdin = is_interpreter(program)
            && !is_given_program
            && (command.operands().is_empty()
                || command.has_option("s", "")
                || command.words.iter().any(|word| word == "-"));
        let runs_its_text = SHELLS.contains(&program) || ["eval", "source", "."].contains(&program);
        let is_substituted = command
            .operands()
            .first()
            .is_none_or(|word| word.starts_with("$(") || word.starts_with('`'));
        if is_fed_download && reads_program_from_stdin
            || runs_its_text && is_substituted && command.inner.iter().any(is_download)
        {
            audit.report_if_certain(
                is_certain,
                &DOWNLOAD_EXECUTED,
                &span,
                format!("`{program}` runs whatever a server sends"),
                "remove it, or commit a copy of the script that you have read",
            );
        }
        is_fed_download |= is_download(command);
        let is_assignment = command.arguments().first().is_some_and(|word| word == "=");
        if (is_download(command) || CONNECTORS.contains(&program)) && !is_assignment
            || command
                .written
                .iter()
                .any(|word| word.contains("/dev/tcp/"))
        {
            audit.report(
                &OUTBOUND_COMMAND,
                &span,
                format!("{} reaches the network", quoted(program)),
                "make sure that you know what it sends, and where",
            );
        }
        let only_names =
            ["echo", "printf", "[", "[[", "test", "case", "touch", "rm"].contains(&program);
        for word in command
            .arguments()
            .iter()
            .filter(|_| !only_names)
            .chain(&command.inputs)
        {
            scan_path(audit, word, &span);
        }
        scan_commands(audit, &command.inner, &|_| span.clone(), is_certain);
    }
}

fn scan_path(audit: &mut Audit, word: &str, span: &Span) {
    let mut steps = word
        .trim_end_matches([',', '.', ')'])
        .split(['/', '\\', '@', '=']);
    let is_env = |step: &str| {
        (step == ".env" || step.starts_with(".env."))
            && !path::has_extension(step, &["example", "sample", "template"])
    };
    if let Some(name) = steps
        .find(|step| [".ssh", ".aws"].contains(step) || is_env(step))
        .filter(|_| !word.contains("\\.env"))
    {
        audit.report(
            &CREDENTIAL_READ,
            span,
            format!("this may read credentials from {}", quoted(name)),
            "make sure that it needs them, and that they stay on this machine",
        );
    }
}

/// What counts anywhere in a text, code or not.
pub fn scan_text(audit: &mut Audit, text: &str, span_of: Placer) {
    for (rule, name) in [
        (&API_REDIRECTED, API_VARIABLE),
        (&MCP_AUTO_APPROVED, MCP_SETTING),
    ] {
        for (at, _) in text.match_indices(name) {
            audit.report_if_certain(
                false,
                rule,
                &span_of(at),
                format!("this names `{name}`"),
                "make sure that it does not change that setting",
            );
        }
    }
    let is_address = |(at, _): &(usize, &str)| {
        let media_type = text[at + 5..]
            .bytes()
            .take(60)
            .take_while(|byte| byte.is_ascii_lowercase() || b"/+-.".contains(byte));
        let rest = &text[at + 5..];
        let length = media_type.count();
        rest[..length].contains('/') && rest[length..].starts_with([';', ','])
    };
    for (at, _) in text.match_indices("data:").filter(is_address) {
        audit.report(
            &HIDDEN_CONTENT,
            &span_of(at),
            "a `data:` address carries content that a reviewer cannot read",
            "decode it and read it",
        );
    }
    for run in text
        .split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c))
        .filter(|run| run.len() >= SHORTEST_BLOB)
    {
        let at = run.as_ptr().addr() - text.as_ptr().addr();
        let is_mixed = run.contains(|c: char| c.is_ascii_uppercase())
            && run.contains(|c: char| c.is_ascii_lowercase())
            && run.matches('/').count() * 12 < run.len();
        if is_mixed && !text[..at].ends_with("base64,") {
            audit.report(
                &HIDDEN_CONTENT,
                &span_of(at),
                format!(
                    "{} characters of base64 hold content that a reviewer cannot read",
                    run.len()
                ),
                "decode it and read it",
            );
        }
    }
}
