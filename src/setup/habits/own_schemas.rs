//! The JSON Schemas that a KB already has for its frontmatter.

use super::is_habit;
use crate::rules::Schemas;
use crate::setup::survey::{Habits, Survey};
use crate::text::path;

pub struct OwnSchemas(Vec<(String, Schemas)>);

impl OwnSchemas {
    pub fn find(survey: &Survey) -> Self {
        const MOST_TRIED: usize = 20;
        let (kb, root) = (survey.analysis.view(), survey.analysis.root());
        let files = kb
            .resolver
            .files
            .under(kb.root)
            .iter()
            .map(|file| root.local(file).to_string());
        let named = files.filter(|file| {
            file.to_lowercase().contains("schema")
                && path::has_extension(file, &["json", "yaml", "yml"])
        });
        let compile = |file: String| {
            let schemas =
                Schemas::compile([file.as_str()].into_iter(), &|name| root.read(name)).ok()?;
            Some((file, schemas))
        };
        Self(named.take(MOST_TRIED).filter_map(compile).collect())
    }

    /// The file of the one that asks the most of these pages, if nearly all of them meet it.
    pub fn kept_by(&self, pages: &[&Habits]) -> Option<&str> {
        let kept = self.0.iter().filter_map(|(file, schemas)| {
            let schema = schemas.get(file)?;
            let valid = pages
                .iter()
                .filter(|page| page.frontmatter.is_object() && schema.accepts(&page.frontmatter))
                .count();
            let asked = schema.required().count();
            (asked > 0 && is_habit(valid, pages.len())).then_some((asked, file.as_str()))
        });
        kept.max().map(|(_, file)| file)
    }
}
