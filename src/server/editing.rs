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
    plan.notes.iter().for_each(|note| show_warning(note));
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
    let mut actions: Vec<Value> = actions.collect();
    let level_at = |at: usize| {
        page.analysis
            .outline_of(&page.name)
            .and_then(|own| Some(own.section(own.section_at(at)?).level))
    };
    if heading_at(&page, start)?.is_some_and(|it| level_at(it.title.start) > Some(1)) {
        let title = "Move this section to a page of its own";
        let command = json!({"title": title, "command": MOVE_SECTION, "arguments": [{"textDocument": params["textDocument"], "position": params["range"]["start"]}]});
        actions.push(json!({"title": title, "kind": "refactor.extract", "command": command}));
    }
    Ok(actions.into())
}

pub const MOVE_SECTION: &str = "kbcheck.server.moveSection";

/// The command's one argument names a document and a position on a heading. It may name a `destination`
/// too, as a URI. The default is a page beside that one, named after the anchor.
pub fn move_section(session: &mut Session, params: &Value) -> Result<Value> {
    let argument = &params["arguments"][0];
    let page = session
        .page(argument)?
        .filter(|_| params["command"] == MOVE_SECTION)
        .ok_or_else(|| Error::new("that is no command for a page"))?;
    let heading = heading_at(&page, page.offset(&argument["position"]))?
        .ok_or_else(|| Error::new("put the cursor on the section's heading"))?;
    let (file, name) = (page.file(), page.name.clone());
    let stem: String = heading
        .anchor
        .chars()
        .map(|c| if c.is_alphanumeric() { c } else { '-' })
        .collect();
    let beside = file.with_file_name(format!(
        "{}.{}",
        stem.trim_matches('-'),
        crate::text::path::extension(&name).unwrap_or("md")
    ));
    let analysis = session.analysis_to_plan_from(&file)?;
    let destination = path_of(&argument["destination"]).unwrap_or(beside);
    let to = analysis
        .workspace()
        .tree
        .name(&destination)
        .ok_or_else(|| Error::new("that place lies outside the knowledge base"))?;
    let plan = repair::plan_section_move(&analysis, &name, &heading.anchor, &to, OldUrls::Drop)?;
    let edit =
        json!({"label": "Move a section", "edit": workspace_edit(&plan, &session.documents)?});
    super::protocol::send(lsp_server::Request::new(
        "move-section".to_owned().into(),
        "workspace/applyEdit".to_owned(),
        edit,
    ));
    Ok(Value::Null)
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
