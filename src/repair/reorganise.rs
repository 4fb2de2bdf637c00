//! Plans the moves of text between pages: a section to another page, a merge, and a removal.
//!
//! Each lays out the new texts, lets `following` rewrite the links, and has the draft verify the whole.

use super::draft::Draft;
use super::excerpt::{Defined, Excerpt};
use super::links::parsed;
use super::moving::OldUrls;
use super::plan::Plan;
use super::relocation::Renames;
use super::texts::{Part, Transfer};
use super::{excerpt, following, identity, links, menus, redirects};
use crate::analysis::{Analysis, EarlierTexts};
use crate::data::{Node, insert};
use crate::edit::Moves;
use crate::error::{Error, Result};
use crate::index::{Escaping, Outline, Reference, ReferenceKind, link_text};
use crate::page::heading::Heading;
use crate::page::{LinkKind, Page};
use crate::rules;
use crate::text::lines::line_end;
use crate::text::{Edit, counted, path, quoted, shorten};
use crate::workspace::git::Revision;

fn refusal(analysis: &Analysis, file: &str, cause: &str) -> Error {
    Error::at(
        analysis.root().local(file),
        format!("nothing was changed, since {cause}"),
    )
}

/// Refuses a page whose text is not ours to take or add to.
fn check_page(analysis: &Analysis, file: &str) -> Result<()> {
    let kb = analysis.view();
    if analysis.workspace().tree.is_symlink(file) {
        return Err(refusal(analysis, file, "it is a symlink"));
    } else if kb
        .collections_of(file)
        .iter()
        .any(|it| it.verbatim || it.changes.is_some())
    {
        return Err(refusal(
            analysis,
            file,
            "its collection keeps its text as it is",
        ));
    }
    match kb
        .index
        .page_at(file)
        .and_then(|page| kb.index.hosts_of(page).pop())
    {
        Some(host) => Err(refusal(
            analysis,
            file,
            &format!(
                "{} includes it",
                analysis.root().local(&kb.index[host].path)
            ),
        )),
        None => Ok(()),
    }
}

/// The start of a transfer to the end of a page that exists, and what that page defines.
fn onto_existing(draft: &mut Draft, to: &str) -> Result<(Vec<Part>, Defined)> {
    check_page(draft.before, to)?;
    let analysis = draft.before;
    let source = draft.source(to)?;
    let parts = Vec::from_iter(
        (!source.is_empty() && !source.ends_with('\n')).then(|| Part::Text("\n".to_owned())),
    );
    let page = parsed(analysis, to, source)?;
    let outline = Outline::of(to, &page, analysis.workspace().sites.of(to));
    Ok((parts, Defined::by(&page, &outline)))
}

/// `to` is a page of the KB, or the name of a new one.
pub fn plan_section_move(
    analysis: &Analysis,
    file: &str,
    anchor: &str,
    to: &str,
    old_urls: OldUrls,
) -> Result<Plan> {
    check_page(analysis, file)?;
    if file == to {
        return Err(refusal(
            analysis,
            file,
            "the section is in that page already",
        ));
    }
    let no_renames = Renames::default();
    let mut draft = Draft::new(analysis, Moves::default(), &no_renames);
    let source = draft.source(file)?.to_owned();
    let (page, site) = (
        parsed(analysis, file, &source)?,
        analysis.workspace().sites.of(file),
    );
    let refuse = |cause: &str| refusal(analysis, file, cause);
    let number = Outline::of(file, &page, site)
        .section_named(anchor, site)
        .ok_or_else(|| refuse(&format!("no heading has the anchor {}", quoted(anchor))))?;
    let heading = &page.headings[number];
    let span = excerpt::section_lines(&page, number)
        .ok_or_else(|| refuse("that heading stands inside a list, a quote or an element"))?;
    let next_line = |at| source.len().min(line_end(source.as_bytes(), at) + 1);
    let mut below_heading = next_line(heading.span.end);
    // With no `#` before it, a heading has a line under it.
    if span.start == heading.span.start {
        below_heading = next_line(below_heading);
    }

    let is_new = analysis.view().index.page_at(to).is_none();
    let level = heading.level.cast_signed();
    let mut excerpt = Excerpt {
        file,
        page: &page,
        span: span.clone(),
        depth: if is_new { 1 } else { 2 } - level,
    };
    let (mut parts, mut defined) = if is_new {
        (Vec::new(), Defined::default())
    } else {
        onto_existing(&mut draft, to)?
    };
    if is_new && let Some(frontmatter) = frontmatter_for(analysis, &page, to, &heading.text()) {
        parts.push(Part::Text(frontmatter));
        // Where the title is a field, the site shows it, and the page has no heading for it.
        if page.frontmatter.get("title").text().is_some()
            && page.headings.iter().all(|it| it.level > 1)
        {
            excerpt.span.start = below_heading;
        }
    }
    let is_first = is_new && parts.is_empty();
    let cut = if old_urls == OldUrls::Redirect {
        below_heading
    } else {
        span.start
    };
    parts.extend(
        excerpt
            .take(&mut draft, &mut defined, cut)?
            .into_iter()
            .skip(usize::from(is_first)),
    );
    draft.texts.transfer = Some(Transfer {
        to: to.to_owned(),
        parts,
    });
    draft.heirs.insert(file.to_owned(), to.to_owned());

    let mut trial = draft.trial()?;
    if !trial.workspace().tree.is_member(to) || trial.workspace().tree.is_ignored(to) {
        return Err(refusal(
            analysis,
            to,
            "that place is excluded, git-ignored, hidden or not Markdown",
        ));
    } else if is_new {
        menus::add_beside(&mut draft, &mut trial, file, to, &heading.text())?;
    }
    following::follow(&mut draft, &trial)?;
    if old_urls == OldUrls::Redirect {
        leave_signpost(&mut draft, &trial, file, below_heading, &heading.text())?;
    }
    draft.retry(&mut trial)?;
    draft.accept(&trial)?;
    draft.into_plan()
}

/// No server sees a fragment, so the old heading stays, above a link to the section's new page.
fn leave_signpost(
    draft: &mut Draft,
    trial: &Analysis,
    file: &str,
    below_heading: usize,
    title: &str,
) -> Result<()> {
    let (kb, to) = (trial.view(), &draft.heirs[file]);
    let spelling = kb.index.page_at(file).and_then(|page| {
        kb.resolver.spell(
            page,
            LinkKind::Markdown,
            kb.resolver.sites.of(file).sample_link(),
            to,
        )
    });
    let Some(path) = spelling else {
        return Err(refusal(
            draft.before,
            file,
            "no link to the new place is known to work",
        ));
    };
    let analysis = draft.before;
    let source = draft.source(file)?;
    let at = source[..below_heading].trim_end().len();
    let link = format!(
        "\n\n[{}]({})",
        link_text(title),
        Escaping::Url.spell(&path, "")
    );
    let text = insert::with_line_breaks_of(source, &link);
    let gap = &source[at..below_heading];
    let is_last = analysis
        .outline_of(file)
        .is_some_and(|outline| outline.sections().all(|it| it.span.start < below_heading));
    let text = if is_last { text } else { text + gap };
    draft.edit(file, &[Edit { span: at..at, text }]).map(drop)
}

/// The title, and the source's values of the fields that the new page's collections require.
fn frontmatter_for(analysis: &Analysis, source: &Page, to: &str, title: &str) -> Option<String> {
    const OWN_TO_A_PAGE: [&str; 6] = ["title", "id", "slug", "permalink", "url", "aliases"];
    let (kb, fields) = (analysis.view(), source.frontmatter.fields());
    let mut collections = analysis.root().collections_of(to);
    collections.retain(|collection| collection.admits(fields));
    let schemas = collections
        .iter()
        .filter_map(|it| analysis.schemas().get(it.schema.as_ref()?));
    let mut required: Vec<&str> = schemas
        .flat_map(|schema| schema.required())
        // What was hidden stays so.
        .chain(["draft", "published", "unlisted", "hidden"])
        .chain(["layout", rules::UPDATED])
        .collect();
    required.extend(
        collections
            .iter()
            .flat_map(|it| it.conditions.keys())
            .map(String::as_str),
    );
    let mut lines = Vec::new();
    if required.contains(&"title") || fields.entry("title").is_some() {
        lines.push(format!("title: {}\n", serde_json::Value::from(title)));
    }
    for entry in fields.entries().iter().filter(|it| {
        required.contains(&it.key.as_str()) && !OWN_TO_A_PAGE.contains(&it.key.as_str())
    }) {
        let value = if entry.key == rules::UPDATED {
            kb.today.to_string()
        } else {
            entry.node.to_json().to_string()
        };
        lines.push(format!("{}: {value}\n", entry.key));
    }
    // Jekyll builds only a page that has a block, however empty.
    let needs_block = source.frontmatter.is_present() && source.dialect.liquid;
    (!lines.is_empty() || needs_block).then(|| format!("---\n{}---\n", lines.concat()))
}

/// All are pages of the KB.
pub fn plan_merge(
    analysis: &Analysis,
    files: &[String],
    to: &str,
    old_urls: OldUrls,
) -> Result<Plan> {
    let no_renames = Renames::default();
    let mut draft = Draft::new(analysis, Moves::default(), &no_renames);
    let (mut parts, mut defined) = onto_existing(&mut draft, to)?;
    let kept = parsed(analysis, to, draft.source(to)?)?
        .frontmatter
        .fields()
        .clone();
    for file in files {
        let source = draft.source(file)?.to_owned();
        let page = parsed(analysis, file, &source)?;
        if page.frontmatter.problem.is_some() {
            return Err(refusal(
                analysis,
                file,
                "its frontmatter cannot be read, and would be lost",
            ));
        }
        let title = page.frontmatter.get("title").text();
        let is_title = |it: &&Heading| it.level == 1 && !excerpt::may_be_code(&page, it);
        let own_title = page.headings.first().filter(is_title);
        let top = page
            .headings
            .iter()
            .map(|it| it.level.cast_signed())
            .min()
            .unwrap_or(3);
        if own_title.is_none() {
            draft.given_titles.insert(file.clone());
            parts.push(Part::Text(format!(
                "\n## {}\n",
                title.map_or_else(
                    || words_of(identity::name_of(file)),
                    |title| title.replace('\n', " ")
                )
            )));
        }
        let shown_title = own_title.map_or(title.map(str::to_owned), |it| Some(it.text()));
        draft.notes.extend(dropped_fields(
            analysis.root().local(file).as_str(),
            page.frontmatter.fields(),
            &kept,
            shown_title.as_deref(),
        ));
        let excerpt = Excerpt {
            file,
            page: &page,
            span: page.frontmatter.end..source.len(),
            depth: if own_title.is_some() { 1 } else { 3 - top },
        };
        parts.extend(excerpt.take(&mut draft, &mut defined, source.len())?);
    }
    draft.texts.transfer = Some(Transfer {
        to: to.to_owned(),
        parts,
    });
    remove(draft, files, Some(to), old_urls)
}

/// A file's name as a heading, whose id no generator is in doubt about.
fn words_of(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

fn dropped_fields(name: &str, fields: &Node, kept: &Node, title: Option<&str>) -> Vec<String> {
    let is_shown = |key: &str, node: &Node| key == "title" && node.text() == title;
    let dropped = fields.entries().iter().filter(|it| {
        !is_shown(&it.key, &it.node) && kept.get(&it.key).to_json() != it.node.to_json()
    });
    dropped
        .map(|it| {
            format!(
                "the frontmatter of {name} is dropped, with {}: {}",
                it.key,
                shorten(&it.node.to_json().to_string(), 2000)
            )
        })
        .collect()
}

/// All are pages of the KB. `to` is where their links go.
pub fn plan_removal(
    analysis: &Analysis,
    files: &[String],
    to: Option<&str>,
    old_urls: OldUrls,
) -> Result<Plan> {
    let no_renames = Renames::default();
    let mut draft = Draft::new(analysis, Moves::default(), &no_renames);
    let committed = Revision::named(analysis.root(), "HEAD")
        .and_then(|head| EarlierTexts::at(&head, &analysis.workspace().tree));
    for file in files {
        let source = draft.source(file)?;
        if !committed.as_ref().is_ok_and(|it| {
            !it.is_changed(file)
                || it
                    .text(file)
                    .is_some_and(|text| text.lines().eq(source.lines()))
        }) {
            return Err(refusal(
                analysis,
                file,
                "git does not have this text; commit it first, or delete it yourself",
            ));
        }
    }
    remove(draft, files, to, old_urls)
}

fn remove(mut draft: Draft, files: &[String], to: Option<&str>, old_urls: OldUrls) -> Result<Plan> {
    let analysis = draft.before;
    for file in files {
        check_page(analysis, file)?;
        if to == Some(file) || !draft.texts.removed.insert(file.clone()) {
            return Err(refusal(analysis, file, "it is named twice"));
        }
        draft
            .heirs
            .extend(to.map(|to| (file.clone(), to.to_owned())));
        menus::remove(&mut draft, file)?;
    }
    if to.is_none() {
        refuse_if_linked(&draft, files)?;
    }
    let mut trial = draft.trial()?;
    following::follow(&mut draft, &trial)?;
    draft.retry(&mut trial)?;
    draft.accept(&trial)?;
    if old_urls == OldUrls::Redirect {
        redirects::add(&mut draft, &trial)?;
    }
    draft.into_plan()
}

fn refuse_if_linked(draft: &Draft, files: &[String]) -> Result<()> {
    let positions = draft.texts.positions(draft.renames);
    for file in files {
        let mut links = links::incoming(draft.before, file, None)?;
        links.retain(|link| {
            let Reference {
                kind, file, span, ..
            } = &link.reference;
            *kind != ReferenceKind::Navigation && !positions.after(file, span.start).is_empty()
        });
        if let Some(first) = links.first() {
            let place = format!(
                "{}:{}",
                path::relative(&draft.before.root().folder, &first.reference.file),
                first.line
            );
            let cause = format!(
                "it has {}, as at {place}; say where they go with `--to PAGE`",
                counted(links.len(), "incoming link")
            );
            return Err(refusal(draft.before, file, &cause));
        }
    }
    Ok(())
}
