//! One check of one KB, from the walk to the placed findings.

use jiff::{Timestamp, tz::TimeZone};
use rayon::prelude::*;

use super::baseline::Baseline;
use super::pages::{Pages, Reader};
use super::{Options, Report, SiteCount, suppress};
use crate::error::{Result, isolated};
use crate::finding::{self, Finding};
use crate::index::{Index, Role};
use crate::rules::{CHECKS, KbInput, Schemas, page_skipped, suppression_unused};
use crate::text::path;
use crate::workspace::{self, Disk, Root};

/// The report's paths are relative to the KB's own folder.
pub(crate) fn run(root: &Root, options: Options) -> Result<Report> {
    let baseline = if options.uses_baseline {
        Baseline::read(root)?.unwrap_or_default()
    } else {
        Baseline::default()
    };
    let (schemas, walked) = rayon::join(
        || Schemas::compile(root.config.schemas(), &|file| root.read(file)),
        || Disk::walk(root),
    );
    let (schemas, (disk, sites)) = (schemas?, walked?);
    // The root stands for everything, since a site's navigation may lie outside it.
    let name = |file: &std::path::PathBuf| {
        if root.path().starts_with(file) {
            Some(String::new())
        } else {
            root.name_of(file)
        }
    };
    let scope: Vec<String> = options.scope.iter().filter_map(name).collect();
    let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
    let reader = Reader {
        disk: &disk,
        sites: &sites,
        schemas: &schemas,
        options,
        scope: &scope,
        today,
    };

    let mut pages = reader.read_all();
    let mut findings = isolated("resolving links", || Ok(compare_pages(&reader, &pages)))?;
    findings.append(&mut pages.findings);
    let is_active = |site: usize| {
        pages
            .summaries
            .iter()
            .any(|page| page.site == site && page.role == Role::Member)
    };
    let settings = sites
        .all()
        .iter()
        .enumerate()
        .filter_map(|(index, site)| site.unreadable.as_ref().filter(|_| is_active(index)));
    for (place, cause) in disk.unreadable_folders().chain(settings) {
        findings.extend(reader.finding(&page_skipped::RULE, place, page_skipped::fault(cause)));
    }
    findings.retain(|finding| reader.is_in_scope(&finding.path));

    for unused in suppress::apply(&pages.suppressions, &mut findings) {
        findings.extend(reader.finding(
            &suppression_unused::RULE,
            &unused.path,
            suppression_unused::fault(unused.comment.clone(), &unused.rule),
        ));
    }
    if options.only_blocking {
        findings.retain(|finding| {
            finding.rule == page_skipped::RULE.name
                || finding.severity.blocks() && finding.rule != suppression_unused::RULE.name
        });
    }
    findings.par_sort_by(Finding::order);
    let accepted = baseline.hide(&mut findings, |file| root.local(file));
    place(&disk, &mut findings);

    let sites = count_pages(&reader, &pages);
    let mut report = Report {
        findings,
        pages: sites.iter().map(|site| site.pages).sum(),
        accepted,
        sites,
    };
    for folder in disk
        .nested
        .iter()
        .filter(|folder| options.descends && reader.is_in_scope(folder))
    {
        let nested = Root::find(&disk.path(folder), None, None)?;
        report.absorb(
            run(
                &nested,
                Options {
                    scope: &[],
                    ..options
                },
            )?,
            &nested.path(),
            &root.path(),
        );
    }
    // The report need not wait while every summary is freed.
    rayon::spawn(move || drop(pages));
    Ok(report)
}

/// The second pass: the rules that need more than one page.
fn compare_pages(reader: &Reader, pages: &Pages) -> Vec<Finding> {
    let root = reader.disk.root;
    let index = Index::new(&pages.summaries, reader.sites, reader.disk);
    let resolution = index.resolve_all(&root.config.ignored_links);
    let input = KbInput {
        index: &index,
        facts: &pages.facts,
        resolution: &resolution,
        config: &root.config,
        root: &root.folder,
    };
    let wanted = CHECKS.par_iter().filter(|check| {
        root.config
            .highest_severity(check.rule)
            .is_some_and(|severity| severity.blocks() || !reader.options.only_blocking)
    });
    let findings = wanted.flat_map_iter(|check| {
        let faults = check.kb.map(|run| run(&input)).unwrap_or_default();
        faults
            .into_iter()
            .filter_map(|(file, fault)| reader.finding(check.rule, file, fault))
    });
    findings.collect()
}

/// Reads again the few files that have findings, for their lines and excerpts.
fn place(disk: &Disk, findings: &mut [Finding]) {
    findings
        .par_chunk_by_mut(|one, other| one.path == other.path)
        .for_each(|findings| {
            let file = findings[0].path.clone();
            if findings.iter().any(|finding| finding.fault.span != (0..0)) {
                let bytes = workspace::read_bytes(&disk.path(&file)).unwrap_or_default();
                finding::place(findings, &String::from_utf8_lossy(&bytes));
            }
            let local = disk.root.local(&disk.real_name(&file).unwrap_or(file));
            findings
                .iter_mut()
                .for_each(|finding| finding.path.clone_from(&local));
        });
}

fn count_pages(reader: &Reader, pages: &Pages) -> Vec<SiteCount> {
    let root = reader.disk.root;
    let folder = |folder: &str| {
        if path::within(folder, &root.folder).is_some() {
            String::new()
        } else {
            root.local(folder)
        }
    };
    let mut counts: Vec<_> = reader
        .sites
        .all()
        .iter()
        .map(|site| SiteCount {
            generator: site.name,
            folder: folder(&site.folder),
            pages: 0,
        })
        .collect();
    for page in pages
        .summaries
        .iter()
        .filter(|page| page.role == Role::Member && reader.is_in_scope(&page.path))
    {
        counts[page.site].pages += 1;
    }
    counts.retain(|count| count.pages > 0);
    counts
}
