//! The formats that people read.

use std::cmp::Reverse;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use rayon::prelude::*;

use crate::analysis::Report;
use crate::finding::{LineRange, PlacedFinding};
use crate::text::printable;

pub fn concise(finding: &PlacedFinding) -> String {
    let PlacedFinding {
        path,
        range: LineRange { line, column, .. },
        severity,
        rule,
        ..
    } = finding;
    printable(&format!(
        "{path}:{line}:{column}: {severity} [{rule}] {}; {}",
        finding.message(),
        finding.help()
    ))
    .into_owned()
}

fn full(finding: &PlacedFinding, renderer: &Renderer) -> String {
    let level = if finding.severity.blocks() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let title = level
        .with_name(finding.severity.to_string())
        .primary_title(printable(finding.message()))
        .id(finding.rule);
    let path = printable(finding.path());
    let place = Origin::path(path)
        .line(finding.range.line)
        .char_column(finding.range.column);
    let mut group = title.element(place);
    if let Some(excerpt) = &finding.excerpt {
        let spelled_end = |end: usize| printable(&excerpt.text[..end]).len();
        let marked = AnnotationKind::Primary
            .span(spelled_end(excerpt.marked.start)..spelled_end(excerpt.marked.end));
        group = group.element(
            Snippet::source(printable(&excerpt.text))
                .line_start(finding.range.line)
                .annotation(marked),
        );
    }
    let drawn = renderer.render(&[group.element(Level::HELP.message(printable(finding.help())))]);
    // An excerpt is part of a line, so the column comes from an origin of its own, and the excerpt's is left empty.
    let lines = drawn
        .lines()
        .enumerate()
        .filter(|(number, line)| *number != 3 || !line.contains(":::"));
    lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n")
}

pub fn write_full(findings: &[PlacedFinding], colour: bool, out: &mut dyn Write) -> io::Result<()> {
    const BATCH: usize = 1024;
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    for batch in findings.chunks(BATCH) {
        let drawn: Vec<String> = batch
            .par_iter()
            .map(|finding| full(finding, &renderer))
            .collect();
        drawn
            .iter()
            .try_for_each(|text| writeln!(out, "{text}\n"))?;
    }
    Ok(())
}

pub fn write_statistics(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut counts: Vec<_> = super::counts_by_rule(report).into_iter().collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    for (rule, count) in counts {
        let blocking = report.count_if(|own, severity| own == rule && severity.blocks());
        writeln!(
            out,
            "{count:>6}  {rule}{}",
            if blocking > 0 {
                format!(" ({blocking} blocking)")
            } else {
                String::new()
            }
        )?;
    }
    Ok(())
}
