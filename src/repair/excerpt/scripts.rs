//! What holds for a whole stretch of a page, and cannot go with a part of it: Vue's one `<script>`, and
//! the wrappers that switch templates off.

use super::{Defined, Excerpt, words};
use crate::error::{Error, Result};
use crate::page::{Page, Template, containers};
use crate::text::Span;
use crate::text::lines::line_start;

pub fn has_script(page: &Page) -> bool {
    let mut tags = page.tags.iter();
    tags.any(|tag| tag.name == "script" && tag.attribute("setup").is_some())
}

impl Excerpt<'_> {
    /// Fails if text that looks like a template would leave the wrapper that keeps it text.
    pub(super) fn check_wrapper(&self) -> Result<()> {
        let (source, start) = (self.page.source, self.span.start);
        let is_raw = |it: &&Template| it.text.trim_matches(['-', ' ']) == "raw";
        let mut raw_tags = self.page.templates.iter().filter(is_raw);
        let is_in_raw = raw_tags
            .any(|it| it.span.end <= start && !source[it.span.end..start].contains("endraw"));
        let opener = |content: &Span| {
            &source[line_start(source.as_bytes(), content.start.saturating_sub(1))..content.start]
        };
        let contents = containers::contents(self.page);
        let is_in_pre = contents
            .iter()
            .any(|it| it.contains(&start) && opener(it).contains("v-pre"));
        let text = &source[self.span.clone()];
        if (is_in_raw || is_in_pre) && (text.contains("{{") || text.contains("{%")) {
            return Err(Error::new(
                "nothing was changed, since the section would leave the `raw` or `v-pre` wrapper that keeps its braces as text; wrap the section by itself first",
            ));
        }
        Ok(())
    }

    /// Fails if the move would part a script from the text that uses it, or give a page two.
    pub(super) fn check_script(&self, defined: &mut Defined) -> Result<()> {
        let page = self.page;
        let Some(script) = page.modules.first().filter(|_| has_script(page)) else {
            return Ok(());
        };
        let goes = self.span.contains(&script.start);
        let bound: Vec<&str> = words(&page.source[script.clone()]).collect();
        let uses_script = |code: &str| words(code).any(|word| bound.contains(&word));
        let is_parted = |at: usize| self.span.contains(&at) != goes;
        let mut components = page
            .tags
            .iter()
            .filter(|tag| tag.name.starts_with(char::is_uppercase));
        let mut templates = page.templates.iter();
        let cause = if goes && defined.has_script {
            "both pages have a `<script>`; join those first"
        } else if components.any(|tag| is_parted(tag.span.start) && uses_script(tag.name))
            || templates.any(|it| is_parted(it.span.start) && uses_script(it.text))
        {
            "the page's `<script>` would be parted from text that uses it; move this section by hand"
        } else {
            defined.has_script |= goes;
            return Ok(());
        };
        Err(Error::new(format!("nothing was changed, since {cause}")))
    }
}
