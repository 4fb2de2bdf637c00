//! Fills in permalink patterns such as `/:categories/:year/:title/`.

use jiff::civil::Date;

use super::settings::{Settings, Source};
use crate::data::Node;
use crate::site::{slug, url};
use crate::text::{date, path, script};

/// A file that Jekyll renders.
pub struct Rendered<'a> {
    pub settings: &'a Settings,
    /// From the source folder.
    pub inside: &'a str,
    pub fields: &'a Node,
}

/// The date and the title in the name of a post.
fn split_date(stem: &str) -> Option<(Date, &str)> {
    let (end, _) = stem.match_indices('-').nth(2)?;
    Some((date::read(&stem[..end])?, &stem[end + 1..]))
}

/// Jekyll's `slugify`, which turns all but letters, digits and `kept` into hyphens.
fn slugify(text: &str, kept: &str) -> String {
    slug::hyphenated(text, |c| {
        !c.is_alphanumeric() && !script::is_mark(c) && !kept.contains(c)
    })
}

/// The pattern of posts, given the `permalink` setting.
fn post_pattern(style: &str) -> &str {
    match style {
        "date" => "/:categories/:year/:month/:day/:title:output_ext",
        "pretty" => "/:categories/:year/:month/:day/:title/",
        "ordinal" => "/:categories/:year/:y_day/:title:output_ext",
        "weekdate" => "/:categories/:year/W:week/:short_day/:title:output_ext",
        "none" => "/:categories/:title:output_ext",
        pattern => pattern,
    }
}

/// The format of a placeholder that takes a part of the date.
fn date_format(placeholder: &str) -> Option<&'static str> {
    Some(match placeholder {
        "year" => "%Y",
        "short_year" => "%y",
        "month" => "%m",
        "i_month" => "%-m",
        "short_month" => "%b",
        "long_month" => "%B",
        "day" => "%d",
        "i_day" => "%-d",
        "y_day" => "%j",
        "w_year" => "%G",
        "week" => "%V",
        "w_day" => "%u",
        "short_day" => "%a",
        "long_day" => "%A",
        _ => return None,
    })
}

impl Rendered<'_> {
    fn field(&self, key: &str) -> &Node {
        self.settings.field(self.inside, self.fields, key)
    }

    fn source(&self) -> Source<'_> {
        self.settings.source(self.inside)
    }

    /// Its URL, then those that a time zone may give it instead. Empty if the pattern is not understood.
    pub fn urls(&self) -> Vec<String> {
        let pattern = self.pattern();
        let written = self.field("date").text();
        let day = written
            .and_then(date::read)
            .or_else(|| Some(split_date(path::stem(self.inside))?.0));
        let mut days = vec![day];
        if let Some(day) = day
            && written.is_some_and(|text| text.contains(':'))
        {
            days.extend([day.yesterday().ok(), day.tomorrow().ok()]);
        }
        let mut urls: Vec<String> = days
            .into_iter()
            .filter_map(|day| self.filled(&pattern, day))
            .map(|address| served_at(&address))
            .collect();
        urls.dedup();
        urls
    }

    fn pattern(&self) -> String {
        if let Some(own) = self.field("permalink").text() {
            return own.to_owned();
        }
        let posts = post_pattern(self.settings.permalink_style());
        let ending = if posts.ends_with('/') { "/" } else { ".html" };
        let source = self.source();
        let keys = ["collections", source.type_name(), "permalink"];
        match (source, self.settings.config.at(&keys).text()) {
            (Source::Page, _) if path::stem(self.inside) == "index" => "/:path/".to_owned(),
            (Source::Page, _) => format!("/:path/:basename{ending}"),
            (_, Some(of_collection)) => of_collection.to_owned(),
            (Source::Post { .. }, None) => posts.to_owned(),
            (Source::Document { .. }, None) => format!("/:collection/:path{ending}"),
        }
    }

    fn filled(&self, pattern: &str, day: Option<Date>) -> Option<String> {
        let mut parts = pattern.split(':');
        let mut address = parts.next()?.to_owned();
        for part in parts {
            let after = part.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
            let name = part[..part.len() - after.len()].trim_end_matches('_');
            match date_format(name) {
                Some(format) => address += &day?.strftime(format).to_string(),
                None => address += &self.value_of(name)?,
            }
            address += &part[name.len()..];
        }
        Some(address)
    }

    fn value_of(&self, placeholder: &str) -> Option<String> {
        let stem = path::stem(self.inside);
        let title = || {
            let undated = split_date(stem).map_or(stem, |(_, title)| title);
            self.field("slug").text().unwrap_or(undated)
        };
        Some(match (placeholder, self.source()) {
            ("output_ext", _) => ".html".to_owned(),
            ("basename", _) => stem.to_owned(),
            ("path", Source::Page) => path::parent(self.inside).to_owned(),
            ("path", Source::Post { below, .. } | Source::Document { below, .. }) => {
                path::without_extension(below).to_owned()
            }
            ("collection", source) => source.type_name().to_owned(),
            ("name", _) => slugify(stem, "").to_lowercase(),
            ("slug", _) => slugify(title(), "").to_lowercase(),
            ("title", _) => slugify(title(), "._~!$&'()+,;=@"),
            ("categories", _) => self.categories(str::to_owned),
            ("slugified_categories", _) => self.categories(|name| slugify(name, "")),
            _ => return None,
        })
    }

    fn categories(&self, spell: fn(&str) -> String) -> String {
        let mut names: Vec<&str> = Vec::new();
        if let Source::Post { above, .. } = self.source() {
            names.extend(path::segments(above));
        }
        let listed = self.field("categories");
        match listed.text() {
            Some(words) => names.extend(words.split_whitespace()),
            None => names.extend(listed.texts()),
        }
        names.extend(self.field("category").texts());
        let mut spelt: Vec<String> = Vec::new();
        for name in names.into_iter().take(MOST_CATEGORIES) {
            let name = spell(name).to_lowercase();
            if !spelt.contains(&name) {
                spelt.push(name);
            }
        }
        spelt.join("/")
    }
}

const MOST_CATEGORIES: usize = 100;

/// The URL of the file that Jekyll writes for an address: a folder with its slash, or a name with its extension.
pub fn served_at(address: &str) -> String {
    let own = url::of(&[&url::decoded(address)]);
    if address.ends_with('/') || own.is_empty() {
        own + "/"
    } else if matches!(path::file_name(&own), "index" | "index.html") {
        format!("{}/", path::parent(&own))
    } else if own.ends_with(".html") {
        own
    } else {
        own + ".html"
    }
}
