//! One site: its generator's answers, with the doubts that hold for every generator.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::description::{Description, Doubt, Scope};
use super::files::Files;
use super::generator::{Generator, Overlay};
use super::kind::Kind;
use super::lookup::Lookup;
use super::navigation::Navigation;
use super::reach::{Miss, Reach, SiteDoubt, Sought};
use super::redirect::{MovedPage, Redirect};
use super::served::Served;
use super::setup::{Neighbourhood, Setup, UnreadableSettings};
use super::target::{Missing, Request, Target};
use super::{Cause, CauseKind, agent_imports, plain, slug, unread_redirects, wikilink};
use crate::page::heading::Heading;
use crate::page::template_errors::Engine;
use crate::page::{Dialect, Link, LinkKind, Page};
use crate::text::{path, quoted};

/// One generator's model, with the settings of one folder.
pub struct Site {
    pub name: &'static str,
    pub link_style: &'static str,
    /// The folder that holds the site's configuration.
    pub folder: String,
    /// Those that were read when the site was opened.
    unreadable_settings: Vec<UnreadableSettings>,
    generator: Box<dyn Generator>,
    doubts: Vec<SiteDoubt>,
    served: OnceLock<Served>,
    unread_redirects: OnceLock<FxHashSet<String>>,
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
            doubts: setup.doubts,
            served: OnceLock::new(),
            unread_redirects: OnceLock::new(),
        }
    }

    pub(super) fn overlays(&self, files: &dyn Files) -> Vec<Self> {
        let site = |overlay: Overlay| Self {
            name: self.name,
            link_style: self.link_style,
            folder: overlay.folder,
            unreadable_settings: Vec::new(),
            generator: overlay.generator,
            doubts: self.doubts.clone(),
            served: OnceLock::new(),
            unread_redirects: OnceLock::new(),
        };
        self.generator
            .overlays(files)
            .into_iter()
            .map(site)
            .collect()
    }

    pub(super) fn neighbourhood(&self) -> Option<Neighbourhood> {
        Some(Neighbourhood {
            syntax: self.generator.syntax_of_neighbours()?,
            folder: self.folder.clone(),
        })
    }

    /// Every file of settings or redirects that could not be read.
    pub fn unreadable_files(&self, files: &dyn Files) -> impl Iterator<Item = &UnreadableSettings> {
        let found_late = &self.served(files).unreadable;
        self.unreadable_settings.iter().chain(found_late)
    }

    fn served(&self, files: &dyn Files) -> &Served {
        self.served.get_or_init(|| self.generator.served(files))
    }

    /// Whether a URL that ends in this step may be redirected in a way that we cannot read.
    pub fn may_redirect(&self, last_step: &str, files: &dyn Files) -> bool {
        let read = || unread_redirects::last_steps(&self.folder, files);
        self.unread_redirects.get_or_init(read).contains(last_step)
    }

    fn doubt_about(&self, reach: Reach) -> Option<&SiteDoubt> {
        let mut doubts = self.doubts.iter();
        doubts.find(|doubt| doubt.reach.contains(&reach))
    }

    /// The folder of pages that holds `page`, if this site builds it.
    pub fn content_folder(&self, page: &str) -> Option<&str> {
        let claimed = self.generator.claim(page);
        if claimed.is_some() || self.unreadable_settings.is_empty() {
            return claimed;
        }
        // The settings may name any folder.
        let inside = path::within(&self.folder, page)?;
        if !inside.contains('/') && path::is_repository_page(inside) {
            return None;
        }
        Some(&self.folder)
    }

    pub fn dialect(&self, page: &str) -> Dialect {
        self.generator.dialect(page)
    }

    pub fn template_engine(&self, path: &str, page: &Page) -> Option<Engine<'_>> {
        self.generator
            .template_engine(path, page)
            .filter(|_| self.unreadable_settings.is_empty())
    }

    pub fn compiles_mdx(&self) -> bool {
        self.generator.compiles_mdx() && self.unreadable_settings.is_empty()
    }

    /// Where a redirect for this page would be written, unless that is in the page itself.
    pub fn file_of_redirects(&self, page: &str, files: &dyn Files) -> Option<String> {
        let moved = MovedPage {
            old_url: "/old".to_owned(),
            new_url: "/new".to_owned(),
            old_file: page,
            new_file: page,
        };
        match self.redirect(&moved, files)? {
            Redirect::Setting { file, .. } | Redirect::Lines { file, .. } => Some(file),
            Redirect::Field { .. } => None,
        }
    }

    /// Whether anything that we do not model takes part in building it.
    pub fn has_doubts(&self, files: &dyn Files) -> bool {
        self.name == "other" || !self.doubts.is_empty() || self.served(files).has_doubts()
    }

    /// Whether a doubt about a page's anchors holds for the whole site, and not for that page alone.
    pub fn is_own_doubt(&self, doubt: &Doubt) -> bool {
        self.name == "other" || self.doubts.iter().any(|own| own.reason == doubt.reason)
    }

    /// Whether something unknown may serve a page elsewhere than we think.
    pub fn may_move_pages(&self) -> bool {
        self.doubt_about(Reach::MovedRoutes)
            .or(self.doubt_about(Reach::Routes))
            .is_some()
    }

    /// Whether the site redirects any URL.
    pub fn keeps_redirects(&self, files: &dyn Files) -> bool {
        self.served(files).has_redirects()
    }

    /// Whether `[[…]]` is certainly a link on this page.
    pub fn reads_wikilinks(&self, page: &str) -> bool {
        self.dialect(page).vault
    }

    /// What must stay the same when a heading is reworded, or `None` if nothing may change.
    pub fn stable_ids(&self, heading: &Heading) -> Option<Vec<String>> {
        let knows_slug = self.doubt_about(Reach::HeadingIds).is_none()
            && self.generator.knows_slug_of(heading)
            && !heading.is_computed;
        if !knows_slug && heading.id.is_none() {
            return None;
        }
        Some(self.ids_alone(heading))
    }

    /// The ids of a heading with this text.
    pub fn ids_of_title(&self, title: &str) -> Vec<String> {
        self.ids_alone(&Heading::plain(title))
    }

    fn ids_alone(&self, heading: &Heading) -> Vec<String> {
        let anchors = self.generator.heading_ids(std::slice::from_ref(heading));
        anchors.into_iter().map(|anchor| anchor.id).collect()
    }

    pub fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        self.generator.anchor_key(anchor)
    }

    pub fn describe(&self, path: &str, page: &Page) -> Description {
        let mut description = Description::of(page, self.generator.heading_ids(&page.headings));
        self.generator.describe(path, page, &mut description);
        if let Some(library) = self.generator.components(path) {
            library.describe(path, page, &mut description);
        }
        if description.unpublished.is_some() {
            // Until it is published, it is read on GitHub.
            let ids = slug::ids_of_readings(page.headings.iter(), slug::github);
            description.heading_anchors.extend(ids);
        }
        let about_ids = self.doubt_about(Reach::HeadingIds);
        // A doubt that reaches further than the style of ids may add any anchor.
        let about_any = about_ids
            .filter(|doubt| doubt.reach.len() > 1)
            .or(self.doubt_about(Reach::Anchors));
        if let Some(doubt) = about_any {
            description.doubt_all(doubt.reason.clone());
        } else if let Some(doubt) = about_ids {
            description.doubt_style(page, doubt.reason.clone());
        } else if let Some(doubt) = self.doubt_about(Reach::RespeltAnchors) {
            description.doubt_spelling(doubt.reason.clone());
        }
        description.drop_repeats();
        description
    }

    /// Whether a doubt about one of the site's pages covers this fragment.
    pub fn doubts(&self, page: &str, doubt: &Doubt, fragment: &str, files: &dyn Files) -> bool {
        match &doubt.scope {
            Scope::Component(component) => match self.generator.components(page) {
                Some(library) => library.may_make(component, fragment, files),
                None => true,
            },
            Scope::Template(name) => self.generator.template_may_make(name, fragment, files),
            _ => doubt.covers(fragment),
        }
    }

    /// A page's links as this site reads them.
    pub fn links<'a>(&self, path: &str, page: &Page<'a>) -> Vec<Link<'a>> {
        let mut links = page.links.clone();
        self.generator.read_links(path, page, &mut links);
        links.extend(agent_imports::links(path, page));
        links
    }

    pub fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.kind == LinkKind::Wiki && !self.reads_wikilinks(request.from) {
            // If a plugin makes a link of it, then most likely by name.
            let folder = self.content_folder(request.from).unwrap_or_default();
            return wikilink::find_note(folder, request, lookup);
        }
        let target = match request.kind {
            LinkKind::AgentImport => lookup.beside(request),
            _ => self.generator.resolve(request, lookup),
        };
        if matches!(target, Target::Unknown(_))
            && request.is_rooted()
            && self
                .served(lookup.files)
                .names(request.path.trim_matches('/'))
        {
            return Target::Exists;
        }
        let Target::Missing(missing) = &target else {
            return target;
        };
        if let Some(dead_end) = self.dead_end_of_redirects(missing, request, lookup) {
            return dead_end;
        } else if let Some(supplied) = self.supplied_otherwise(missing, Sought::by(request), lookup)
        {
            return supplied;
        }
        target.or_unknown_if(
            self.imports_from_absent_folder(request, lookup),
            "it lies outside the site, in a folder that this checkout lacks",
        )
    }

    /// `None` unless the URL is redirected, in a loop or to where a link would be broken too.
    fn dead_end_of_redirects(
        &self,
        missing: &Missing,
        request: Request,
        lookup: &Lookup,
    ) -> Option<Target> {
        const MOST_HOPS: usize = 20;
        let served = self.served(lookup.files);
        let mut url = missing.url.clone()?;
        for _ in 0..MOST_HOPS {
            let path = served.destination_of(&url)?;
            let hop = Request {
                kind: LinkKind::Href,
                path,
                ..request
            };
            let Target::Missing(next) = self.generator.resolve(hop, lookup) else {
                return None;
            };
            if self
                .supplied_otherwise(&next, Sought::by(hop), lookup)
                .is_none()
            {
                return Some(Target::missing_with_help(format!(
                    "it is redirected to {}, which does not exist",
                    quoted(path)
                )));
            }
            url = next.url?;
        }
        Some(Target::missing_with_help("its redirects lead in a loop"))
    }

    /// What a link comes to that leads to a page which is not built. `url` would be that page's.
    pub fn in_place_of_unpublished(
        &self,
        url: Option<&str>,
        help: &str,
        lookup: &Lookup,
    ) -> Target {
        let missing = Missing {
            url: url.map(|url| url.trim_end_matches('/').to_owned()),
            help: Some(help.to_owned()),
            ..Missing::default()
        };
        self.supplied_otherwise(&missing, Sought::Source, lookup)
            .unwrap_or(Target::Missing(missing))
    }

    /// Resolves a link that the site does not serve, on a page that it does not build.
    pub fn resolve_unpublished(&self, request: Request, lookup: &Lookup) -> Target {
        let is_route = request.is_rooted() || Sought::by(request) == Sought::Route;
        plain::resolve(request, lookup)
            .or_unknown_if(is_route, "the site does not publish this page")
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
            if let Some(supplied) = self.supplied_otherwise(missing, Sought::Source, lookup) {
                entry.target = supplied;
            }
        }
        navigation
    }

    /// The generator's own way, or else that of the site's host.
    pub fn redirect(&self, moved: &MovedPage, files: &dyn Files) -> Option<Redirect> {
        let own = self.generator.redirect(moved, files);
        own.or_else(|| {
            moved.at_host(
                self.generator.base(),
                &self.served(files).host_folders,
                files,
            )
        })
    }

    pub fn only_tolerates(&self, request: Request, file: &str, lookup: &Lookup) -> bool {
        self.generator.only_tolerates(request, file, lookup)
    }

    pub fn translation_places(&self, path: &str) -> Vec<(String, String)> {
        self.generator.translation_places(path)
    }

    /// A link in the site's usual style.
    pub fn sample_link(&self) -> &'static str {
        let example = self.link_style.split('`').nth(1).unwrap_or("a.md");
        example.split('#').next().unwrap_or(example)
    }

    /// The root-relative link to a page that is served at `url`.
    pub fn link_to(&self, url: &str) -> String {
        format!("/{}", path::child(self.generator.base(), url))
    }

    /// What a redirect, a plugin or the build may put in the place of a missing target.
    fn supplied_otherwise(
        &self,
        missing: &Missing,
        sought: Sought,
        lookup: &Lookup,
    ) -> Option<Target> {
        let miss = Miss {
            sought,
            missing,
            lookup,
        };
        let served = self.served(lookup.files).answer(&miss);
        if served
            .as_ref()
            .is_some_and(|target| !matches!(target, Target::Unknown(_)))
        {
            return served;
        }
        let absences = missing
            .tried
            .iter()
            .filter_map(|file| absence(file, missing, lookup.files));
        let absence = absences.min_by_key(|cause| cause.kind != CauseKind::Supplied);
        let doubt = || {
            self.doubts
                .iter()
                .find(|doubt| doubt.covers(&miss))
                .map(|doubt| Target::unknown(&doubt.reason))
        };
        absence.map(Target::Unknown).or(served).or_else(doubt)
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

/// Why a file that a link may name is absent from this checkout, and may yet be there in a build.
fn absence(file: &str, missing: &Missing, files: &dyn Files) -> Option<Cause> {
    let reason = files.why_absent(file)?;
    // A whole folder of the site, such as a theme's, could hold any URL. Other links show whether it does.
    let url = missing.url.as_deref().filter(|url| !url.is_empty());
    let folder = url.and_then(|url| Some(&file[..file.rfind(&format!("/{url}"))?]));
    if folder.is_some_and(|folder| files.why_absent(folder).is_some()) {
        return Some(Cause::new(CauseKind::Model, reason));
    }
    Some(Cause::supplied(reason))
}
