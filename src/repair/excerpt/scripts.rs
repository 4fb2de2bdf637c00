//! A Vue page has one `<script>` for all its text, which we neither divide nor join.

use super::{Defined, Excerpt, words};
use crate::error::{Error, Result};
use crate::page::Page;

pub fn has_script(page: &Page) -> bool {
    let mut tags = page.tags.iter();
    tags.any(|tag| tag.name == "script" && tag.attribute("setup").is_some())
}

impl Excerpt<'_> {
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
