//! SessionStart: tells the agent what this KB requires, so that it writes pages right the first time.

use std::io::Write;

use super::{Answer, Payload, added_context};
use crate::config::{Collection, Latin, Marks, Punctuation};
use crate::engine::survey::Survey;
use crate::error::{Error, Result};
use crate::rules::{Schemas, UPDATED};
use crate::text::{printable, secret, shorten};
use crate::workspace::Root;

pub const CONSEQUENCE: &str = "the agent was not told this knowledge base's rules";

const MOST_CHARACTERS: usize = 4000;

pub fn run(payload: &Payload, variables: &[(String, String)]) -> Result<Answer> {
    let root = payload.root()?;
    export(&root, variables)?;
    let root = root.configured(None)?;
    let (config, survey) = (&root.config, Survey::of(&root)?);
    let schemas = Schemas::compile(config.schemas(), &|file| root.read(file))?;

    let mut lines = vec!["kbcheck checks this knowledge base when the turn ends. Broken links, anchors, code fences and frontmatter block the stop; `kbcheck` lists them at any time.".to_owned()];
    let with_fields = || survey.pages.iter().filter(|page| !page.fields.is_empty());
    let dated = with_fields()
        .filter(|page| page.fields.iter().any(|field| field == UPDATED))
        .count();
    if config.schemas().next().is_none() && dated > 0 && dated * 2 >= with_fields().count() {
        lines.push(format!(
            "Every page with frontmatter needs `{UPDATED}: YYYY-MM-DD`."
        ));
    }
    lines.extend(
        config
            .collections
            .iter()
            .filter_map(|collection| requirements(collection, &schemas)),
    );
    lines.extend(config.translations.iter().map(|languages| {
        format!(
            "Pages are written in {} and translated into {}.",
            languages.source,
            languages.locales.join(", ")
        )
    }));
    let is_single = survey.active_sites().count() == 1;
    lines.extend(survey.active_sites().take(4).map(|(site, _)| {
        match (is_single, root.local(&site.folder)) {
            (true, _) => format!("Links are {}.", site.link_style),
            (_, folder) if folder.is_empty() => {
                format!("In {} pages, links are {}.", site.name, site.link_style)
            }
            (_, folder) => format!(
                "In {} pages ({folder}), links are {}.",
                site.name, site.link_style
            ),
        }
    }));
    lines.push(punctuation(&config.punctuation));
    let text = lines
        .iter()
        .map(|line| printable(line))
        .collect::<Vec<_>>()
        .join("\n");
    Ok(Some(added_context(
        "SessionStart",
        &shorten(&secret::mask(&text), MOST_CHARACTERS),
    )))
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
    if let Some((file, schema)) = collection
        .schema
        .as_ref()
        .and_then(|file| Some((file, schemas.get(file)?)))
    {
        let describe = |field: &str| format!("`{field}`{}", schema.aside(field));
        let fields: Vec<String> = schema.required().map(describe).collect();
        needs.extend(
            (!fields.is_empty())
                .then(|| format!("frontmatter with {}, as {file} defines", fields.join(", "))),
        );
    }
    let sections: Vec<String> = collection
        .sections
        .iter()
        .map(|names| names.join(" / "))
        .collect();
    needs.extend((!sections.is_empty()).then(|| format!("the sections {}", sections.join("; "))));
    needs.extend(
        collection.id_from.as_ref().map(|source| {
            format!("an id of their own in `{source}`, by which other pages name them")
        }),
    );
    needs.extend(
        collection
            .numbered_headings
            .then(|| "heading numbers in sequence (`3.`, `3.1`)".to_owned()),
    );
    let mut except = collection.except.patterns.clone();
    except.extend(
        collection
            .except_repository_pages
            .then(|| "README and its like".to_owned()),
    );
    let except = if except.is_empty() {
        String::new()
    } else {
        format!(" (except {})", shorten(&except.join(", "), 120))
    };
    (!needs.is_empty()).then(|| {
        format!(
            "Pages in `{}`{except} need {}.",
            collection.pages.patterns.join("`, `"),
            needs.join("; and ")
        )
    })
}

fn punctuation(options: &Punctuation) -> String {
    let kept = |language: &str, marks: &Marks| {
        let switches = [
            (marks.comma, ","),
            (marks.period, "."),
            (marks.semicolon, ";"),
            (marks.colon != Some(false), ":"),
            (marks.question, "?"),
            (marks.exclamation, "!"),
            (marks.parentheses, "()"),
        ];
        let kept: Vec<&str> = switches
            .into_iter()
            .filter(|(converts, _)| !converts)
            .map(|(_, mark)| mark)
            .collect();
        if kept.is_empty() {
            String::new()
        } else {
            format!(" {language} keeps ASCII `{}`.", kept.join(" "))
        }
    };
    let latin = if options.latin == Latin::Ascii && options.latin_quotes {
        " English uses straight quotes."
    } else {
        ""
    };
    format!(
        "Chinese and Japanese prose uses full-width punctuation.{}{}{latin}",
        kept("Chinese", &options.chinese),
        kept("Japanese", &options.japanese)
    )
}
