//! Follows a link in an MkDocs site: as a source path, as a URL, or by name.

use super::routes::url_of;
use super::settings::Settings;
use crate::page::LinkKind;
use crate::site::lookup::Lookup;
use crate::site::target::{Request, Target};
use crate::site::url;
use crate::site::wikilink::find_note;
use crate::text::path;

/// Plugins that find a link's target by its name alone.
const NAME_PLUGINS: [&str; 5] = ["autolinks", "ezlinks", "roamlinks", "obsidian", "wikilinks"];

pub struct Links<'a> {
    settings: &'a Settings,
    lookup: &'a Lookup<'a>,
}

impl<'a> Links<'a> {
    pub fn new(settings: &'a Settings, lookup: &'a Lookup<'a>) -> Self {
        Self { settings, lookup }
    }

    pub fn resolve(&self, request: Request) -> Target {
        let Settings { root, base, .. } = self.settings;
        let start = if request.is_rooted() {
            root
        } else {
            path::parent(request.from)
        };
        let file = path::join(start, request.path);
        let target = if request.is_markdown() {
            self.by_path(request, file.as_deref())
        } else {
            self.by_url(request)
        };
        let target = target.or(|| self.by_name(request));
        if path::is_page(request.path) {
            return target;
        }
        let from_url = path::parent(request.from_url.unwrap_or_default());
        let is_inside = file.is_some_and(|file| path::within(root, &file).is_some())
            || request.kind != LinkKind::Image && path::join(from_url, request.path).is_some();
        let is_beside_site =
            request.is_rooted() && path::within(base, &url::of(&[request.path])).is_none();
        target
            .or_unknown_if(!is_inside, "it leaves the docs folder")
            .or_unknown_if(
                is_beside_site,
                "it is outside `site_url`, where the host may serve other sites",
            )
    }

    /// A strict build wants the source path of an asset, though a browser may find it by its URL.
    pub fn only_tolerates(&self, request: Request, file: &str) -> bool {
        let beside = path::join(path::parent(request.from), request.path);
        request.is_markdown()
            && !request.is_rooted()
            && !path::is_page(file)
            && beside.is_none_or(|it| self.source(&it).is_missing())
    }

    /// MkDocs rewrites a link that names a source file, and leaves any other to the browser.
    fn by_path(&self, request: Request, file: Option<&str>) -> Target {
        let mut target = file.map_or_else(Target::missing, |file| self.source(file));
        let is_image_in_post = request.kind == LinkKind::Image && request.from_url.is_none();
        if path::is_page(request.path) || is_image_in_post {
            return target;
        }
        if let Target::Missing(missing) = &mut target {
            missing.url = None;
        }
        target.or(|| self.by_url(request))
    }

    fn by_url(&self, request: Request) -> Target {
        let Some(url) = url::requested(request) else {
            return Target::unknown(url::NO_OWN_URL);
        };
        let unbased = match url::without_base(&self.settings.base, &url) {
            Some(unbased) if request.is_rooted() => unbased,
            _ => &url,
        };
        self.find(unbased).or(|| self.find(&url)).at_url(unbased)
    }

    fn by_name(&self, request: Request) -> Target {
        if !self.settings.has_plugin_like(&NAME_PLUGINS) {
            return Target::missing();
        }
        match find_note(&self.settings.root, request, self.lookup) {
            Target::Missing(_) => Target::missing(),
            found => found,
        }
    }

    fn find(&self, url: &str) -> Target {
        let route = url::without_html(url);
        self.lookup
            .route(route)
            .or(|| self.lookup.asset(&self.settings.statics, url))
            .or(|| self.unrouted(&path::child(&self.settings.root, route)))
    }

    /// A notebook, or a page that stands in for the one with this stem.
    fn unrouted(&self, stem: &str) -> Target {
        let mut notebook = Target::missing();
        if self.settings.has_plugin_like(&["jupyter", "notebook"]) {
            notebook = self
                .lookup
                .file([format!("{stem}.ipynb"), format!("{stem}.py")]);
        }
        notebook
            .or(|| match self.source(&format!("{stem}.md")) {
                // The file is there, but has another URL.
                Target::File(_) => Target::missing(),
                target => target,
            })
            .or(|| {
                let inside = path::within(&self.settings.root, stem).unwrap_or(stem);
                let originals = self.settings.originals.iter();
                self.lookup
                    .file(originals.map(|docs| url::of(&[docs, inside, "index.md"])))
            })
    }

    /// A source file, or one that the i18n plugin or a hook would put in its place.
    pub fn source(&self, file: &str) -> Target {
        let inside = path::within(&self.settings.root, file).unwrap_or(file);
        let own = self.lookup.file([file.to_owned()]);
        let locales = self.settings.locales();
        let stem = path::without_extension(file);
        let extension = path::extension(file).unwrap_or_default();
        let mut others: Vec<String> = locales
            .iter()
            .map(|locale| format!("{stem}.{locale}.{extension}"))
            .collect();
        if own.is_missing() {
            others.extend(self.in_other_folders(inside, &locales));
        }
        others.retain(|other| self.lookup.files.is_file(other));
        if !others.is_empty() {
            others.extend_from_slice(own.files());
            return Target::OneOf(others);
        }
        if path::is_page(inside) {
            own.at_url(url_of(self.settings, inside).trim_end_matches('/'))
        } else {
            own.at_url(inside.trim_end_matches('/'))
        }
    }

    /// The same file in each language's folder, and in the sites that this one inherits from.
    fn in_other_folders(&self, inside: &str, locales: &[&str]) -> Vec<String> {
        let Settings {
            root, originals, ..
        } = self.settings;
        let unprefixed = locales
            .iter()
            .find_map(|locale| path::within(locale, inside))
            .unwrap_or(inside);
        let translated = locales
            .iter()
            .map(|locale| url::of(&[root, locale, unprefixed]));
        let inherited = originals.iter().map(|folder| path::child(folder, inside));
        translated.chain(inherited).collect()
    }
}
