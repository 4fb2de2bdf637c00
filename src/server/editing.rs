//! The requests that are answered with edits, which the editor applies.

use serde_json::{Value, json};

use super::diagnostics;
use super::documents::Documents;
use super::navigation::heading_at;
use super::protocol::{Positions, path_of, show_warning};
use super::session::Session;
use crate::analysis::formatting;
use crate::edit::{FileChange, Moves};
use crate::error::{Error, Result};
use crate::format::Reach;
use crate::repair::{self, OldUrls, Past, Plan};
use crate::text::{counted, quoted};

/// Also tells the user what the plan leaves to them.
fn workspace_edit(plan: &Plan, documents: &Documents) -> Result<Value> {
    if let Some(first) = plan.left.first() {
        show_warning(&format!(
            "{} not rewritten, such as {} in {}:{}",
            counted(plan.left.len(), "reference"),
            quoted(&first.text),
            first.file.display(),
            first.line
        ));
    }
    documents.workspace_edit(&plan.changes.files)
}

pub fn format(session: &mut Session, params: &Value) -> Result<Value> {
    let Some(page) = session.page(params)? else {
        return Ok(Value::Null);
    };
    let edits = formatting::edits(
        page.analysis.workspace(),
        &page.name,
        &page.text,
        Reach::Page,
    )?;
    page.documents.text_edits(&page.file(), &page.text, &edits)
}

pub fn quick_fixes(session: &mut Session, params: &Value) -> Result<Value> {
    let Some(page) = session.page(params)? else {
        return Ok(Value::Null);
    };
    let positions = Positions::of(&page.text);
    let [start, end] = ["start", "end"].map(|side| positions.offset(&params["range"][side]));
    let local = page.analysis.root().local(&page.name);
    let mut findings = diagnostics::findings(page.analysis)?;
    findings.retain(|finding| {
        let span = finding.fault.span.as_ref();
        finding.path == local && span.is_some_and(|span| span.start <= end && start <= span.end)
    });
    repair::add_fixes_from_git(page.analysis, &mut findings, Past::Uncommitted);
    page.analysis.advise(&mut findings);
    let actions = findings.iter().filter_map(|finding| {
        let edits = &finding.fault.fix.as_ref()?.edits;
        let title = match edits.as_slice() {
            [only] if !only.text.is_empty() => format!("Write {}", quoted(&only.text)),
            _ => format!("Fix: {}", finding.help()),
        };
        let change = FileChange {
            file: page.file(),
            old: Some(page.text.clone()),
            edits: edits.clone(),
        };
        Some(json!({ "title": title,
            "kind": "quickfix",
            "isPreferred": finding.has_certain_fix(),
            "diagnostics": [diagnostics::diagnostic(finding, &positions)],
            "edit": page.documents.workspace_edit(&[change]).ok()?,
        }))
    });
    Ok(actions.collect())
}

pub fn prepare_rename(session: &mut Session, params: &Value) -> Result<Value> {
    let Some(page) = session.page(params)? else {
        return Ok(Value::Null);
    };
    let heading = heading_at(&page, page.offset(&params["position"]))?;
    Ok(heading.map_or(Value::Null, |it| Positions::of(&page.text).range(&it.title)))
}

pub fn rename(session: &mut Session, params: &Value) -> Result<Value> {
    let Some(page) = session.page(params)? else {
        return Ok(Value::Null);
    };
    let Some(heading) = heading_at(&page, page.offset(&params["position"]))? else {
        return Err(Error::new("only a heading with an anchor can be renamed"));
    };
    let title = params["newName"].as_str().unwrap_or_default();
    let (file, name, anchor) = (page.file(), page.name.clone(), heading.anchor.clone());
    let analysis = session.analysis_to_plan_from(&file)?;
    let plan = repair::plan_rewording(&analysis, &name, &anchor, title)?;
    workspace_edit(&plan, &session.documents)
}

/// The editor moves the files whatever we say, so a refusal is only a warning.
pub fn rename_files(session: &mut Session, params: &Value) -> Result<Value> {
    let mut moves = Moves::default();
    for file in params["files"].as_array().into_iter().flatten() {
        if let (Some(from), Some(to)) = (path_of(&file["oldUri"]), path_of(&file["newUri"])) {
            moves.add(from, to);
        }
    }
    let Some((first, _)) = moves.iter().next() else {
        return Ok(Value::Null);
    };
    let analysis = session.analysis_to_plan_from(first)?;
    match repair::plan_moves(&analysis, moves, OldUrls::Drop) {
        Ok(plan) => workspace_edit(&plan, &session.documents),
        Err(refusal) => {
            show_warning(&format!("no reference was rewritten: {refusal}"));
            Ok(Value::Null)
        }
    }
}
