//! Calls of shortcodes, and the links that `ref` and `relref` make.

use crate::data::Node;
use crate::page::{Link, LinkKind, Page, Template};
use crate::site::setup::Setup;
use crate::text::span_of;

pub struct Call<'a> {
    pub name: &'a str,
    arguments: &'a str,
}

impl<'a> Call<'a> {
    /// `None` for a closing tag, an escaped call, or text in braces that is no shortcode.
    pub fn of(page: &Page, template: &Template<'a>) -> Option<Self> {
        let written = &page.source[template.span.clone()];
        if !written.starts_with("{{<") && !written.starts_with("{{%") {
            return None;
        }
        let call = template.text;
        if call.starts_with('/') {
            return None;
        }
        let (name, arguments) = call.split_once(char::is_whitespace).unwrap_or((call, ""));
        Some(Self {
            name: name.trim_end_matches('/'),
            arguments: arguments.trim(),
        })
    }

    /// The only argument, by position or as `path`. With others, the page may be in another language or format.
    fn path(&self) -> Option<&'a str> {
        let argument = self
            .arguments
            .strip_prefix("path=")
            .unwrap_or(self.arguments);
        let quoted = ['"', '`']
            .into_iter()
            .find_map(|quote| argument.strip_prefix(quote)?.strip_suffix(quote));
        let path = quoted.unwrap_or(argument);
        let is_plain = quoted.is_some() || !path.contains(char::is_whitespace);
        if !is_plain || path.is_empty() || path.contains(['"', '`', '\\', '=']) {
            return None;
        }
        Some(path)
    }
}

/// The shortcodes in the site's own layouts. `None` if anything else may define some.
pub fn defined(setup: &Setup, config: &Node) -> Option<Vec<String>> {
    let has_others = config
        .entries()
        .iter()
        .any(|it| ["theme", "module", "layoutdir"].contains(&it.key.to_lowercase().as_str()));
    if has_others
        || ["themes", "config"]
            .iter()
            .any(|name| setup.files.is_folder(&setup.path(name)))
        || setup.find(["go.mod"]).is_some()
    {
        return None;
    }
    let mut names = Vec::new();
    for entry in setup.files.list(&setup.path("layouts")) {
        let folder = setup.path(&format!("layouts/{entry}"));
        let files = setup.files.list(&folder);
        let is_shortcodes = matches!(entry.as_str(), "shortcodes" | "_shortcodes");
        // Shortcodes in folders of their own have longer names, or hold for a part of the site.
        if files
            .iter()
            .any(|file| file == "_shortcodes" || is_shortcodes && !file.contains('.'))
        {
            return None;
        }
        if is_shortcodes {
            names.extend(
                files
                    .iter()
                    .filter_map(|file| Some(file.split_once('.')?.0.to_owned())),
            );
        }
    }
    Some(names)
}

/// The `#fragment` that directly follows a call.
fn fragment_after<'a>(page: &Page<'a>, template: &Template) -> &'a str {
    let rest = &page.source[template.span.end..];
    if !rest.starts_with('#') {
        return "";
    }
    let is_end = |c: char| c.is_whitespace() || ")\"'<>{".contains(c);
    rest.split(is_end).next().unwrap_or_default()
}

fn reference<'a>(page: &Page<'a>, template: &Template<'a>) -> Option<Link<'a>> {
    let call = Call::of(page, template).filter(|call| matches!(call.name, "ref" | "relref"))?;
    let path = call.path()?;
    let target = match fragment_after(page, template) {
        fragment if fragment.is_empty() || path.contains('#') => path.into(),
        fragment => [path, fragment].concat().into(),
    };
    Some(Link {
        kind: LinkKind::Reference,
        span: template.span.clone(),
        destination: span_of(page.source, path),
        target,
        doubtful: false,
    })
}

/// Puts each call of `ref` or `relref` in the place of the link that holds it.
pub fn read_references<'a>(page: &Page<'a>, links: &mut Vec<Link<'a>>) {
    let templates = page.templates.iter();
    let references: Vec<Link> = templates
        .filter_map(|template| reference(page, template))
        .collect();
    if !references.is_empty() {
        links.retain(|link| !link.target.starts_with("{{") || !link.target.contains("ref"));
        links.extend(references);
    }
}
