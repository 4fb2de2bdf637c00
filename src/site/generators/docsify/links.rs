//! Follows a link as docsify's router does.

use super::settings::Settings;
use crate::page::{Link, LinkKind, Page};
use crate::site::lookup::Lookup;
use crate::site::plain;
use crate::site::target::{Request, Target};
use crate::text::path;

/// Whether the link's title holds an option such as `:include`.
pub fn has_option(link: &Link, page: &Page, option: &str) -> bool {
    let title = link.title(page.source);
    title.is_some_and(|title| title.contains(option))
}

/// Whether the router opens the link as a page.
pub fn is_routed(link: &Link, page: &Page) -> bool {
    ![":include", ":ignore", ":disabled"]
        .iter()
        .any(|option| has_option(link, page, option))
}

/// Gives a link the kind that its options ask for, and reads `?id=` as a fragment.
pub fn reread(link: &mut Link, page: &Page) {
    if link.kind != LinkKind::Markdown {
        return;
    }
    if has_option(link, page, ":include") {
        link.kind = LinkKind::Reference;
    } else if !is_routed(link, page) {
        link.kind = LinkKind::Href;
    } else if let Some((path, query)) = link.target.split_once("?id=")
        && !link.target.contains('#')
    {
        let id = query.split('&').next().unwrap_or_default();
        let written = link.destination.take();
        link.destination = written.and_then(|span| {
            let length = page.source[span.clone()].find('?')?;
            Some(span.start..span.start + length)
        });
        link.target = format!("{path}#{id}").into();
    }
}

pub fn resolve(settings: &Settings, request: Request, lookup: &Lookup) -> Target {
    let target = match request.kind {
        LinkKind::Image | LinkKind::Reference => embedded(settings, request, lookup),
        LinkKind::Markdown => page(settings, request, lookup),
        _ => {
            let is_near_image = request.kind == LinkKind::Source
                && !request.is_rooted()
                && !request.path.starts_with("../");
            return lookup
                .file(path::join(&settings.root, request.path))
                .or(|| lookup.beside(request))
                .or_unknown_if(!is_near_image, "docsify leaves it to the browser");
        }
    };
    // In a repository that is a site as a whole, such a page is first of all read on GitHub.
    if settings.root.is_empty() && path::is_repository_page(request.from) {
        return target.or(|| plain::resolve(request, lookup));
    }
    target
}

const ABOVE_ROOT: &str = "it leaves the site, so it depends on what is published beside it";

/// The file at `way` from `start`, unless that climbs above the root.
fn inside(settings: &Settings, start: &str, way: &str) -> Option<String> {
    let start = path::within(&settings.root, start)?;
    Some(path::child(&settings.root, &path::join(start, way)?))
}

fn embedded(settings: &Settings, request: Request, lookup: &Lookup) -> Target {
    // It reaches the browser as it is, which takes a backslash for a slash.
    let way = request.path.replace('\\', "/");
    let Some(file) = inside(settings, path::parent(request.from), &way) else {
        return lookup.beside(request).or(|| Target::unknown(ABOVE_ROOT));
    };
    let target = lookup.file([file]);
    let from_root = || lookup.file(path::join(&settings.root, request.path));
    if !target.is_missing() || from_root().is_missing() {
        return target;
    }
    Target::missing_with_help("docsify looks for it from this page's folder, even after a `/`")
}

/// The file that the router loads for a path.
fn source(settings: &Settings, file: &str, request: Request, lookup: &Lookup) -> Target {
    let is_folder = matches!(path::file_name(request.path), "" | "." | "..");
    let file = if is_folder {
        path::child(file, "README.md")
    } else if path::has_extension(file, &["md", "html"]) {
        file.to_owned()
    } else {
        format!("{file}.md")
    };
    if path::within(&settings.root, &file) != Some("README.md") {
        return lookup.file([file]);
    }
    let homepage = path::join(&settings.root, &settings.homepage);
    lookup.file(homepage).or(|| Target::Exists)
}

fn page(settings: &Settings, request: Request, lookup: &Lookup) -> Target {
    let here = path::parent(request.from);
    let is_relative = settings.has_relative_links && !request.is_rooted();
    let start = if is_relative { here } else { &settings.root };
    let beside = || match path::join(here, request.path) {
        Some(file) if !request.is_rooted() => source(settings, &file, request, lookup),
        _ => Target::missing(),
    };
    let Some(file) = inside(settings, start, request.path) else {
        return beside().or(|| Target::unknown(ABOVE_ROOT));
    };
    let target = source(settings, &file, request, lookup);
    if !target.is_missing() {
        return target;
    }
    if let Some(reason) = why_absent(settings, &file, request, lookup) {
        return Target::unknown(reason);
    }
    if beside().is_missing() {
        return target;
    }
    target.or(|| {
        Target::missing_with_help(
            "docsify starts a link at the site's root, so give the whole path from there",
        )
    })
}

/// Why a link to no page may work all the same.
fn why_absent(
    settings: &Settings,
    file: &str,
    request: Request,
    lookup: &Lookup,
) -> Option<&'static str> {
    let route = path::within(&settings.root, file)?;
    let slash = if request.path.ends_with('/') { "/" } else { "" };
    let routes = [
        format!("/{}{slash}", route.trim_end_matches(".md")),
        request.path.to_owned(),
    ];
    if routes.iter().any(|route| settings.is_special(route)) {
        return Some("the site's configuration gives that route a meaning of its own");
    }
    let mut fallbacks = settings.config.get("fallbackLanguages").texts();
    if fallbacks.any(|language| language == path::first_segment(route)) {
        return Some("a page in the default language may stand in for it");
    }
    let is_other_file = !path::is_page(file)
        && (lookup.files.is_file(file) || !lookup.beside(request).is_missing());
    if is_other_file {
        return Some("docsify opens it as a page, unless the link's title is `:ignore`");
    }
    None
}
