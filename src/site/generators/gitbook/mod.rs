//! GitBook, hosted or legacy: links are paths to source files, and `SUMMARY.md` is the navigation.
//!
//! See <https://gitbook.com/docs/getting-started/git-sync/content-configuration>.

mod anchors;
mod blocks;

use std::borrow::Cow;

use crate::data::Node;
use crate::page::heading::Heading;
use crate::page::{Dialect, Link, LinkKind, Page};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::redirect::{Item, MovedPage, Redirect};
use crate::site::served::Served;
use crate::site::setup::{Setup, read_settings};
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, field_links, menu_page, plain, url};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "gitbook",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[
        Marker::File(".gitbook.yaml"),
        Marker::File(".gitbook.yml"),
        Marker::HiddenFolder(".gitbook"),
        Marker::File("book.json"),
    ],
    confirm,
    open,
};

const SETTINGS_FILES: [&str; 3] = [".gitbook.yaml", ".gitbook.yml", "book.json"];

fn root_in(settings: &Node, folder: &str) -> Option<String> {
    path::join(folder, settings.get("root").text().unwrap_or("."))
}

fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let folder = path::parent(marker);
    let root_named_by = |file: &str| root_in(&read_settings(files, file).ok()?, path::parent(file));
    let is_site = match path::file_name(marker) {
        "book.json" => root_named_by(marker).is_some_and(|root| {
            let has = |name: &str| files.is_file(&path::child(&root, name));
            has("SUMMARY.md") || has("LANGS.md")
        }),
        // The assets of a site whose settings are further up.
        ".gitbook" => !path::ancestors(folder).any(|above| {
            let root = root_named_by(&path::child(above, ".gitbook.yaml"));
            above != folder && root.as_deref() == Some(folder)
        }),
        _ => true,
    };
    if is_site { Some(folder) } else { None }
}

struct GitBook {
    folder: String,
    settings: Node,
    root: String,
    summary: String,
    front_page: String,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let settings = setup.data(setup.find(SETTINGS_FILES).as_deref());
    let root = root_in(&settings, setup.folder).unwrap_or_else(|| setup.folder.to_owned());
    let part = |key: &str, usual: &str| {
        let name = settings.at(&["structure", key]).text().unwrap_or(usual);
        path::join(&root, name).unwrap_or_default()
    };
    Box::new(GitBook {
        folder: setup.folder.to_owned(),
        summary: part("summary", "SUMMARY.md"),
        front_page: part("readme", "README.md"),
        root,
        settings,
    })
}

/// What GitBook writes in the place of a link whose page is gone.
fn is_marked_broken(path: &str) -> bool {
    path.starts_with("/broken/")
        || path::file_name(path.trim_end_matches('/')) == "broken-reference"
}

impl GitBook {
    /// The page that a URL of the built site stands for.
    fn page_served_at(&self, file: &str, lookup: &Lookup) -> Target {
        let stem = url::without_html(file);
        let mut pages = vec![format!("{stem}.md"), path::child(stem, "README.md")];
        if stem == self.root {
            pages.push(self.front_page.clone());
        }
        lookup.file(pages)
    }
}

impl Generator for GitBook {
    fn claim(&self, page: &str) -> Option<&str> {
        if page != self.summary {
            path::within(&self.root, page)?;
        }
        Some(&self.root)
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            attributes: true,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        anchors::of_headings(headings)
    }

    fn knows_slug_of(&self, _: &Heading) -> bool {
        false
    }

    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        anchors::key(anchor).into()
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        description.is_partial = path.contains(".gitbook/includes/");
        description.needs_no_link = path == self.summary || path == self.front_page;
        anchors::describe(path, page, description);
    }

    fn read_links<'a>(&self, path: &str, page: &Page<'a>, links: &mut Vec<Link<'a>>) {
        if path == self.summary {
            links.retain(|link| !menu_page::is_entry(link));
        }
        links.extend(blocks::links(page));
        links.extend(field_links::at(page, &["cover"], LinkKind::Image));
    }

    fn redirect(&self, moved: &MovedPage, files: &dyn Files) -> Option<Redirect> {
        let names = SETTINGS_FILES
            .iter()
            .filter(|name| name.starts_with(".gitbook"));
        let mut places = names.map(|name| path::child(&self.folder, name));
        let from = path::without_extension(moved.old_file).trim_end_matches("/README");
        Some(Redirect::Setting {
            file: places.find(|file| files.is_file(file))?,
            key: "redirects",
            item: Item::Pair {
                from: from.to_owned(),
                to: moved.new_file.to_owned(),
            },
        })
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if is_marked_broken(request.path) {
            return Target::missing_with_help(
                "GitBook wrote this when the page went missing, so link to the page again",
            );
        }
        let start = if request.is_rooted() {
            &self.root
        } else {
            path::parent(request.from)
        };
        let Some(file) = path::join(start, request.path) else {
            return Target::unknown("it leaves the repository");
        };
        let target = lookup
            .file([file.clone()])
            .or(|| plain::resolve(request, lookup))
            .or(|| self.page_served_at(&file, lookup));
        let Some(inside) = path::within(&self.root, &file) else {
            return target.or_unknown_if(!path::is_page(&file), "it may lead to another space");
        };
        let route = inside.trim_end_matches("README.md").trim_end_matches(".md");
        let is_source = path::is_page(&file) && lookup.files.is_folder(path::parent(&file));
        target.at_url(&url::of(&[route])).or_unknown_if(
            request.is_rooted() && !is_source,
            "it depends on where the book is published",
        )
    }

    fn served(&self, _: &dyn Files) -> Served {
        let mut served = Served::default();
        for redirect in self.settings.get("redirects").entries() {
            let route = redirect.key.trim_end_matches(".md");
            served.unknown(route, "one of the site's `redirects` may serve it");
        }
        served
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        let entries = menu_page::entries(&self.summary, lookup.files, |path, _, _| {
            let request = Request {
                from: &self.summary,
                from_url: None,
                kind: LinkKind::Markdown,
                path,
            };
            let from_root = || lookup.file(path::join(&self.root, path));
            Some(self.resolve(request, lookup).or(from_root))
        });
        match entries {
            Some(entries) => Navigation::Listed {
                entries,
                // In a whole repository, many pages are no part of the book.
                is_complete: !self.root.is_empty(),
            },
            None => Navigation::Generated,
        }
    }
}
