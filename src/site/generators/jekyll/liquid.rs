//! The Liquid that we can evaluate: the usual ways to write a destination, and the names of tags.

use super::settings::Settings;
use crate::page::{Link, LinkKind};
use crate::site::Files;
use crate::text::{path, span_of};

/// What a destination means once Liquid has run.
#[derive(Debug, PartialEq)]
enum Meaning<'a> {
    /// The page or file at this path in the source folder.
    Source(&'a str),
    /// The post with this name.
    Post(&'a str),
    /// This path below `baseurl`.
    Url(&'a str),
}

#[derive(Debug, PartialEq)]
struct Evaluated<'a> {
    meaning: Meaning<'a>,
    /// The text after the Liquid, such as a fragment.
    rest: &'a str,
}

/// The inside of the construct that opens `text`, and what follows it.
fn opening<'a>(text: &'a str, opener: &str, closer: &str) -> Option<(&'a str, &'a str)> {
    let (inside, rest) = text.strip_prefix(opener)?.split_once(closer)?;
    Some((inside.trim_matches('-').trim(), rest))
}

fn read(destination: &str) -> Option<Evaluated<'_>> {
    let mut text = destination;
    if let Some(("site.url", rest)) = opening(text, "{{", "}}") {
        // The site's host may serve more than the site.
        text = rest.starts_with('{').then_some(rest)?;
    }
    if let Some(("site.baseurl", rest)) = opening(text, "{{", "}}") {
        let tag = rest.trim_start_matches('/');
        if tag.starts_with("{%") {
            return read_tag(tag);
        }
        if !rest.is_empty() && !rest.starts_with(['/', '#']) {
            return None;
        }
        return Some(Evaluated {
            meaning: Meaning::Url(rest),
            rest: "",
        });
    }
    read_tag(text).or_else(|| read_filter(text))
}

fn read_tag(text: &str) -> Option<Evaluated<'_>> {
    let (tag, rest) = opening(text, "{%", "%}")?;
    let meaning = match tag.split_once(char::is_whitespace)? {
        ("link", file) => Meaning::Source(file.trim()),
        ("post_url", name) => Meaning::Post(name.trim()),
        _ => return None,
    };
    Some(Evaluated { meaning, rest })
}

fn read_filter(text: &str) -> Option<Evaluated<'_>> {
    let (output, rest) = opening(text, "{{", "}}")?;
    let (literal, filter) = output.split_once('|')?;
    let filter: String = filter.split_whitespace().collect();
    if !["relative_url", "absolute_url", "prepend:site.baseurl"].contains(&filter.as_str()) {
        return None;
    }
    let quotes = ['"', '\''];
    let address = literal.trim().strip_prefix(quotes)?.strip_suffix(quotes)?;
    if address.contains("//") {
        return None;
    }
    Some(Evaluated {
        meaning: Meaning::Url(address),
        rest,
    })
}

/// Replaces a link's Liquid by what it stands for. Any other Liquid stays, and makes the link unknown.
pub fn evaluate(link: &mut Link, source: &str, base: &str) {
    if !link.target.starts_with('{') {
        return;
    }
    let written = link.destination.clone().and_then(|span| source.get(span));
    let Some(Evaluated { meaning, rest }) = read(written.unwrap_or(&link.target)) else {
        return;
    };
    if !rest.is_empty() && !rest.starts_with(['#', '?']) {
        return;
    }
    let (Meaning::Source(named) | Meaning::Post(named) | Meaning::Url(named)) = meaning;
    let destination = span_of(source, named);
    let target = match meaning {
        Meaning::Url(address) => format!("/{}", path::child(base, address.trim_start_matches('/'))),
        Meaning::Source(name) | Meaning::Post(name) => {
            link.kind = LinkKind::LiteralReference;
            name.to_owned()
        }
    };
    link.target = (target + rest).into();
    link.destination = destination;
}

/// The tags of the plugins that GitHub Pages always loads. `None` if the site may have others.
pub fn plugin_tags(settings: &Settings, files: &dyn Files) -> Option<Vec<String>> {
    const KNOWN_GEMS: &str = "jekyll github-pages minima webrick jekyll-feed jekyll-seo-tag jekyll-sitemap jekyll-redirect-from \
        jekyll-relative-links jekyll-gist jekyll-include-cache jekyll-paginate tzinfo tzinfo-data wdm";
    const TAGS: [&str; 6] = [
        "seo",
        "feed_meta",
        "gist",
        "avatar",
        "github_edit_link",
        "include_cached",
    ];
    let gemfile = files
        .read(&path::child(&settings.folder, "Gemfile"))
        .unwrap_or_default();
    let gems = gemfile
        .lines()
        .filter(|line| line.trim_start().starts_with("gem"))
        .map(|line| line.split(['"', '\'']).nth(1).unwrap_or("gemspec"));
    let named = ["plugins", "gems", "theme", "remote_theme", "plugins_dir"]
        .into_iter()
        .flat_map(|key| settings.config.get(key).texts());
    let is_known = gems
        .chain(named)
        .all(|gem| KNOWN_GEMS.split(' ').any(|known| known == gem));
    (is_known && !files.is_folder(&path::child(&settings.root, "_plugins")))
        .then(|| TAGS.map(str::to_owned).into())
}

/// A `{% … %}` tag.
pub struct Tag<'a> {
    pub name: &'a str,
    pub arguments: &'a str,
}

/// The tags that Liquid runs. It comes before Markdown, so it sees those in code and in HTML too.
pub fn tags(source: &str) -> Vec<Tag<'_>> {
    let mut tags = Vec::new();
    let mut awaited = None;
    for part in source.split("{%").skip(1) {
        let Some((inside, _)) = part.split_once("%}") else {
            continue;
        };
        let inside = inside.trim_matches('-').trim();
        let (name, arguments) = inside
            .split_once(char::is_whitespace)
            .unwrap_or((inside, ""));
        match (awaited, name) {
            (None, "raw") => awaited = Some("endraw"),
            (None, "comment") => awaited = Some("endcomment"),
            (None, _) => tags.push(Tag { name, arguments }),
            (Some(closer), _) if closer == name => awaited = None,
            (Some(_), _) => {}
        }
    }
    tags
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(destination: &str) -> Option<Meaning<'_>> {
        read(destination).map(|evaluated| evaluated.meaning)
    }

    #[test]
    fn the_usual_destinations_are_understood() {
        for written in [
            "{{ site.baseurl }}/a/",
            "{{site.url}}{{site.baseurl}}/a/",
            "{{ '/a/' | relative_url }}",
            "{{- \"/a/\" | prepend: site.baseurl -}}",
        ] {
            assert_eq!(meaning(written), Some(Meaning::Url("/a/")), "{written}");
        }
        assert_eq!(
            meaning("{{ site.baseurl }}{% link a b.md %}#c"),
            Some(Meaning::Source("a b.md"))
        );
    }

    #[test]
    fn other_liquid_is_not_guessed_at() {
        for written in [
            "{{ site.url }}/a/",
            "{{ site.baseurl }}a/",
            "{{ page.next | relative_url }}",
            "{{ '/a/' | append: page.lang | relative_url }}",
            "{% asset a.png %}",
        ] {
            assert_eq!(meaning(written), None, "{written}");
        }
    }
}
