//! Paths and URL paths as strings with `/`, relative to a base. The base itself is `""`.

const PAGE_EXTENSIONS: [&str; 3] = ["md", "mdx", "markdown"];

/// On texts this short, `rfind` spends most of its time setting up.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

pub fn parent(path: &str) -> &str {
    last_slash(path).map_or("", |slash| &path[..slash])
}

pub fn file_name(path: &str) -> &str {
    last_slash(path).map_or(path, |slash| &path[slash + 1..])
}

/// The steps of a path, less those that go nowhere.
pub fn segments(path: &str) -> impl Iterator<Item = &str> {
    let mut next = 0;
    // As for `last_slash`, splitting the bytes is quicker than splitting the text.
    let all = path
        .as_bytes()
        .split(|byte| *byte == b'/')
        .map(move |bytes| {
            let segment = &path[next..next + bytes.len()];
            next += bytes.len() + 1;
            segment
        });
    all.filter(|segment| !matches!(*segment, "" | "."))
}

pub fn first_segment(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

pub fn extension(path: &str) -> Option<&str> {
    let dot = path.bytes().rposition(|byte| matches!(byte, b'.' | b'/'))?;
    let opens_name = dot == 0 || path[..dot].ends_with('/');
    if opens_name {
        return None;
    }
    path[dot..].strip_prefix('.')
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    extension(path).is_some_and(|found| {
        extensions
            .iter()
            .any(|wanted| wanted.eq_ignore_ascii_case(found))
    })
}

pub fn without_extension(path: &str) -> &str {
    extension(path).map_or(path, |extension| &path[..path.len() - extension.len() - 1])
}

pub fn stem(path: &str) -> &str {
    without_extension(file_name(path))
}

pub fn is_page(path: &str) -> bool {
    has_extension(path, &PAGE_EXTENSIONS)
}

/// Whether a file of this stem stands for its folder.
pub fn names_front_page(stem: &str) -> bool {
    ["index", "_index", "readme"]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(stem))
}

/// A page that speaks about the repository, or to its agents, and is no part of its content.
pub fn is_repository_page(path: &str) -> bool {
    let name = file_name(path).split('.').next().unwrap_or_default();
    REPOSITORY_PAGES
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

pub const REPOSITORY_PAGES: [&str; 13] = [
    "README",
    "CLAUDE",
    "AGENTS",
    "GEMINI",
    "SKILL",
    "CHANGELOG",
    "CONTRIBUTING",
    "LICENSE",
    "LICENCE",
    "CODE_OF_CONDUCT",
    "SECURITY",
    "SUMMARY",
    "NOTICE",
];

/// `folder/name`, where either may be empty.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() {
        [folder, name].concat()
    } else {
        [folder, "/", name].concat()
    }
}

/// Follows `relative` from `folder`; a leading slash is ignored. `None` if it climbs above the base.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut joined = String::with_capacity(folder.len() + relative.len() + 12);
    joined.push_str(folder);
    for segment in segments(relative) {
        match segment {
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(parent(&joined).len()),
            _ => {
                if !joined.is_empty() {
                    joined.push('/');
                }
                joined.push_str(segment);
            }
        }
    }
    Some(joined)
}

/// The rest of `path`, if it is `folder` or lies under it.
pub fn within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

/// The folders that hold `path`, nearest first, ending with the base.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| {
        (!folder.is_empty()).then(|| parent(folder))
    })
}

/// The way from `folder` to `path`.
pub fn relative(folder: &str, path: &str) -> String {
    let mut climbed = String::new();
    let mut folder = folder;
    loop {
        if let Some(rest) = within(folder, path) {
            return climbed + rest;
        }
        climbed.push_str("../");
        folder = parent(folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_stops_at_the_base() {
        assert_eq!(join("a/b", "../c/./d/").as_deref(), Some("a/c/d"));
        assert_eq!(join("a", "../../c"), None);
    }

    #[test]
    fn a_folder_holds_only_whole_segments() {
        assert_eq!(within("doc", "docs/a"), None);
        assert_eq!(relative("a/b", "a/c/d.md"), "../c/d.md");
    }
}
