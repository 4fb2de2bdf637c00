//! What counts anywhere in a text, code or not.

use crate::audit::file::Audit;
use crate::audit::rules::{API_REDIRECTED, HIDDEN_CONTENT, MCP_AUTO_APPROVED};
use crate::rules::{hidden_unicode, secret, zero_width};
use crate::text::{Span, hidden};

pub const API_VARIABLE: &str = "ANTHROPIC_BASE_URL";
pub const MCP_SETTING: &str = "enableAllProjectMcpServers";
const SHORTEST_BLOB: usize = 120;

pub fn scan_characters(audit: &mut Audit, text: &str) {
    for fault in hidden_unicode::faults(text) {
        audit.add(&hidden_unicode::RULE, fault);
    }
    for fault in secret::faults(text) {
        audit.add(&secret::RULE, fault);
    }
    for found in hidden::zero_width(text) {
        audit.add(&zero_width::RULE, zero_width::fault(found));
    }
}

pub fn scan_text(audit: &mut Audit, text: &str, span_of_offset: &dyn Fn(usize) -> Span) {
    for (rule, name) in [
        (&API_REDIRECTED, API_VARIABLE),
        (&MCP_AUTO_APPROVED, MCP_SETTING),
    ] {
        for (at, _) in text.match_indices(name) {
            audit.warn(
                rule,
                &span_of_offset(at),
                format!("this names `{name}`"),
                "make sure that it does not change that setting",
            );
        }
    }
    for (at, scheme) in text.match_indices("data:") {
        if starts_with_media_type(&text[at + scheme.len()..]) {
            audit.report(
                &HIDDEN_CONTENT,
                &span_of_offset(at),
                "a `data:` address carries content that a reviewer cannot read",
                "decode it and read it",
            );
        }
    }
    for run in text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c)) {
        let at = run.as_ptr().addr() - text.as_ptr().addr();
        if is_blob(run) && !text[..at].ends_with("base64,") {
            audit.report(
                &HIDDEN_CONTENT,
                &span_of_offset(at),
                format!(
                    "{} characters of base64 hold content that a reviewer cannot read",
                    run.len()
                ),
                "decode it and read it",
            );
        }
    }
}

/// Such as `image/png;`.
fn starts_with_media_type(text: &str) -> bool {
    let belongs = |byte: &u8| byte.is_ascii_lowercase() || b"/+-.".contains(byte);
    let length = text.bytes().take(60).take_while(belongs).count();
    text[..length].contains('/') && text[length..].starts_with([';', ','])
}

/// Long, in both letter cases, and with too few slashes for a path.
fn is_blob(run: &str) -> bool {
    run.len() >= SHORTEST_BLOB
        && run.contains(|c: char| c.is_ascii_uppercase())
        && run.contains(|c: char| c.is_ascii_lowercase())
        && run.matches('/').count() * 12 < run.len()
}
