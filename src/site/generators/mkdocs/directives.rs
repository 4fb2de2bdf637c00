//! What hooks, macros and plugins may make of the instructions in a page.

use super::settings::Settings;
use crate::page::Page;
use crate::site::description::{Description, Scope};
use crate::text::lines::line_start;
use crate::text::{path, without_bom};

pub struct Directives {
    has_hooks: bool,
    may_run_templates: bool,
    has_reference_plugin: bool,
}

impl Directives {
    pub fn new(settings: &Settings) -> Self {
        Self {
            has_hooks: !settings.config.get("hooks").is_null(),
            may_run_templates: settings.may_run_templates(),
            has_reference_plugin: settings.has_reference_plugin(),
        }
    }

    pub fn describe(&self, root: &str, path: &str, page: &Page, description: &mut Description) {
        if self.has_hooks {
            doubt_comments(page, description);
        }
        for template in &page.templates {
            self.describe_template(root, path, page, template.text, description);
        }
        if self.has_reference_plugin && page.source.contains(":::") {
            doubt_references(page, description);
        }
        let includes_page = |call: &str| {
            let name = call.split('!').next().unwrap_or_default();
            name.contains(".md") && !name.contains('\n')
        };
        let mut openers = memchr::memmem::find_iter(page.source.as_bytes(), "{!");
        if openers.any(|at| includes_page(&page.source[at + 2..])) {
            description.doubt_all("an extension includes another file there");
        }
        if page.frontmatter.get("template").text().is_some() {
            description.doubt_all("that page has its own template");
        }
    }

    fn describe_template(
        &self,
        root: &str,
        path: &str,
        page: &Page,
        text: &str,
        description: &mut Description,
    ) {
        const SILENT: [&str; 8] = [
            "raw", "endraw", "if", "elif", "else", "endif", "set", "endfor",
        ];
        let text = text.trim_matches(['-', ' ', '\r', '\n']);
        let word = text.split_whitespace().next().unwrap_or_default();
        if SILENT.contains(&word) {
            return;
        }
        let name = text.split(['"', '\'']).nth(1).unwrap_or_default();
        if word == "include-markdown" && !name.contains(['*', ':']) {
            let starts = [path::parent(path), root];
            description.include(
                page,
                name,
                starts
                    .into_iter()
                    .filter_map(|start| path::join(start, name)),
            );
        } else if self.may_run_templates {
            description.doubt_all("a macro there may add anchors");
        }
    }
}

/// `::: a.b` asks a plugin for the reference of that object. The ids there are dotted names.
fn doubt_references(page: &Page, description: &mut Description) {
    const REASON: &str = "a plugin generates that page's sections";
    description.doubt(Scope::Containing(".".to_owned()), REASON);
    let lines = without_bom(page.source).lines();
    for argument in lines.filter_map(|line| line.trim_start_matches(['#', ' ']).strip_prefix(":::"))
    {
        let name = argument.trim();
        let is_python = name
            .chars()
            .all(|c| c.is_alphanumeric() || "._".contains(c));
        if !is_python {
            return description.doubt_all(REASON);
        }
        match name.split('.').next() {
            Some(package) if !package.is_empty() => {
                description.doubt(Scope::Prefix(package.to_owned().into()), REASON)
            }
            _ => return description.doubt_all(REASON),
        }
    }
}

/// Hooks often take their instructions from comments.
fn doubt_comments(page: &Page, description: &mut Description) {
    let is_in_heading = |at: usize| {
        let line = &page.source[line_start(page.source.as_bytes(), at)..at];
        line.trim_start().starts_with('#')
    };
    if page
        .comments
        .iter()
        .any(|comment| is_in_heading(comment.span.start))
    {
        description.doubt_all("a hook may turn the comments in its headings into anchors");
    }
    for comment in &page.comments {
        let argument = comment
            .text
            .split_whitespace()
            .next_back()
            .unwrap_or_default();
        if argument.len() > 2 {
            description.doubt(
                Scope::Containing(argument.to_owned()),
                "a hook may turn a comment there into that anchor",
            );
        }
    }
}
