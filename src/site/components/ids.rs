//! The ids that a component's source can give to elements. The text is searched, since it may be JSX, Vue,
//! Svelte or Astro.

use crate::page::html::Tag;

#[derive(Debug, Clone, PartialEq)]
pub enum Id {
    Exactly(String),
    StartingWith(String),
}

pub const ANY: Id = Id::StartingWith(String::new());

/// Code that writes markup that we cannot see, sets an id by hand, or acts on the fragment.
const OPAQUE: [&str; 11] = [
    "v-html",
    "set:html",
    "{@html",
    "InnerHTML",
    "innerHTML",
    ".id = ",
    "setAttribute('id'",
    "setAttribute(\"id\"",
    ".hash",
    "hashchange",
    "{ hash }",
];

impl Id {
    pub fn covers(&self, fragment: &str) -> bool {
        match self {
            Self::Exactly(id) => id == fragment,
            Self::StartingWith(prefix) => fragment.starts_with(prefix),
        }
    }
}

pub fn is_bound_by_vue(tag: &Tag) -> bool {
    [":id", "v-bind:id", "v-html"]
        .iter()
        .any(|name| tag.attribute(name).is_some())
}

pub fn in_source(source: &str) -> Vec<Id> {
    let builds_elements = [" h(", "(h(", "createElement("]
        .iter()
        .any(|call| source.contains(call));
    if OPAQUE.iter().any(|code| source.contains(code)) || builds_elements && source.contains(" id:")
    {
        return vec![ANY];
    }
    let passes_id_on = !["id = ", ".map(", "v-for", "{#each"]
        .iter()
        .any(|code| source.contains(code));
    let mut ids = Vec::new();
    let named_anchors = source.match_indices("<a name");
    for (at, name) in source.match_indices("id").chain(named_anchors) {
        let before = &source[..at];
        let after = &source[at + name.len()..];
        let is_attribute = name != "id" || before.ends_with(char::is_whitespace);
        let expression =
            if before.ends_with(" :") || before.ends_with("\t:") || before.ends_with("v-bind:") {
                // Vue's `:id` is short for `:id="id"`.
                match after.strip_prefix('=') {
                    Some(value) => value.get(1..).unwrap_or_default(),
                    None if after.starts_with(char::is_alphanumeric) => continue,
                    None => "id}",
                }
            } else if before.ends_with(" {") && after.starts_with('}') {
                // So is `{id}` in Astro and Svelte.
                "id}"
            } else if is_attribute && let Some(value) = after.strip_prefix('=') {
                value.strip_prefix('{').unwrap_or(value)
            } else {
                continue;
            };
        // Whoever uses the component writes that id, and is read too.
        if !(passes_id_on && is_own_property(expression)) {
            ids.push(of_expression(expression.trim_start()));
        }
    }
    ids
}

fn is_own_property(expression: &str) -> bool {
    let name = expression
        .trim_start_matches("Astro.")
        .trim_start_matches("props.");
    name.starts_with("id}") || name.starts_with("id\"")
}

/// `expression` runs on to the end of the file.
fn of_expression(expression: &str) -> Id {
    let Some(quote) = expression.chars().next().filter(|c| "\"'`".contains(*c)) else {
        return ANY;
    };
    let body = &expression[1..];
    let Some(end) = body.find([quote, '$', '{', '\n']) else {
        return ANY;
    };
    let text = body[..end].to_owned();
    match body[end..].strip_prefix(quote) {
        Some(rest) if !rest.trim_start().starts_with('+') => Id::Exactly(text),
        _ => Id::StartingWith(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn can_make(source: &str, id: &str) -> bool {
        in_source(source).iter().any(|made| made.covers(id))
    }

    #[test]
    fn a_literal_id_or_prefix_covers_no_other() {
        for source in [
            "<p id=\"row-1\">",
            "<p id={'row-1'}>",
            "<p\n\tid={`row-${n}`}>",
            "<p :id=\"'row-' + n\">",
            "<a name='row-1'>",
        ] {
            assert!(
                can_make(source, "row-1") && !can_make(source, "cell"),
                "{source}"
            );
        }
    }

    #[test]
    fn a_computed_id_may_be_anything() {
        for source in [
            "<h2 id={slug}>",
            "const id = slugify(title)\n<h2 {id}>",
            "<li v-for=\"{ id } in rows\" :id>",
            "<div v-html=\"text\" />",
            "open(location.hash)",
            "return h('p', { id: name })",
        ] {
            assert!(can_make(source, "cell"), "{source}");
        }
    }

    #[test]
    fn other_uses_of_the_word_make_none() {
        for source in [
            "const id = video.id\n<p data-id={id} grid=\"a\" :idle=\"b\">",
            "interface Row { id: string }",
            "const { id } = Astro.props\n<p id={id}>",
        ] {
            assert_eq!(in_source(source), [], "{source}");
        }
    }
}
