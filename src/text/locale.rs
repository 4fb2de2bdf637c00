//! Language tags in paths: a folder (`zh-TW/a.md`) or a suffix (`a.ja.md`).

use super::path;

/// Languages that documentation is often translated into, and the country codes that people use for two of them.
const LANGUAGES: [&str; 38] = [
    "ar", "bg", "bn", "ca", "cn", "cs", "da", "de", "el", "en", "es", "fa", "fi", "fr", "he", "hi",
    "hu", "id", "it", "ja", "jp", "ko", "ms", "nb", "nl", "no", "pl", "pt", "ro", "ru", "sk", "sv",
    "th", "tr", "tw", "uk", "vi", "zh",
];

/// Whether a folder or suffix reads as a language tag, such as `en`, `pt_BR` or `zh-Hant`.
pub fn is_tag(name: &str) -> bool {
    let mut parts = name.split(['-', '_']);
    let is_language = |code: &str| {
        code.len() == 2
            && LANGUAGES
                .iter()
                .any(|known| known.eq_ignore_ascii_case(code))
    };
    let is_variant = |part: &str| {
        part.len() == 2
            || part == "419"
            || ["hans", "hant"]
                .iter()
                .any(|script| script.eq_ignore_ascii_case(part))
    };
    parts.next().is_some_and(is_language) && parts.all(is_variant)
}

/// The language that ends a file's stem, as in `a-zh-TW.md` and `a_ja.md`, though not `user-id.md`.
pub fn ending_stem(file: &str, is_locale: impl Fn(&str) -> bool) -> Option<&str> {
    const ALSO_WORDS: [&str; 6] = ["id", "it", "no", "hi", "he", "ms"];
    let stem = path::stem(file);
    stem.match_indices(['-', '_'])
        .map(|(at, _)| &stem[at + 1..])
        .find(|ending| is_locale(ending) && !ALSO_WORDS.contains(ending))
}

/// A path with its language taken out.
#[derive(Debug, PartialEq)]
pub struct Localized<'a> {
    pub locale: &'a str,
    before: &'a str,
    after: &'a str,
    is_suffix: bool,
}

impl<'a> Localized<'a> {
    pub fn of(file: &'a str, is_locale: impl Fn(&str) -> bool) -> Option<Self> {
        let stem = path::without_extension(file);
        if let Some(locale) = path::extension(stem).filter(|suffix| is_locale(suffix)) {
            return Some(Self {
                locale,
                before: path::without_extension(stem),
                after: &file[stem.len()..],
                is_suffix: true,
            });
        }
        let folder = path::ancestors(file)
            .filter(|folder| is_locale(path::file_name(folder)))
            .last()?;
        let locale = path::file_name(folder);
        Some(Self {
            locale,
            before: &folder[..folder.len() - locale.len()],
            after: &file[folder.len() + 1..],
            is_suffix: false,
        })
    }

    /// The path with no language, which all translations of a page share.
    pub fn neutral(&self) -> String {
        [self.before, self.after].concat()
    }

    /// The folder whose pages are translated in this way.
    pub fn scope(&self) -> &'a str {
        if self.is_suffix {
            self.before.split_once('/').map_or("", |(top, _)| top)
        } else {
            self.before.trim_end_matches('/')
        }
    }

    /// Where the translation of the `neutral` path belongs, if it follows this one's layout.
    pub fn sibling(&self, neutral: &str, locale: &str) -> Option<String> {
        let rest = path::within(self.scope(), neutral)?;
        if !self.is_suffix {
            return Some(format!("{}{locale}/{rest}", self.before));
        }
        let stem = path::without_extension(neutral);
        Some(format!("{stem}.{locale}.{}", path::extension(neutral)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_may_end_in_a_language_but_not_in_a_word() {
        assert_eq!(ending_stem("docs/a-b-zh-TW.md", is_tag), Some("zh-TW"));
        assert_eq!(ending_stem("a_ja.md", is_tag), Some("ja"));
        assert_eq!(ending_stem("user-id.md", is_tag), None);
    }

    #[test]
    fn folders_and_suffixes_give_the_same_neutral_path() {
        for file in ["docs/zh-TW/a/b.md", "docs/a/b.zh-TW.md"] {
            let localized = Localized::of(file, is_tag).unwrap();
            assert_eq!(
                (localized.locale, localized.neutral().as_str()),
                ("zh-TW", "docs/a/b.md")
            );
            assert_eq!(
                localized.sibling("docs/a/b.md", "zh-TW").as_deref(),
                Some(file)
            );
        }
        assert_eq!(Localized::of("de-bugging/ui/v1.2.md", is_tag), None);
    }
}
