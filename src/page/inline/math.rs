//! Where math ends: `$…$`, `$$…$$` and the delimiters of LaTeX.

use super::Scan;
use crate::text::Span;

const LONGEST_LATEX: usize = 4000;

impl Scan<'_, '_> {
    /// `\begin{…}` at the start of a line runs to the next `\end{`.
    pub(super) fn environment_end(&mut self, start: usize) -> Option<usize> {
        if !self.page.source[start..].starts_with("\\begin{") {
            return None;
        }
        self.search.closer("\\end{", start)
    }

    /// `\(…\)` may be math. `\[…\]` is where it holds a sign of it, and is otherwise escaped brackets.
    pub(super) fn latex(&mut self, start: usize, opener: char) -> Option<Span> {
        let closer = if opener == '(' { "\\)" } else { "\\]" };
        let end = self.closer_in_block(closer, start + 2)?;
        if end - start >= LONGEST_LATEX {
            return None;
        }
        let inside = self.page.source.get(start + 2..end)?;
        let is_math = opener == '(' || inside.contains(['\\', '_', '^', '=', '[', '(', '+']);
        is_math.then_some(start..end + 2)
    }

    /// It may pass a blank line only if `$$` opens its line or ends its block.
    pub(super) fn display_math_end(&mut self, start: usize) -> Option<usize> {
        let end = self.search.closer("$$", start + 2)?;
        let before = self.page.source[..start].trim_end_matches([' ', '\t', '>']);
        let opens_line = before.ends_with('\n') || start == self.page.frontmatter.end;
        let ends_block = start + 2 == self.block_end;
        (end < self.block_end || opens_line || ends_block).then_some(end + 2)
    }

    /// A price opens no math: a closer has no space before it and no digit after it.
    pub(super) fn math_end(&mut self, start: usize) -> Option<usize> {
        let end = self.closer_in_block("$", start + 1)?;
        let inside = &self.page.source[start + 1..end];
        let after = &self.page.source[end + 1..];
        let is_tight = inside.trim() == inside && !after.starts_with(|c: char| c.is_ascii_digit());
        let is_padded = inside.starts_with(' ') && inside.ends_with(' ');
        let is_formula = inside.contains('\\') || is_padded && inside.contains(['_', '^', '=']);
        let closes_in_code = inside.matches('`').count() % 2 == 1;
        ((is_tight || is_formula) && !closes_in_code).then_some(end + 1)
    }
}
