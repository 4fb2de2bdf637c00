//! What stops a site's template engine before Markdown is read, or Vue's compiler after it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Page;
use crate::text::{Span, covers};

/// What a site runs over a page. Each list has the names that the site defines, if all are known.
#[derive(Clone, Copy)]
pub enum Engine<'a> {
    Liquid { tags: Option<&'a [String]> },
    Shortcodes { names: Option<&'a [String]> },
    Vue,
}

pub struct Problem<'a> {
    pub span: Span,
    pub name: &'a str,
    pub kind: ProblemKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    /// `name` is its opening marks.
    Unterminated,
    Unclosed,
    Unopened,
    Unknown,
}

pub fn problems<'a>(page: &Page<'a>, engine: Engine) -> Vec<Problem<'a>> {
    match engine {
        Engine::Liquid { tags } => liquid(page, tags),
        Engine::Shortcodes { names } => shortcodes(page, names),
        Engine::Vue => elements(page),
    }
}

fn first_word(inside: &str) -> &str {
    let inside = inside.trim_start_matches(['-', ' ', '\t', '\r', '\n']);
    &inside[..inside
        .find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(inside.len())]
}

/// Liquid stops at its first error, and reads code too.
/// See <https://github.com/Shopify/liquid/blob/4-0-stable/lib/liquid/block_body.rb>.
fn liquid<'a>(page: &Page<'a>, site_tags: Option<&[String]>) -> Vec<Problem<'a>> {
    const BLOCKS: [&str; 10] = [
        "if",
        "unless",
        "case",
        "for",
        "tablerow",
        "capture",
        "highlight",
        "ifchanged",
        "raw",
        "comment",
    ];
    const OTHERS: &str = "else elsif when assign break continue cycle increment decrement include include_relative link post_url";
    let source = page.source;
    let mut open: Vec<Problem> = Vec::new();
    let mut at = page.frontmatter.end;
    while let Some(offset) = source[at..].find('{') {
        let start = at + offset;
        let rest = &source[start..];
        let problem = |length: usize, name, kind| Problem {
            span: start..start + length,
            name,
            kind,
        };
        let verbatim = open
            .last()
            .map(|block| block.name)
            .filter(|name| matches!(*name, "raw" | "comment"));
        at = start + 1;
        if let Some(block) = verbatim {
            if rest
                .strip_prefix("{%")
                .is_some_and(|it| first_word(it).strip_prefix("end") == Some(block))
            {
                open.pop();
            }
        } else if rest.starts_with("{{") {
            match rest.find('}').filter(|&end| rest[end..].starts_with("}}")) {
                Some(end) => at = start + end + 2,
                None => return vec![problem(2, "{{", ProblemKind::Unterminated)],
            }
        } else if let Some(inside) = rest.strip_prefix("{%") {
            let Some(length) = inside.find("%}").map(|end| end + 4) else {
                return vec![problem(2, "{%", ProblemKind::Unterminated)];
            };
            at = start + length;
            let name = first_word(inside);
            if BLOCKS.contains(&name) {
                open.push(problem(length, name, ProblemKind::Unclosed));
            } else if let Some(block) = name
                .strip_prefix("end")
                .filter(|block| BLOCKS.contains(block))
            {
                match open.pop() {
                    Some(opener) if opener.name == block => {}
                    Some(opener) => return vec![opener],
                    None => return vec![problem(length, name, ProblemKind::Unopened)],
                }
            } else if site_tags.is_some_and(|tags| !tags.iter().any(|tag| tag == name))
                && !name.is_empty()
                && !OTHERS.split(' ').any(|it| it == name)
            {
                return vec![problem(length, name, ProblemKind::Unknown)];
            }
        }
    }
    Vec::from_iter(open.pop())
}

/// See <https://gohugo.io/content-management/shortcodes/>. They run in code too, unless written `{{</* … */>}}`.
fn shortcodes<'a>(page: &Page<'a>, site_names: Option<&[String]>) -> Vec<Problem<'a>> {
    const EMBEDDED: &str = "comment details figure gist highlight instagram instagram_simple param qr ref relref tweet twitter \
        twitter_simple vimeo vimeo_simple x x_simple youtube";
    let source = page.source;
    let mut problems = Vec::new();
    let mut opened = FxHashMap::<&str, Vec<Span>>::default();
    // A shortcode that takes an end tag must have one each time.
    let mut paired = BTreeSet::from(["highlight"]);
    let mut at = page.frontmatter.end;
    while let Some(offset) = source[at..].find("{{") {
        let start = at + offset;
        let (opener, closer) = match source.as_bytes().get(start + 2) {
            Some(b'<') => ("{{<", ">}}"),
            Some(b'%') => ("{{%", "%}}"),
            _ => {
                at = start + 1;
                continue;
            }
        };
        let rest = &source[start + opener.len()..];
        let end = if rest.starts_with("/*") {
            rest.find(&format!("*/{closer}")).map(|end| end + 2)
        } else {
            rest.find(closer)
        };
        let Some(end) = end else {
            problems.push(Problem {
                span: start..start + opener.len(),
                name: opener,
                kind: ProblemKind::Unterminated,
            });
            break;
        };
        at = start + opener.len() + end + closer.len();
        let inside = rest[..end].trim();
        let name = inside
            .trim_start_matches('/')
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .trim_end_matches('/');
        let problem = |kind| Problem {
            span: start..at,
            name,
            kind,
        };
        if inside.starts_with("/*") || name.is_empty() {
            continue;
        } else if inside.starts_with('/') {
            paired.insert(name);
            if opened.get_mut(name).and_then(Vec::pop).is_none() {
                problems.push(problem(ProblemKind::Unopened));
            }
            continue;
        } else if !inside.ends_with('/') {
            opened.entry(name).or_default().push(start..at);
        }
        let is_defined = |names: &[String]| names.iter().any(|it| it.eq_ignore_ascii_case(name));
        if site_names.is_some_and(|names| !is_defined(names))
            && !EMBEDDED.split(' ').any(|it| it == name)
            && !name.ends_with(".inline")
        {
            problems.push(problem(ProblemKind::Unknown));
        }
    }
    for name in paired {
        let unclosed = opened.remove(name).into_iter().flatten();
        problems.extend(unclosed.map(|span| Problem {
            span,
            name,
            kind: ProblemKind::Unclosed,
        }));
    }
    problems
}

/// VitePress compiles each page as a Vue template, where only void elements may stay open.
/// See <https://vuejs.org/error-reference/#compiler-errors>, codes 23 and 24.
fn elements<'a>(page: &Page<'a>) -> Vec<Problem<'a>> {
    const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
    let mut problems = Vec::new();
    let mut open = FxHashMap::<String, Vec<Problem>>::default();
    for tag in page
        .tags
        .iter()
        .filter(|tag| !tag.self_closing && !covers(&page.protected, tag.span.start))
    {
        let key = tag.name.to_ascii_lowercase();
        let problem = |kind| Problem {
            span: tag.span.clone(),
            name: tag.name,
            kind,
        };
        // Our reader passes over the bodies of the last two, and with them their closing tags.
        if VOID.split(' ').any(|it| it == key) || matches!(key.as_str(), "script" | "style") {
            continue;
        } else if !tag.closing {
            open.entry(key)
                .or_default()
                .push(problem(ProblemKind::Unclosed));
        } else if open.get_mut(&key).and_then(Vec::pop).is_none() {
            problems.push(problem(ProblemKind::Unopened));
        }
    }
    problems.extend(open.into_values().flatten());
    problems
}
