//! References that are no links: paths in directives, attributes, frontmatter, settings, code and prose.
//!
//! Every text file of the repository is searched. A mention may be rewritten only where its place shows
//! that something follows it. The rest are for the user to judge.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::obstacle::Obstacle;
use super::tokens::{self, Token, is_link_key};
use crate::analysis::Analysis;
use crate::index::spelling::place;
use crate::index::{PageId, Reference, ReferenceKind, Role, is_internal};
use crate::page::{LinkKind, Page, merged};
use crate::rules::KbInput;
use crate::site::{self, decoded};
use crate::text::{Span, covers, nfc, path};
use crate::workspace::Tree;

pub struct Mention {
    /// `spelled` is set only if it may be rewritten.
    pub reference: Reference,
    pub target: String,
    /// `None` if it may be rewritten.
    pub obstacle: Option<Obstacle>,
    /// What a redirect to it starts from, if it is one.
    pub previous_path: Option<String>,
}

/// The files whose mentions are wanted.
pub struct Search<'a> {
    kb: KbInput<'a>,
    tree: &'a Tree,
    /// The last steps of their paths and URLs, as `last_step` gives them.
    names: FxHashSet<String>,
    /// Each of them by its path, and by each of its URLs that has more than one step.
    addresses: FxHashMap<String, String>,
    /// The shallowest page of each site.
    front_pages: Vec<PageId>,
    navigation_files: FxHashSet<&'a str>,
}

/// A file's text, and what it is to the KB.
struct Holder<'a> {
    name: &'a str,
    source: &'a str,
    /// `None` unless it is a page of the KB.
    page: Option<Page<'a>>,
    /// Links and navigation entries, which are references already.
    known: Vec<Span>,
}

fn last_step(written: &str) -> String {
    let path = written.split(['#', '?']).next().unwrap_or_default();
    let name = path::stem(path.trim_end_matches('/'));
    nfc(&decoded(name)).to_lowercase()
}

impl<'a> Search<'a> {
    pub fn new<'t>(analysis: &'a Analysis, targets: impl Iterator<Item = &'t str>) -> Self {
        let kb = analysis.view();
        let entries = kb.graph.navigation_entries();
        let navigation_files: FxHashSet<&str> = entries.map(|entry| entry.file.as_str()).collect();
        let mut front_pages: Vec<PageId> = kb.index.members().map(|(id, _)| id).collect();
        front_pages.retain(|&id| !navigation_files.contains(kb.index[id].path.as_str()));
        front_pages.sort_by_key(|&id| (kb.index[id].site, kb.index[id].path.matches('/').count()));
        front_pages.dedup_by_key(|id| kb.index[*id].site);
        front_pages.retain(|&id| kb.resolver.sites.is_claimed(&kb.index[id].path));
        let mut search = Self {
            tree: &analysis.workspace().tree,
            names: FxHashSet::default(),
            addresses: Default::default(),
            front_pages,
            navigation_files,
            kb,
        };
        for file in targets {
            let urls = place(&search.kb.resolver, file).urls;
            for name in urls.iter().map(|url| url.trim_matches('/')).chain([file]) {
                search.names.insert(last_step(name));
                if name.contains('/') {
                    search.addresses.insert(name.to_owned(), file.to_owned());
                }
            }
            if path::names_front_page(path::stem(file)) {
                search.names.insert(last_step(path::parent(file)));
            }
        }
        search
    }

    /// The mentions that may be of a target, and all those in the files for which `wants_all` holds.
    pub fn run(&self, files: &[String], wants_all: impl Fn(&str) -> bool + Sync) -> Vec<Mention> {
        let in_file = |file: &String| self.in_file(file, wants_all(file)).unwrap_or_default();
        files.par_iter().flat_map_iter(in_file).collect()
    }

    fn in_file(&self, name: &str, wants_all: bool) -> Option<Vec<Mention>> {
        let (storage, file) = (&self.tree.root.storage, self.tree.path(name));
        if !path::is_page(name) && storage.head(&file).contains('\0') {
            return None;
        }
        let source = storage.text(&file).ok()?;
        let mut found = Vec::new();
        tokens::scan(&source, |token| {
            if wants_all || self.names.contains(&last_step(token.text)) {
                found.push(token);
            }
        });
        if found.is_empty() {
            return None;
        }
        let holder = self.holder(name, &source);
        found.retain(|token| !covers(&holder.known, token.span.start));
        let mentions = found
            .iter()
            .filter_map(|token| self.mention(&holder, token));
        Some(mentions.collect())
    }

    fn holder<'h>(&self, name: &'h str, source: &'h str) -> Holder<'h> {
        let mut known = Vec::new();
        if self.navigation_files.contains(name) {
            let entries = self.kb.graph.navigation_entries();
            known.extend(
                entries
                    .filter(|entry| entry.file == name)
                    .map(|entry| entry.span.clone()),
            );
        }
        let mut page = None;
        if let Some(record) = self.kb.index.page_at(name).map(|id| &self.kb.index[id])
            && record.role == Role::Member
        {
            known.extend(record.links().map(|link| link.span));
            let dialect = self.kb.resolver.sites[record.site].dialect(name);
            page = Page::parse(source, dialect).ok();
        }
        Holder {
            name,
            source,
            page,
            known: merged(known),
        }
    }

    fn mention(&self, holder: &Holder, token: &Token) -> Option<Mention> {
        let mut mention = Mention {
            reference: Reference {
                file: holder.name.to_owned(),
                span: token.span.clone(),
                spelled: None,
                text: token.text.to_owned(),
                kind: ReferenceKind::Beside,
            },
            target: String::new(),
            obstacle: None,
            previous_path: token.previous_path.map(str::to_owned),
        };
        if holder.source[..token.span.start].ends_with("[[") {
            mention.reference.kind = ReferenceKind::Link(LinkKind::Wiki);
            mention.target = mention.reference.target(&self.kb.resolver)?;
            mention.obstacle = Some(Obstacle::PlainText);
            return Some(mention);
        } else if !is_internal(token.text) {
            mention.target = self.addressed(token.text)?;
            mention.obstacle = Some(Obstacle::FullAddress);
            return Some(mention);
        }
        mention.target = self
            .readings(holder, token)
            .into_iter()
            .find_map(|reading| {
                mention.reference.kind = reading;
                mention.reference.target(&self.kb.resolver)
            })?;
        mention.obstacle = self.obstacle(holder, token, &mention.target);
        mention.reference.spelled = mention.obstacle.is_none().then(|| token.span.clone());
        Some(mention)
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
        let kb = &self.kb;
        let is_rooted = token.text.starts_with('/');
        let page = kb.index.page_at(holder.name);
        let mut readings = Vec::new();
        // A canvas names its files from the vault's root.
        if !is_rooted
            && !token.text.starts_with(['@', '~'])
            && !path::has_extension(holder.name, &["canvas"])
        {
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
            .map(|&id| &*kb.index[id].path)
            .collect();
        front_pages.sort_by_key(|page| {
            path::relative(path::parent(holder.name), page)
                .matches("../")
                .count()
        });
        if page.is_some() {
            front_pages.retain(|page| {
                kb.resolver.sites.id_of(page) == kb.resolver.sites.id_of(holder.name)
            });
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
            folders.extend(kb.resolver.sites.of(page).content_folder(page));
        }
        folders.extend(path::ancestors(holder.name));
        for included in page.iter().flat_map(|&page| self.included_files(page)) {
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
                || is_snippet(holder, token))
        {
            readings.extend(
                folders
                    .into_iter()
                    .map(|folder| ReferenceKind::From(folder.to_owned())),
            );
        }
        readings
    }

    fn included_files(&self, page: PageId) -> impl Iterator<Item = &str> {
        self.kb.index[page]
            .included_files(self.kb.resolver.files)
            .flatten()
    }

    /// Why a mention may not be rewritten.
    fn obstacle(&self, holder: &Holder, token: &Token, target: &str) -> Option<Obstacle> {
        if self.tree.is_foreign(holder.name) {
            return Some(Obstacle::OtherRepository);
        }
        let has_link_key = token.key.is_some_and(is_link_key);
        let Some(page) = &holder.page else {
            if path::is_page(holder.name) {
                return Some(Obstacle::OtherKb);
            }
            let is_redirect = token.key.is_some_and(tokens::is_path);
            let is_card =
                path::has_extension(holder.name, &["canvas"]) && token.key == Some("file");
            if is_card || self.is_settings(holder.name) && (has_link_key || is_redirect) {
                return None;
            }
            return Some(Obstacle::UnmodelledSetting);
        };
        let at = token.span.start;
        let is_in_tag = || {
            let tag = page.tags[..page.tags.partition_point(|tag| tag.span.start <= at)].last();
            tag.is_some_and(|tag| at < tag.span.end)
        };
        let is_included = || {
            let page = self.kb.index.page_at(holder.name);
            page.is_some_and(|page| self.included_files(page).any(|file| file == target))
        };
        let is_followed = if at < page.frontmatter.end {
            // A page's own address is a setting, not a link.
            has_link_key && target != holder.name
        } else if is_in_tag() {
            has_link_key
                || token.key == Some("file") && (token.text.starts_with('.') || is_included())
        } else {
            is_snippet(holder, token) || page.is_directive_argument(at)
        };
        if is_followed {
            return None;
        } else if has_link_key && page.templates.iter().any(|it| it.span.contains(&at)) {
            return Some(Obstacle::InTemplate);
        }
        Some(Obstacle::PlainText)
    }

    fn is_settings(&self, file: &str) -> bool {
        let name = path::file_name(file);
        self.navigation_files.contains(file)
            || site::is_marker_name(name)
            || [
                "_redirects",
                "netlify.toml",
                "vercel.json",
                "redirects.json",
            ]
            .contains(&name)
            || file
                .split('/')
                .any(|step| site::settings_folders().any(|folder| folder == step))
    }
}

fn is_snippet(holder: &Holder, token: &Token) -> bool {
    let snippets = holder.page.as_ref().map_or(&[][..], |page| &page.snippets);
    let place = snippets.binary_search_by_key(&token.span.start, |snippet| snippet.span.start);
    place.is_ok()
}
