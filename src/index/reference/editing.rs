//! The edits that give a reference another path or fragment, and touch no other byte.

use super::{Reference, ReferenceKind};
use crate::index::Escaping;
use crate::page::{LinkKind, frontmatter};
use crate::site::decoded;
use crate::text::{Edit, Span, apply, nfc, path};

impl Reference {
    /// The edit to `source`, its file's text, that gives it another path.
    fn path_edit(&self, source: &str, plain: &str) -> Option<Edit> {
        let span = self.spelled.clone()?;
        let written = source.get(span.clone())?;
        // The `#` of `&#32;` starts no fragment.
        let length = self.path_length(&written.replace("&#", "&&"));
        // A template may put the site's base before what is written.
        let supplied = self
            .written_path()
            .strip_suffix(&written[..length])
            .filter(|_| length > 0);
        let plain = plain.strip_prefix(&self.plain(supplied.unwrap_or_default()))?;
        self.edit(source, span.start..span.start + length, plain)
    }

    /// The one edit that gives it another path, fragment or both. An empty fragment is dropped.
    pub fn edit_to(
        &self,
        source: &str,
        path: Option<&str>,
        fragment: Option<&str>,
    ) -> Option<Edit> {
        let mut edits = Vec::new();
        if let Some(path) = path {
            edits.push(self.path_edit(source, path)?);
        }
        match fragment {
            None => {}
            Some(fragment) if self.text.contains('#') => {
                let mut edit = self.fragment_edit(source, fragment)?;
                edit.span.start -= usize::from(fragment.is_empty());
                edits.push(edit);
            }
            Some(fragment) => {
                let mut end = self.spelled.as_ref()?.end;
                if self.kind == ReferenceKind::Link(LinkKind::LiteralReference) {
                    end += source[end..].find("%}")? + 2;
                }
                let edit = self.edit(source, end..end, fragment)?;
                edits.push(Edit {
                    text: format!("#{}", edit.text),
                    ..edit
                });
            }
        }
        let span = edits.first()?.span.start..edits.last()?.span.end;
        let mut text = apply(&source[..span.end], &edits).split_off(span.start);
        if self.is_in_single_quotes(source) {
            text = text.replace("''", "'").replace('\'', "''");
        }
        Some(Edit { span, text })
    }

    /// Whether it stands in such a string of YAML, where a quote is written twice.
    fn is_in_single_quotes(&self, source: &str) -> bool {
        let before = self
            .spelled
            .as_ref()
            .map_or("", |span| source[..span.start].trim_end_matches('['));
        let is_in_frontmatter =
            || frontmatter::split(source, Default::default()).is_ok_and(|it| before.len() < it.end);
        before.ends_with('\'')
            && (path::has_extension(&self.file, &["yml", "yaml"]) || is_in_frontmatter())
    }

    /// Foam writes a definition for each wikilink, whose label must stay the wikilink's text.
    pub fn label_edit(&self, source: &str, path: &str) -> Option<Edit> {
        let start = self
            .is_wikilink()
            .then(|| source.find(&format!("\n[{}]: ", self.text)))??
            + 2;
        Some(Edit {
            span: start..start + self.text.len(),
            text: self.text_with_path(path),
        })
    }

    /// The edit that gives it another fragment.
    fn fragment_edit(&self, source: &str, plain: &str) -> Option<Edit> {
        let span = self.spelled.clone()?;
        let fragment = match source.get(span.clone())?.replace("&#", "&&").find('#') {
            Some(hash) => span.start + hash + 1..span.end,
            None => self.fragment_after_tag(source)?,
        };
        self.edit(source, fragment, plain)
    }

    /// In `{% link a.md %}#b`, the fragment stands apart from the path.
    fn fragment_after_tag(&self, source: &str) -> Option<Span> {
        let (_, fragment) = self.text.split_once('#')?;
        let path_end = self.spelled.as_ref()?.end;
        let (tag_end, rest) = source.get(path_end..self.span.end)?.split_once("}#")?;
        let start = path_end + tag_end.len() + "}#".len();
        rest.starts_with(fragment)
            .then_some(start..start + fragment.len())
    }

    fn edit(&self, source: &str, span: Span, plain: &str) -> Option<Edit> {
        let is_bracketed = source[..self.spelled.as_ref()?.start].ends_with('<');
        let escaping = match self.escaping() {
            Escaping::Url if is_bracketed => Escaping::BracketedUrl,
            escaping => escaping,
        };
        let written = &source[span.clone()];
        let is_composed_anew =
            self.plain(written) == plain && nfc(&decoded(written)) != decoded(written);
        let text = escaping.spell(plain, if is_composed_anew { "" } else { written });
        Some(Edit { span, text })
    }
}
