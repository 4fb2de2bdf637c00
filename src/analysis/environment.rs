//! What an analysis starts from: the files, the sites, the schemas, and which findings are wanted.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::error::Result;
use crate::finding::Severity;
use crate::index::{Index, Resolver};
use crate::rules::Schemas;
use crate::text::path;
use crate::workspace::{Root, Workspace};

/// Which findings are wanted. No work is spent on others.
#[derive(Clone)]
pub struct Filter {
    /// The files and folders to report on, as canonical paths. Empty for the whole KB.
    pub scope: Vec<PathBuf>,
    /// Milder findings are left out, except `page-skipped`.
    pub least: Severity,

    /// Counts pages as they are read.
    pub progress: Option<Arc<AtomicUsize>>,
}

impl Filter {
    pub fn at_least(least: Severity) -> Self {
        Self {
            scope: Vec::new(),
            least,

            progress: None,
        }
    }
}

/// All that a page's record depends on, besides the page.
pub(super) struct Environment {
    pub workspace: Workspace,
    pub schemas: Schemas,
    pub filter: Filter,
    /// `filter.scope`, as names of files.
    scope: Vec<String>,
    pub today: Date,
    /// The size of the pages that were parsed, and could be known next time.
    pub stamped_bytes_read: AtomicU64,
}

impl Environment {
    pub fn open(root: &Root, filter: Filter) -> Result<Self> {
        let (schemas, workspace) = rayon::join(
            || Schemas::compile(root.config.schemas(), &|file| root.read(file)),
            || Workspace::open(root),
        );
        // The root stands for everything, since a site's navigation may lie outside it.
        let name = |file: &PathBuf| {
            if root.path().starts_with(file) {
                Some(String::new())
            } else {
                root.name_of(file)
            }
        };
        Ok(Self {
            schemas: schemas?,
            workspace: workspace?,
            scope: filter.scope.iter().filter_map(name).collect(),
            filter,
            today: today(),
            stamped_bytes_read: AtomicU64::new(0),
        })
    }

    pub fn root(&self) -> &Root {
        self.workspace.root()
    }

    pub fn is_in_scope(&self, file: &str) -> bool {
        self.filter.scope.is_empty()
            || self
                .scope
                .iter()
                .any(|scope| path::within(scope, file).is_some())
    }

    /// While this stays the same, so does the record of a page that has not changed.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.root().config_fingerprint.hash(&mut hasher);
        self.schemas
            .documents()
            .for_each(|document| document.hash(&mut hasher));
        self.workspace.sites_fingerprint.hash(&mut hasher);
        (&self.scope, self.filter.least).hash(&mut hasher);
        hasher.finish()
    }

    pub fn resolver<'a>(&'a self, index: &'a Index) -> Resolver<'a> {
        Resolver {
            index,
            sites: &self.workspace.sites,
            files: &self.workspace.tree,
            links: &self.root().config.links,
            root: &self.root().folder,
        }
    }
}

pub(super) fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}
