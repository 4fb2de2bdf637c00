//! The first pass: reads each page once, runs the rules that need only that page, and keeps a summary.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;

use jiff::civil::Date;
use rayon::prelude::*;

use super::Options;
use super::suppress::{self, Suppression};
use crate::config::Collection;
use crate::error::isolated;
use crate::finding::{Fault, Finding, Rule};
use crate::index::{Role, Summary};
use crate::page::Page;
use crate::rules::{self, CHECKS, Facts, PageInput, Schemas, page_skipped};
use crate::site::{Files, Sites};
use crate::text::path;
use crate::workspace::{self, Disk, Unreadable};

pub struct Reader<'a> {
    pub disk: &'a Disk<'a>,
    pub sites: &'a Sites,
    pub schemas: &'a Schemas,
    pub options: Options<'a>,
    /// The files and folders to report on.
    pub scope: &'a [String],
    pub today: Date,
}

#[derive(Default)]
pub struct Pages {
    pub summaries: Vec<Summary>,
    pub facts: Vec<Facts>,
    pub findings: Vec<Finding>,
    pub suppressions: Vec<Suppression>,
}

/// What a page adds to the report. Most add nothing.
type Remarks = (Vec<Finding>, Vec<Suppression>);

impl Reader<'_> {
    pub fn is_in_scope(&self, file: &str) -> bool {
        self.options.scope.is_empty()
            || self
                .scope
                .iter()
                .any(|scope| path::within(scope, file).is_some())
    }

    pub fn collections_of(&self, file: &str) -> Vec<&Collection> {
        let root = self.disk.root;
        path::within(&root.folder, file)
            .map(|local| root.config.collections_of(local))
            .unwrap_or_default()
    }

    /// `None` if the rule is off there.
    pub fn finding(&self, rule: &Rule, file: &str, fault: Fault) -> Option<Finding> {
        Some(Finding::new(
            rule.name,
            self.disk
                .root
                .config
                .severity(rule, &self.collections_of(file))?,
            file,
            fault,
        ))
    }

    pub fn read_all(&self) -> Pages {
        let all = self
            .disk
            .under("")
            .par_iter()
            .filter(|file| path::is_page(file));
        let all: Vec<_> = all
            .map(|file| {
                (
                    file.as_str(),
                    self.sites.position(file),
                    self.disk.is_member(file),
                )
            })
            .collect();
        let active: BTreeSet<usize> = all
            .iter()
            .filter(|(_, _, is_member)| *is_member)
            .map(|(_, site, _)| *site)
            .collect();
        let wanted = all.iter().filter(|(_, site, _)| active.contains(site));
        let mut pages = Pages::default();
        self.read_into(
            &mut pages,
            wanted
                .map(|&(file, site, is_member)| {
                    (
                        file,
                        site,
                        if is_member {
                            Role::Member
                        } else {
                            Role::Target
                        },
                    )
                })
                .collect(),
        );

        // An included file may be hidden, or belong to a site with other slugs. It may include more in turn.
        let (mut followed, mut seen) = (0, BTreeSet::new());
        while followed < pages.summaries.len() {
            let included = pages.summaries[followed..].iter().flat_map(|page| {
                page.included_files(self.disk)
                    .flatten()
                    .map(|file| (file, page.site))
            });
            let is_read = |file: &str, site: usize| {
                all.binary_search_by_key(&file, |(file, ..)| file)
                    .is_ok_and(|found| all[found].1 == site)
            };
            let guests = included.filter(|(file, site)| {
                !is_read(file, *site)
                    && (path::is_page(file) || path::has_extension(file, &["html", "txt"]))
            });
            let guests: Vec<(String, usize)> = guests
                .map(|(file, site)| (file.to_owned(), site))
                .filter(|guest| seen.insert(guest.clone()))
                .collect();
            followed = pages.summaries.len();
            self.read_into(
                &mut pages,
                guests
                    .iter()
                    .map(|(file, site)| (file.as_str(), *site, Role::Guest))
                    .collect(),
            );
        }
        pages
    }

    fn read_into(&self, pages: &mut Pages, files: Vec<(&str, usize, Role)>) {
        // Pages differ in size by folder. In rayon's own large batches, one thread would finish long after the rest.
        let read = files.into_par_iter().with_max_len(16).map_init(
            || Vec::with_capacity(1 << 16),
            |buffer, (file, site, role)| {
                self.options
                    .progress
                    .inspect(|count| _ = count.fetch_add(1, Relaxed));
                let (summary, facts, remarks) =
                    match isolated("the parser", || Ok(self.read(file, site, role, buffer))) {
                        Ok(Ok(read)) => read,
                        Ok(Err((rule, fault))) => self.unread(
                            file,
                            site,
                            role,
                            &workspace::read_head(&self.disk.path(file)),
                            self.finding(rule, file, fault),
                        ),
                        Err(error) => self.unread(
                            file,
                            site,
                            role,
                            "",
                            self.finding(&page_skipped::RULE, file, page_skipped::fault(error)),
                        ),
                    };
                (
                    summary,
                    (
                        facts,
                        (!remarks.0.is_empty() || !remarks.1.is_empty()).then(|| Box::new(remarks)),
                    ),
                )
            },
        );
        let (summaries, (facts, remarks)): (Vec<_>, (Vec<_>, Vec<_>)) = read.unzip();
        if pages.summaries.is_empty() {
            (pages.summaries, pages.facts) = (summaries, facts);
        } else {
            pages.summaries.extend(summaries);
            pages.facts.extend(facts);
        }
        for remarks in remarks.into_iter().flatten() {
            pages.findings.extend(remarks.0);
            pages.suppressions.extend(remarks.1);
        }
    }

    fn unread(
        &self,
        file: &str,
        site: usize,
        role: Role,
        head: &str,
        finding: Option<Finding>,
    ) -> (Summary, Facts, Remarks) {
        let summary =
            |head: &str| Summary::unread(file, head, (site, &self.sites.all()[site]), role);
        let findings = finding
            .filter(|_| role == Role::Member)
            .into_iter()
            .collect();
        let summary = isolated(file, || Ok(summary(head))).unwrap_or_else(|_| summary(""));
        (
            summary,
            Facts::unread(&self.collections_of(file)),
            (findings, Vec::new()),
        )
    }

    fn read(
        &self,
        file: &str,
        position: usize,
        role: Role,
        buffer: &mut Vec<u8>,
    ) -> Result<(Summary, Facts, Remarks), (&'static Rule, Fault)> {
        let site = &self.sites.all()[position];
        let source =
            workspace::read_listed(&self.disk.path(file), buffer).map_err(|cause| match cause {
                Unreadable::Encoding(fault) => {
                    (&rules::encoding::RULE, rules::encoding::fault(&fault))
                }
                Unreadable::Io(error) => (&page_skipped::RULE, page_skipped::fault(error)),
            })?;
        let page = Page::parse(source, site.dialect(file))
            .map_err(|reason| (&page_skipped::RULE, page_skipped::fault(reason)))?;
        let collections = if role == Role::Guest {
            Vec::new()
        } else {
            self.collections_of(file)
        };
        let input = PageInput {
            path: file,
            page: &page,
            collections: &collections,
            schemas: self.schemas,
            today: self.today,
        };
        let mut remarks = Remarks::default();
        if role == Role::Member && self.is_in_scope(file) {
            for check in &CHECKS {
                let severity = self.disk.root.config.severity(check.rule, &collections);
                if let (Some(run), Some(severity)) = (
                    check.page,
                    severity.filter(|severity| severity.blocks() || !self.options.only_blocking),
                ) {
                    remarks.0.extend(
                        run(&input)
                            .into_iter()
                            .map(|fault| Finding::new(check.rule.name, severity, file, fault)),
                    );
                }
            }
            remarks.1 = suppress::read(file, &page);
        }
        Ok((
            Summary::new(file, &page, (position, site), role),
            Facts::of(&input),
            remarks,
        ))
    }
}
