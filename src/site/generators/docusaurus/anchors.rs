//! The ids of headings in Docusaurus.

use super::settings::Settings;
use crate::page::heading::Heading;
use crate::site::{HeadingAnchor, slug};

pub fn of_headings(settings: &Settings, headings: &[Heading]) -> Vec<HeadingAnchor> {
    let case = settings.config.at(&["markdown", "anchors", "maintainCase"]);
    let mut ids = Vec::new();
    if !case.is(true) {
        ids.extend(slugged(headings, slug::github));
    }
    if case.is(true) || case.is_computed() {
        ids.extend(slugged(headings, slug::github_in_any_case));
    }
    ids
}

/// Release 3 reads the `:prod` of `build:prod` as a directive, which the id lacks. Release 2 does not.
fn slugged(headings: &[Heading], slug: fn(&str) -> String) -> Vec<HeadingAnchor> {
    let mut ids = Vec::new();
    let mut texts = headings.iter().flat_map(slug::run_texts);
    if texts.any(|text| text.contains(':')) {
        ids = slug::ids(slug::in_markdown(headings), |heading| {
            slug(&heading.text_with(without_directives))
        });
    }
    ids.extend(slug::ids_of_readings(slug::in_markdown(headings), slug));
    ids
}

fn without_directives(prose: &str) -> String {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let (mut kept, mut rest) = (String::new(), prose);
    while let Some((before, after)) = rest.split_once(':') {
        kept.push_str(before);
        let (name, tail) = after.split_at(after.find(|c| !is_in_name(c)).unwrap_or(after.len()));
        let is_directive = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && !name.ends_with(['-', '_'])
            && !kept.ends_with(':')
            && !tail.starts_with(':');
        if is_directive {
            rest = tail;
        } else {
            kept.push(':');
            rest = after;
        }
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_name_after_one_colon_is_a_directive() {
        assert_eq!(without_directives("k:v, s:t:u x:y[z]"), "k, s:t x[z]");
        for plain in ["10:30", "std::vector", "配置:进阶", "p:q- r", "Note: a"] {
            assert_eq!(without_directives(plain), plain);
        }
    }
}
