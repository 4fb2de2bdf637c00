//! All that `init` will write, made before anything is written.

use std::sync::Arc;

use clap::ValueEnum;

use super::request::{Agent, PlannedFile, Preset, Request};
use super::survey::Survey;
use super::{config_text, habits, settings};
use crate::analysis::{Analysis, Filter};
use crate::config::{BASELINE_NAME, FILE_NAME};
use crate::edit::{ChangeSet, FileChange};
use crate::error::Result;
use crate::finding::Severity;
use crate::policy::Baseline;
use crate::text::counted;
use crate::workspace::Root;

#[derive(Default)]
pub struct Plan {
    pub found: Vec<String>,
    pub files: Vec<PlannedFile>,
    pub notes: Vec<String>,
}

impl Plan {
    pub fn make(root: &Root, request: &Request) -> Result<Self> {
        let mut plan = Self::default();
        let mut wiring = Vec::new();
        for agent in Agent::value_variants() {
            if request.agents.contains(agent) {
                wiring.extend(settings::wire(root, *agent, request, &mut plan.notes)?);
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
        let blocking = Baseline::of(&analysis.judge(crate::analysis::Question::default())?.open);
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
            self.notes.push(
                "Only new findings block. `kbcheck --no-baseline` lists the old ones.".to_owned(),
            );
        }
        Ok(())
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
