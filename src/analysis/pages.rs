//! The first pass: reads each page once, runs the rules that need only that page, and keeps a record.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::environment::Environment;
use super::known::KnownPages;
use crate::compare::Sketch;
use crate::config::Collection;
use crate::error::isolated;
use crate::finding::Fault;
use crate::index::declared::Declared;
use crate::index::{PageId, PageRecord, Role};
use crate::page::Page;
use crate::policy::Suppression;
use crate::rules::{self, CHECKS, Facts, PageInput, RuleId, page_skipped};
use crate::site::{Files, SiteId};
use crate::text::{encoding, path, secret};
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

/// All that is kept of one page.
#[derive(Serialize, Deserialize, Clone)]
pub struct PageEntry {
    /// The index shares it.
    pub record: Arc<PageRecord>,
    pub facts: Facts,
    /// Those that the page has by itself.
    pub faults: Box<[RuleFault]>,
    pub suppressions: Box<[Suppression]>,
    /// Taken before the page was read. Without one, the page is read again whenever the KB is. A page
    /// with a secret has none, so that its entry is never stored.
    pub stamp: Option<Stamp>,
    /// Set if its faults hold for that day alone.
    pub day: Option<jiff::civil::Date>,
}

/// In the order of the index.
#[derive(Default)]
pub struct Entries(pub Vec<PageEntry>);

impl std::ops::Index<PageId> for Entries {
    type Output = Facts;

    fn index(&self, page: PageId) -> &Facts {
        &self.0[page.position()].facts
    }
}

/// A fault that can be stored.
#[derive(Serialize, Deserialize, Clone)]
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

impl Environment {
    pub fn read_pages(&self, known: KnownPages) -> Vec<PageEntry> {
        let readings = self.listed_pages();
        let active: BTreeSet<SiteId> = readings.iter().map(|reading| reading.site).collect();
        let Workspace { tree, sites, .. } = &self.workspace;
        // Sites read some settings only when first asked, which would leave one core idle later.
        let read_settings = || {
            for site in active {
                sites[site].unreadable_files(tree).for_each(drop);
            }
        };
        rayon::join(|| self.read_with_includes(readings, known), read_settings).0
    }

    fn read_with_includes(
        &self,
        mut readings: Vec<Reading>,
        mut known: KnownPages,
    ) -> Vec<PageEntry> {
        let mut pages = Vec::with_capacity(readings.len());
        let mut seen = BTreeSet::new();
        // An included file may include more in turn.
        while !readings.is_empty() {
            let first = pages.len();
            self.read_into(&mut pages, readings, &mut known);
            readings = self.included_files(&pages[first..]);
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
    fn included_files(&self, hosts: &[PageEntry]) -> Vec<Reading> {
        let Workspace { tree, sites, .. } = &self.workspace;
        let mut readings = Vec::new();
        for PageEntry { record: host, .. } in hosts {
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

    fn read_into(
        &self,
        pages: &mut Vec<PageEntry>,
        readings: Vec<Reading>,
        known: &mut KnownPages,
    ) {
        // In batches that are freed in turn, so that a large KB's records are never in memory twice.
        const BATCH: usize = 4096;
        const BUFFER_BYTES: usize = 1 << 16;
        let mut rest = readings.into_iter();
        while rest.len() > 0 {
            let batch: Vec<Reading> = rest.by_ref().take(BATCH).collect();
            let reused: Vec<Option<PageEntry>> =
                batch.iter().map(|reading| known.take(reading)).collect();
            // Pages differ in size by folder. In rayon's own large batches, one thread would finish
            // long after the rest.
            let work = batch.par_iter().zip(reused).with_max_len(16);
            let read: Vec<PageEntry> = work
                .map_init(
                    || Vec::with_capacity(BUFFER_BYTES),
                    |buffer, (reading, reused)| match reused {
                        Some(page) if self.is_current(&page) => page,
                        _ => self.read_page(reading, buffer),
                    },
                )
                .collect();
            pages.extend(read);
        }
    }

    fn is_current(&self, page: &PageEntry) -> bool {
        let file = self.workspace.tree.path(&page.record.path);
        page.day.is_none_or(|day| day == self.today)
            && page.stamp.is_some()
            && page.stamp == self.root().storage.stamp(&file)
    }

    pub fn read_page(&self, reading: &Reading, buffer: &mut Vec<u8>) -> PageEntry {
        if let Some(count) = &self.filter.progress {
            count.fetch_add(1, Relaxed);
        }
        let file = self.workspace.tree.path(&reading.file);
        let parsed = isolated("the parser", || {
            Ok(match self.root().storage.read_listed(&file, buffer) {
                Ok(stamp) => self.parse(reading, buffer, stamp),
                Err(error) => Err(Box::new(RuleFault::skipped(error))),
            })
        });
        match parsed {
            Ok(Ok(page)) => page,
            Ok(Err(cause)) => {
                self.unread(reading, &self.root().storage.head(&file), buffer, *cause)
            }
            Err(panic) => self.unread(reading, "", buffer, RuleFault::skipped(panic)),
        }
    }

    fn parse(
        &self,
        reading: &Reading,
        bytes: &[u8],
        stamp: Option<Stamp>,
    ) -> Result<PageEntry, Box<RuleFault>> {
        let Reading { file, site, role } = reading;
        let sites = &self.workspace.sites;
        if bytes.starts_with(b"\0GITCRYPT\0") {
            return Err(RuleFault::skipped("git-crypt has encrypted it").into());
        }
        let source = encoding::decode(bytes).map_err(|fault| RuleFault::encoding(&fault))?;
        let page = Page::parse(source, sites[*site].dialect(file)).map_err(RuleFault::skipped)?;
        let mut collections = self.collections_of(reading);
        collections.retain(|collection| collection.admits(page.frontmatter.fields()));
        let declared = Declared {
            links: &self.root().config.links,
            collections: &collections,
        };
        let record = PageRecord::new(file, &page, sites, *site, *role, declared);
        let input = PageInput {
            path: file,
            page: &page,
            site: &sites[*site],
            is_built: record.unpublished.is_none() && !record.is_partial,
            collections: &collections,
            schemas: &self.schemas,
            today: self.today,
            has_translations: self.root().config.translations.is_some(),
        };
        let is_checked = *role == Role::Member && self.is_in_scope(file);
        let stamp = stamp.filter(|_| page.secrets().is_empty() && secret::find(file).is_empty());
        if let Some(stamp) = stamp {
            self.stamped_bytes_read.fetch_add(stamp.size(), Relaxed);
        }
        let facts = Facts::of(&input);
        let is_dated = collections.iter().any(|it| it.max_age_days.is_some())
            || facts.updated_day() > Some(self.today);
        let mut entry = PageEntry {
            record: Arc::new(record),
            facts,
            day: is_dated.then_some(self.today),
            faults: Box::default(),
            suppressions: Box::default(),
            stamp,
        };
        if is_checked {
            entry.faults = self.check_page(&input).into();
            entry.suppressions = Suppression::all_in(&page).into();
        }
        Ok(entry)
    }

    fn collections_of(&self, reading: &Reading) -> Vec<&Collection> {
        match reading.role {
            Role::Included => Vec::new(),
            Role::Member | Role::Target => self.root().collections_of(&reading.file),
        }
    }

    fn check_page(&self, input: &PageInput) -> Vec<RuleFault> {
        let mut faults = Vec::new();
        for (rule, check) in RuleId::all().zip(CHECKS) {
            let Some(run) = check.page else { continue };
            let severity = self.root().config.severity(check.rule, input.collections);
            if severity.is_some_and(|severity| severity >= self.filter.least) {
                faults.extend(
                    run(input)
                        .into_iter()
                        .map(|fault| RuleFault { rule, fault }),
                );
            }
        }
        faults
    }

    /// A stand-in for a page that could not be read, so that links into it do not block.
    fn unread(&self, reading: &Reading, head: &str, bytes: &[u8], cause: RuleFault) -> PageEntry {
        let Reading { file, site, role } = reading;
        let record = |head| PageRecord::unread(file, head, &self.workspace.sites, *site, *role);
        let mut record = isolated(file, || Ok(record(head))).unwrap_or_else(|_| record(""));
        record.body = Sketch::of(bytes);
        let mut faults = Vec::new();
        if *role == Role::Member {
            faults.push(cause);
            // A secret has leaked whether or not its page can be parsed.
            let rule = RuleId::of(&rules::secret::RULE);
            let secrets = rules::secret::faults(&String::from_utf8_lossy(bytes));
            faults.extend(secrets.into_iter().map(|fault| RuleFault { rule, fault }));
        }
        PageEntry {
            record: Arc::new(record),
            facts: Facts::unread(&self.collections_of(reading)),
            faults: faults.into(),
            suppressions: Box::default(),
            stamp: None,
            day: None,
        }
    }
}
