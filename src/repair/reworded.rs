//! Fixes for the links to a heading that was reworded by hand, or moved to another page with its text.

use std::collections::BTreeSet;

use similar::{Algorithm, DiffTag};

use super::heading::as_in_wikilink;
use super::history::History;
use super::links::source_of;
use super::{following, links};
use crate::analysis::Analysis;
use crate::finding::{Advice, Finding, Fix, Safety};
use crate::index::{FailedLink, Outline, Reference};
use crate::page::LinkKind;
use crate::site::{Site, decoded};
use crate::text::quoted;

/// One version of a page.
struct Version {
    source: String,
    outline: Outline,
}

impl Version {
    fn read(analysis: &Analysis, file: &str, source: String) -> Option<Self> {
        let outline = Outline::of(
            file,
            &links::parsed(analysis, file, &source).ok()?,
            analysis.workspace().sites.of(file),
        );
        Some(Self { source, outline })
    }

    /// The lines between a heading and the next, less those that any section might have.
    fn lines_under(&self, heading: usize) -> BTreeSet<&str> {
        let next = self.outline.sections().nth(heading + 1);
        let end = next.map_or(self.source.len(), |next| next.span.start);
        let body = self
            .source
            .get(self.outline.section(heading).span.start..end);
        let lines = body.unwrap_or_default().lines().skip(1).map(str::trim);
        lines
            .filter(|line| {
                line.contains(char::is_alphabetic) && !line.starts_with(['`', '<', ':', '{'])
            })
            .collect()
    }

    /// The lines under a heading that no other section of the page has.
    fn own_lines(&self, heading: usize) -> BTreeSet<&str> {
        let mut lines = self.lines_under(heading);
        for other in (0..self.outline.sections().len()).filter(|other| *other != heading) {
            for line in self.lines_under(other) {
                lines.remove(line);
            }
        }
        lines
    }

    /// The heading of `later` that stands in this one's place. Only text of its own makes that certain.
    fn successor(&self, heading: usize, later: &Version) -> Option<(usize, Safety)> {
        let titles = |version: &Version| -> Vec<String> {
            version
                .outline
                .sections()
                .map(|it| it.title.to_owned())
                .collect()
        };
        let steps = similar::capture_diff_slices(Algorithm::Myers, &titles(self), &titles(later));
        let step = steps
            .iter()
            .find(|step| step.old_range().contains(&heading))?;
        let in_place = step.new_range().start + heading - step.old_range().start;
        if step.tag() == DiffTag::Equal {
            return Some((in_place, Safety::Certain));
        }
        let own = self.own_lines(heading);
        if own.is_empty() {
            let is_replaced = step.new_range().len() == step.old_range().len()
                && self.lines_under(heading) == later.lines_under(in_place);
            return is_replaced.then_some((in_place, Safety::Guess));
        }
        let keeps_text =
            |new: &usize| own.intersection(&later.lines_under(*new)).count() * 2 >= own.len();
        let mut candidates = step.new_range().filter(keeps_text);
        let only = candidates.next().filter(|_| candidates.next().is_none())?;
        Some((only, Safety::Certain))
    }
}

/// A page, and its earlier versions from the latest back.
pub struct Versions<'a> {
    analysis: &'a Analysis,
    file: String,
    site: &'a Site,
    /// Empty if it was deleted.
    now: Version,
    earlier: Vec<Version>,
}

impl<'a> Versions<'a> {
    pub fn read(analysis: &'a Analysis, history: &History, file: &str) -> Option<Self> {
        let version = |source| Version::read(analysis, file, source);
        Some(Self {
            analysis,
            file: file.to_owned(),
            site: analysis.workspace().sites.of(file),
            now: version(source_of(analysis, file).unwrap_or_default())?,
            earlier: history
                .texts(file)
                .into_iter()
                .filter_map(version)
                .collect(),
        })
    }

    fn anchor_now(&self, anchor: &str) -> Option<(String, Safety)> {
        let mut earlier = self.earlier.iter();
        let (old, heading) =
            earlier.find_map(|old| Some((old, old.outline.find_section(anchor, self.site)?)))?;
        let (new, safety) = old.successor(heading, &self.now)?;
        Some((
            old.outline
                .follow(anchor, heading, &self.now.outline, new, self.site)?,
            safety,
        ))
    }

    /// The one other page that now has a section's heading and half of its own text, with its anchor there.
    /// No anchor stands for the page's first heading.
    fn home_now(&self, anchor: &str) -> Option<(String, String)> {
        const MOST_NAMESAKES: usize = 50;
        let section_in = |old: &Version| {
            if anchor.is_empty() {
                old.outline.section_at(usize::MAX).map(|_| 0)
            } else {
                old.outline.find_section(anchor, self.site)
            }
        };
        let (old, heading) = self
            .earlier
            .iter()
            .find_map(|old| Some((old, section_in(old)?)))?;
        let (title, mut own) = (old.outline.section(heading).title, old.own_lines(heading));
        // What stayed behind, such as the page's definitions, says nothing of where the rest went.
        for line in self.now.source.lines() {
            own.remove(line.trim());
        }
        let kb = self.analysis.view();
        let holders = kb.index.members().filter(|(_, page)| {
            page.path != self.file && page.outline().sections().any(|it| it.title == title)
        });
        let mut homes = Vec::new();
        for (_, page) in holders.take(MOST_NAMESAKES).filter(|_| !own.is_empty()) {
            let other = Version::read(
                self.analysis,
                &page.path,
                source_of(self.analysis, &page.path).ok()?,
            )?;
            for (number, _) in other
                .outline
                .sections()
                .enumerate()
                .filter(|(_, it)| it.title == title)
            {
                if own.intersection(&other.lines_under(number)).count() * 2 >= own.len() {
                    homes.push((
                        page.path.clone(),
                        other.outline.ids_of(number).next()?.to_owned(),
                    ));
                }
            }
        }
        homes.pop().filter(|_| homes.is_empty())
    }

    fn advice_after_move(&self, failed: &FailedLink) -> Option<Advice> {
        let kb = self.analysis.view();
        let reference = Reference::of_link(&kb.index[failed.page].path, &failed.link);
        let (file, anchor) = self.home_now(&reference.fragment().unwrap_or_default())?;
        let source = source_of(self.analysis, &reference.file).ok()?;
        let path = following::path_to(&kb, &reference, &source, &file)?;
        let edit = reference.edit_to(
            &source,
            Some(&path),
            reference.may_have_fragment().then_some(&anchor),
        )?;
        Some(Advice {
            help: format!(
                "git shows that the section is now in {}",
                self.analysis.root().local(&file)
            ),
            fix: Some(Fix::writing(Safety::Certain, edit)),
        })
    }

    pub fn add_fix(&self, finding: &mut Finding, failed: &FailedLink) {
        let link = &failed.link;
        let reworded = self.anchor_now(&decoded(link.destination().fragment));
        if reworded
            .as_ref()
            .is_none_or(|(_, safety)| *safety == Safety::Guess)
            && let Some(advice) = self.advice_after_move(failed)
        {
            return finding.take_advice(advice);
        }
        let Some((mut anchor, safety)) = reworded else {
            return;
        };
        if link.kind == LinkKind::Wiki {
            anchor = as_in_wikilink(&anchor);
        }
        let written = quoted(&format!("#{anchor}"));
        finding.take_advice(Advice {
            help: match safety {
                Safety::Certain => format!("git shows that the heading is now {written}"),
                Safety::Guess => format!(
                    "another heading stands in its place; if that is the same one, write {written}"
                ),
            },
            fix: link
                .fragment_edit(&anchor)
                .map(|edit| Fix::writing(safety, edit)),
        });
    }
}
