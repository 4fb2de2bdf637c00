//! A link that worked until this change removed its file or heading is broken, whatever else we do
//! not know of the site.

use rustc_hash::FxHashMap;

use super::comparison::Change;
use crate::finding::{Fault, Finding, Rule};
use crate::index::{FailedLink, PageId, Verdict};
use crate::rules::{anchor_broken, link_broken};
use crate::site::{Files, decoded};
use crate::text::{Span, path, quoted};

/// What became of the target of a link.
enum Loss<'a> {
    File { name: &'a str },
    Anchor { page: PageId },
}

/// Where a finding is.
#[derive(PartialEq, Eq, Hash)]
struct Place {
    file: String,
    span: Option<Span>,
}

impl Change<'_> {
    /// Makes such links' findings certain, and says in each what the change did.
    pub(super) fn judge_lost_targets(&self, findings: &mut Vec<Finding>) {
        let index = &self.now.index;
        let mut evidence = Evidence::default();
        let mut notes = FxHashMap::default();
        let mut certain = Vec::new();
        for (page, record) in index.members() {
            for failed in self.now.graph.failed_links(index, page) {
                let Some(loss) = self.loss(&failed) else {
                    continue;
                };
                let place = Place {
                    file: record.path.clone(),
                    span: Some(failed.link.span.clone()),
                };
                if is_already_certain(&failed) {
                    if let Loss::File { name } = loss {
                        notes.insert(place, Some(self.fate_of(name)));
                    }
                } else if !failed.link.doubtful && !evidence.may_be_served(self, &failed, &loss) {
                    let (rule, fault) = self.fault(&failed, &loss);
                    certain.extend(self.now.finding(rule, &record.path, fault));
                    notes.insert(place, None);
                }
            }
        }
        if notes.is_empty() {
            return;
        }

        findings.retain_mut(|finding| {
            let is_about_link = finding.fault.to_advise.is_some();
            let place = Place {
                file: finding.path.clone(),
                span: finding.fault.span.clone(),
            };
            match notes.get(&place) {
                Some(Some(fate)) if is_about_link => finding.fault.message += &format!(": {fate}"),
                Some(None) if is_about_link => return false,
                _ => {}
            }
            true
        });
        findings.append(&mut certain);
    }

    fn loss(&self, failed: &FailedLink) -> Option<Loss<'_>> {
        let tree = &self.now.workspace().tree;
        let targets = self.earlier.get(&failed.page)?.targets_of(&failed.link);
        let names: Vec<&str> = targets
            .map(|target| self.before.files[target].as_str())
            .collect();
        let Some(kept) = names.iter().find(|name| tree.is_file(name)) else {
            return Some(Loss::File {
                name: names.first()?,
            });
        };
        // The page is there, and the link still reaches it, so only its anchor can be at fault.
        let file = tree.files().id(kept)?;
        let mut reached = self.now.graph.listed_targets(failed.page);
        let page = self.now.index.page_at(kept)?;
        reached
            .any(|edge| edge == (failed.number, file))
            .then_some(Loss::Anchor { page })
    }

    fn fate_of(&self, file: &str) -> String {
        let old = quoted(&self.local(file));
        match self.renames.get(file) {
            Some(new) => format!("this change moved {old} to {}", quoted(&self.local(new))),
            None => format!("this change removed {old}"),
        }
    }

    fn fault(&self, failed: &FailedLink, loss: &Loss) -> (&'static Rule, Fault) {
        let link = &failed.link;
        let (rule, message, help) = match loss {
            Loss::File { name } => (
                &link_broken::RULE,
                format!(
                    "{} no longer leads anywhere: {}",
                    quoted(link.target),
                    self.fate_of(name)
                ),
                "point it at what takes that file's place, or remove the link",
            ),
            Loss::Anchor { page } => (
                &anchor_broken::RULE,
                format!(
                    "this change removed the anchor {} from {}",
                    quoted(&format!("#{}", decoded(link.destination().fragment))),
                    self.local(&self.now.index[*page].path)
                ),
                "link to the heading as it now reads, or keep the old anchor as an explicit id",
            ),
        };
        let mut fault = Fault::new(link.span.clone(), link.target, message, help);
        fault.to_advise = Some(failed.number);
        (rule, fault)
    }
}

fn is_already_certain(failed: &FailedLink) -> bool {
    match failed.verdict {
        Verdict::Missing(missing) => failed.certain && !missing.is_note,
        Verdict::NoAnchor { .. } => failed.certain,
        _ => false,
    }
}

/// Signs that the author kept the old address working, in a way that we do not model. Each file is
/// read once, in lower case.
#[derive(Default)]
struct Evidence {
    pages: FxHashMap<String, String>,
    redirects_by_folder: FxHashMap<String, String>,
}

impl Evidence {
    fn may_be_served(&mut self, change: &Change, failed: &FailedLink, loss: &Loss) -> bool {
        let site = &change.now.workspace().sites[change.now.index[failed.page].site];
        let destination = failed.link.destination();
        site.unreadable_files(&change.now.workspace().tree)
            .next()
            .is_some()
            || match loss {
                Loss::File { name } => {
                    self.may_serve_path(change, &site.folder, name, destination.path)
                }
                Loss::Anchor { page } => self.may_have_anchor(change, *page, destination.fragment),
            }
    }

    fn may_serve_path(&mut self, change: &Change, site: &str, file: &str, written: &str) -> bool {
        let tree = &change.now.workspace().tree;
        let written = decoded(written).to_lowercase();
        let name = path::stem(written.trim_end_matches('/'));
        let is_route = path::extension(&written).is_none_or(|extension| extension == "html");
        let has_namesake = || {
            tree.list(path::parent(file))
                .iter()
                .any(|other| path::stem(other) == path::stem(file))
        };
        if tree.excuse(file).is_some() || is_route && has_namesake() {
            return true;
        }
        let step = format!("/{name}");
        if let Some(new) = change.renames.get(file)
            && let Some((frontmatter, _)) = self.page(change, new).split_once("\n---")
            && ["redirect", "alias", "permalink", "slug"]
                .iter()
                .any(|key| frontmatter.contains(key))
            && frontmatter.contains(name)
        {
            return true;
        }
        ["", site]
            .into_iter()
            .any(|folder| self.redirects_in(change, folder).contains(&step))
    }

    fn may_have_anchor(&mut self, change: &Change, page: PageId, fragment: &str) -> bool {
        let record = &change.now.index[page];
        let Some(now) = change
            .now
            .content_of(page)
            .filter(|content| content.is_readable)
        else {
            return true;
        };
        let is_unchanged = change
            .earlier
            .get(&page)
            .is_some_and(|earlier| earlier.content == *now);
        let mut parts = record
            .included_files(&change.now.workspace().tree)
            .peekable();
        // Then the settings changed, or an include is gone, and we know less than we did.
        if is_unchanged && parts.peek().is_none() || parts.any(|part| part.is_none()) {
            return true;
        }
        let fragment = decoded(fragment).to_lowercase();
        let source = self.page(change, &record.path);
        let is_named = |(at, _): (usize, &str)| {
            let ends_there =
                source[at + fragment.len()..].starts_with(['"', '\'', '`', '}', ']', ' ']);
            ends_there
                && ["=\"", "='", "{\"", "{'", "{#", " #", "[#"]
                    .iter()
                    .any(|opener| source[..at].ends_with(opener))
        };
        source.match_indices(&fragment).any(is_named)
    }

    fn page(&mut self, change: &Change, file: &str) -> &str {
        let tree = &change.now.workspace().tree;
        self.pages.entry(file.to_owned()).or_insert_with(|| {
            tree.root
                .storage
                .text(&tree.path(file))
                .unwrap_or_default()
                .to_lowercase()
        })
    }

    /// The settings in a folder that speak of redirects, joined.
    fn redirects_in(&mut self, change: &Change, folder: &str) -> &str {
        let tree = &change.now.workspace().tree;
        self.redirects_by_folder
            .entry(folder.to_owned())
            .or_insert_with(|| {
                let is_named_for_it = |file: &str| file.to_lowercase().contains("redirect");
                let mut joined = String::new();
                for file in tree
                    .under(folder)
                    .iter()
                    .filter(|file| !path::is_page(file))
                {
                    if path::parent(file) == folder || is_named_for_it(file) {
                        let text = tree.read(file).unwrap_or_default().to_lowercase();
                        if is_named_for_it(file) || text.contains("redirect") {
                            joined += &text;
                        }
                    }
                }
                joined
            })
    }
}
