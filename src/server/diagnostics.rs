//! Sends the findings of each file whose findings have changed.
//!
//! An open document gets all that `check` reports. Any other file gets those that block.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::mem::take;
use std::path::{Path, PathBuf};

use gen_lsp_types as lsp;
use rustc_hash::FxBuildHasher;

use super::documents::Documents;
use super::protocol::{Positions, notify, show_warning};
use crate::analysis::{Analysis, Question};
use crate::error::{Result, isolated};
use crate::finding::{Finding, Severity};
use crate::text::path;

/// What the editor has been told of one KB.
#[derive(Default)]
pub struct Published {
    /// A hash of each file's findings. `None` if they must be sent again.
    files: BTreeMap<PathBuf, Option<u64>>,
    is_current: bool,
    complaint: String,
}

/// Those that the baseline does not accept.
pub fn findings(analysis: &Analysis) -> Result<Vec<Finding>> {
    Ok(analysis.judge(Question::default())?.open)
}

pub fn diagnostic(finding: &Finding, positions: &Positions) -> lsp::Diagnostic {
    let severity = match finding.severity {
        Severity::Critical | Severity::High => lsp::DiagnosticSeverity::Error,
        Severity::Medium => lsp::DiagnosticSeverity::Warning,
        Severity::Low => lsp::DiagnosticSeverity::Information,
    };
    lsp::Diagnostic {
        range: positions.range(&finding.fault.span.clone().unwrap_or_default()),
        severity: Some(severity),
        source: Some("kbcheck".to_owned()),
        code: Some(finding.rule.to_owned().into()),
        message: format!("{}\n{}", finding.fault.message, finding.fault.help).into(),
        ..Default::default()
    }
}

fn send(file: &Path, diagnostics: Vec<lsp::Diagnostic>, documents: &Documents) {
    notify::<lsp::PublishDiagnosticsNotification>(lsp::PublishDiagnosticsParams {
        uri: documents.uri(file),
        version: documents.get(file).map(|open| open.version),
        diagnostics,
    });
}

impl Published {
    /// The analysis has changed. These files get an answer even if their findings stay the same.
    pub fn expire(&mut self, edited: &[PathBuf]) {
        self.is_current = false;
        self.files
            .extend(edited.iter().map(|file| (file.clone(), None)));
    }

    pub fn withdraw(&mut self, documents: &Documents) {
        for file in take(&mut self.files).into_keys() {
            send(&file, Vec::new(), documents);
        }
    }

    pub fn renew(&mut self, analysis: &Analysis, documents: &Documents) {
        if self.is_current {
            return;
        }
        self.is_current = true;
        let outcome = isolated("the diagnostics", || self.send_changes(analysis, documents));
        let complaint = outcome
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default();
        if !complaint.is_empty() && complaint != self.complaint {
            show_warning(&complaint);
        }
        self.complaint = complaint;
    }

    fn send_changes(&mut self, analysis: &Analysis, documents: &Documents) -> Result<()> {
        let tree = &analysis.workspace().tree;
        let mut findings = findings(analysis)?;
        let mut stale = take(&mut self.files);
        let open: Vec<String> = documents
            .files()
            .filter_map(|file| tree.name(file))
            .collect();
        findings.retain(|finding| finding.severity.blocks() || open.contains(&finding.file));
        for own in findings.chunk_by_mut(|one, other| one.file == other.file) {
            let file = tree.path(&own[0].file);
            let keys: Vec<_> = own
                .iter()
                .map(|it| {
                    (
                        it.rule,
                        &it.fault.span,
                        &it.fault.message,
                        it.severity as u8,
                    )
                })
                .collect();
            let hash = Some(FxBuildHasher.hash_one(keys));
            if stale.remove(&file) != Some(hash) {
                analysis.advise(own);
                let bytes = tree.root.storage.bytes(&file).unwrap_or_default();
                let text = String::from_utf8_lossy(&bytes);
                let positions = Positions::of(&text);
                send(
                    &file,
                    own.iter().map(|it| diagnostic(it, &positions)).collect(),
                    documents,
                );
            }
            self.files.insert(file, hash);
        }
        for (file, hash) in stale {
            // A page of another KB in the same repository is that KB's to answer for.
            let is_ours = tree
                .name(&file)
                .is_some_and(|name| tree.is_member(&name) || !path::is_page(&name));
            if hash.is_some() || is_ours {
                send(&file, Vec::new(), documents);
            }
        }
        Ok(())
    }
}
