//! The requests that are answered with edits, which the editor applies.

use gen_lsp_types as lsp;
use serde_json::json;

use super::addresses::path_of;
use super::documents::Documents;
use super::navigation::heading_at;
use super::protocol::{Positions, show_warning};
use super::session::Session;
use super::{diagnostics, protocol};
use crate::analysis::formatting;
use crate::edit::{FileChange, Moves};
use crate::error::{Error, Result};
use crate::finding::FileEdits;
use crate::format::Reach;
use crate::repair::{self, OldUrls, Past, Plan};
use crate::text::{counted, path, quoted};

/// Also tells the user what the plan leaves to them.
fn workspace_edit(plan: &Plan, documents: &Documents) -> Result<lsp::WorkspaceEdit> {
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

pub fn format(
    session: &mut Session,
    params: lsp::DocumentFormattingParams,
) -> Result<Option<Vec<lsp::TextEdit>>> {
    let Some(page) = session.page(&params.text_document)? else {
        return Ok(None);
    };
    let edits = formatting::edits(
        page.analysis.workspace(),
        &page.name,
        &page.text,
        Reach::Page,
    )?;
    page.documents
        .text_edits(&page.file(), &page.text, &edits)
        .map(Some)
}

pub fn quick_fixes(
    session: &mut Session,
    params: lsp::CodeActionParams,
) -> Result<Option<Vec<lsp::CodeAction>>> {
    let Some(page) = session.page(&params.text_document)? else {
        return Ok(None);
    };
    let positions = Positions::of(&page.text);
    let [start, end] = [params.range.start, params.range.end].map(|side| positions.offset(side));
    let mut findings = diagnostics::findings(page.analysis)?;
    findings.retain(|finding| {
        // An editor shows a finding about the whole file at its start.
        let span = finding.fault.span.clone().unwrap_or_default();
        finding.file == page.name && span.start <= end && start <= span.end
    });
    repair::add_fixes_from_git(page.analysis, &mut findings, Past::Uncommitted);
    page.analysis.advise(&mut findings);
    let actions = findings.iter().filter_map(|finding| {
        let fix = finding.fault.fix.as_ref()?;
        let tree = &page.analysis.workspace().tree;
        let mut changes = Vec::new();
        for FileEdits { file, edits } in fix.by_file(&finding.file) {
            let file = tree.path(&file);
            let old = Some(tree.root.storage.text(&file).ok()?);
            changes.push(FileChange { file, old, edits });
        }
        Some(lsp::CodeAction {
            title: fix.title.clone(),
            kind: Some(lsp::CodeActionKind::QuickFix),
            is_preferred: Some(finding.fault.has_certain_fix()),
            diagnostics: Some(vec![diagnostics::diagnostic(finding, &positions)]),
            edit: Some(page.documents.workspace_edit(&changes).ok()?),
            ..Default::default()
        })
    });
    let mut actions: Vec<_> = actions.collect();
    let level_at = |at: usize| {
        page.analysis
            .outline_of(&page.name)
            .and_then(|own| Some(own.section(own.section_at(at)?).level))
    };
    if heading_at(&page, start)?.is_some_and(|it| level_at(it.title.start) > Some(1)) {
        let title = "Move this section to a page of its own";
        let argument =
            json!({"textDocument": params.text_document, "position": params.range.start});
        let command = lsp::Command {
            title: title.to_owned(),
            tooltip: None,
            command: MOVE_SECTION.to_owned(),
            arguments: Some(vec![argument]),
        };
        actions.push(lsp::CodeAction {
            title: title.to_owned(),
            kind: Some(lsp::CodeActionKind::RefactorExtract),
            command: Some(command),
            ..Default::default()
        });
    }
    Ok(Some(actions))
}

pub const MOVE_SECTION: &str = "kbcheck.server.moveSection";

/// The one argument of that command.
#[derive(serde::Deserialize)]
struct SectionMove {
    /// On the section's heading.
    #[serde(flatten)]
    place: lsp::TextDocumentPositionParams,
    /// By default a page beside this one, named after the anchor.
    destination: Option<lsp::Uri>,
}

pub fn move_section(session: &mut Session, params: lsp::ExecuteCommandParams) -> Result<()> {
    let argument = params
        .arguments
        .into_iter()
        .flatten()
        .next()
        .filter(|_| params.command == MOVE_SECTION);
    let argument: SectionMove = serde_json::from_value(argument.unwrap_or_default())
        .map_err(|cause| Error::at(&params.command, cause))?;
    let page = session
        .page(&argument.place.text_document)?
        .ok_or_else(|| Error::new("that is no page of a knowledge base"))?;
    let heading = heading_at(&page, page.offset(argument.place.position))?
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
        path::extension(&name).unwrap_or("md")
    ));
    let analysis = session.analysis_to_plan_from(&file)?;
    let destination = argument
        .destination
        .as_ref()
        .and_then(path_of)
        .unwrap_or(beside);
    let to = analysis
        .workspace()
        .tree
        .name(&destination)
        .ok_or_else(|| Error::new("that place lies outside the knowledge base"))?;
    let plan = repair::plan_section_move(&analysis, &name, &heading.anchor, &to, OldUrls::Drop)?;
    protocol::ask::<lsp::ApplyWorkspaceEditRequest>(lsp::ApplyWorkspaceEditParams {
        label: Some("Move a section".to_owned()),
        edit: workspace_edit(&plan, &session.documents)?,
        metadata: None,
    });
    Ok(())
}

pub fn prepare_rename(
    session: &mut Session,
    params: lsp::TextDocumentPositionParams,
) -> Result<Option<lsp::Range>> {
    let Some(page) = session.page(&params.text_document)? else {
        return Ok(None);
    };
    let heading = heading_at(&page, page.offset(params.position))?;
    Ok(heading.map(|it| Positions::of(&page.text).range(&it.title)))
}

pub fn rename(
    session: &mut Session,
    params: lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>> {
    let (title, params) = (&params.new_name, &params.text_document_position_params);
    let Some(page) = session.page(&params.text_document)? else {
        return Ok(None);
    };
    let Some(heading) = heading_at(&page, page.offset(params.position))? else {
        return Err(Error::new("only a heading with an anchor can be renamed"));
    };

    let (file, name, anchor) = (page.file(), page.name.clone(), heading.anchor.clone());
    let analysis = session.analysis_to_plan_from(&file)?;
    let plan = repair::plan_rewording(&analysis, &name, &anchor, title)?;
    workspace_edit(&plan, &session.documents).map(Some)
}

/// The editor moves the files whatever we say, so a refusal is only a warning.
pub fn rename_files(
    session: &mut Session,
    params: lsp::RenameFilesParams,
) -> Result<Option<lsp::WorkspaceEdit>> {
    let mut moves = Moves::default();
    for file in &params.files {
        if let (Some(from), Some(to)) = (path_of(&file.old_uri), path_of(&file.new_uri)) {
            moves.add(from, to);
        }
    }
    let Some((first, _)) = moves.iter().next() else {
        return Ok(None);
    };
    let analysis = session.analysis_to_plan_from(first)?;
    match repair::plan_moves(&analysis, moves, OldUrls::Drop) {
        Ok(plan) => workspace_edit(&plan, &session.documents).map(Some),
        Err(refusal) => {
            show_warning(&format!("no reference was rewritten: {refusal}"));
            Ok(None)
        }
    }
}
