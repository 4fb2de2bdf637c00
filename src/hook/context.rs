//! When a session starts: tells the agent what this KB requires, so that it writes pages right the first time.

use std::io::Write;

use super::answer::Answer;
use super::event::Event;
use super::session::Session;
use super::wording;
use crate::analysis::{Analysis, Filter};
use crate::clients::answers::Message;
use crate::config::{Changes, Collection, TargetKind};
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::rules::{self, Schemas, UPDATED};
use crate::text::{printable, secret, shorten};
use crate::workspace::Root;

pub const CONSEQUENCE: &str = "the agent was not told this knowledge base's rules";

const MOST_CHARACTERS: usize = 4000;

fn opening(program: &str) -> String {
    format!(
        "kbcheck checks this knowledge base when the turn ends. Broken links, anchors, code fences and \
        frontmatter block the stop; `{program}` lists them at any time. To move a page or reword a \
        heading, run `{program} mv SOURCE DESTINATION` or `{program} rename-heading PAGE#ANCHOR TEXT`, \
        which rewrite the links too."
    )
}

pub fn run(event: &Event, variables: &[(String, String)]) -> Result<Answer> {
    let root = event.root()?;
    export(&root, variables)?;
    if Session::is_repeat(event, &root, "context") {
        return Ok(Answer::silence());
    }
    let root = root.configured(None)?;
    let analysis = Analysis::open(&root, Filter::at_least(Severity::Critical))?;

    let mut lines = vec![opening(wording::program(&root))];
    if rules::requires_updated(&analysis.view()) {
        lines.push(format!(
            "Every page with frontmatter needs `{UPDATED}: YYYY-MM-DD`."
        ));
    }
    for collection in &root.config.collections {
        lines.extend(requirements(collection, analysis.schemas()));
    }
    if let Some(languages) = &root.config.translations {
        let locales = languages.locales.join(", ");
        lines.push(format!(
            "Pages are written in {} and translated into {locales}.",
            languages.source
        ));
    }
    let links = &root.config.links;
    if !links.names.is_empty() {
        lines.push(format!(
            "A wikilink names a page by its {}.",
            links.names.join(" or ")
        ));
    }
    lines.extend(
        links
            .routes
            .iter()
            .map(|route| format!("A link may name a page as `{route}`.")),
    );
    if links.fields().next().is_none() {
        lines.extend(link_styles(&analysis));
    }
    lines.push(root.config.punctuation.describe());
    let lines: Vec<_> = lines.iter().map(|line| printable(line)).collect();
    let text = shorten(&secret::mask(&lines.join("\n")), MOST_CHARACTERS).into_owned();
    Ok(Message::Briefing(event.budget.first_lines(&text)).into())
}

fn link_styles(analysis: &Analysis) -> Vec<String> {
    const MOST_SITES: usize = 4;
    let sites = analysis.active_sites();
    if let [only] = sites.as_slice() {
        return vec![format!("Links are {}.", only.site.link_style)];
    }
    let mut lines = Vec::new();
    for site in sites.iter().take(MOST_SITES).map(|active| active.site) {
        let folder = analysis.root().local(&site.folder);
        let place = if folder.as_str().is_empty() {
            String::new()
        } else {
            format!(" ({folder})")
        };
        lines.push(format!(
            "In {} pages{place}, links are {}.",
            site.name, site.link_style
        ));
    }
    lines
}

fn export(root: &Root, variables: &[(String, String)]) -> Result<()> {
    let Some(file) = std::env::var_os("CLAUDE_ENV_FILE").filter(|file| !file.is_empty()) else {
        return Ok(());
    };
    let own = (
        "KBCHECK_ROOT".to_owned(),
        root.path().to_string_lossy().into_owned(),
    );
    let lines = [&own]
        .into_iter()
        .chain(variables)
        .map(|(name, value)| format!("export {name}='{}'\n", value.replace('\'', r"'\''")));
    // Other hooks write to the same file, and may have left their last line open.
    let text = format!("\n{}", lines.collect::<String>());
    let append = std::fs::File::options()
        .append(true)
        .create(true)
        .open(&file)
        .and_then(|mut handle| handle.write_all(text.as_bytes()));
    append.map_err(|error| Error::at("CLAUDE_ENV_FILE", error))
}

fn requirements(collection: &Collection, schemas: &Schemas) -> Option<String> {
    let mut needs = Vec::new();
    if let Some(file) = &collection.schema
        && let Some(schema) = schemas.get(file)
    {
        let describe = |field: &str| format!("`{field}`{}", schema.aside(field));
        let fields: Vec<String> = schema.required().map(describe).collect();
        if !fields.is_empty() {
            needs.push(format!(
                "frontmatter with {}, as {file} defines",
                fields.join(", ")
            ));
        }
    }
    if !collection.sections.is_empty() {
        let sections: Vec<String> = collection
            .sections
            .iter()
            .map(|names| names.join(" / "))
            .collect();
        needs.push(format!("the sections {}", sections.join("; ")));
    }
    if let Some(source) = &collection.id_from {
        needs.push(format!(
            "an id of their own in `{source}`, by which other pages name them"
        ));
    }
    if collection.numbered_headings {
        needs.push("heading numbers in sequence (`3.`, `3.1`)".to_owned());
    }
    needs.extend(house_rules(collection));
    let mut sentences = Vec::new();
    if !needs.is_empty() {
        sentences.push(format!("need {}", needs.join("; and ")));
    }
    match collection.changes {
        Some(Changes::AddOnly) => {
            sentences.push("may be added, but never edited, moved or removed".to_owned())
        }
        Some(Changes::AppendOnly) => sentences.push("may only gain lines".to_owned()),
        None => {}
    }
    if sentences.is_empty() {
        return None;
    }
    let pages = collection.pages.patterns.join("`, `");
    let conditions: String = collection
        .conditions
        .iter()
        .map(|(field, values)| format!(" with `{field}: {}`", values.join(" or ")))
        .collect();
    Some(format!(
        "Pages in `{pages}`{conditions}{} {}.",
        exceptions(collection),
        sentences.join(". They ")
    ))
}

fn house_rules(collection: &Collection) -> Vec<String> {
    let mut needs = Vec::new();
    if let Some(index) = &collection.listed_in {
        needs.push(format!("a link from `{}`", index.written.join("` or `")));
    }
    for (field, kind) in &collection.references {
        let noun = match kind {
            TargetKind::File => "files",
            TargetKind::Page => "pages",
        };
        needs.push(format!("only {noun} that exist in `{field}`"));
    }
    needs.extend(
        collection
            .unique
            .iter()
            .map(|field| format!("a `{field}` that no other page has")),
    );
    needs.extend(
        collection
            .file_name
            .iter()
            .map(|pattern| format!("a file name that matches `{pattern}`")),
    );
    needs.extend(
        collection
            .max_lines
            .map(|most| format!("at most {most} lines")),
    );
    needs.extend(
        collection
            .forbid
            .iter()
            .map(|it| format!("no text that matches `{}`", it.pattern)),
    );
    needs
}

fn exceptions(collection: &Collection) -> String {
    let mut except = collection.except.patterns.clone();
    if collection.except_repository_pages {
        except.push("README and its like".to_owned());
    }
    if except.is_empty() {
        return String::new();
    }
    format!(" (except {})", shorten(&except.join(", "), 120))
}
