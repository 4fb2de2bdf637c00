//! The links that a change shows to be broken, whatever else we do not know of the site: those whose
//! file or heading it removed, and new ones that miss where all like them are found.

use rustc_hash::FxHashMap;

use super::{Change, KbInput, anchor_broken, link_broken};
use crate::finding::{Fault, Rule};
use crate::index::conventions::counts::{self, Lack};
use crate::index::{FailedLink, LinkState, PageId, Verdict};
use crate::page::LinkKind;
use crate::site::decoded;
use crate::text::{path, quoted};

/// By page, and the number of the link in it.
#[derive(Default)]
pub struct Losses(FxHashMap<(PageId, usize), Loss>);

/// What became of the target of a link.
pub(super) enum Loss {
    /// `to` is set if the file was moved.
    File {
        name: String,
        to: Option<String>,
    },
    Anchor {
        page: PageId,
    },
    /// The page no longer has the title or id that the link uses.
    Name {
        page: PageId,
    },
    /// It never had one.
    Lacking(Lack),
}

impl Losses {
    /// Leaves out the links that may still work in a way that we do not model.
    pub(super) fn of(kb: &KbInput, change: &Change) -> Self {
        let mut losses = FxHashMap::default();
        let mut sources = Sources::default();
        for page in kb.graph.pages_with_failures() {
            for failed in kb.graph.failed_links(kb.index, page) {
                let loss = match Loss::of(kb, change, &failed) {
                    Some(loss) => {
                        let is_sure = is_broken_anyway(&failed)
                            || !failed.link.doubtful
                                && !loss.may_be_made_up_for(kb, change, &failed, &mut sources);
                        is_sure.then_some(loss)
                    }
                    None => {
                        let earlier = change.earlier(page);
                        counts::lack(&kb.resolver, kb.graph, change.before, earlier, &failed)
                            .map(Loss::Lacking)
                    }
                };
                if let Some(loss) = loss {
                    losses.insert((page, failed.number), loss);
                }
            }
        }
        Self(losses)
    }

    pub(super) fn of_link(&self, failed: &FailedLink) -> Option<&Loss> {
        self.0.get(&(failed.page, failed.number))
    }
}

fn is_broken_anyway(failed: &FailedLink) -> bool {
    match failed.verdict {
        Verdict::Missing(missing) => failed.certain && !missing.is_note,
        Verdict::NoAnchor { .. } => failed.certain,
        _ => false,
    }
}

impl Loss {
    fn of(kb: &KbInput, change: &Change, failed: &FailedLink) -> Option<Self> {
        let name_of = |state| match state {
            LinkState::Reached(target) | LinkState::Likely(target) => {
                Some(change.before.files[target as usize].as_str())
            }
            LinkState::Found | LinkState::Failed => None,
        };
        let states: Vec<LinkState> = change
            .earlier(failed.page)?
            .states_of(&failed.link)
            .collect();
        let mut names: Vec<&str> = states.iter().copied().filter_map(name_of).collect();
        // Its path still works if it names the target wherever that lies, or its own page moved too.
        let is_guess = || {
            kb.resolver
                .trace(failed.page, failed.link.kind, failed.link.target)
                .is_guess
        };
        let is_gone =
            |name: &&str| change.renames.contains_key(*name) || !kb.resolver.files.is_file(name);
        if names.iter().any(is_gone)
            && kb.graph.listed_target(failed.page, failed.number).is_some()
            && !is_guess()
        {
            for name in &mut names {
                *name = change.renames.get(*name).map_or(*name, String::as_str);
            }
            names.retain(|name| kb.resolver.files.is_file(name));
        }
        let Some(kept) = names.iter().find(|name| kb.resolver.files.is_file(name)) else {
            let name = (*names.first()?).to_owned();
            return Some(Self::File {
                to: change.renames.get(&name).cloned(),
                name,
            });
        };
        let page = kb
            .index
            .page_at(kept)
            .filter(|_| matches!(states[0], LinkState::Reached(_)))?;
        let is_this = |(link, file)| link == failed.number && kb.index.page_of(file) == Some(page);
        if kb.graph.listed_targets(failed.page).any(is_this) {
            // The page is there, and the link still reaches it, so only its anchor can be at fault.
            return Some(Self::Anchor { page });
        }
        // A page that links name by its title or id is lost to them when that changes.
        let is_renamed = change.earlier(page).is_some_and(|it| {
            it.frontmatter_hash != kb.index[page].frontmatter_hash
                || it.body.hash != kb.index[page].body.hash
        });
        (failed.link.kind == LinkKind::Wiki && is_renamed).then_some(Self::Name { page })
    }

    /// What `rule` reports for the link. `usual` is what it would without knowing of the change.
    pub(super) fn fault(
        &self,
        kb: &KbInput,
        failed: &FailedLink,
        rule: &Rule,
        usual: Option<Fault>,
    ) -> Option<Fault> {
        let link = &failed.link;
        let fault = |message, help| Fault::new(link.span.clone(), link.target, message, help);
        match self {
            Self::File { name, to } => {
                let old = quoted(kb.local(name).as_str());
                let fate = match to {
                    Some(new) => format!(
                        "this change moved {old} to {}",
                        quoted(kb.local(new).as_str())
                    ),
                    None => format!("this change removed {old}"),
                };
                if is_broken_anyway(failed) {
                    return usual.map(|usual| Fault {
                        message: format!("{}: {fate}", usual.message),
                        ..usual
                    });
                }
                (rule.name == link_broken::RULE.name).then(|| {
                    fault(
                        format!("{} no longer leads anywhere: {fate}", quoted(link.target)),
                        "point it at what takes that file's place, or remove the link",
                    )
                })
            }
            Self::Name { page } => (rule.name == link_broken::RULE.name).then(|| {
                fault(
                    format!(
                        "this change took the name {} away from {}",
                        quoted(link.destination().path),
                        kb.local(&kb.index[*page].path)
                    ),
                    "link to the page by the name that it has now",
                )
            }),
            Self::Lacking(Lack::Target) => (rule.name == link_broken::RULE.name).then(|| {
                fault(
                    format!(
                        "{} leads to no page, though the other links of its form do",
                        quoted(link.target)
                    ),
                    "point it at something that exists, create the target, or remove the link",
                )
            }),
            Self::Lacking(Lack::Anchor) => (rule.name == anchor_broken::RULE.name).then(|| {
                fault(
                    format!(
                        "{} names no heading of its page, though the site's other links do",
                        quoted(link.target)
                    ),
                    "link to a heading that the page has, or drop the `#` part",
                )
            }),
            Self::Anchor { .. } if is_broken_anyway(failed) => usual,
            Self::Anchor { page } => (rule.name == anchor_broken::RULE.name).then(|| {
                let anchor = quoted(&format!("#{}", decoded(link.destination().fragment)));
                fault(
                    format!(
                        "this change removed the anchor {anchor} from {}",
                        kb.local(&kb.index[*page].path)
                    ),
                    "link to the heading as it now reads, or keep the old anchor as an explicit id",
                )
                .related_to(&kb.index[*page].path)
            }),
        }
    }

    fn may_be_made_up_for(
        &self,
        kb: &KbInput,
        change: &Change,
        failed: &FailedLink,
        sources: &mut Sources,
    ) -> bool {
        let files = kb.resolver.files;
        let site = &kb.resolver.sites[kb.index[failed.page].site];
        if site.unreadable_files(files).next().is_some() {
            return true;
        }
        let destination = failed.link.destination();
        match self {
            Self::Name { .. } | Self::Lacking(_) => false,
            Self::File { name, to } => {
                let written = decoded(destination.path).to_lowercase();
                let is_route =
                    path::extension(&written).is_none_or(|extension| extension == "html");
                let has_namesake = || {
                    files
                        .list(path::parent(name))
                        .iter()
                        .any(|other| path::stem(other) == path::stem(name))
                };
                let old_name = path::stem(written.trim_end_matches('/'));
                files.why_absent(name).is_some()
                    || is_route && has_namesake()
                    || to
                        .as_ref()
                        .is_some_and(|new| claims_name(sources.text(kb, new), old_name))
                    || site.may_redirect(old_name, files)
            }
            Self::Anchor { page } => {
                let record = &kb.index[*page];
                let is_unchanged = change
                    .earlier(*page)
                    .is_some_and(|it| it.body.hash == record.body.hash);
                // Then the settings changed, or an include is gone, and we know less than we did.
                !record.is_readable
                    || is_unchanged && record.includes.is_empty()
                    || record.included_files(files).any(|part| part.is_none())
                    || sets_id(
                        sources.text(kb, &record.path),
                        &decoded(destination.fragment).to_lowercase(),
                    )
            }
        }
    }
}

/// Whether a moved page's frontmatter keeps its old name, for a generator that we do not model.
fn claims_name(source: &str, name: &str) -> bool {
    source.split_once("\n---").is_some_and(|(frontmatter, _)| {
        ["redirect", "alias", "permalink", "slug"]
            .iter()
            .any(|key| frontmatter.contains(key))
            && frontmatter.contains(name)
    })
}

/// Whether a page writes a fragment as ids are written, in a syntax that we do not model.
fn sets_id(source: &str, fragment: &str) -> bool {
    const OPENERS: [&str; 7] = ["=\"", "='", "{\"", "{'", "{#", " #", "[#"];
    source.match_indices(fragment).any(|(at, _)| {
        source[at + fragment.len()..].starts_with(['"', '\'', '`', '}', ']', ' '])
            && OPENERS.iter().any(|opener| source[..at].ends_with(opener))
    })
}

/// Pages in lower case, each read once.
#[derive(Default)]
struct Sources(FxHashMap<String, String>);

impl Sources {
    fn text(&mut self, kb: &KbInput, file: &str) -> &str {
        let read = || {
            kb.resolver
                .files
                .read(file)
                .unwrap_or_default()
                .to_lowercase()
        };
        self.0.entry(file.to_owned()).or_insert_with(read)
    }
}
