//! Plans the rewording of a heading.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::links::parsed;
use super::mentions::Search;
use super::plan::Plan;
use super::relocation::Renames;
use super::survey::Survey;
use super::texts::Side;
use crate::analysis::Analysis;
use crate::edit::Moves;
use crate::error::{Error, Result};
use crate::index::{self, Anchor, Outline, Reference, Verdict};
use crate::page::heading::Heading;
use crate::site::{Site, without_emoji_codes};
use crate::text::{Edit, apply, loose, path, quoted};

/// A page before and after one of its headings is reworded.
struct Rewording<'a> {
    site: &'a Site,
    old: Outline,
    new: Outline,
    heading: usize,
}

impl Rewording<'_> {
    fn anchor(&self, anchor: &str, may_be_title: bool) -> Option<String> {
        // A wikilink that spells the heading's text keeps that form, where the text names it alone.
        let new_title = as_in_wikilink(self.new.section(self.heading).title);
        let names_it = |outline: &Outline, text: &str| {
            outline.section_named(text, self.site) == Some(self.heading)
        };
        if may_be_title
            && anchor == self.old.section(self.heading).title
            && names_it(&self.old, anchor)
            && names_it(&self.new, &new_title)
        {
            return Some(new_title);
        }
        if let Some(heading) = self.old.find_section(anchor, self.site) {
            // Where headings are named by their text, two may come to share one name.
            let new = self
                .old
                .follow(anchor, heading, &self.new, heading, self.site)?;
            return Some(if may_be_title && new != anchor {
                as_in_wikilink(&new)
            } else {
                new
            });
        }
        let title = |outline: &Outline| outline.section(self.heading).title.to_owned();
        if self.old.find(anchor, self.site).is_some() {
            // An element's id must not come to name the heading.
            return self
                .new
                .find_section(anchor, self.site)
                .is_none()
                .then(|| anchor.to_owned());
        }
        if may_be_title && loose(anchor) == loose(&title(&self.old)) {
            return Some(as_in_wikilink(&title(&self.new)));
        }
        Some(anchor.to_owned())
    }

    /// Set if the heading can now be slugged in more ways than before, so that no link shows the right one.
    fn doubt(&self, old_anchor: &str) -> Option<String> {
        let heading = self.old.find_section(old_anchor, self.site)?;
        let ids: Vec<&str> = self.new.ids_of(heading).collect();
        if ids.len() <= self.old.ids_of(heading).count().max(1) {
            return None;
        }
        let anchors: Vec<String> = ids.iter().map(|id| quoted(&format!("#{id}"))).collect();
        Some(format!(
            "the generator's release and settings decide whether a heading's anchor is {}; check the built page, or give the heading an explicit id",
            anchors.join(" or ")
        ))
    }

    /// A link to a note may name a heading by the headings above it.
    fn fragment(&self, fragment: &str, is_wikilink: bool) -> Option<String> {
        let (anchors, search) = fragment.split_at(fragment.find(":~:").unwrap_or(fragment.len()));
        let steps = anchors
            .split('#')
            .map(|step| self.anchor(step, is_wikilink));
        Some(steps.collect::<Option<Vec<_>>>()?.join("#") + search)
    }
}

/// Obsidian leaves out what would end the link.
pub(super) fn as_in_wikilink(title: &str) -> String {
    let words = title
        .split(['#', '|', '[', ']', '^', ' '])
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// `file` is a page of the KB, and `anchor` is a heading's anchor or its text. `title` is Markdown.
pub fn plan_rewording(analysis: &Analysis, file: &str, anchor: &str, title: &str) -> Result<Plan> {
    let no_renames = Renames::default();
    let mut draft = Draft::new(analysis, Moves::default(), &no_renames);
    let source = draft.source(file)?.to_owned();
    let (rewording, edit) = reword(analysis, file, &source, anchor, title.trim())?;
    if source[edit.span.clone()] == edit.text {
        return Ok(Plan::default());
    }
    let replaced = edit.span.clone();
    draft.edit(file, &[edit])?;

    let mut rewritten = BTreeSet::new();
    let mut fragments = FxHashMap::default();
    for (reference, obstacle) in references(&mut draft, file)? {
        let Some(old) = reference.fragment() else {
            continue;
        };
        let is_wikilink = reference.is_wikilink();
        let new = fragments
            .entry((old.clone(), is_wikilink))
            .or_insert_with(|| rewording.fragment(&old, is_wikilink));
        match new {
            Some(new) if *new == old => {}
            _ if reference.file == file && replaced.contains(&reference.span.start) => {}
            _ if !obstacle.is_empty() => draft.leave(&reference, obstacle),
            Some(new) if new.is_empty() => {
                return Err(Error::at(
                    analysis.root().local(file),
                    "nothing was changed, since that text gives no anchor to link to; give the heading an explicit id",
                ));
            }
            Some(new) => {
                draft.set_destination(&reference, Side::Staying, None, Some(new))?;
                rewritten.insert(old);
            }
            None => {
                return Err(Error::new(format!(
                    "nothing was changed, since {} in {} could not be told from a link to another heading of that name",
                    quoted(&reference.text),
                    analysis.root().local(&reference.file)
                )));
            }
        }
    }
    let trial = draft.trial()?;
    draft.accept(&trial)?;
    let mut plan = draft.into_plan()?;
    let doubts = rewritten.iter().filter_map(|old| rewording.doubt(old));
    plan.notes.extend(BTreeSet::from_iter(doubts));
    Ok(plan)
}

fn reword<'a>(
    analysis: &'a Analysis,
    file: &str,
    source: &str,
    anchor: &str,
    title: &str,
) -> Result<(Rewording<'a>, Edit)> {
    let refusal = |cause: String| Error::at(analysis.root().local(file), cause);
    let site = analysis.workspace().sites.of(file);
    let old = parsed(analysis, file, source)?;
    let old_outline = Outline::of(file, &old, site);
    // Where we cannot make a heading's id, the user may know it.
    let is_like =
        |it: &&Heading| site.stable_ids(it).is_none() && loose(&it.text()) == loose(anchor);
    let only_like = || {
        old.headings
            .iter()
            .position(|it| is_like(&it))
            .filter(|_| old.headings.iter().filter(is_like).count() == 1)
    };
    let Some(heading) = old_outline.section_named(anchor, site).or_else(only_like) else {
        let kb = analysis.view();
        let near = kb
            .index
            .page_at(file)
            .and_then(|page| kb.resolver.suggest_anchor(page, anchor));
        let advice = near
            .filter(|near| *near != anchor)
            .map(|near| format!("; did you mean {}?", quoted(near)));
        return Err(refusal(format!(
            "no heading has the anchor {}{}",
            quoted(anchor),
            advice.unwrap_or_default()
        )));
    };
    let edit = Edit {
        span: old.headings[heading].title.clone(),
        text: title.to_owned(),
    };
    let written = edit.span.start..edit.span.start + title.len();
    let edited = apply(source, [&edit]);
    let new = parsed(analysis, file, &edited)?;
    let is_one_heading = new.headings.len() == old.headings.len() && {
        let now = &new.headings[heading];
        now.span.start <= written.start
            && written.end <= now.span.end
            && now.level == old.headings[heading].level
    };
    if title.is_empty()
        || title.contains(['\n', '\r'])
        || title.starts_with("# ")
        || title.starts_with("##")
        || !is_one_heading
    {
        return Err(refusal(format!(
            "{} is not the text of one heading; give it on one line, without `#` marks",
            quoted(title)
        )));
    }
    let (old_ids, new_ids) = (
        site.stable_ids(&old.headings[heading]),
        site.stable_ids(&new.headings[heading]),
    );
    let is_unknown = old_ids.is_none() || new_ids.is_none();
    let is_unsure = BTreeSet::from_iter(new_ids.iter().flatten()).len() > 1
        || without_emoji_codes(title) != title;
    if (is_unknown || is_unsure) && old.headings[heading].id.is_none() {
        // An explicit id keeps every link as it is, whatever the site would have made of either text.
        let is_given = old_outline.ids_of(heading).any(|id| id == anchor)
            || old_ids.is_none() && anchor != old.headings[heading].text();
        let id = if is_given {
            anchor
        } else {
            old_outline
                .ids_of(heading)
                .next()
                .filter(|_| old_ids.is_some())
                .unwrap_or_default()
        };
        let pinned = Edit {
            span: edit.span.clone(),
            text: format!("{title} {{#{id}}}"),
        };
        let edited = apply(source, [&pinned]);
        let new = Outline::of(file, &parsed(analysis, file, &edited)?, site);
        if new.sections().len() == old.headings.len() && new.ids_of(heading).eq([id]) {
            return Ok((
                Rewording {
                    site,
                    old: old_outline,
                    new,
                    heading,
                },
                pinned,
            ));
        }
    }
    if is_unknown {
        return Err(refusal("the anchor of that heading is known only when the site is built; give the heading an explicit id".to_owned()));
    }
    let new_outline = Outline::of(file, &new, site);
    let is_taken = |id: &&str| old_outline.find(id, site) == Some(Anchor::Element);
    if let Some(id) = new_outline.ids_of(heading).find(is_taken) {
        return Err(refusal(format!(
            "nothing was changed, since something else on the page has the id {}",
            quoted(id)
        )));
    }
    Ok((
        Rewording {
            site,
            old: old_outline,
            new: new_outline,
            heading,
        },
        edit,
    ))
}

/// All that may name an anchor of the page, each with why it cannot be rewritten, if it cannot.
fn references(draft: &mut Draft, file: &str) -> Result<Vec<(Reference, &'static str)>> {
    let analysis = draft.before;
    let kb = analysis.view();
    // The pages that include it show its headings too.
    let mut targets = vec![file];
    if let Some(page) = kb.index.page_at(file) {
        targets.extend(
            kb.index
                .hosts_of(page)
                .into_iter()
                .map(|host| &*kb.index[host].path),
        );
    }
    let entries: Vec<_> = kb.graph.navigation_entries().collect();
    let mut found = Vec::new();
    for &target in &targets {
        let own_outline = kb.index.page_at(target).map(|page| &kb.index[page].outline);
        for reference in kb.graph.references_to(kb.index, target) {
            let reference = match reference {
                index::ReferenceId::Link { page, number } => {
                    let link = kb.index[page].reference(number as usize);
                    if link.target(&kb.resolver).as_deref() != Some(target) {
                        continue;
                    }
                    link
                }
                index::ReferenceId::Navigation { entry } => {
                    let entry = entries[entry as usize];
                    Reference::of_entry(entry, draft.source(&entry.file)?)
                }
                index::ReferenceId::Include { .. } => continue,
            };
            let is_hosts_own = target != file
                && reference.fragment().is_some_and(|anchor| {
                    own_outline.is_some_and(|outline| outline.owners(&anchor).next().is_some())
                });
            if !is_hosts_own {
                found.push((reference, ""));
            }
        }
    }
    // An unverified link that has the page's name may well have meant it.
    for page in kb.graph.pages_with_failures() {
        for failed in kb.graph.failed_links(kb.index, page) {
            let link = Reference::of_link(&kb.index[page].path, &failed.link);
            if matches!(failed.verdict, Verdict::Unknown(_))
                && path::stem(link.path().trim_end_matches('/')) == path::stem(file)
                && link.files(&kb.resolver).is_empty()
            {
                found.push((link, "kbcheck cannot tell where it leads"));
            }
        }
    }
    let survey = Survey::of(&analysis.workspace().tree);
    let mentions = Search::new(analysis, [file].into_iter()).run(&survey.files, |_| false);
    let own = mentions
        .into_iter()
        .filter(|mention| mention.target == file);
    found.extend(own.map(|mention| (mention.reference, mention.obstacle)));
    Ok(found)
}
