//! Link destinations and URL arithmetic.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::target::Request;
use crate::text::{nfc, path};

/// A destination inside the site, taken apart.
pub struct Destination<'a> {
    /// As written, without query or fragment.
    pub path: &'a str,
    /// As written, and empty if there is none.
    pub fragment: &'a str,
}

impl<'a> Destination<'a> {
    /// `None` for a destination with a scheme or a host.
    pub fn parse(target: &'a str) -> Option<Self> {
        let scheme = target
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
            .count();
        if target.starts_with("//")
            || scheme > 0 && target[scheme..].starts_with(':') && !has_drive_letter(target)
        {
            return None;
        }
        let (path, rest) = target.split_at(target.find(['?', '#']).unwrap_or(target.len()));
        Some(Self {
            path,
            fragment: rest.split_once('#').map_or("", |(_, fragment)| fragment),
        })
    }
}

/// `C:\notes` or `C:/notes`.
pub fn has_drive_letter(target: &str) -> bool {
    matches!(target.as_bytes(), [letter, b':', b'\\' | b'/', next, ..] if letter.is_ascii_alphabetic() && *next != b'/')
}

pub fn decoded(text: &str) -> Cow<'_, str> {
    percent_decode_str(text)
        .decode_utf8()
        .unwrap_or(Cow::Borrowed(text))
}

/// Follows a link as a browser would from the page at `from`: `..` stops at the root.
pub fn follow(from: &str, link: &str) -> String {
    let start = if link.starts_with('/') {
        ""
    } else {
        path::parent(from)
    };
    let mut url = String::with_capacity(start.len() + link.len() + 1);
    for segment in path::segments(start).chain(path::segments(link)) {
        match segment {
            ".." => url.truncate(path::parent(&url).len()),
            name if url.is_empty() => url.push_str(name),
            name => url.extend(["/", name]),
        }
    }
    url
}

/// The URL that a request asks for, unless it is relative to a page whose own URL is unknown.
pub fn requested(request: Request) -> Option<String> {
    if request.is_rooted() {
        return Some(follow("", request.path));
    }
    Some(follow(request.from_url?, request.path))
}

pub const NO_OWN_URL: &str = "it is relative to a page whose URL the build decides";

/// Joins parts that may be empty or have slashes at either end.
pub fn of(parts: &[&str]) -> String {
    nfc(&follow("", &parts.join("/"))).into_owned()
}

/// The URL of the page that is built into this HTML file.
pub fn without_html(url: &str) -> &str {
    let url = url.strip_suffix(".html").unwrap_or(url);
    if path::file_name(url) == "index" {
        path::parent(url)
    } else {
        url
    }
}

pub fn without_base<'a>(base: &str, url: &'a str) -> Option<&'a str> {
    if url == base {
        Some("")
    } else {
        path::within(base, url)
    }
}

/// The path of a full address such as `https://example.org/docs/`.
pub fn path_of(address: &str) -> String {
    let after_host = address
        .split_once("//")
        .map(|(_, rest)| rest.split_once('/').map_or("", |(_, path)| path));
    of(&[after_host.unwrap_or(address)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trailing_slash_makes_links_start_one_level_deeper() {
        assert_eq!(follow("a/b", "c"), "a/c");
        assert_eq!(follow("a/b/", "c"), "a/b/c");
        assert_eq!(follow("a/b/", "../../../c/"), "c");
        assert_eq!(follow("a/b/", "/c"), "c");
    }

    #[test]
    fn only_destinations_without_scheme_or_host_are_ours() {
        assert!(Destination::parse("mailto:a@example.org").is_none());
        assert!(Destination::parse("//example.org/a").is_none());
        let ours = Destination::parse("a/b:c.md?plain=1#top").unwrap();
        assert_eq!((ours.path, ours.fragment), ("a/b:c.md", "top"));
    }
}
