//! References that are no links: paths in directives, attributes, frontmatter, settings, code and prose.
//!
//! No model says how these are read, so they are looked for only by the names of particular files: those
//! that a plan moves, or that a change removed. `mv` rewrites a mention, and `path-stale` reports one,
//! where its `Context` shows that something follows it.

mod context;
mod names;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

pub use context::Context;
use context::Holder;
pub use names::MentionedNames;
use names::name_hash;

use super::spelling::forms::Place;
use super::{LinkGraph, PageId, Reference, ReferenceKind, Resolver, Role, is_internal};
use crate::page::{LinkKind, Page, merged};
use crate::site::{self, decoded};
use crate::text::path_tokens::{self, Token, is_link_key};
use crate::text::{covers, path};

/// A path or URL outside any link, and the file that it names.
pub struct Mention {
    /// `spelled` is set only if something follows it.
    pub reference: Reference,
    pub target: String,
    pub context: Context,
    /// What a redirect to it starts from, if it is one.
    pub previous_path: Option<String>,
}

/// Which of a file's mentions to find.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Those that may be of a target.
    Targets,
    All,
}

/// The files whose mentions are wanted.
pub struct Search<'a> {
    resolver: Resolver<'a>,
    graph: &'a LinkGraph,
    /// The last steps of their paths and URLs, as `name_hash` gives them.
    names: FxHashSet<u32>,
    /// Each of them by its path, and by each of its URLs that has more than one step.
    addresses: FxHashMap<String, String>,
    /// The paths of those that are no longer there.
    removed: FxHashSet<String>,
    /// Those too, by the URLs that they had, without outer slashes.
    removed_urls: FxHashMap<String, String>,
    /// The shallowest page of each site.
    front_pages: Vec<PageId>,
    navigation_files: FxHashSet<&'a str>,
}

impl<'a> Search<'a> {
    pub fn new(resolver: Resolver<'a>, graph: &'a LinkGraph, targets: &[Place]) -> Self {
        let Resolver { index, sites, .. } = resolver;
        let entries = graph.navigation_entries();
        let navigation_files: FxHashSet<&str> = entries.map(|entry| entry.file.as_str()).collect();
        let mut shallowest = BTreeMap::new();
        for (id, page) in index.members() {
            let candidate = (page.path.matches('/').count(), id);
            if !navigation_files.contains(page.path.as_str()) {
                let known = shallowest.entry(page.site).or_insert(candidate);
                *known = candidate.min(*known);
            }
        }
        let front_pages = shallowest.into_values().map(|(_, id)| id);
        let mut search = Self {
            resolver,
            graph,
            names: FxHashSet::default(),
            addresses: FxHashMap::default(),
            removed: FxHashSet::default(),
            removed_urls: FxHashMap::default(),
            front_pages: front_pages
                .filter(|&id| sites.is_claimed(&index[id].path))
                .collect(),
            navigation_files,
        };
        for Place { file, urls, .. } in targets {
            for name in urls
                .iter()
                .map(|url| url.trim_matches('/'))
                .chain([file.as_str()])
            {
                search.names.insert(name_hash(name));
                if name.contains('/') {
                    search.addresses.insert(name.to_owned(), file.clone());
                }
            }
            if path::names_front_page(path::stem(file)) {
                search.names.insert(name_hash(path::parent(file)));
            }
        }
        search
    }

    /// For files that are no longer there, given where they were.
    pub fn of_removed(resolver: Resolver<'a>, graph: &'a LinkGraph, targets: &[Place]) -> Self {
        let mut search = Self::new(resolver, graph, targets);
        for Place { file, urls, .. } in targets {
            search.removed.insert(file.clone());
            for url in urls {
                search
                    .removed_urls
                    .insert(url.trim_matches('/').to_owned(), file.clone());
            }
        }
        search
    }

    /// False if a page with these names has no mention of a target in code, or where something follows it.
    pub fn may_find(&self, names: &MentionedNames) -> bool {
        names.any_of(&self.names)
    }

    /// The files that are no pages, and whose paths a site or an editor follows.
    pub fn settings_files(&self) -> BTreeSet<&'a str> {
        let listed = self.resolver.files.under("").iter().map(String::as_str);
        let files = listed.chain(self.navigation_files.iter().copied());
        files
            .filter(|file| !path::is_page(file) && self.is_settings(file))
            .collect()
    }

    fn is_settings(&self, file: &str) -> bool {
        const OF_HOSTS: [&str; 4] = [
            "_redirects",
            "netlify.toml",
            "vercel.json",
            "redirects.json",
        ];
        let name = path::file_name(file);
        self.navigation_files.contains(file)
            || site::is_marker_name(name)
            || OF_HOSTS.contains(&name)
            || is_canvas(file)
            || site::settings_folders().any(|folder| path::parent(file).ends_with(folder))
    }

    /// The mentions in a file with this text, less its links and navigation entries.
    pub fn in_file(&self, name: &str, source: &str, extent: Extent) -> Vec<Mention> {
        let mut found = Vec::new();
        path_tokens::scan(source, |token| {
            if extent == Extent::All || self.names.contains(&name_hash(token.text)) {
                found.push(token);
            }
        });
        if found.is_empty() {
            return Vec::new();
        }
        let holder = self.holder(name, source);
        found.retain(|token| !covers(&holder.known, token.span.start));
        let mentions = found
            .iter()
            .filter_map(|token| self.mention(&holder, token));
        mentions.collect()
    }

    fn holder<'h>(&'h self, name: &'h str, source: &'h str) -> Holder<'h> {
        let Resolver {
            index,
            sites,
            files,
            ..
        } = self.resolver;
        let entries = self
            .graph
            .navigation_entries()
            .filter(|entry| entry.file == name);
        let mut known: Vec<_> = entries.map(|entry| entry.span.clone()).collect();
        let record = index.page_at(name).map(|id| &index[id]);
        let mut page = None;
        if let Some(record) = record.filter(|record| record.role == Role::Member) {
            known.extend(record.links().map(|link| link.span));
            page = Page::parse(source, sites[record.site].dialect(name)).ok();
        }
        let mut included = Vec::new();
        for include in record.iter().flat_map(|it| &it.includes) {
            let places = include.places.iter().map(String::as_str);
            match places.clone().find(|file| files.is_file(file)) {
                Some(file) => included.push(file),
                None => included.extend(places),
            }
        }
        Holder {
            name,
            source,
            page,
            is_settings: self.is_settings(name),
            included,
            known: merged(known),
        }
    }

    fn mention(&self, holder: &Holder, token: &Token) -> Option<Mention> {
        let mut reference = Reference {
            file: holder.name.to_owned(),
            span: token.span.clone(),
            spelled: None,
            text: token.text.to_owned(),
            kind: ReferenceKind::Beside,
        };
        let (target, context) = if holder.source[..token.span.start].ends_with("[[") {
            reference.kind = ReferenceKind::Link(LinkKind::Wiki);
            (reference.target(&self.resolver)?, Context::PlainText)
        } else if !is_internal(token.text) {
            (self.addressed(token.text)?, Context::FullAddress)
        } else {
            let readings = self.readings(holder, token);
            let mut first = |target: &dyn Fn(&Reference) -> Option<String>| {
                readings.iter().find_map(|reading| {
                    reference.kind = reading.clone();
                    target(&reference)
                })
            };
            // What leads to a file in any way is no mention of a removed one.
            let target = first(&|it| it.target(&self.resolver))
                .or_else(|| first(&|it| self.removed_target(it)))?;
            let context = holder.context(token, &target);
            (target, context)
        };
        reference.spelled = (context == Context::Followed).then(|| token.span.clone());
        Some(Mention {
            reference,
            target,
            context,
            previous_path: token.previous_path.map(str::to_owned),
        })
    }

    fn removed_target(&self, reference: &Reference) -> Option<String> {
        if self.removed.is_empty() {
            return None;
        }
        let missing = reference.missing(&self.resolver)?;
        let by_path = missing
            .tried
            .iter()
            .find(|file| self.removed.contains(*file));
        let by_url = || {
            self.removed_urls
                .get(missing.url.as_ref()?.trim_matches('/'))
        };
        by_path.or_else(by_url).cloned()
    }

    /// The target whose path or URL ends a full address.
    fn addressed(&self, address: &str) -> Option<String> {
        let address = decoded(address.split(['#', '?']).next()?);
        let address = address.trim_end_matches('/').trim_end_matches(".html");
        let mut endings = address.match_indices('/').map(|(at, _)| &address[at + 1..]);
        endings.find_map(|ending| self.addresses.get(ending).cloned())
    }

    /// The ways in which a token might be meant, the likeliest first.
    fn readings(&self, holder: &Holder, token: &Token) -> Vec<ReferenceKind> {
        let Resolver { index, sites, .. } = self.resolver;
        let is_rooted = token.text.starts_with('/');
        let page = index.page_at(holder.name);
        let mut readings = Vec::new();
        // A canvas names its files from the vault's root.
        if !is_rooted && !token.text.starts_with(['@', '~']) && !is_canvas(holder.name) {
            readings.push(ReferenceKind::Beside);
        }
        let is_link =
            is_rooted || token.text.starts_with('.') || token.key.is_some_and(is_link_key);
        if page.is_some() && (is_link || holder.page.is_none()) {
            readings.extend([LinkKind::Markdown, LinkKind::Href].map(ReferenceKind::Link));
        }
        let mut front_pages: Vec<&str> = self
            .front_pages
            .iter()
            .map(|&id| &*index[id].path)
            .collect();
        front_pages.sort_by_key(|page| {
            path::relative(path::parent(holder.name), page)
                .matches("../")
                .count()
        });
        if page.is_some() {
            front_pages.retain(|page| sites.id_of(page) == sites.id_of(holder.name));
        }
        let source_url = token.key.filter(|key| key.starts_with('/'));
        let mut folders: Vec<&str> = Vec::new();
        for page in front_pages {
            if is_rooted || source_url.is_some() {
                let folder = path::parent(source_url.unwrap_or_default()).trim_start_matches('/');
                readings.push(ReferenceKind::Url {
                    page: page.to_owned(),
                    folder: folder.to_owned(),
                });
            }
            folders.extend(sites.of(page).content_folder(page));
        }
        folders.extend(path::ancestors(holder.name));
        for included in &holder.included {
            folders.extend(
                included
                    .strip_suffix(token.text)
                    .and_then(|rest| rest.strip_suffix('/')),
            );
        }
        if !token.text.starts_with("../")
            && (token.text.contains('/')
                || holder.page.is_none()
                || token.key.is_some()
                || holder.is_snippet(token))
        {
            readings.extend(
                folders
                    .into_iter()
                    .map(|folder| ReferenceKind::From(folder.to_owned())),
            );
        }
        readings
    }
}

fn is_canvas(file: &str) -> bool {
    path::has_extension(file, &["canvas"])
}
