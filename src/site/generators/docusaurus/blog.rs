//! The blog plugin: a post's URL comes from its date and name, or from its `slug`.

use super::docs::TrailingSlash;
use crate::data::Node;
use crate::page::Page;
use crate::site::description::Description;
use crate::site::reach::Reach;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::path;

pub struct Blog {
    pub folder: String,
    route: String,
    /// Below `route`, the pages that list posts.
    lists: Vec<String>,
}

/// The URL of a post whose path holds `2024-03-09` or `2024/3/9`: the date, then the rest.
fn dated(name: &str) -> Option<String> {
    name.char_indices().rev().find_map(|(start, _)| {
        let mut rest = &name[start..];
        let mut numbers = Vec::new();
        for digits in [4..=4, 1..=2, 1..=2] {
            let count = rest.bytes().take_while(u8::is_ascii_digit).count();
            let count = count.min(*digits.end());
            if !digits.contains(&count) {
                return None;
            }
            numbers.push(&rest[..count]);
            let after = rest[count..].strip_prefix(['-', '/']);
            rest = match after {
                None if numbers.len() < 3 => return None,
                after => after.unwrap_or(&rest[count..]),
            };
        }
        Some(format!("{}/{}{rest}", numbers.join("/"), &name[..start]))
    })
}

impl Blog {
    pub fn read(setup: &mut Setup, options: &Node) -> Self {
        let list = |key: &str, default: &str| options.get(key).text().unwrap_or(default).to_owned();
        let moves = &[Reach::MovedRoutes, Reach::NewRoutes];
        Self {
            folder: setup.folder_setting(moves, options, "path", "blog"),
            route: url::of(&[&setup.setting_for(moves, options, "routeBasePath", "blog")]),
            lists: vec![
                String::new(),
                list("archiveBasePath", "archive"),
                list("tagsBasePath", "tags") + "/*",
                list("pageBasePath", "page") + "/*",
                list("authorsBasePath", "authors") + "/*",
                "rss.*".to_owned(),
                "atom.*".to_owned(),
                "feed.json".to_owned(),
            ],
        }
    }

    pub fn describe(
        &self,
        inside: &str,
        page: &Page,
        slash: TrailingSlash,
        description: &mut Description,
    ) {
        let name = url::without_html(path::without_extension(inside));
        let own = match page.frontmatter.get("slug").text() {
            Some(slug) => slug.to_owned(),
            None => dated(name).unwrap_or_else(|| name.to_owned()),
        };
        let url = url::of(&[&self.route, &own]);
        description.urls.push(url + slash.after(own.ends_with('/')));
    }

    pub fn add_lists(&self, served: &mut Served) {
        for list in &self.lists {
            let pattern = url::of(&[&self.route, list]);
            served.unknown_unless_source(&pattern, "the blog plugin makes these routes");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::dated;

    #[test]
    fn a_date_goes_first() {
        assert_eq!(
            dated("2024-03-09-frost").as_deref(),
            Some("2024/03/09/frost")
        );
        assert_eq!(
            dated("news/2023/12/1/a").as_deref(),
            Some("2023/12/1/news/a")
        );
        assert_eq!(dated("release-2024-03"), None);
    }
}
