//! Plain Markdown, as GitHub shows it: links are file paths.
//!
//! See <https://docs.github.com/en/get-started/writing-on-github/getting-started-with-writing-and-formatting-on-github/basic-writing-and-formatting-syntax#relative-links>.

use std::borrow::Cow;

use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::site::components::{Aliases, Framework, Library};
use crate::site::description::{Description, Scope};
use crate::site::generator::Generator;
use crate::site::kind::{Kind, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::other_readers::is_written_for_a_site;
use crate::site::setup::{Neighbourhood, Setup};
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, plain, slug};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "github",
    link_style: "relative paths to files, as in `../guide/setup.md#install`",
    markers: &[],
    confirm: by_name,
    open,
};

struct GitHub {
    root: String,
    components: Library,
    neighbourhoods: Vec<Neighbourhood>,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    const NONE: Framework = Framework {
        components: "",
        modules: &[],
    };
    Box::new(GitHub {
        components: Library::new(&NONE, Aliases::default(), Vec::new()),
        root: setup.options.root.to_owned(),
        neighbourhoods: setup.neighbourhoods.to_vec(),
    })
}

/// The id in a trailing `{#id}` or `{ #id }`, which is plain text here.
fn written_id(heading: &Heading) -> Option<String> {
    if !slug::run_texts(heading).next_back()?.ends_with('}') {
        return None;
    }
    let text = heading.text();
    let (_, list) = text.rsplit_once('{')?;
    let mut attributes = list.split([' ', '}']);
    let id =
        attributes.find_map(|attribute| attribute.trim_start_matches(':').strip_prefix('#'))?;
    Some(id.to_owned())
}

impl Generator for GitHub {
    fn claim(&self, _: &str) -> Option<&str> {
        Some("")
    }

    fn dialect(&self, page: &str) -> Dialect {
        let mut dialect = plain::dialect(page);
        let mut neighbourhoods = self.neighbourhoods.iter();
        let Some(around) =
            neighbourhoods.find(|around| path::within(&around.folder, page).is_some())
        else {
            return dialect;
        };
        if !plain::is_mdx(page) && !path::is_repository_page(page) {
            dialect.syntax = around.syntax;
        }
        dialect
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        slug::ids_of_readings(headings.iter(), slug::github)
    }

    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        anchor
            .strip_prefix("user-content-")
            .unwrap_or(anchor)
            .to_lowercase()
            .into()
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        description.needs_no_link = path::stem(path).eq_ignore_ascii_case("index");
        if path::stem(path).eq_ignore_ascii_case("readme") {
            description.anchors.push("readme".to_owned());
        }
        for id in page.headings.iter().filter_map(written_id) {
            description.doubt(
                Scope::Exactly(id),
                "GitHub ignores `{#id}`, though other renderers honour it",
            );
        }
        description.is_for_a_site = is_written_for_a_site(page);
        if description.is_for_a_site {
            description
                .doubt_spelling("its frontmatter is for a site whose generator was not detected");
        }
        if plain::is_mdx(path) {
            description.include_imports(path, page, |_| None);
        }
    }

    fn components(&self, page: &str) -> Option<&Library> {
        plain::is_mdx(page).then_some(&self.components)
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let mut target = plain::resolve(request, lookup);
        if request.is_rooted() {
            target = target.or(|| lookup.file(path::join(&self.root, request.path)));
        }
        let is_route = plain::is_mdx(request.from)
            && request.kind != LinkKind::Import
            && (request.is_rooted() || path::extension(request.path).is_none());
        target.or_unknown_if(
            is_route,
            "MDX is built into a site, and no generator was detected",
        )
    }

    fn navigation(&self, _: &Lookup) -> Navigation {
        Navigation::Absent
    }
}
