//! What every generator answers, once it has read a site's settings.

use std::borrow::Cow;

use super::components::Library;
use super::description::Description;
use super::files::Files;
use super::lookup::Lookup;
use super::navigation::Navigation;
use super::redirect::{MovedPage, Redirect};
use super::served::Served;
use super::target::{Request, Target};
use crate::page::heading::Heading;
use crate::page::template_errors::Engine;
use crate::page::{Dialect, Link, Page, Syntax};
use crate::site::HeadingAnchor;

/// A folder that is built with another's settings, such as a translation that is laid over its site.
pub(super) struct Overlay {
    pub folder: String,
    pub generator: Box<dyn Generator>,
}

/// `claim`, `dialect`, `heading_ids`, `describe` and `read_links` may use only what was read when the site was opened.
/// Their answers are stored, and are kept for as long as those files stay the same.
pub(super) trait Generator: Send + Sync {
    /// The content folder that holds `page`, if this site builds it.
    fn claim(&self, page: &str) -> Option<&str>;

    fn dialect(&self, page: &str) -> Dialect;

    /// Every id that these headings get. Where versions of a generator differ, the ids of all of them.
    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor>;

    /// Whether a heading may change as long as `heading_ids` stays the same.
    fn knows_slug_of(&self, _: &Heading) -> bool {
        true
    }

    /// The form in which fragments and ids are compared, when they are not equal as written.
    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        anchor.into()
    }

    /// Adds what the page's headings and explicit ids do not say.
    fn describe(&self, path: &str, page: &Page, description: &mut Description);

    /// The components that pages may use, if this page is compiled into one.
    fn components(&self, _page: &str) -> Option<&Library> {
        None
    }

    /// Whether a page that does not compile as MDX is known to stop the build.
    fn compiles_mdx(&self) -> bool {
        false
    }

    /// What the site runs over this page, besides Markdown.
    fn template_engine(&self, _path: &str, _page: &Page) -> Option<Engine<'_>> {
        None
    }

    /// Whether the template in a `Scope::Template` may write this id. Asked only when a fragment misses.
    fn template_may_make(&self, _name: &str, _fragment: &str, _files: &dyn Files) -> bool {
        true
    }

    /// Adds the links that only this site reads, as in frontmatter or shortcodes, and rewrites or drops
    /// those that it reads otherwise than the parser did.
    fn read_links<'a>(&self, _path: &str, _page: &Page<'a>, _links: &mut Vec<Link<'a>>) {}

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target;

    /// Whether `resolve` finds this file only because some release or setting may. A writer avoids such a link.
    fn only_tolerates(&self, _request: Request, _file: &str, _lookup: &Lookup) -> bool {
        false
    }

    /// What the site serves besides its pages. Asked for once in a check, and never when formatting.
    fn served(&self, _files: &dyn Files) -> Served {
        Served::default()
    }

    fn navigation(&self, _lookup: &Lookup) -> Navigation {
        Navigation::Generated
    }

    /// `None` if the site, as it is set up, has no way of its own.
    fn redirect(&self, _moved: &MovedPage, _files: &dyn Files) -> Option<Redirect> {
        None
    }

    /// Where the site looks for the translations of a page or folder, each with the folder of its language.
    fn translation_places(&self, _path: &str) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The prefix that authors put before a page's URL.
    fn base(&self) -> &str {
        ""
    }

    /// The syntax of the pages in the site's folder that it does not build, if it often includes them.
    fn syntax_of_neighbours(&self) -> Option<Syntax> {
        None
    }

    /// Asked for as the site is opened. Each becomes a site of its own.
    fn overlays(&self, _files: &dyn Files) -> Vec<Overlay> {
        Vec::new()
    }
}
