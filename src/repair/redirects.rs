//! Keeps the old URLs of moved pages working.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::obstacle::Obstacle;
use crate::analysis::Analysis;
use crate::data::insert::{self, Addition, Document, Syntax};
use crate::data::{self, Node, javascript};
use crate::error::{Error, Result};
use crate::finding::LostUrl;
use crate::index::spelling::place;
use crate::page::{Dialect, Page};
use crate::rules::KbInput;
use crate::site::{Item, MovedPage, Redirect};
use crate::text::{Edit, Span, apply, bom_length, lines, path, quoted};

/// For the pages that move or are removed. Notes each site that has no way to redirect.
pub fn add(draft: &mut Draft, trial: &Analysis) -> Result<()> {
    let (before, after) = (draft.before.view(), trial.view());
    let mut notes = BTreeSet::new();
    for (_, page) in before.index.members() {
        let heir = draft.heirs.get(&page.path).cloned();
        let (old, new) = (
            &page.path,
            heir.clone()
                .unwrap_or_else(|| draft.renames.after(&page.path)),
        );
        if *old == new || page.is_partial || page.unpublished.is_some() {
            continue;
        }
        let site = &before.resolver.sites[page.site];
        let has_none = || {
            format!(
                "no redirect was added: as it is set up, this {} site has no way to add one",
                site.name
            )
        };
        let url_in = |kb: &KbInput, file| place(&kb.resolver, file).urls.into_iter().next();
        let (Some(old_url), Some(new_url)) = (url_in(&before, old), url_in(&after, &new)) else {
            notes.insert(has_none());
            continue;
        };
        if old_url == new_url {
            continue;
        }
        if !add_one(
            draft,
            heir.as_ref().unwrap_or(old),
            (old, &old_url),
            (&new, &new_url),
        )? {
            notes.insert(has_none());
        }
    }
    draft.notes.extend(notes);
    Ok(())
}

/// Adds a redirect from a lost URL, if its site has a way.
pub fn repair(draft: &mut Draft, lost: &LostUrl) -> Result<()> {
    let page = &lost.new_file;
    if let Some(url) = place(&draft.before.view().resolver, page).urls.first()
        && add_one(draft, page, (&lost.old_file, &lost.url), (page, url))?
    {
        draft.count_repair();
    }
    Ok(())
}

/// `old` and `new` are each a file and its URL, and `page` is where the page is before the draft's
/// moves. False if its site has no way to redirect.
fn add_one(draft: &mut Draft, page: &str, old: (&str, &str), new: (&str, &str)) -> Result<bool> {
    let kb = draft.before.view();
    let site = kb.resolver.sites.of(page);
    let folder = site.content_folder(page).unwrap_or_default();
    let moved = MovedPage {
        old_url: format!("/{}", old.1.trim_start_matches('/')),
        new_url: format!("/{}", new.1.trim_start_matches('/')),
        old_file: path::within(folder, old.0).unwrap_or(old.0),
        new_file: path::within(folder, new.0).unwrap_or(new.0),
    };
    let Some(redirect) = site.redirect(&moved, kb.resolver.files) else {
        return Ok(false);
    };
    let back = MovedPage {
        old_url: moved.new_url.clone(),
        new_url: moved.old_url.clone(),
        old_file: moved.new_file,
        new_file: moved.old_file,
    };
    if let Some(back) = site.redirect(&back, kb.resolver.files)
        && withdraw(draft, page, site.dialect(page), &back)?
    {
        draft
            .unwritten
            .retain(|it| it.reason != Obstacle::SelfRedirect);
    }
    write(draft, page, site.dialect(page), &redirect).map(|()| true)
}

/// Takes out the rule that leads away from where a page now is, as after a move back. Whether there was one.
fn withdraw(draft: &mut Draft, page: &str, dialect: Dialect, redirect: &Redirect) -> Result<bool> {
    let removal = |root: &Node, source: &str, span: Option<&Span>| {
        crate::data::item::Item::around(root, source, span?.start)
            .pop()
            .map(|(item, _)| item.removal(source))
    };
    match redirect {
        Redirect::Field { key, value } => draft.revise(page, |source| {
            let frontmatter = Page::parse(source, dialect).ok()?.frontmatter;
            let own = frontmatter
                .get(key)
                .items()
                .iter()
                .find(|it| it.text() == Some(value));
            removal(frontmatter.fields(), source, own.map(|it| &it.span))
        }),
        Redirect::Setting { file, item, .. } => draft.revise(file, |source| {
            let root = read_settings(file, source)?;
            let own = root.descendants().into_iter().find_map(|node| match item {
                Item::Pair { from, .. } => node
                    .entry(from)
                    .filter(|it| it.node.text().is_some())
                    .map(|it| &it.key_span),
                Item::Rule([(key, from), _]) => Some(node.get(key))
                    .filter(|it| it.text() == Some(from))
                    .map(|it| &it.span),
            });
            removal(&root, source, own)
        }),
        Redirect::Lines { file, text, .. } => draft.revise(file, |source| {
            let text = insert::with_line_breaks_of(source, &format!("{text}\n"));
            let start = source
                .match_indices(&text)
                .map(|(at, _)| at)
                .find(|&at| at == 0 || source[..at].ends_with('\n'))?;
            Some(Edit {
                span: start..start + text.len(),
                text: String::new(),
            })
        }),
    }
}

fn before_first(source: &str, opening: &str, lines: &str) -> Edit {
    match lines::lines_from(source, bom_length(source))
        .find(|(_, line)| line.trim_start().starts_with(opening))
    {
        Some((at, _)) => Edit {
            span: at..at,
            text: insert::with_line_breaks_of(source, &format!("{lines}\n")),
        },
        None => insert::append(source, lines),
    }
}

fn write(draft: &mut Draft, page: &str, dialect: Dialect, redirect: &Redirect) -> Result<()> {
    let file = match redirect {
        Redirect::Field { .. } => page,
        Redirect::Setting { file, .. } | Redirect::Lines { file, .. } => file,
    };
    let is_added = draft.revise(file, |source| match redirect {
        Redirect::Field { key, value } => in_frontmatter(source, dialect, key, value),
        Redirect::Setting { key, item, .. } => in_settings(file, source, key, item),
        Redirect::Lines { text, before, .. } => Some(before_first(source, before, text)),
    })?;
    if is_added {
        return Ok(());
    }
    Err(Error::new(format!(
        "nothing was changed, since the redirects in {} are computed or laid out in a way that kbcheck cannot extend; move without `--redirect`, and add it by hand",
        quoted(draft.before.root().local(file).as_str())
    )))
}

fn in_frontmatter(source: &str, dialect: Dialect, key: &str, value: &str) -> Option<Edit> {
    let frontmatter = Page::parse(source, dialect).ok()?.frontmatter;
    let start = bom_length(source);
    if frontmatter.end <= start {
        let text = format!("---\n{key}:\n  - {}\n---\n\n", serde_json::json!(value));
        return Some(Edit {
            span: start..start,
            text: insert::with_line_breaks_of(source, &text),
        });
    }
    let syntax = match source.as_bytes()[start] {
        b'+' => Syntax::Toml,
        b'{' => Syntax::Json,
        _ => Syntax::Yaml,
    };
    let root = frontmatter.fields();
    let edit = Document {
        source,
        syntax,
        root,
    }
    .add(key, &Addition::Text(value))?;
    let edited = apply(source, [&edit]);
    let after = Page::parse(&edited, dialect).ok()?.frontmatter;
    after
        .get(key)
        .texts()
        .any(|text| text == value)
        .then_some(edit)
}

pub(super) fn read_settings(file: &str, source: &str) -> Option<Node> {
    if !path::has_extension(file, &javascript::EXTENSIONS) {
        return data::parse_file(file, source).ok();
    }
    let only_this = |name: &str| (name == file).then(|| source.to_owned());
    Some(javascript::default_export(file, &only_this))
}

fn in_settings(file: &str, source: &str, key: &str, item: &Item) -> Option<Edit> {
    let syntax = match path::extension(file)? {
        "toml" => Syntax::Toml,
        "yml" | "yaml" => Syntax::Yaml,
        _ => Syntax::Json,
    };
    let (addition, to) = match item {
        Item::Pair { from, to } => (Addition::Entry(from, to), to),
        Item::Rule(fields) => (Addition::Record(fields), &fields[1].1),
    };
    let root = &read_settings(file, source)?;
    let edit = Document {
        source,
        syntax,
        root,
    }
    .add(key, &addition)?;
    // Read again, it must hold the destination once more.
    let count = |root: &Node| {
        let nodes = root.descendants().into_iter();
        nodes.filter(|node| node.text() == Some(to)).count()
    };
    let after = read_settings(file, &apply(source, [&edit]))?;
    (count(&after) == count(root) + 1).then_some(edit)
}
