//! `kbcheck init`: plans every file first, so that an error leaves nothing written.

mod config_text;
mod habits;
mod settings;

use crate::config::{BASELINE_NAME, Config, FILE_NAME};
use crate::engine::baseline::Baseline;
use crate::engine::survey::Survey;
use crate::engine::{self, Options};
use crate::error::{Error, Result};
use crate::rules;
use crate::text::counted;
use crate::workspace::{self, Root};
pub use settings::{Agent, Extra};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Preset {
    /// A course of numbered units, with required sections and sources
    Units,
}

pub struct Request<'a> {
    pub preset: Option<Preset>,
    pub agents: &'a [Agent],
    pub extras: &'a [Extra],
    /// Asked with the commands that our hooks could replace.
    pub replaces_scripts: &'a dyn Fn(&[String]) -> bool,
}

pub struct PlannedFile {
    /// From the KB's folder.
    pub path: String,
    pub old: Option<String>,
    pub new: String,
    /// What the file is for.
    pub purpose: String,
}

#[derive(Default)]
pub struct Plan {
    pub found: Vec<String>,
    pub files: Vec<PlannedFile>,
    pub notes: Vec<String>,
}

impl Plan {
    pub fn make(root: &mut Root, request: &Request) -> Result<Self> {
        let mut plan = Self::default();
        let was_guarded = root.has_config() && settings::has_stop_hook(root);
        let wiring: Vec<_> = request
            .agents
            .iter()
            .map(|agent| settings::wire(root, *agent, request, &mut plan.notes))
            .collect::<Result<_>>()?;
        if root.has_config() {
            plan.found.push(format!(
                "{FILE_NAME}, which stays as it is{}",
                if request.preset.is_some() {
                    "; a preset only starts a new one"
                } else {
                    ""
                }
            ));
        } else {
            plan.configure(root, request.preset)?;
        }
        let report = engine::run(
            root,
            Options {
                only_blocking: true,
                descends: false,
                ..Options::default()
            },
        )?;
        let blocking = Baseline::of(&report.findings);
        let count = counted(blocking.count(), "blocking finding");
        if blocking.count() > 0 && (was_guarded || Baseline::read(root)?.is_some()) {
            plan.notes.push(format!(
                "The knowledge base has {count} that no baseline accepts. `kbcheck` lists them."
            ));
        } else if blocking.count() > 0 {
            plan.add(
                BASELINE_NAME,
                blocking.to_text(),
                format!("the baseline, which accepts today's {count}"),
            );
            plan.notes.push(
                "Only new findings block. `kbcheck --no-baseline` lists the old ones.".to_owned(),
            );
        }
        plan.files.extend(wiring.into_iter().flatten());
        let absent: Vec<&str> = ["kbcheck", "normalize_punctuation", "validate_kb"]
            .into_iter()
            .filter(|name| !is_on_path(name))
            .collect();
        if !absent.is_empty() {
            plan.notes.push(format!(
                "Warning: not on PATH: {}. The hooks cannot run until they are.",
                absent.join(", ")
            ));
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

    /// Plans a config and its schemas, and puts them in force on `root`.
    fn configure(&mut self, root: &mut Root, preset: Option<Preset>) -> Result<()> {
        let survey = Survey::of(root)?;
        let sites: Vec<String> = survey
            .active_sites()
            .map(|(site, pages)| format!("{} ({})", counted(pages, "page"), site.name))
            .collect();
        self.found.push(if sites.is_empty() {
            "no pages yet".to_owned()
        } else {
            sites.join(", ")
        });
        let habits = habits::learn(&survey, preset);
        self.found.extend(habits.describe());
        let text = config_text::write(&habits);
        root.config = Config::parse(FILE_NAME, &text, &rules::names())?;
        self.add(FILE_NAME, text, "the settings".to_owned());
        for collection in habits.collections {
            if root.read(&collection.schema_file)?.is_some() {
                self.found
                    .push(format!("{}, which stays as it is", collection.schema_file));
                continue;
            }
            self.add(
                &collection.schema_file,
                collection.schema.clone(),
                format!("the frontmatter of `{}`", collection.pages.join("`, `")),
            );
            root.planned
                .push((collection.schema_file, collection.schema));
        }
        Ok(())
    }

    /// The hooks come last, so that they never run before their baseline exists.
    pub fn write(&self, root: &Root) -> Result<()> {
        self.files.iter().try_for_each(|file| {
            workspace::write(&root.path().join(&file.path), &file.new)
                .map_err(|error| Error::at(&file.path, error))
        })
    }
}

fn is_on_path(name: &str) -> bool {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&file).is_file())
}
