//! Attribute lists such as `{#id}`, `{: .class }` and `{ key=value }`.

/// Whether `text` is such a list, as opposed to the `{id}` of `/users/{id}`.
pub fn is_one(text: &str) -> bool {
    let Some(words) = words(text) else {
        return false;
    };
    let opens_with_selector = words.starts_with(['#', '.']) && !words.starts_with("..");
    let first_word = words.split(' ').next().unwrap_or(words);
    opens_with_selector || first_word.contains('=')
}

/// The id that a list sets.
pub fn id(list: &str) -> Option<&str> {
    let id = words(list)?.split_whitespace().find_map(|word| {
        word.strip_prefix('#')
            .or_else(|| Some(word.strip_prefix("id=")?.trim_matches(['"', '\''])))
    });
    id.filter(|id| !id.is_empty())
}

/// What stands between the braces. MDX pages escape those, or put a comment in them.
fn words(list: &str) -> Option<&str> {
    let inside = list.strip_prefix('{')?.strip_suffix('}')?;
    let inside = inside.trim_end_matches('\\').trim();
    let uncommented = inside
        .strip_prefix("/*")
        .and_then(|rest| rest.strip_suffix("*/"))
        .unwrap_or(inside);
    Some(uncommented.trim_start_matches(':').trim())
}
