//! `url-dead`: words for an address that lychee found dead. Only `--external` raises it.

use crate::finding::{Fault, Rule, Severity};
use crate::page::Link;
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "url-dead",
    severity: Severity::Medium,
    summary: "A link to another site is dead",
    explanation: "Only `kbcheck check --external` reports it, from the answers that lychee gets. Status 404 or 410 counts, and so does a host that does not exist. \
        Any other failure is counted as not checked.",
    example: &[],
    repaired: &[],
};

/// `answer` completes "… is dead: ".
pub fn fault(address: &Link, answer: &str) -> Fault {
    let message = format!("{} is dead: {answer}", quoted(&address.target));
    Fault::new(
        address.span.clone(),
        address.target.clone(),
        message,
        "find the page's present address, or remove the link",
    )
}
