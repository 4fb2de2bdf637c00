//! Follows a link in a VuePress site: to a page, to a public file, or to one that is bundled.

use super::settings::{Settings, Version};
use crate::page::LinkKind;
use crate::site::lookup::Lookup;
use crate::site::target::{Request, Target};
use crate::site::{plain, url};
use crate::text::path;

/// The URL of a page at this path in the source folder, or of a link that names one.
pub fn url_of(inside: &str) -> String {
    let stem = inside.strip_suffix(".md").or(inside.strip_suffix(".html"));
    let name = path::file_name(stem.unwrap_or(inside));
    match stem {
        _ if name == "index" || name.eq_ignore_ascii_case("readme") => {
            format!("{}/", path::parent(inside))
        }
        Some(stem) => format!("{stem}.html"),
        None => inside.to_owned(),
    }
}

/// Whether VuePress itself reads the link, instead of leaving it to the browser.
pub fn names_source(path: &str) -> bool {
    path.ends_with('/') || path::has_extension(path, &["md", "html"])
}

pub fn resolve(settings: &Settings, request: Request, lookup: &Lookup) -> Target {
    if request.kind == LinkKind::Import {
        return lookup.module(request, |_| None);
    }
    let from = path::within(&settings.root, request.from).unwrap_or_default();
    let url = url::follow(from, request.path);
    let links = Links {
        settings,
        lookup,
        is_folder: matches!(path::file_name(request.path), "" | "." | ".."),
    };
    let unbased = url::without_base(&settings.base, &url).filter(|_| request.is_rooted());
    let mut target = links.find(unbased.unwrap_or(&url)).or(|| links.find(&url));
    if !path::is_page(request.path) {
        target = target.or(|| lookup.beside(request));
    }
    // A README at the top of a repository is built with the rest, but written to be read on GitHub.
    if settings.root.is_empty() && path::is_repository_page(request.from) {
        target = target.or(|| plain::resolve(request, lookup));
    }
    let is_outside_base = request.is_rooted()
        && unbased.is_none()
        && !path::is_page(request.path)
        && (settings.version == Version::Two || !names_source(request.path));
    let climbs_out = !request.is_rooted() && path::join(path::parent(from), request.path).is_none();
    target
        .or_unknown_if(
            request.path.starts_with(['@', '~']),
            "the bundler may resolve this alias",
        )
        .or_unknown_if(
            is_outside_base,
            "it is outside `base`, where the host may serve other sites",
        )
        .or_unknown_if(
            climbs_out && !(path::is_page(request.path) && lookup.beside(request).is_missing()),
            "it leaves the site, so it depends on what is published beside it",
        )
}

pub struct Links<'a> {
    pub settings: &'a Settings,
    pub lookup: &'a Lookup<'a>,
    /// The link ends in a slash.
    pub is_folder: bool,
}

impl Links<'_> {
    pub fn find(&self, url: &str) -> Target {
        let Settings { root, public, .. } = self.settings;
        let own = url_of(url);
        let route = own.trim_end_matches('/');
        let stem = path::child(root, route.trim_end_matches(".html"));
        let mut target = self.lookup.route(route);
        // The router adds `.html`, and that of version 1 does so even after a slash.
        if !self.is_folder || self.settings.version == Version::Either {
            target = target.or(|| self.lookup.route(&format!("{route}.html")));
        }
        let sources = [format!("{stem}.md"), path::child(&stem, "README.md")];
        let target = target
            .or(|| self.lookup.unwritten(sources))
            .or(|| self.lookup.asset(std::slice::from_ref(public), url))
            .or(|| {
                self.lookup
                    .file([format!("{stem}.vue"), path::child(&stem, "index.vue")])
            })
            .at_url(route);
        if !target.is_missing() {
            return target;
        }
        let is_listed = self.settings.has_own_theme && self.lookup.files.is_folder(&stem);
        let differs_in_case = self.settings.version == Version::Either
            && self
                .lookup
                .ending_with(&format!("{stem}.md"))
                .any(|it| it.len() == stem.len() + 3);
        target
            .or_unknown_if(is_listed, "the theme may make a page for that folder")
            .or_unknown_if(differs_in_case, "only version 1 ignores letter case")
    }
}
