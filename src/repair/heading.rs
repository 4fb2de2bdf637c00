//! Plans the rewording of a heading.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use super::links::parsed;
use super::obstacle::Obstacle;
use super::plan::Plan;
use super::relocation::Renames;
use super::search;
use super::survey::Survey;
use super::texts::Side;
use crate::analysis::Analysis;
use crate::edit::Moves;
use crate::error::{Error, Result};
use crate::index::{self, Anchor, Outline, Reference, Verdict};
use crate::page::Page;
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
            _ if let Some(obstacle) = obstacle => draft.leave(&reference, obstacle),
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

/// The heading that the user means.
fn find_heading(
    analysis: &Analysis,
    file: &str,
    page: &Page,
    outline: &Outline,
    anchor: &str,
) -> Result<usize> {
    let (kb, site) = (analysis.view(), analysis.workspace().sites.of(file));
    if let Some(heading) = outline.section_named(anchor, site) {
        return Ok(heading);
    }
    // Where we cannot make a heading's id, the user may know it.
    let is_like = |number: &usize| {
        let heading = &page.headings[*number];
        site.stable_ids(heading).is_none() && loose(&heading.text()) == loose(anchor)
    };
    let mut alike = (0..page.headings.len()).filter(is_like);
    if let (Some(only), None) = (alike.next(), alike.next()) {
        return Ok(only);
    }
    let mut cause = format!("no heading has the anchor {}", quoted(anchor));
    if let Some(page) = kb.index.page_at(file)
        && let Some(near) = kb.resolver.suggest_anchor(page, anchor)
        && near != anchor
    {
        cause += &format!("; did you mean {}?", quoted(near));
    }
    Err(Error::at(analysis.root().local(file), cause))
}

/// Whether `edit` made `new` of `old` by changing the text of this heading, and nothing else.
fn is_one_heading(old: &Page, new: &Page, heading: usize, edit: &Edit) -> bool {
    let title = &edit.text;
    let has_marks =
        title.contains(['\n', '\r']) || title.starts_with("# ") || title.starts_with("##");
    if title.is_empty() || has_marks || new.headings.len() != old.headings.len() {
        return false;
    }
    let now = &new.headings[heading];
    now.span.start <= edit.span.start
        && edit.span.start + title.len() <= now.span.end
        && now.level == old.headings[heading].level
}

/// The id by which links name a heading today, if it is known.
fn id_in_use<'a>(
    site: &Site,
    heading: &Heading,
    mut ids: impl Iterator<Item = &'a str>,
    anchor: &'a str,
) -> Option<&'a str> {
    let first = ids.next();
    let is_known = site.stable_ids(heading).is_some();
    if first == Some(anchor) || ids.any(|id| id == anchor) || !is_known && anchor != heading.text()
    {
        return Some(anchor);
    }
    first.filter(|_| is_known)
}

fn reword<'a>(
    analysis: &'a Analysis,
    file: &str,
    source: &str,
    anchor: &str,
    title: &str,
) -> Result<(Rewording<'a>, Edit)> {
    let refusal = |cause: &str| Error::at(analysis.root().local(file), cause);
    let site = analysis.workspace().sites.of(file);
    let old_page = parsed(analysis, file, source)?;
    let old = Outline::of(file, &old_page, site);
    let heading = find_heading(analysis, file, &old_page, &old, anchor)?;
    let old_heading = &old_page.headings[heading];
    let retitled = |text: String| Edit {
        span: old_heading.title.clone(),
        text,
    };
    let edit = retitled(title.to_owned());
    let edited = apply(source, [&edit]);
    let new_page = parsed(analysis, file, &edited)?;
    if !is_one_heading(&old_page, &new_page, heading, &edit) {
        return Err(refusal(&format!(
            "{} is not the text of one heading; give it on one line, without `#` marks",
            quoted(title)
        )));
    }
    let new_ids = site.stable_ids(&new_page.headings[heading]);
    let is_unknown = site.stable_ids(old_heading).is_none() || new_ids.is_none();
    let is_unsure = BTreeSet::from_iter(new_ids.iter().flatten()).len() > 1
        || without_emoji_codes(title) != title;
    if (is_unknown || is_unsure)
        && old_heading.id.is_none()
        && let Some(id) = id_in_use(site, old_heading, old.ids_of(heading), anchor)
    {
        // An explicit id keeps every link as it is, whatever the site would have made of either text.
        let mut pinned = retitled(format!("{title} {{#{id}}}"));
        // Some parsers read an id only at the end of the line, so closing marks go.
        let rest = source[pinned.span.end..].lines().next().unwrap_or_default();
        if rest.chars().all(|c| c == ' ' || c == '#') {
            pinned.span.end += rest.len();
        }
        let new = Outline::of(
            file,
            &parsed(analysis, file, &apply(source, [&pinned]))?,
            site,
        );
        if new.sections().len() == old.sections().len() && new.ids_of(heading).eq([id]) {
            return Ok((
                Rewording {
                    site,
                    old,
                    new,
                    heading,
                },
                pinned,
            ));
        }
    }
    if is_unknown {
        return Err(refusal(
            "the anchor of that heading is known only when the site is built; give the heading an explicit id",
        ));
    }
    let new = Outline::of(file, &new_page, site);
    let is_taken = |id: &&str| old.find(id, site) == Some(Anchor::Element);
    if let Some(id) = new.ids_of(heading).find(is_taken) {
        return Err(refusal(&format!(
            "nothing was changed, since something else on the page has the id {}",
            quoted(id)
        )));
    }
    Ok((
        Rewording {
            site,
            old,
            new,
            heading,
        },
        edit,
    ))
}

/// All that may name an anchor of the page, each with why it cannot be rewritten, if it cannot.
fn references(draft: &mut Draft, file: &str) -> Result<Vec<(Reference, Option<Obstacle>)>> {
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
        let own_outline = kb
            .index
            .page_at(target)
            .map(|page| kb.index[page].outline());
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
                found.push((reference, None));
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
                found.push((link, Some(Obstacle::UnknownTarget)));
            }
        }
    }
    let survey = Survey::of(&analysis.workspace().tree);
    for mention in search::find(analysis, [file].into_iter(), &survey.files, |_| false) {
        if mention.target == file {
            let obstacle = search::obstacle(&mention);
            found.push((mention.reference, obstacle));
        }
    }
    Ok(found)
}
