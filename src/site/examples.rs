//! Pages and destinations that only stand for something, and are wrong on purpose.

use super::sites::Sites;
use crate::text::path;

/// Folders that hold nothing but the inputs and outputs of tests.
fn is_for_fixtures(folder: &str) -> bool {
    const NAMES: [&str; 8] = [
        "testdata",
        "test-data",
        "test_data",
        "test-fixtures",
        "test_fixtures",
        "testcases",
        "test-cases",
        "test_cases",
    ];
    NAMES.contains(&folder)
        || folder.len() > 4 && folder.starts_with("__") && folder.ends_with("__")
}

/// Folders that documentation may have too, as the name of a topic.
fn is_for_tests(folder: &str) -> bool {
    const NAMES: [&str; 7] = [
        "test",
        "tests",
        "e2e",
        "fixture",
        "fixtures",
        "snapshots",
        "testsuite",
    ];
    NAMES.contains(&folder) || folder.ends_with("-fixtures") || folder.ends_with("_fixtures")
}

impl Sites {
    /// Whether a file lies among a program's tests, and not in a chapter about testing.
    pub fn is_test_input(&self, file: &str) -> bool {
        let folder = path::parent(file);
        if folder.split('/').any(is_for_fixtures) {
            return true;
        }
        if !folder.split('/').any(is_for_tests) {
            return false;
        }
        if self.is_claimed(file) {
            let content = self.of(file).content_folder(file).unwrap_or_default();
            return content.split('/').any(is_for_tests);
        }
        let is_prose =
            |name: &&str| matches!(*name, "doc" | "docs" | "documentation" | "content" | "wiki");
        let mut outside_prose = folder.split('/').take_while(|name| !is_prose(name));
        let is_about_tests = path::is_repository_page(file)
            && matches!(path::file_name(folder), "test" | "tests" | "e2e");
        !is_about_tests && outside_prose.any(is_for_tests)
    }
}

/// Whether a destination stands for any, as when a style guide shows how to word a link.
pub fn is_sample_destination(destination: &str) -> bool {
    const WORDS: &str = "url uri link href path address target destination foo bar baz xxx ... … 链接 連結 地址 网址";
    let bare = destination
        .trim_start_matches("./")
        .trim_matches('/')
        .to_lowercase();
    let stem = path::without_extension(&bare);
    let is_word = |text: &str| WORDS.split(' ').any(|word| word == text);
    is_word(&bare)
        || matches!(stem, "foo" | "xxx")
        || [
            "path/to/", "path-to-", "path_to_", "link-to-", "link_to_", "url-to-", "url_to_",
            "/.../",
        ]
        .iter()
        .any(|sign| bare.contains(sign))
        || bare.split(['-', '_']).count() == 2 && bare.ends_with("url") && !bare.contains('/')
}

/// Whether a destination is a name for a script to replace, such as `PAGE_URL` or `@BASE@/a`.
pub fn has_build_token(destination: &str) -> bool {
    let is_capitals = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && name
                .chars()
                .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    let is_enclosed = |mark: &str| {
        let mut parts = destination.split(mark).skip(1);
        parts.next().is_some_and(is_capitals) && parts.next().is_some()
    };
    let first = path::first_segment(destination);
    is_capitals(first) && first.contains('_') && !path::is_repository_page(first)
        || ["@", "__"].into_iter().any(is_enclosed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_and_tokens_differ_from_real_names() {
        for sample in [
            "url",
            "/path",
            "./path/to/file.md",
            "image-url",
            "foo.png",
            "...",
        ] {
            assert!(is_sample_destination(sample), "{sample}");
        }
        for token in ["PAGE_URL", "DOCS_ROOT/a.md", "/v/@VERSION@/a", "__BASE__/a"] {
            assert!(has_build_token(token), "{token}");
        }
        for real in [
            "path.md",
            "api/url",
            "CODE_OF_CONDUCT",
            "STYLE_GUIDE.md",
            "LICENSE",
            "a@b.md",
            "__init__.py",
        ] {
            assert!(
                !is_sample_destination(real) && !has_build_token(real),
                "{real}"
            );
        }
    }
}
