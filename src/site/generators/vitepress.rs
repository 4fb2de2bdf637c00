//! VitePress: `a`, `a.md` and `a.html` are one page, and `rewrites` moves pages before links are followed.

use globset::{Glob, GlobSet};
use unicode_normalization::UnicodeNormalization;

use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{plain, slug, url};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "vitepress",
    link_style: "relative or root paths to pages, as in `../guide/setup#install`",
    markers: &[Marker::HiddenFolder(".vitepress")],
    confirm: by_name,
    open,
};

const PLAIN_COMPONENTS: [&str; 5] = [
    "Badge",
    "ClientOnly",
    "VPTeamMembers",
    "VPButton",
    "VPImage",
];

struct VitePress {
    root: String,
    public: String,
    base: String,
    excluded: GlobSet,
    rewrites: Vec<(String, String)>,
    has_computed_rewrites: bool,
    has_own_slugs: bool,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let config = setup.script(&[".vitepress/config", ".vitepress/config/index"]);
    let source_folder = setup.setting(&config, "srcDir", ".");
    let root = setup.path(&source_folder);
    let rules = config.get("rewrites");
    let rewrites: Vec<(String, String)> = rules
        .entries()
        .iter()
        .filter_map(|rule| Some((rule.key.clone(), rule.node.text()?.to_owned())))
        .collect();
    Box::new(VitePress {
        public: path::join(
            &root,
            config.at(&["vite", "publicDir"]).text().unwrap_or("public"),
        )
        .unwrap_or_default(),
        base: url::of(&[config.get("base").text().unwrap_or_default()]),
        excluded: GlobSet::new(
            config
                .get("srcExclude")
                .texts()
                .filter_map(|glob| Glob::new(glob).ok()),
        )
        .unwrap_or_default(),
        has_computed_rewrites: rules.has_computed_part()
            || rewrites
                .iter()
                .any(|(from, _)| from.replace("(.*)", "").contains(['(', '{'])),
        has_own_slugs: config
            .at(&["markdown", "anchor"])
            .entry("slugify")
            .is_some(),
        root,
        rewrites,
    })
}

/// Applies one rule, in which `:name` is a segment, and `:name*` or `(.*)` is the rest.
fn rewritten(page: &str, from: &str, to: &str) -> Option<String> {
    let (mut rest, mut result) = (page, to.to_owned());
    for part in from.split('/') {
        let takes_rest = part.ends_with(['*', '+', ')']);
        let (value, after) = rest
            .split_once('/')
            .filter(|_| !takes_rest)
            .unwrap_or((rest, ""));
        if part.starts_with([':', '(']) {
            let (name, suffix) = part.split_at(part.find(".md").unwrap_or(part.len()));
            let bare = name.trim_end_matches("(.*)").trim_end_matches(['*', '+']);
            let value = value
                .strip_suffix(suffix)
                .filter(|value| !value.is_empty())?;
            let spelling = [name, &format!("{bare}*"), bare]
                .into_iter()
                .find(|spelling| result.contains(spelling))
                .map(str::to_owned);
            result = spelling.map_or_else(
                || result.clone(),
                |spelling| result.replacen(&spelling, value, 1),
            );
        } else if part != value {
            return None;
        }
        rest = after;
    }
    rest.is_empty().then_some(result)
}

fn slug(text: &str) -> String {
    let text: String = text
        .nfkd()
        .filter(|c| !matches!(c, '\u{300}'..='\u{36F}' | '\0'..='\u{1F}'))
        .collect();
    let slug = slug::hyphenated(&text, |c| {
        c.is_whitespace() || c.is_ascii_punctuation() || "“”‘’".contains(c)
    })
    .to_lowercase();
    if slug.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{slug}")
    } else {
        slug
    }
}

impl VitePress {
    fn locate(&self, from: &str, name: &str) -> Option<String> {
        name.strip_prefix('@').map_or_else(
            || path::join(path::parent(from), name),
            |rest| path::join(&self.root, rest),
        )
    }

    fn find(&self, url: &str, is_folder: bool, lookup: &Lookup) -> Target {
        let bare = url
            .strip_suffix(".md")
            .or_else(|| url.strip_suffix(".html"))
            .unwrap_or(url);
        let index = path::child(bare, "index");
        let route = if is_folder || bare.is_empty() {
            &index
        } else {
            bare
        };
        let source = || match lookup.file([format!("{}.md", path::child(&self.root, route))]) {
            // The file is there, but a rewrite or `srcExclude` takes it from this URL.
            Target::File(_) if !self.has_computed_rewrites => Target::missing(),
            target => target,
        };
        let target = lookup
            .route(route)
            .or(|| lookup.asset(std::slice::from_ref(&self.public), url))
            .or(source)
            .at_url(url);
        let lacks_slash = bare == url && target.is_missing() && !lookup.route(&index).is_missing();
        target.or_unknown_if(
            lacks_slash,
            "a folder's page needs a trailing slash, unless the host adds one",
        )
    }
}

impl Generator for VitePress {
    fn claim(&self, page: &str) -> Option<&str> {
        let inside = path::within(&self.root, page)?;
        (!self.excluded.is_match(inside)).then_some(&self.root)
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            attributes: true,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        slug::ids_of_readings(slug::in_markdown(headings), slug)
    }

    fn knows_its_slugs(&self) -> bool {
        !self.has_own_slugs
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.root, path).unwrap_or(path);
        let moved = self
            .rewrites
            .iter()
            .find_map(|(from, to)| rewritten(inside, from, to));
        description.urls.push(url::of(&[path::without_extension(
            moved.as_deref().unwrap_or(inside),
        )]));
        for name in page
            .comments
            .iter()
            .filter_map(|(_, text)| text.strip_prefix("@include:"))
        {
            let name = name.trim().split(['{', '#']).next().unwrap_or_default();
            description
                .includes
                .push(self.locate(path, name).into_iter().collect());
        }
        if path::is_repository_page(path) {
            description
                .anchors
                .extend(slug::ids_of_readings(page.headings.iter(), slug::github));
        }
        description.doubt_components(page, &PLAIN_COMPONENTS);
        if page
            .tags
            .iter()
            .any(|tag| tag.name.contains('-') || tag.attribute(":id").is_some())
        {
            description.doubt_all("a component there may add anchors");
        }
        if self.has_own_slugs {
            description.doubt_all("the site's configuration has its own slug function");
        }
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.kind == LinkKind::Import {
            return lookup.module(request, |_| None);
        }
        let url = url::requested(request).unwrap_or_default();
        let is_folder = matches!(path::file_name(request.path), "" | "." | "..");
        // Raw HTML gets no base, so authors write it there.
        let unbased = url::without_base(&self.base, &url)
            .filter(|_| matches!(request.kind, LinkKind::Href | LinkKind::Source));
        let is_asset = !path::is_page(request.path) && path::extension(request.path).is_some();
        let from_root = || {
            lookup.file(
                path::join(&self.root, request.path).filter(|_| request.path.starts_with('/')),
            )
        };
        let is_alias = request.path.starts_with(['@', '~']);
        self.find(unbased.unwrap_or(&url), is_folder, lookup)
            .or(|| {
                if is_asset {
                    lookup.beside(request).or(from_root)
                } else {
                    Target::missing()
                }
            })
            // A README is built with the rest, but written to be read on GitHub.
            .or(|| {
                if path::is_repository_page(request.from) {
                    plain::resolve(request, lookup)
                } else {
                    Target::missing()
                }
            })
            .or_unknown_if(is_alias, "Vite may resolve this alias")
            .or_unknown_if(
                self.has_computed_rewrites && request.kind != LinkKind::Image,
                "the site's `rewrites` are computed",
            )
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(files, &[&self.public]);
        served.build_products("");
        for template in files
            .under(&self.root)
            .iter()
            .filter(|file| file.contains('[') && path::is_page(file))
        {
            let route =
                path::without_extension(path::within(&self.root, template).unwrap_or(template));
            served.unknown(route, format!("{template} makes these routes"));
        }
        served
    }
}

#[cfg(test)]
mod tests {
    use super::rewritten;

    #[test]
    fn rewrites_fill_in_their_parameters() {
        assert_eq!(
            rewritten("en/a/b.md", "en/:rest*", ":rest*").as_deref(),
            Some("a/b.md")
        );
        assert_eq!(
            rewritten("pkg/x/src/a/b.md", "pkg/:name/src/(.*)", ":name/(.*)").as_deref(),
            Some("x/a/b.md")
        );
        assert_eq!(
            rewritten("pkg/x.md", "pkg/:name.md", ":name/index.md").as_deref(),
            Some("x/index.md")
        );
        assert_eq!(rewritten("zh/a.md", "en/:rest*", ":rest*"), None);
    }
}
