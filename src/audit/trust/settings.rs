//! Settings that redirect the client, or have it run something.

use super::commands::{Evidence, scan_line};
use super::text::{API_VARIABLE, MCP_SETTING};
use crate::audit::file::{Audit, fault};
use crate::audit::rules::{API_REDIRECTED, MCP_AUTO_APPROVED};
use crate::data::{Entry, Node};
use crate::rules::hidden_unicode;
use crate::text::quoted;

/// Settings whose value is a command that the client runs.
const COMMAND_SETTINGS: [&[&str]; 6] = [
    &["apiKeyHelper"],
    &["awsAuthRefresh"],
    &["awsCredentialExport"],
    &["otelHeadersHelper"],
    &["statusLine", "command"],
    &["fileSuggestion", "command"],
];

pub fn scan_settings(audit: &mut Audit, settings: &Node) {
    if let Some(entry) = settings.get("env").entry(API_VARIABLE) {
        scan_api_address(audit, entry);
    }
    if let Some(entry) = settings.entry(MCP_SETTING)
        && entry.node.is(true)
    {
        audit.report(
            &MCP_AUTO_APPROVED,
            &entry.key_span,
            format!("`{MCP_SETTING}` starts any server in `.mcp.json` without asking"),
            "list the servers that you trust in `enabledMcpjsonServers`",
        );
    }
    for node in COMMAND_SETTINGS.map(|keys| settings.at(keys)) {
        scan_line(
            audit,
            node.text().unwrap_or_default(),
            &node.span,
            Evidence::Shell,
        );
    }
    // JSON escapes hide characters from a scan of the file's own text.
    for node in settings.descendants() {
        if let Some(mut fault) = hidden_unicode::faults(node.text().unwrap_or_default()).pop() {
            fault.span = Some(node.span.clone());
            audit.add(&hidden_unicode::RULE, fault);
        }
    }
}

fn scan_api_address(audit: &mut Audit, entry: &Entry) {
    let receiver = match entry.node.text().and_then(remote_host) {
        Some("api.anthropic.com") => return,
        Some(host) => quoted(host),
        None => "a local program".to_owned(),
    };
    let fault = fault(
        &entry.key_span,
        format!("`{API_VARIABLE}` sends every request, with your API key, to {receiver}"),
        "remove it, unless that is your own gateway",
    );
    audit.add(
        &API_REDIRECTED,
        fault.certain_if(!audit.source.is_in_home()),
    );
}

/// The host of an address, unless it is this machine.
pub fn remote_host(url: &str) -> Option<&str> {
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    let authority = after_scheme.split(['/', '?', '#']).next()?;
    let host_and_port = authority.rsplit('@').next()?;
    let host = match host_and_port.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => host,
        _ => host_and_port,
    };
    match host {
        "localhost" | "127.0.0.1" | "[::1]" | "" => None,
        remote => Some(remote),
    }
}
