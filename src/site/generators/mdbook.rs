//! mdBook: only the chapters in `SUMMARY.md` are built, each as the HTML file beside its source.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::data::Node;
use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::site::description::{Description, Scope};
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Missing, Request, Target};
use crate::site::{plain, slug, url};
use crate::text::{Span, nfc, path};

pub(super) const KIND: Kind = Kind {
    name: "mdbook",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[Marker::File("book.toml")],
    confirm: by_name,
    open,
};

const PLAIN_PREPROCESSORS: [&str; 7] = [
    "links", "index", "mermaid", "katex", "toc", "admonish", "alerts",
];

struct MdBook {
    folder: String,
    root: String,
    summary: String,
    config: Node,
    /// One that may add chapters or anchors.
    preprocessor: Option<String>,
    chapters: OnceLock<Option<FxHashSet<String>>>,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let config = setup.data(setup.find(["book.toml"]).as_deref());
    let root = setup.content(config.at(&["book", "src"]).text().unwrap_or("src"));
    let preprocessor = config
        .get("preprocessor")
        .entries()
        .iter()
        .find(|entry| !PLAIN_PREPROCESSORS.contains(&entry.key.as_str()));
    Box::new(MdBook {
        folder: setup.folder.to_owned(),
        summary: path::child(&root, "SUMMARY.md"),
        preprocessor: preprocessor.map(|entry| entry.key.clone()),
        root,
        config,
        chapters: OnceLock::new(),
    })
}

fn slug(text: &str, lower: impl Fn(&str) -> String) -> String {
    let kept = text.trim().chars().filter_map(|c| {
        if c.is_whitespace() {
            Some('-')
        } else {
            (c.is_alphanumeric() || "_-".contains(c)).then_some(c)
        }
    });
    lower(&kept.collect::<String>())
}

fn is_readme(file: &str) -> bool {
    path::file_name(file).eq_ignore_ascii_case("README.md")
}

impl MdBook {
    /// Each chapter's place in the summary, its name there, and its file.
    fn listed(&self, files: &dyn Files) -> Option<Vec<(Span, String, String)>> {
        let source = files.read(&self.summary)?;
        let page = Page::parse(&source, Dialect::default()).ok()?;
        let chapters = page
            .links
            .iter()
            .filter(|link| link.kind == LinkKind::Markdown)
            .filter_map(|link| {
                let name = url::Destination::parse(&link.target)
                    .map(|destination| destination.path)
                    .filter(|name| !name.is_empty())?;
                Some((
                    link.span.clone(),
                    name.to_owned(),
                    path::join(&self.root, &nfc(&url::decoded(name)))?,
                ))
            });
        Some(chapters.collect())
    }

    fn is_built(&self, file: &str, files: &dyn Files) -> bool {
        let chapters = self.chapters.get_or_init(|| {
            Some(
                self.listed(files)?
                    .into_iter()
                    .map(|(_, _, file)| file)
                    .collect(),
            )
        });
        chapters
            .as_ref()
            .is_none_or(|chapters| chapters.contains(nfc(file).as_ref()))
    }

    fn find(&self, url: &str, lookup: &Lookup) -> Target {
        let file = path::child(&self.root, url);
        let stem = file
            .strip_suffix(".md")
            .or_else(|| file.strip_suffix(".html"));
        let folder = stem.map_or(Some(file.as_str()), |stem| {
            (path::file_name(stem) == "index").then(|| path::parent(stem))
        });
        let indexes = folder.into_iter().flat_map(|folder| {
            ["index.md", "README.md", "readme.md"].map(|name| path::child(folder, name))
        });
        let refused = |help: &str| {
            Target::Missing(Missing {
                help: Some(help.to_owned()),
                ..Missing::default()
            })
        };
        let target = match lookup.file(
            stem.map(|stem| format!("{stem}.md"))
                .into_iter()
                .chain([file.clone()])
                .chain(indexes),
        ) {
            Target::File(found)
                if is_readme(&found)
                    && stem.is_some_and(|stem| is_readme(&format!("{stem}.md"))) =>
            {
                if self
                    .config
                    .at(&["build", "use-default-preprocessors"])
                    .is(false)
                {
                    return Target::File(found);
                }
                refused(
                    "mdBook builds README.md as index.html, so link to `index.md` in that folder",
                )
            }
            Target::File(found)
                if path::is_page(&found) && !self.is_built(&found, lookup.files) =>
            {
                refused("mdBook builds only the chapters in SUMMARY.md, so list the page there")
                    .or_unknown_if(
                        self.preprocessor.is_some(),
                        "it is not in SUMMARY.md, but a preprocessor may add it",
                    )
            }
            target => target,
        };
        let is_generated = matches!(
            url,
            "" | "index.html" | "index.md" | "print.html" | "toc.html"
        );
        let html = url
            .strip_suffix(".md")
            .map_or_else(|| url.to_owned(), |stem| format!("{stem}.html"));
        let lacks_extension = stem.is_none() && lookup.files.is_file(&format!("{file}.md"));
        target
            .or(|| {
                if is_generated {
                    Target::Exists
                } else {
                    Target::missing()
                }
            })
            .or_unknown_if(
                lacks_extension,
                "only some hosts serve a page without `.html`",
            )
            .at_url(&html)
    }
}

impl Generator for MdBook {
    fn claim(&self, page: &str) -> Option<&str> {
        path::within(&self.root, page).map(|_| self.root.as_str())
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            attributes: true,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        let mut ids = slug::ids(headings, |heading| {
            slug(&heading.text_with(slug::without_dashes), str::to_lowercase)
        });
        // Release 0.4 lower-cases only ASCII, and numbers repeats without looking at other ids.
        let mut seen = rustc_hash::FxHashMap::<String, usize>::default();
        for heading in headings.iter().filter(|heading| heading.id.is_none()) {
            let id = slug(&heading.text(), str::to_ascii_lowercase);
            let repeats = *seen
                .entry(id.clone())
                .and_modify(|count| *count += 1)
                .or_default();
            ids.push(if repeats == 0 {
                id
            } else {
                format!("{id}-{repeats}")
            });
        }
        ids
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        description.urls.push(format!(
            "{}.html",
            url::of(&[path::without_extension(
                path::within(&self.root, path).unwrap_or(path)
            )])
        ));
        description.needs_no_link = path == self.summary;
        description.anchors.extend(page.footnotes.iter().cloned());
        description.doubt(
            Scope::Prefix("admonition-".into()),
            "a preprocessor names admonitions",
        );
        for template in &page.templates {
            let included = template
                .trim()
                .strip_prefix("#include")
                .and_then(|name| name.trim().split(':').next());
            if let Some(name) =
                included.filter(|name| path::is_page(name) || path::has_extension(name, &["html"]))
            {
                description
                    .includes
                    .push(path::join(path::parent(path), name).into_iter().collect());
            }
        }
        if self.preprocessor.is_some() {
            description.doubt_all("a preprocessor may add anchors");
        }
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.from == self.summary {
            // Its links are the navigation, and are reported as that.
            return Target::Exists;
        }
        let is_rooted = request.path.starts_with('/');
        let here = path::parent(path::within(&self.root, request.from).unwrap_or_default());
        let Some(url) = path::join(if is_rooted { "" } else { here }, request.path) else {
            return Target::unknown(
                "it leaves the book, so it depends on what is published beside it",
            );
        };
        let on_github = || {
            if self.is_built(request.from, lookup.files) {
                Target::missing()
            } else {
                plain::resolve(request, lookup)
            }
        };
        let is_theme_file = || {
            lookup.file(
                [path::child(&self.folder, &url)]
                    .into_iter()
                    .filter(|file| !path::is_page(file)),
            )
        };
        self.find(&url, lookup)
            .or(on_github)
            .or(is_theme_file)
            .or_unknown_if(is_rooted, "it depends on where the book is published")
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(files, &[&self.root]);
        served.build_products("");
        self.config
            .at(&["output", "html", "redirect"])
            .entries()
            .iter()
            .for_each(|entry| served.redirect(&entry.key));
        if let Some(name) = &self.preprocessor {
            served.plugin(&format!("the {name} preprocessor"));
        }
        served
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        let Some(listed) = self.listed(lookup.files) else {
            return Navigation::Generated;
        };
        // mdBook may create an absent chapter, but empty. A chapter that is meant to be empty is `[Draft]()`.
        let entries = listed
            .into_iter()
            .map(|(span, name, file)| NavigationEntry {
                file: self.summary.clone(),
                span,
                name,
                target: lookup.file([file]),
            });
        Navigation::Listed {
            entries: entries.collect(),
            is_complete: self.preprocessor.is_none(),
        }
    }
}
