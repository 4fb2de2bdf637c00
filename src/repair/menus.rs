//! Adds a page to the navigation and to its index, beside another, and takes one out.

use super::draft::Draft;
use super::obstacle::Obstacle;
use super::redirects::read_settings;
use super::relocation::{Need, Relocation, Renames};
use super::texts::Side;
use crate::analysis::Analysis;
use crate::data::item::Item;
use crate::error::Result;
use crate::finding::FileEdits;
use crate::index::{Reference, ReferenceKind};
use crate::text::{Edit, apply, path};

/// The navigation's entries for a whole page.
fn entries_of(draft: &mut Draft, page: &str) -> Result<Vec<Reference>> {
    let entries = draft
        .before
        .view()
        .graph
        .navigation_entries()
        .filter(|entry| entry.target.files().iter().any(|file| file == page));
    entries
        .map(|entry| Ok(Reference::of_entry(entry, draft.source(&entry.file)?)))
        .collect()
}

/// Takes out what it can. An entry that stays becomes a finding, which refuses the plan.
pub fn remove(draft: &mut Draft, page: &str) -> Result<()> {
    for reference in entries_of(draft, page)?
        .into_iter()
        .chain(draft.before.view().index_links_to(page))
    {
        let entries = draft.before.view().graph.navigation_entries();
        let others = entries.filter(|it| it.file == reference.file && it.span != reference.span);
        let kept: Vec<usize> = others.map(|it| it.span.start).collect();
        let source = draft.source(&reference.file)?;
        let removal = if path::is_page(&reference.file) {
            reference.list_item_removal(source)
        } else {
            read_settings(&reference.file, source)
                .and_then(|root| Item::removal_at(&root, source, reference.span.start, &kept))
                .map(|edit| vec![edit])
        };
        match removal {
            Some(edits) => draft.fix(&[FileEdits {
                file: reference.file,
                edits,
            }])?,
            None if reference.kind == ReferenceKind::Navigation => {
                draft.leave(&reference, Obstacle::EntryStays)
            }
            None => {}
        }
    }
    Ok(())
}

/// `trial` has the new page, and is kept up to date.
pub fn add_beside(
    draft: &mut Draft,
    trial: &mut Analysis,
    source_page: &str,
    page: &str,
    title: &str,
) -> Result<()> {
    const MOST_SPELLINGS: usize = 4;
    let renames: Renames = [(source_page.to_owned(), page.to_owned())]
        .into_iter()
        .collect();
    let before = draft.before.view();
    let mut models = entries_of(draft, source_page)?;
    models.retain(|it| !it.text.contains('#'));
    // A sidebar is listed after the menu at the top.
    models = Vec::from_iter(models.pop());
    models.extend(before.index_links_to(source_page).into_iter().take(1));
    for model in models {
        let relocation = Relocation {
            before,
            after: trial.view(),
            renames: &renames,
        };
        let is_link = model.kind != ReferenceKind::Navigation;
        let spellings = match is_link.then(|| relocation.need(&model)) {
            None => relocation.spellings(&model, source_page),
            Some(Need::Path(path)) => vec![path],
            Some(_) => Vec::new(),
        };
        let mut is_added = false;
        for spelling in spellings.iter().take(MOST_SPELLINGS) {
            let Some(edit) = item_beside(draft.source(&model.file)?, &model, spelling, title)
            else {
                break;
            };
            if !draft.edit(&model.file, std::slice::from_ref(&edit))? {
                break;
            }
            draft.retry(trial)?;
            is_added = is_link
                || trial
                    .view()
                    .graph
                    .navigation_entries()
                    .any(|entry| entry.target.files().iter().any(|file| file == page));
            if is_added {
                break;
            }
            draft
                .file(&model.file, Side::Staying)?
                .edits
                .remove(&edit.span.start);
        }
        if !is_added {
            draft.notes.push(format!(
                "add the new page to {} by hand",
                draft.before.root().local(&model.file)
            ));
        }
    }
    draft.retry(trial)
}

/// The edit that adds a copy of a reference's item, with another path and title.
fn item_beside(source: &str, model: &Reference, path: &str, title: &str) -> Option<Edit> {
    const ENTRY_KEYS: [&str; 7] = ["link", "slug", "id", "type", "text", "label", "title"];
    if path::is_page(&model.file) {
        return model.list_item_beside(source, path, title);
    }
    let destination = model.edit_to(source, Some(path), None)?;
    let root = read_settings(&model.file, source)?;
    let (item, _) = Item::around(&root, source, model.span.start).pop()?;
    let quoted_title = |span| Edit {
        span,
        text: serde_json::Value::from(title).to_string(),
    };
    let mut edits = vec![destination];
    match item.node?.entries() {
        [only] if !["link", "slug", "id"].contains(&only.key.as_str()) => {
            edits.push(quoted_title(only.key_span.clone()))
        }
        // A group's items and a badge are the neighbour's own.
        entries
            if entries
                .iter()
                .any(|entry| !ENTRY_KEYS.contains(&entry.key.as_str())) =>
        {
            return None;
        }
        entries => edits.extend(
            entries
                .iter()
                .filter(|it| ["text", "label", "title"].contains(&it.key.as_str()))
                .map(|it| quoted_title(it.node.span.clone())),
        ),
    }
    edits.sort_by_key(|edit| edit.span.start);
    let is_inside = edits
        .iter()
        .all(|edit| item.span.start <= edit.span.start && edit.span.end <= item.span.end);
    is_inside.then(|| {
        item.followed_by(
            source,
            &apply(&source[..item.span.end], &edits)[item.span.start..],
        )
    })
}
