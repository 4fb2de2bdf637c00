//! The first pass: reads each page once, runs the rules that need only that page, and keeps a record.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::basis::Basis;
use super::known::KnownPages;
use crate::compare::Sketch;
use crate::config::Collection;
use crate::error::isolated;
use crate::finding::Fault;
use crate::index::{PageRecord, Role};
use crate::page::Page;
use crate::policy::Suppression;
use crate::rules::{self, CHECKS, Facts, PageInput, RuleId, page_skipped};
use crate::site::{Files, SiteId};
use crate::text::{encoding, fingerprint, path, secret};
use crate::workspace::{Stamp, Workspace};

/// A file to read, and how.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Reading {
    pub file: String,
    pub site: SiteId,
    pub role: Role,
}

impl Reading {
    pub fn of(record: &PageRecord) -> Self {
        Self {
            file: record.path.clone(),
            site: record.site,
            role: record.role,
        }
    }
}

/// All that later steps need of one page.
#[derive(Serialize, Deserialize)]
pub struct ReadPage {
    pub record: PageRecord,
    pub facts: Facts,
    pub findings: Option<Box<PageFindings>>,
    /// Only in an analysis that `compares`.
    pub content: Option<Box<PageContent>>,
    /// Only in an analysis that `is_kept`. Taken before the page was read. A page with a secret has
    /// none, so that its record is never stored.
    pub stamp: Option<Box<Stamp>>,
}

/// Enough of a page to tell whether, and about how much, it has changed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PageContent {
    pub body: Sketch,
    /// A hash of the value of `updated`.
    pub updated: u64,
    pub is_readable: bool,
}

impl PageContent {
    fn of(page: &Page) -> Box<Self> {
        let updated = page.frontmatter.get(rules::UPDATED).text();
        Box::new(Self {
            body: Sketch::of(&page.source.as_bytes()[page.frontmatter.end..]),
            updated: fingerprint(updated.unwrap_or_default()),
            is_readable: true,
        })
    }

    fn unread(bytes: &[u8]) -> Box<Self> {
        Box::new(Self {
            body: Sketch::of(bytes),
            updated: 0,
            is_readable: false,
        })
    }
}

/// What a page adds to a report by itself.
#[derive(Default, Serialize, Deserialize)]
pub struct PageFindings {
    pub faults: Vec<RuleFault>,
    pub suppressions: Vec<Suppression>,
}

#[derive(Serialize, Deserialize)]
pub struct RuleFault {
    pub rule: RuleId,
    pub fault: Fault,
}

impl RuleFault {
    fn skipped(cause: impl std::fmt::Display) -> Self {
        Self {
            rule: RuleId::of(&page_skipped::RULE),
            fault: page_skipped::fault(cause),
        }
    }

    fn encoding(fault: &encoding::Fault) -> Self {
        Self {
            rule: RuleId::of(&rules::encoding::RULE),
            fault: rules::encoding::fault(fault),
        }
    }
}

/// The parts of many a `ReadPage`, each in a list of its own.
#[derive(Default)]
pub struct Pages {
    pub records: Vec<PageRecord>,
    pub facts: Vec<Facts>,
    pub findings: Vec<Option<Box<PageFindings>>>,
    pub contents: Vec<Option<Box<PageContent>>>,
    pub stamps: Vec<Option<Box<Stamp>>>,
}

impl Pages {
    fn push(&mut self, page: ReadPage) {
        self.records.push(page.record);
        self.facts.push(page.facts);
        self.findings.push(page.findings);
        self.contents.push(page.content);
        self.stamps.push(page.stamp);
    }

    pub fn into_iter(self) -> impl Iterator<Item = ReadPage> {
        let mut facts = self.facts.into_iter();
        let mut findings = self.findings.into_iter();
        let mut contents = self.contents.into_iter();
        let mut stamps = self.stamps.into_iter();
        self.records.into_iter().map_while(move |record| {
            Some(ReadPage {
                record,
                facts: facts.next()?,
                findings: findings.next()?,
                content: contents.next()?,
                stamp: stamps.next()?,
            })
        })
    }
}

impl Basis {
    pub fn read_pages(&self, mut known: KnownPages) -> Pages {
        let mut pages = Pages::default();
        let mut readings = self.listed_pages();
        pages.records.reserve_exact(readings.len());
        pages.facts.reserve_exact(readings.len());
        let mut seen = BTreeSet::new();
        // An included file may include more in turn.
        while !readings.is_empty() {
            let first = pages.records.len();
            self.read_into(&mut pages, readings, &mut known);
            readings = self.included_files(&pages.records[first..]);
            readings.retain(|reading| seen.insert((reading.file.clone(), reading.site)));
        }
        pages
    }

    /// The pages of each site that builds a page of the KB.
    fn listed_pages(&self) -> Vec<Reading> {
        let Workspace { tree, sites, .. } = &self.workspace;
        let files = tree.under("").par_iter().filter(|file| path::is_page(file));
        let mut readings: Vec<Reading> = files
            .map(|file| Reading {
                file: file.clone(),
                site: sites.id_of(file),
                role: if tree.is_member(file) {
                    Role::Member
                } else {
                    Role::Target
                },
            })
            .collect();
        let members = readings
            .iter()
            .filter(|reading| reading.role == Role::Member);
        let active: BTreeSet<SiteId> = members.map(|reading| reading.site).collect();
        readings.retain(|reading| active.contains(&reading.site));
        readings
    }

    /// What these pages include that is hidden, or that belongs to a site with other slugs.
    fn included_files(&self, hosts: &[PageRecord]) -> Vec<Reading> {
        let Workspace { tree, sites, .. } = &self.workspace;
        let mut readings = Vec::new();
        for host in hosts {
            for file in host.included_files(tree).flatten() {
                let is_page = path::is_page(file);
                let is_read =
                    is_page && tree.files().id(file).is_some() && sites.id_of(file) == host.site;
                if !is_read && (is_page || path::has_extension(file, &["html", "txt"])) {
                    readings.push(Reading {
                        file: file.to_owned(),
                        site: host.site,
                        role: Role::Included,
                    });
                }
            }
        }
        readings
    }

    fn read_into(&self, pages: &mut Pages, readings: Vec<Reading>, known: &mut KnownPages) {
        // In batches that are freed in turn, so that a large KB's records are never in memory twice.
        const BATCH: usize = 4096;
        const BUFFER_BYTES: usize = 1 << 16;
        let mut rest = readings.into_iter();
        while rest.len() > 0 {
            let batch: Vec<Reading> = rest.by_ref().take(BATCH).collect();
            let reused: Vec<Option<ReadPage>> =
                batch.iter().map(|reading| known.take(reading)).collect();
            // Pages differ in size by folder. In rayon's own large batches, one thread would finish
            // long after the rest.
            let work = batch.par_iter().zip(reused).with_max_len(16);
            let read: Vec<ReadPage> = work
                .map_init(
                    || Vec::with_capacity(BUFFER_BYTES),
                    |buffer, (reading, reused)| match reused {
                        Some(page) if self.is_current(&page) => page,
                        _ => self.read_page(reading, buffer),
                    },
                )
                .collect();
            read.into_iter().for_each(|page| pages.push(page));
        }
    }

    fn stamp(&self, file: &str) -> Option<Stamp> {
        if !self.wanted.is_kept {
            return None;
        }
        self.root().storage.stamp(&self.workspace.tree.path(file))
    }

    /// An analysis that is not kept is told of every change instead.
    fn is_current(&self, page: &ReadPage) -> bool {
        let is_unchanged = |stamp: &Stamp| self.stamp(&page.record.path) == Some(*stamp);
        !self.wanted.is_kept || page.stamp.as_deref().is_some_and(is_unchanged)
    }

    pub fn read_page(&self, reading: &Reading, buffer: &mut Vec<u8>) -> ReadPage {
        if let Some(count) = &self.wanted.progress {
            count.fetch_add(1, Relaxed);
        }
        let file = self.workspace.tree.path(&reading.file);
        let stamp = self.stamp(&reading.file);
        let parsed = isolated("the parser", || {
            Ok(match self.root().storage.read_listed(&file, buffer) {
                Ok(()) => self.parse(reading, buffer, stamp),
                Err(error) => Err(Box::new(RuleFault::skipped(error))),
            })
        });
        let mut unread = match parsed {
            Ok(Ok(page)) => return page,
            Ok(Err(cause)) => self.unread(reading, &self.root().storage.head(&file), *cause),
            Err(panic) => self.unread(reading, "", RuleFault::skipped(panic)),
        };
        unread.content = self.wanted.compares.then(|| PageContent::unread(buffer));
        unread
    }

    fn parse(
        &self,
        reading: &Reading,
        bytes: &[u8],
        stamp: Option<Stamp>,
    ) -> Result<ReadPage, Box<RuleFault>> {
        let Reading { file, site, role } = reading;
        let sites = &self.workspace.sites;
        let source = encoding::decode(bytes).map_err(|fault| RuleFault::encoding(&fault))?;
        let page = Page::parse(source, sites[*site].dialect(file)).map_err(RuleFault::skipped)?;
        let input = PageInput {
            path: file,
            page: &page,
            collections: &self.collections_of(reading),
            schemas: &self.schemas,
            today: self.today,
            has_translations: self.root().config.translations.is_some(),
        };
        let is_checked = *role == Role::Member && self.is_in_scope(file);
        let stamp =
            stamp.filter(|_| secret::find(source).is_empty() && secret::find(file).is_empty());
        if let Some(stamp) = stamp {
            self.stamped_bytes_read.fetch_add(stamp.size(), Relaxed);
        }
        Ok(ReadPage {
            record: PageRecord::new(file, &page, sites, *site, *role),
            facts: Facts::of(&input),
            content: self.wanted.compares.then(|| PageContent::of(&page)),
            stamp: stamp.map(Box::new),
            findings: if is_checked {
                self.check_page(&input)
            } else {
                None
            },
        })
    }

    fn collections_of(&self, reading: &Reading) -> Vec<&Collection> {
        match reading.role {
            Role::Included => Vec::new(),
            Role::Member | Role::Target => self.root().collections_of(&reading.file),
        }
    }

    fn check_page(&self, input: &PageInput) -> Option<Box<PageFindings>> {
        let mut faults = Vec::new();
        for (rule, check) in RuleId::all().zip(CHECKS) {
            let Some(run) = check.page else { continue };
            let severity = self.root().config.severity(check.rule, input.collections);
            if severity.is_some_and(|severity| severity >= self.wanted.least) {
                faults.extend(
                    run(input)
                        .into_iter()
                        .map(|fault| RuleFault { rule, fault }),
                );
            }
        }
        let suppressions = Suppression::all_in(input.page);
        if faults.is_empty() && suppressions.is_empty() {
            return None;
        }
        Some(Box::new(PageFindings {
            faults,
            suppressions,
        }))
    }

    /// A stand-in for a page that could not be read, so that links into it do not block.
    fn unread(&self, reading: &Reading, head: &str, cause: RuleFault) -> ReadPage {
        let Reading { file, site, role } = reading;
        let record = |head| PageRecord::unread(file, head, &self.workspace.sites, *site, *role);
        let mut findings = PageFindings::default();
        if *role == Role::Member {
            findings.faults.push(cause);
        }
        ReadPage {
            record: isolated(file, || Ok(record(head))).unwrap_or_else(|_| record("")),
            facts: Facts::unread(&self.collections_of(reading)),
            findings: Some(Box::new(findings)),
            content: None,
            stamp: None,
        }
    }
}
