//! `secret`: private keys and access tokens, as `text::secret` finds them.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::text::{fingerprint, secret};

pub const RULE: Rule = Rule {
    name: "secret",
    severity: Severity::Critical,
    summary: "The text holds a private key or an access token",
    explanation: "Private keys and the token formats of well-known services are found anywhere in a file, code included. \
        Placeholders and vendors' own examples pass. A secret is masked in every output.",
    example: &[(
        "a.md",
        concat!(
            "Sign in with ghp_",
            "R8dK2mQx7LpV4nTz",
            "9WcY3bHf6JsA1eGu5XoN.\n"
        ),
    )],
    repaired: &[("a.md", "Sign in with ghp_YOUR_TOKEN.\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    faults_of(input.page.source, input.page.secrets())
}

/// For text that is no page, or cannot be parsed.
pub fn faults(source: &str) -> Vec<Fault> {
    faults_of(source, &secret::find(source))
}

fn faults_of(source: &str, secrets: &[secret::Secret]) -> Vec<Fault> {
    let fault = |found: &secret::Secret| {
        // Enough to tell two secrets apart in a baseline, and far too little to recover one.
        let mark = fingerprint(&source[found.span.clone()].replace('\r', "")) & 0xff_ffff;
        let help = "replace it with a placeholder, and have its owner revoke it";
        Fault::new(
            found.span.clone(),
            format!("{} {mark:06x}", found.kind),
            format!("this looks like a real {}", found.kind),
            help,
        )
    };
    secrets.iter().map(fault).collect()
}
