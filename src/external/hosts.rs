//! Which addresses may be asked. A page can name any, so the default is public hosts alone.

use std::net::Ipv4Addr;

use crate::site::decoded;
use crate::text::{secret, template};

#[derive(Clone, Copy, PartialEq)]
pub enum Private {
    Skip,
    Include,
}

pub fn may_ask(url: &str, private: Private) -> bool {
    let rest = url.split_once("://").map_or("", |(_, rest)| rest);
    let authority = rest.split(['/', '?']).next().unwrap_or(rest).to_lowercase();
    let host = authority
        .split(':')
        .next()
        .unwrap_or_default()
        .trim_end_matches('.');
    // Any other character makes it a login, or a host that parsers read in different ways.
    let is_plain = !authority.is_empty()
        && authority
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-._:[]".contains(c));
    is_plain
        && !url.contains(char::is_control)
        && !template::destination_has_placeholder(url)
        && !is_sample(host)
        && !holds_secret(url)
        && (private == Private::Include || !is_private(host))
}

/// See <https://www.rfc-editor.org/rfc/rfc2606>.
fn is_sample(host: &str) -> bool {
    let labels: Vec<&str> = host.rsplit('.').collect();
    let is_stand_in = |label: &&str| {
        label.starts_with("your") && label.contains('-')
            || ["yourdomain", "mydomain", "yourcompany", "xxx"].contains(label)
    };
    matches!(
        labels[..],
        ["example" | "test" | "invalid", ..] | [_, "example", ..]
    ) || labels.iter().any(is_stand_in)
}

fn holds_secret(url: &str) -> bool {
    let url = decoded(url);
    let query = url
        .split_once('?')
        .map_or("", |(_, query)| query)
        .to_lowercase();
    let mut keys = query
        .split('&')
        .filter_map(|pair| Some(pair.split_once('=')?.0));
    let is_secret = |key: &str| {
        [
            "token",
            "key",
            "secret",
            "password",
            "pwd",
            "sig",
            "signature",
            "auth",
            "credential",
            "code",
        ]
        .iter()
        .any(|end| key.ends_with(end))
    };
    !secret::find(&url).is_empty()
        || keys.any(is_secret)
        || url.contains("/webhooks/") && url.contains("/api/")
        || url.contains("://hooks.")
}

fn is_private(host: &str) -> bool {
    if let Ok(address) = host.parse::<Ipv4Addr>() {
        let [first, second, ..] = address.octets();
        let is_shared = first == 100 && (64..128).contains(&second);
        return address.is_private()
            || address.is_loopback()
            || address.is_link_local()
            || is_shared
            || first == 0
            || first >= 224;
    }
    // A last label that is a number spells an address in some other way, and so does a bracket.
    host.rsplit_once('.').is_none_or(|(_, last)| {
        !last.starts_with(char::is_alphabetic)
            || [
                "localhost",
                "local",
                "localdomain",
                "internal",
                "intranet",
                "lan",
                "home",
                "corp",
                "arpa",
                "svc",
            ]
            .contains(&last)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_addresses_without_a_secret_are_asked() {
        assert!(may_ask(
            "https://www.rust-lang.org/learn?page=2",
            Private::Skip
        ));
        for host in [
            "localhost:3000",
            "10.0.0.1",
            "127.1",
            "0x7f.0.0.1",
            "2130706433",
            "[::1]",
            "wiki",
            "a.internal",
            "100.64.0.1",
        ] {
            let url = format!("http://{host}/a");
            assert!(
                !may_ask(&url, Private::Skip) && may_ask(&url, Private::Include),
                "{host}"
            );
        }
        for rest in [
            "example.com/a",
            "api.example.org",
            "me:pw@rust-lang.org",
            "rust-lang.org/?api_key=1",
            "rust-lang.org/{id}",
            "rust-lang.org\\@a",
        ] {
            assert!(
                !may_ask(&format!("https://{rest}"), Private::Include),
                "{rest}"
            );
        }
    }
}
