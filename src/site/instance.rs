//! One site: its generator's answers, with the doubts that hold for every generator.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::description::Description;
use super::generator::{Generator, SuggestedSetting};
use super::kind::Kind;
use super::lookup::Lookup;
use super::navigation::Navigation;
use super::served::{Named, Served};
use super::setup::{Neighbourhood, Setup, UnreadableSettings};
use super::target::{Missing, Request, Target};
use super::wikilink;
use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::text::path;

pub struct Site {
    pub name: &'static str,
    pub link_style: &'static str,
    /// The folder that holds the site's configuration.
    pub folder: String,
    unreadable_settings: Option<UnreadableSettings>,
    generator: Box<dyn Generator>,
    /// Why no link of this site is certainly broken.
    doubt: Option<String>,
    served: OnceLock<Served>,
}

impl Site {
    pub(super) fn open(kind: &Kind, mut setup: Setup) -> Self {
        let generator = (kind.open)(&mut setup);
        Self {
            name: kind.name,
            link_style: kind.link_style,
            folder: setup.folder.to_owned(),
            unreadable_settings: setup.unreadable,
            generator,
            doubt: setup.doubt,
            served: OnceLock::new(),
        }
    }

    pub(super) fn neighbourhood(&self) -> Option<Neighbourhood> {
        Some(Neighbourhood {
            syntax: self.generator.syntax_of_neighbours()?,
            folder: self.folder.clone(),
        })
    }

    pub fn unreadable_settings(&self) -> Option<&UnreadableSettings> {
        self.unreadable_settings.as_ref()
    }

    /// What a new `kbcheck.toml` should say for this site.
    pub fn suggested_settings(&self) -> &[SuggestedSetting] {
        self.generator.suggested_settings()
    }

    /// The folder of pages that holds `page`, if this site builds it.
    pub fn content_folder(&self, page: &str) -> Option<&str> {
        self.generator.claim(page)
    }

    pub fn dialect(&self, page: &str) -> Dialect {
        self.generator.dialect(page)
    }

    /// Whether `[[…]]` is certainly a link on this page.
    pub fn reads_wikilinks(&self, page: &str) -> bool {
        self.dialect(page).vault
    }

    /// What must stay the same when a heading is reworded, or `None` if nothing may change.
    pub fn stable_ids(&self, heading: &Heading) -> Option<Vec<String>> {
        let knows_slug =
            self.doubt.is_none() && self.generator.knows_its_slugs() && !heading.is_computed;
        if !knows_slug && heading.id.is_none() {
            return None;
        }
        Some(self.generator.heading_ids(std::slice::from_ref(heading)))
    }

    /// The ids of a heading with this text.
    pub fn ids_of_title(&self, title: &str) -> Vec<String> {
        self.generator.heading_ids(&[Heading::plain(title)])
    }

    pub fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        self.generator.anchor_key(anchor)
    }

    pub fn describe(&self, path: &str, page: &Page) -> Description {
        let mut description = Description::of(page, self.generator.heading_ids(&page.headings));
        if self.doubt.is_some() {
            description.doubt_all("the site's configuration is not fully known");
        }
        self.generator.describe(path, page, &mut description);
        description
    }

    pub fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.kind == LinkKind::Wiki && !self.reads_wikilinks(request.from) {
            // If a plugin makes a link of it, then most likely by name.
            let folder = self.content_folder(request.from).unwrap_or_default();
            return wikilink::find_note(folder, request, lookup);
        }
        let target = self.generator.resolve(request, lookup);
        let Target::Missing(missing) = &target else {
            return target;
        };
        let named = if path::is_page(request.path) {
            Named::Source
        } else {
            Named::Url
        };
        if let Some(supplied) = self.supplied_otherwise(missing, named, lookup) {
            return supplied;
        }
        target.or_unknown_if(
            self.imports_from_absent_folder(request, lookup),
            "it lies outside the site, in a folder that this checkout lacks",
        )
    }

    pub fn navigation(&self, lookup: &Lookup) -> Navigation {
        let mut navigation = self.generator.navigation(lookup);
        let Navigation::Listed { entries, .. } = &mut navigation else {
            return navigation;
        };
        for entry in entries {
            let Target::Missing(missing) = &entry.target else {
                continue;
            };
            if let Some(supplied) = self.supplied_otherwise(missing, Named::Source, lookup) {
                entry.target = supplied;
            }
        }
        navigation
    }

    /// The root-relative link to a page that is served at `url`.
    pub fn link_to(&self, url: &str) -> String {
        format!("/{}", path::child(self.generator.base(), url))
    }

    /// What a redirect, a plugin or the build may put in the place of a missing target.
    fn supplied_otherwise(
        &self,
        missing: &Missing,
        named: Named,
        lookup: &Lookup,
    ) -> Option<Target> {
        if let Some(url) = &missing.url {
            let served = self
                .served
                .get_or_init(|| self.generator.served(lookup.files));
            if let Some(answer) = served.answer(url, named, lookup.routes) {
                return Some(answer);
            }
        }
        if let Some(doubt) = &self.doubt {
            return Some(Target::unknown(doubt));
        }
        let excuse = missing
            .tried
            .iter()
            .find_map(|file| lookup.files.excuse(file));
        excuse.map(Target::Unknown)
    }

    fn imports_from_absent_folder(&self, request: Request, lookup: &Lookup) -> bool {
        if request.kind != LinkKind::Import || !request.path.starts_with("../") {
            return false;
        }
        let Some(file) = path::join(path::parent(request.from), request.path) else {
            return false;
        };
        !lookup.files.is_folder(path::first_segment(&file))
            && path::within(&self.folder, &file).is_none()
    }
}
