//! Writes a destination for a file, for suggestions, completion, fixes and moves alike.
//!
//! `forms` knows the ways in which a file can be named, and no generator. This file gives it the places
//! and habits of a KB, and the site's own resolver says which spelling works.

pub mod forms;

use forms::{Habits, Place, Situation, Start};

use super::{Escaping, PageId, Reference, ReferenceKind, Resolver};
use crate::page::LinkKind;
use crate::text::path;

impl Resolver<'_> {
    /// A way to name `file` that works from the page, as near to the style of `model` as can be.
    pub fn spell(&self, from: PageId, kind: LinkKind, model: &str, file: &str) -> Option<String> {
        let pages = std::slice::from_ref(&self.index[from].path);
        let situation = Situation {
            starts: starts(self, &ReferenceKind::Link(kind), pages),
            target: place(self, file),
        };
        let habits = Habits {
            uses_dot: true,
            finds_by_name: kind == LinkKind::Wiki,
        };
        let mut tolerated = None;
        for spelling in forms::spellings_like(model, &situation, habits) {
            let target = self.target(from, kind, &spelling);
            if !target.files().iter().any(|found| found == file) {
                continue;
            }
            let written = Escaping::of(kind).spell(&spelling, "");
            if self.trace(from, kind, &written).is_exact {
                return Some(spelling);
            }
            tolerated.get_or_insert(spelling);
        }
        tolerated
    }
}

/// Authors link to `a/index` as `a/`.
fn with_folder_first(mut urls: Vec<String>) -> Vec<String> {
    if let [only] = urls.as_slice()
        && path::file_name(only) == "index"
    {
        urls.insert(0, format!("{}/", path::parent(only)));
    }
    urls
}

/// A site publishes a file that is no page below the URL of its folder's front page, or under its own name.
fn urls_of_asset(resolver: &Resolver, file: &str) -> Option<Vec<String>> {
    let content = resolver.sites.of(file).content_folder(file)?;
    let own_name = path::within(content, file)?.to_owned();
    let below_front_page = |folder: &str| {
        let names = ["index.md", "_index.md"].map(|name| path::child(folder, name));
        let page = names.iter().find_map(|name| resolver.index.page_at(name))?;
        let url = resolver.index.names_of(page).next()?.trim_end_matches('/');
        Some(path::child(url, path::within(folder, file)?))
    };
    let mut folders = path::ancestors(file).take_while(|folder| folder.len() > content.len());
    let bundled = folders.find_map(below_front_page);
    Some(vec![bundled.unwrap_or_else(|| own_name.clone()), own_name])
}

/// A site may serve a list of a folder's pages above those pages' URLs.
fn url_of_folder(resolver: &Resolver, folder: &str) -> Option<String> {
    let is_inside =
        |file: &&String| path::parent(file) == folder && !path::names_front_page(path::stem(file));
    let page = resolver
        .files
        .under(folder)
        .iter()
        .filter(is_inside)
        .find_map(|file| resolver.index.page_at(file))?;
    let url = resolver.index[page].urls().next()?.trim_end_matches('/');
    Some(format!("{}/", path::parent(url)))
}

pub fn place(resolver: &Resolver, file: &str) -> Place {
    let urls = match resolver.index.page_at(file) {
        Some(page) => with_folder_first(resolver.index.names_of(page).map(str::to_owned).collect()),
        None => url_of_folder(resolver, file)
            .map(|url| vec![url])
            .or_else(|| urls_of_asset(resolver, file))
            .unwrap_or_default(),
    };
    Place {
        file: file.to_owned(),
        urls,
        site_root: resolver.sites.of(file).link_to(""),
    }
}

/// The pages from which a reference's relative path may start: its own, and those that include it.
pub fn showing_pages(resolver: &Resolver, reference: &Reference) -> Vec<String> {
    let mut pages = vec![reference.file.clone()];
    if let (ReferenceKind::Link(_), Some(page)) =
        (&reference.kind, resolver.index.page_at(&reference.file))
    {
        let hosts = resolver.index.hosts_of(page).into_iter();
        pages.extend(hosts.map(|host| resolver.index[host].path.clone()));
    }
    pages
}

pub fn starts(resolver: &Resolver, kind: &ReferenceKind, pages: &[String]) -> Vec<Start> {
    let mut starts = Vec::new();
    match kind {
        ReferenceKind::Url { folder, .. } => starts.push(Start::Url(folder.clone())),
        ReferenceKind::From(folder) => starts.push(Start::Folder(folder.clone())),
        ReferenceKind::Navigation if !path::is_page(&pages[0]) => {}
        _ => {
            for page in pages {
                starts.push(Start::Folder(path::parent(page).to_owned()));
                let url = place(resolver, page).urls.into_iter().next();
                let url = url.as_deref().map(path::parent).unwrap_or_default();
                starts.push(Start::Url(url.to_owned()));
            }
        }
    }
    starts
}

pub fn situation(resolver: &Resolver, reference: &Reference, target: &str) -> Situation {
    Situation {
        starts: starts(
            resolver,
            &reference.kind,
            &showing_pages(resolver, reference),
        ),
        target: place(resolver, target),
    }
}

pub fn habits(resolver: &Resolver, reference: &Reference) -> Habits {
    const LINKS_TO_ASK: usize = 50;
    let has_dotted_links = || {
        let page = resolver.index.page_at(&reference.file);
        let links = page
            .into_iter()
            .flat_map(|page| resolver.index[page].links());
        links
            .take(LINKS_TO_ASK)
            .any(|link| link.target.starts_with("./"))
    };
    let site = resolver.sites.of(&reference.file);
    let is_plain_link =
        matches!(reference.kind, ReferenceKind::Link(kind) if kind != LinkKind::Import);
    let is_in_vault = is_plain_link && site.reads_wikilinks(&reference.file);
    Habits {
        // A bundler takes a path without it for a package.
        uses_dot: !is_plain_link
            || site.dialect(&reference.file).syntax.has_jsx()
            || has_dotted_links(),
        finds_by_name: reference.is_wikilink()
            || is_in_vault && !reference.written_path().contains('/') && {
                let beside = path::child(path::parent(&reference.file), &reference.path());
                !resolver.files.is_file(&beside)
            },
    }
}
