//! The links and names that the config declares, beyond those that a site reads.

use crate::config::{Collection, LinkSettings, TargetKind};
use crate::data::Node;
use crate::page::{Link, LinkKind, Page};
use crate::site::field_links;
use crate::text::{nfc, path};

/// The frontmatter fields by which links commonly name a page.
pub const NAME_FIELDS: [&str; 6] = ["title", "id", "slug", "aliases", "permalink", "uid"];
pub const FILE_NAME: &str = "file-name";

/// What the config says of one page.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub links: &'a LinkSettings,
    pub collections: &'a [&'a Collection],
}

/// The form in which names are compared.
pub fn name_key(name: &str) -> String {
    nfc(name.trim().trim_matches('/')).to_lowercase()
}

impl Declared<'_> {
    /// Each of the page's names, as its field, a colon and its key.
    pub(super) fn names(&self, page: &Page) -> Vec<String> {
        let own = self
            .links
            .fields()
            .filter(|field| !NAME_FIELDS.contains(field));
        let mut names = Vec::new();
        for field in NAME_FIELDS.into_iter().chain(own) {
            let values = page
                .frontmatter
                .get(field)
                .one_or_many()
                .iter()
                .filter_map(Node::text);
            names.extend(values.map(|value| format!("{field}:{}", name_key(value))));
        }
        if page.frontmatter.get("title").is_null()
            && let Some(heading) = page.headings.first().filter(|it| it.level == 1)
        {
            names.push(format!("title:{}", name_key(&heading.text())));
        }
        names
    }

    pub(super) fn add_links<'p>(&self, page: &Page<'p>, links: &mut Vec<Link<'p>>) {
        if let Some(site) = &self.links.site_url {
            links.iter_mut().for_each(|link| make_local(link, site));
        }
        for (keys, kind) in self
            .collections
            .iter()
            .flat_map(|collection| &collection.references)
        {
            let kind = match kind {
                TargetKind::File => LinkKind::FileField,
                TargetKind::Page => LinkKind::PageField,
            };
            for link in field_links::at(page, &keys.split('.').collect::<Vec<_>>(), kind) {
                // A vault reads a wikilink in a field by itself.
                links.retain(|other| !link.span.contains(&other.span.start));
                links.push(without_brackets(link));
            }
        }
        links.sort_by_key(|link| link.span.start);
    }
}

/// A link to the site's own host becomes a rooted one.
fn make_local(link: &mut Link, site: &str) {
    let host_end = site
        .match_indices('/')
        .nth(2)
        .map_or(site.len(), |(at, _)| at);
    let is_ours = link
        .target
        .strip_prefix(site)
        .is_some_and(|rest| rest.starts_with('/') || host_end < site.len() && rest.is_empty());
    if is_ours {
        let is_verbatim = link
            .destination
            .as_ref()
            .is_some_and(|span| span.len() == link.target.len());
        link.destination = link
            .destination
            .take()
            .filter(|_| is_verbatim)
            .map(|span| span.start + host_end..span.end);
        link.target = link.target[host_end..].to_owned().into();
    }
}

/// A value may be written as a wikilink, with or without a label.
fn without_brackets(mut link: Link) -> Link {
    if let Some(inside) = link
        .target
        .strip_prefix("[[")
        .and_then(|rest| rest.strip_suffix("]]"))
    {
        let name = inside.split('|').next().unwrap_or(inside).to_owned();
        link.destination = link
            .destination
            .map(|span| span.start + 2..span.start + 2 + name.len());
        link.target = name.into();
        link.kind = LinkKind::PageField;
    }
    link
}

/// What a link calls a file: its stem, or its folder's name if it is that folder's front page.
pub(super) fn file_name_of(file: &str) -> &str {
    match path::stem(file) {
        stem if path::names_front_page(stem) && file.contains('/') => {
            path::file_name(path::parent(file))
        }
        stem => stem,
    }
}
