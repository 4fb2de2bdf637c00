//! What a change should have renewed along with a page: its date, and its translations.

use super::comparison::Change;
use crate::finding::Finding;
use crate::rules::{self, PageChange};

impl Change<'_> {
    pub(super) fn neglected_pages(&self) -> Vec<Finding> {
        let change_of = |file: &str| {
            let page = self.now.index.page_at(file)?;
            let (before, now) = (
                &self.earlier.get(&page)?.content,
                self.now.content_of(page)?,
            );
            Some(PageChange {
                is_edited: before.body != now.body,
                is_rewritten: now.is_readable && before.body.differs_in_substance(&now.body),
                keeps_its_date: before.updated == now.updated,
            })
        };
        let faults = rules::left_behind(&self.now.view(), self.now.basis.today, &change_of);
        let findings = faults
            .into_iter()
            .filter_map(|left| self.now.finding(left.rule, left.file, left.fault));
        findings.collect()
    }
}
