//! mdBook: only the chapters in `SUMMARY.md` are built, each as the HTML file beside its source.
//!
//! See <https://rust-lang.github.io/mdBook/format/summary.html>.

mod anchors;

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::Node;
use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::site::catalogue::{Catalogue, Effect};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::reach::Reach;
use crate::site::redirect::{Item, MovedPage, Redirect};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, plain, url};
use crate::text::{Span, nfc, path};

pub(super) const KIND: Kind = Kind {
    name: "mdbook",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[Marker::File("book.toml")],
    confirm: by_name,
    open,
};

const SETTINGS: Catalogue = Catalogue {
    noun: "setting",
    entries: &[
        (Effect::Modelled, "book build output preprocessor"),
        (Effect::Harmless, "rust"),
    ],
    otherwise: Reach::UNHEARD_OF,
};

const HTML_SETTINGS: Catalogue = Catalogue {
    noun: "setting",
    entries: &[
        (Effect::Modelled, "redirect"),
        (
            Effect::Harmless,
            "additional-* admonitions cname code copy-fonts curly-quotes default-theme definition-lists \
            edit-url-template fold git-repository-* google-analytics hash-files input-404 mathjax-support \
            no-section-label playground playpen preferred-dark-theme print search sidebar-header-nav \
            site-url smart-punctuation theme",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};

const PREPROCESSORS: Catalogue = Catalogue {
    noun: "preprocessor",
    entries: &[
        (Effect::Modelled, "index links"),
        (
            Effect::Harmless,
            "admonish alerts bob callouts catppuccin checklist codeblocks d2 embedify emojicodes external-links \
            gettext graphviz katex kroki* last-changed mathpunc mermaid open-on-gh pagetoc plantuml svgbob* \
            tabs theme toc",
        ),
    ],
    otherwise: &[
        Reach::NewRoutes,
        Reach::NewSources,
        Reach::Downloads,
        Reach::Anchors,
    ],
};

struct MdBook {
    folder: String,
    root: String,
    summary: String,
    config: Node,
    /// One that may add chapters.
    has_unknown_preprocessor: bool,
    /// The fragments that redirects start at, by page.
    redirected_anchors: FxHashMap<String, Vec<String>>,
    /// The files of the chapters, or `None` if the summary cannot be read.
    built: OnceLock<Option<FxHashSet<String>>>,
}

struct Chapter {
    /// Its link in the summary.
    span: Span,
    /// As written there.
    name: String,
    file: String,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let config = setup.data(setup.find(["book.toml"]).as_deref());
    let root = setup.content(config.at(&["book", "src"]).text().unwrap_or("src"));
    setup.review(&SETTINGS, &config);
    setup.review(&HTML_SETTINGS, config.at(&["output", "html"]));
    setup.review(&PREPROCESSORS, config.get("preprocessor"));
    let mut preprocessors = config.get("preprocessor").entries().iter();
    let has_unknown_preprocessor =
        preprocessors.any(|entry| PREPROCESSORS.doubt(&entry.key).is_some());
    let mut redirected_anchors = FxHashMap::<String, Vec<String>>::default();
    for entry in config.at(&["output", "html", "redirect"]).entries() {
        if let Some((page, anchor)) = entry.key.split_once('#') {
            redirected_anchors
                .entry(url::of(&[page]))
                .or_default()
                .push(anchor.to_owned());
        }
    }
    Box::new(MdBook {
        folder: setup.folder.to_owned(),
        summary: path::child(&root, "SUMMARY.md"),
        has_unknown_preprocessor,
        redirected_anchors,
        root,
        config,
        built: OnceLock::new(),
    })
}

/// The file in `{{#include file:lines}}`, if it may hold anchors.
fn included_page(template: &str) -> Option<&str> {
    let argument = template.trim().strip_prefix("#include")?.trim();
    let name = argument.split(':').next()?;
    if !path::is_page(name) && !path::has_extension(name, &["html"]) {
        return None;
    }
    Some(name)
}

/// The files that may be served at a path, given its stem if it ends in `.md` or `.html`.
fn candidates(file: &str, stem: Option<&str>) -> Vec<String> {
    let mut candidates = Vec::new();
    candidates.extend(stem.map(|stem| format!("{stem}.md")));
    candidates.push(file.to_owned());
    let folder = match stem {
        None => file,
        Some(stem) if path::file_name(stem) == "index" => path::parent(stem),
        Some(_) => return candidates,
    };
    candidates.extend(["index.md", "README.md", "readme.md"].map(|name| path::child(folder, name)));
    candidates
}

fn is_readme(file: &str) -> bool {
    path::file_name(file).eq_ignore_ascii_case("README.md")
}

impl MdBook {
    fn chapters(&self, files: &dyn Files) -> Option<Vec<Chapter>> {
        let source = files.read(&self.summary)?;
        let page = Page::parse(&source, Dialect::default()).ok()?;
        let links = page
            .links
            .iter()
            .filter(|link| link.kind == LinkKind::Markdown);
        let chapters = links.filter_map(|link| {
            // mdBook takes all of it for a file's name, a `#` too.
            let name = link.target.as_ref();
            if url::Destination::parse(name)?.path.is_empty() {
                return None;
            }
            Some(Chapter {
                span: link.span.clone(),
                name: name.to_owned(),
                file: path::join(&self.root, &nfc(&url::decoded(name)))?,
            })
        });
        Some(chapters.collect())
    }

    fn is_built(&self, file: &str, files: &dyn Files) -> bool {
        let built = self.built.get_or_init(|| {
            let chapters = self.chapters(files)?;
            Some(chapters.into_iter().map(|chapter| chapter.file).collect())
        });
        built
            .as_ref()
            .is_none_or(|built| built.contains(nfc(file).as_ref()))
    }

    fn find(&self, url: &str, lookup: &Lookup) -> Target {
        let file = path::child(&self.root, url);
        let stem = file
            .strip_suffix(".md")
            .or_else(|| file.strip_suffix(".html"));
        let names_readme = stem.is_some_and(|stem| is_readme(&format!("{stem}.md")));
        let target = match lookup.file(candidates(&file, stem)) {
            Target::File(found) if names_readme && is_readme(&found) => self.readme(found),
            Target::File(found)
                if path::is_page(&found) && !self.is_built(&found, lookup.files) =>
            {
                self.unlisted()
            }
            target => target,
        };
        if !target.is_missing() {
            return target;
        }
        if matches!(
            url,
            "" | "index.html" | "index.md" | "print.html" | "toc.html"
        ) {
            return Target::Exists;
        }
        if stem.is_none() && lookup.files.is_file(&format!("{file}.md")) {
            return Target::unknown("only some hosts serve a page without `.html`");
        }
        match url.strip_suffix(".md") {
            Some(stem) => target.at_url(&format!("{stem}.html")),
            None => target.at_url(url),
        }
    }

    fn readme(&self, file: String) -> Target {
        let preprocesses = self.config.at(&["build", "use-default-preprocessors"]);
        if preprocesses.is(false) {
            return Target::File(file);
        }
        Target::missing_with_help(
            "mdBook builds README.md as index.html, so link to `index.md` in that folder",
        )
    }

    fn unlisted(&self) -> Target {
        if self.has_unknown_preprocessor {
            return Target::unknown("it is not in SUMMARY.md, but a preprocessor may add it");
        }
        Target::missing_with_help(
            "mdBook builds only the chapters in SUMMARY.md, so list the page there",
        )
    }
}

impl Generator for MdBook {
    fn claim(&self, page: &str) -> Option<&str> {
        path::within(&self.root, page).map(|_| self.root.as_str())
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            attributes: true,
            definition_lists: true,
            shared_definitions: self.has_unknown_preprocessor,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        anchors::of_headings(headings)
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.root, path).unwrap_or(path);
        let own = url::of(&[path::without_extension(inside)]) + ".html";
        let front = url::of(&[path::parent(inside), "index.html"]);
        let redirected = self
            .redirected_anchors
            .get(if is_readme(inside) { &front } else { &own });
        description
            .anchors
            .extend(redirected.into_iter().flatten().cloned());
        description.urls.push(own);
        description.needs_no_link = path == self.summary;
        anchors::describe(page, description);
        for name in page
            .templates
            .iter()
            .filter_map(|template| included_page(template.text))
        {
            description.include(page, name, path::join(path::parent(path), name));
        }
    }

    fn redirect(&self, moved: &MovedPage, _: &dyn Files) -> Option<Redirect> {
        let html = |file: &str| match path::stem(file) {
            "README" => path::child(path::parent(file), "index.html"),
            _ => format!("{}.html", path::without_extension(file)),
        };
        let (old, new) = (html(moved.old_file), html(moved.new_file));
        let (from, to) = (format!("/{old}"), path::relative(path::parent(&old), &new));
        let file = path::child(&self.folder, "book.toml");
        Some(Redirect::Setting {
            file,
            key: "output.html.redirect",
            item: Item::Pair { from, to },
        })
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.from == self.summary {
            // Its links are the navigation, and are reported as that.
            return Target::Exists;
        }
        let is_rooted = request.is_rooted();
        let here = path::parent(path::within(&self.root, request.from).unwrap_or_default());
        let Some(url) = path::join(if is_rooted { "" } else { here }, request.path) else {
            return Target::unknown(
                "it leaves the book, so it depends on what is published beside it",
            );
        };
        let mut target = self.find(&url, lookup);
        // A page that the book leaves out is read on GitHub.
        if target.is_missing() && !self.is_built(request.from, lookup.files) {
            target = target.or(|| plain::resolve(request, lookup));
        }
        // The theme's files are kept beside the sources.
        if !path::is_page(&url) {
            target = target.or(|| lookup.file([path::child(&self.folder, &url)]));
        }
        let folder = path::parent(&url);
        let is_among_chapters =
            !folder.is_empty() && lookup.files.is_folder(&path::child(&self.root, folder));
        target.or_unknown_if(
            is_rooted && !is_among_chapters,
            "it depends on where the book is published",
        )
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(files, &[&self.root]);
        served.build_products("");
        for entry in self.config.at(&["output", "html", "redirect"]).entries() {
            served.redirect_to(&entry.key, entry.node.text().unwrap_or_default());
        }
        served
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        let Some(chapters) = self.chapters(lookup.files) else {
            return Navigation::Generated;
        };
        // mdBook may create an absent chapter, but empty. A chapter that is meant to be empty is `[Draft]()`.
        let entries = chapters.into_iter().map(|chapter| NavigationEntry {
            file: self.summary.clone(),
            span: chapter.span,
            name: chapter.name,
            target: lookup.file([chapter.file]),
        });
        Navigation::Listed {
            entries: entries.collect(),
            is_complete: !self.has_unknown_preprocessor,
        }
    }
}
