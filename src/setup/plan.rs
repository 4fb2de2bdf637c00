//! All that `init` will write, made before anything is written.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::request::{PlannedFile, Preset, Request};
use super::survey::Survey;
use super::{config_text, habits, settings};
use crate::analysis::{Analysis, Filter, Question};
use crate::clients;
use crate::config::{BASELINE_NAME, FILE_NAME};
use crate::edit::{ChangeSet, FileChange};
use crate::error::Result;
use crate::finding::{Finding, Severity};
use crate::policy::Baseline;
use crate::text::{counted, path};
use crate::workspace::Root;

/// What `init` will write, and what it will say.
#[derive(Default)]
pub struct Plan {
    pub found: Vec<String>,
    pub files: Vec<PlannedFile>,
    pub notes: Vec<String>,
}

const WIKI_PAGES: [(&str, &str); 3] = [
    (
        "raw/README.md",
        "# Sources\n\nSave each source here as it came. None is edited afterwards.\n",
    ),
    (
        "wiki/index.md",
        "# Index\n\nEvery page of the wiki has a link here. The [log](log.md) says what changed.\n",
    ),
    (
        "wiki/log.md",
        "# Log\n\nAdd a line for each change, and keep the earlier ones.\n",
    ),
];

impl Plan {
    pub fn make(root: &Root, request: &Request) -> Result<Self> {
        let mut plan = Self::default();
        let mut wiring = Vec::new();
        for client in clients::CLIENTS {
            if request
                .agents
                .iter()
                .any(|id| id.eq_ignore_ascii_case(client.id))
            {
                wiring.extend(settings::wire(root, client, request, &mut plan.notes)?);
            }
        }

        let mut analysis = Analysis::open(root, Filter::at_least(Severity::High))?;
        if root.has_config() {
            let aside = if request.preset.is_some() {
                "; a preset only starts a new one"
            } else {
                ""
            };
            plan.found
                .push(format!("{FILE_NAME}, which stays as it is{aside}"));
        } else {
            plan.add_config(&analysis, request.preset)?;
            let configured = plan.changes(root).overlay(root.storage.clone());
            let changed = configured.changed();
            analysis.update(Arc::new(configured), &changed)?;
        }
        plan.add_baseline(root, &analysis)?;
        // The hooks come last, so that they never run before their baseline exists.
        let tree = &analysis.workspace().tree;
        for file in wiring
            .iter()
            .filter(|file| tree.is_ignored(&path::child(&root.folder, &file.path)))
        {
            plan.notes.push(format!(
                "Warning: git ignores {}, so the hooks will run in no other clone or worktree.",
                file.path
            ));
        }
        plan.files.extend(wiring);
        if !root.has_own_copy() {
            plan.warn_of_absent_programs();
        }
        Ok(plan)
    }

    fn add(&mut self, path: &str, new: String, purpose: String) {
        self.files.push(PlannedFile {
            path: path.to_owned(),
            old: None,
            new,
            purpose,
        });
    }

    /// Plans a config and its schemas.
    fn add_config(&mut self, analysis: &Analysis, preset: Option<Preset>) -> Result<()> {
        let mut sites = Vec::new();
        for active in analysis.active_sites() {
            sites.push(format!(
                "{} ({})",
                counted(active.pages, "page"),
                active.site.name
            ));
        }
        self.found.push(if sites.is_empty() {
            "no pages yet".to_owned()
        } else {
            sites.join(", ")
        });

        let habits = habits::learn(&Survey::of(analysis), preset);
        self.found.extend(habits.describe());
        let config = config_text::write(&habits);
        self.notes.extend(habits.wiki.hints);
        for (file, text) in WIKI_PAGES
            .iter()
            .filter(|_| matches!(preset, Some(Preset::Wiki)))
        {
            if analysis.root().read(file)?.is_none() {
                self.add(
                    file,
                    (*text).to_owned(),
                    "a first page of the wiki".to_owned(),
                );
            }
        }
        for collection in habits.collections {
            let file = &collection.schema_file;
            if analysis.root().read(file)?.is_some() {
                self.found.push(format!("{file}, which stays as it is"));
            } else {
                let purpose = format!("the frontmatter of `{}`", collection.pages.join("`, `"));
                self.add(file, collection.schema, purpose);
            }
        }
        // It comes after its schemas, since without them it would make every command fail.
        self.add(FILE_NAME, config, "the settings".to_owned());
        Ok(())
    }

    /// A KB that is already gated, or has a baseline, does not get its new faults accepted.
    fn add_baseline(&mut self, root: &Root, analysis: &Analysis) -> Result<()> {
        let is_adopted =
            root.baseline()?.is_some() || root.has_config() && settings::has_stop_hook(root);
        let mut findings = analysis.judge(Question::default())?.open;
        findings.retain(|finding| finding.severity.blocks());
        let blocking = Baseline::of(&findings);
        if blocking.count() == 0 {
            return Ok(());
        }
        let count = counted(blocking.count(), "blocking finding");
        if is_adopted {
            self.notes.push(format!(
                "The knowledge base has {count} that no baseline accepts. `kbcheck` lists them."
            ));
        } else {
            self.add(
                BASELINE_NAME,
                blocking.to_text()?,
                format!("the baseline, which accepts today's {count}"),
            );
            self.describe_baseline(&findings, analysis.view().index.members().count());
            self.notes.push(
                "Only new findings block. `kbcheck --no-baseline` lists the old ones.".to_owned(),
            );
        }
        Ok(())
    }

    fn describe_baseline(&mut self, findings: &[Finding], pages: usize) {
        const FEWEST_SUSPECT: usize = 50;
        let mut counts = BTreeMap::<&str, usize>::new();
        for finding in findings {
            *counts.entry(finding.rule).or_default() += 1;
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, count)| Reverse(*count));
        let listed: Vec<String> = counts
            .iter()
            .map(|(rule, count)| format!("{count} {rule}"))
            .collect();
        self.notes
            .push(format!("The baseline accepts {}.", listed.join(", ")));
        for (rule, count) in counts
            .into_iter()
            .filter(|(_, count)| *count >= FEWEST_SUSPECT && count * 2 >= pages)
        {
            self.notes.push(format!(
            "Warning: {count} {rule} findings on {} suggest that kbcheck misreads this knowledge base. Read some with `kbcheck --no-baseline --rule {rule}`, and correct {FILE_NAME} if they are false.",
            counted(pages, "page")
        ));
        }
    }

    fn warn_of_absent_programs(&mut self) {
        let mut absent = vec!["kbcheck", "normalize_punctuation", "validate_kb"];
        absent.retain(|name| !is_on_path(name));
        if !absent.is_empty() {
            self.notes.push(format!(
                "Warning: not on PATH: {}. The hooks cannot run until they are.",
                absent.join(", ")
            ));
        }
    }

    pub fn changes(&self, root: &Root) -> ChangeSet {
        let change = |file: &PlannedFile| {
            FileChange::whole(
                root.path().join(&file.path),
                file.old.clone(),
                file.new.clone(),
            )
        };
        ChangeSet {
            files: self.files.iter().map(change).collect(),
            ..ChangeSet::default()
        }
    }
}

fn is_on_path(name: &str) -> bool {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).any(|folder| folder.join(&file).is_file())
}
