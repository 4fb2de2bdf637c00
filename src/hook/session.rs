//! What the hooks remember of one session of an agent and its subagents.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::claims::Claims;
use super::event::{Event, SessionId};
use super::repeats::Repeats;
use crate::finding::Tally;
use crate::index::Snapshot;
use crate::text::{fingerprint, secret};
use crate::workspace::reflog::Position;
use crate::workspace::{Root, StateFolder};

/// Past this, a check after every tool call would be felt.
pub const SLOW_CHECK: Duration = Duration::from_secs(1);

/// The state that the hooks of one agent session share.
pub struct Session {
    folder: StateFolder,
    /// Hashed, so that no id can name a path.
    pub id: u64,
    /// The repository or worktree that the agent is in.
    checkout: u64,
}

/// What a session's hooks tell each other between calls.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    /// When the latest record was made, in seconds.
    pub recorded_at: Option<i64>,
    /// By agent, since subagents stop on their own.
    pub blocks_in_a_row: BTreeMap<u64, Blocks>,
    /// When a session without a name last tried to stop, in seconds.
    pub stopped_at: i64,
    pub repeats: Repeats,
    /// The KBs that the turn has been in, or written to.
    visited: BTreeSet<PathBuf>,
    /// The agents whose calls the review has seen since the record was made.
    pub callers: BTreeSet<u64>,
    /// The review has run in this session, so a turn's own findings are known as they appear.
    pub is_reviewed: bool,
    /// What the review has told the agent.
    pub told: Tally,
    /// New findings that appeared while no call of the agent ran, such as after an interrupt.
    pub inherited: Tally,
    /// The `check-weakened` findings on which the agent has been sent back.
    pub confronted: Tally,
    checkouts: BTreeMap<u64, Checkout>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Blocks {
    pub count: u32,
    /// The hashed id of the turn that had them.
    pub turn: Option<u64>,
}

/// A KB as it was when the turn began.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub snapshot: Snapshot,
    pub position: Position,
}

/// The keys here are hashed.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Checkout {
    pub turn: TurnState,
    /// The last check took longer than `SLOW_CHECK`.
    pub is_slow: bool,
    /// The inherited findings that the user has been told of.
    pub mentioned: Tally,
    /// The findings that no longer block, since the agent has had its tries.
    pub released: Tally,
}

/// Where a session stands, which decides whether the next prompt renews its snapshot.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum TurnState {
    /// The last Stop passed, so whatever changes now is a person's work.
    #[default]
    Finished,
    /// It began in plan mode, where the agent can change nothing.
    Planning,
    Working,
}

impl Memory {
    pub fn checkout(&mut self, session: &Session) -> &mut Checkout {
        self.checkouts.entry(session.checkout).or_default()
    }

    /// Forgets what only held against the last record.
    pub fn begin_afresh(&mut self, roots: &[Root]) {
        self.visited = roots.iter().map(Root::path).collect();
        self.callers.clear();
        self.inherited = Tally::default();
        self.confronted = Tally::default();
    }

    /// A turn may begin in one worktree and end in another.
    pub fn finish_turn(&mut self) {
        for checkout in self.checkouts.values_mut() {
            checkout.turn = TurnState::Finished;
        }
    }
}

fn hash_of(path: &Path) -> u64 {
    fingerprint(&path.to_string_lossy())
}

impl Session {
    /// `None` if no client runs the hook, or the user has no home. The sessions without a name in one
    /// checkout count as one.
    pub fn of(event: &Event, root: &Root) -> Option<Self> {
        let checkout = hash_of(&root.base);
        let id = match &event.session {
            SessionId::Absent => return None,
            SessionId::Unnamed => checkout,
            SessionId::Named(name) => fingerprint(name),
        };
        Some(Self {
            id,
            checkout,
            folder: StateFolder::find()?,
        })
    }

    /// Only a session that cannot be mistaken for another gets a record.
    pub fn named(event: &Event, root: &Root) -> Option<Self> {
        Self::of(event, root).filter(|_| event.session != SessionId::Unnamed)
    }

    /// Whether another wiring of this hook has just acted on `subject`.
    pub fn is_repeat(event: &Event, root: &Root, subject: &str) -> bool {
        let Some(session) = Self::named(event, root) else {
            return false;
        };
        let subject = fingerprint(subject);
        let answer = session.update(|memory| memory.repeats.is_repeat(subject, event.wiring));
        answer.unwrap_or(false)
    }

    pub fn update<R>(&self, change: impl FnOnce(&mut Memory) -> R) -> io::Result<R> {
        self.folder
            .update(&format!("{:016x}.session", self.id), change)
    }

    pub fn update_checkout<R>(&self, change: impl FnOnce(&mut Checkout) -> R) -> io::Result<R> {
        self.update(|memory| change(memory.checkout(self)))
    }

    pub fn is_known(&self) -> bool {
        self.folder
            .path(&format!("{:016x}.session", self.id))
            .exists()
    }

    /// Adds to the turn's KBs, and returns them all.
    pub fn visit(&self, mut folders: Vec<PathBuf>) -> BTreeSet<PathBuf> {
        folders.retain(|folder| secret::find(&folder.to_string_lossy()).is_empty());
        let visit = |memory: &mut Memory| {
            memory.visited.extend(folders);
            memory.visited.clone()
        };
        self.update(visit).unwrap_or_default()
    }

    /// What all sessions have claimed.
    pub fn update_claims<R>(&self, change: impl FnOnce(&mut Claims) -> R) -> io::Result<R> {
        self.folder.update("all.claims", change)
    }

    /// Those of the new findings that are not this session's work.
    pub fn not_its_own(&self, new: &Tally) -> Tally {
        if new.is_empty() {
            return Tally::default();
        }
        let Ok((Some(since), mut others)) =
            self.update(|memory| (memory.recorded_at, memory.inherited.clone()))
        else {
            return Tally::default();
        };
        others.absorb(
            &self
                .update_claims(|claims| claims.of_others(self.id, since, new))
                .unwrap_or_default(),
        );
        others
    }

    fn record_name(&self, folder: &Path) -> String {
        format!("{:016x}-{:016x}.record", self.id, hash_of(folder))
    }

    /// The KB's own record, or that of the one KB whose folder the turn has renamed.
    pub fn record(&self, root: &Root) -> Option<Record> {
        let load = |folder: &Path| {
            self.folder
                .load::<Record>(root.storage.as_ref(), &self.record_name(folder))
        };
        load(&root.path()).or_else(|| {
            let mut gone = self.visit(Vec::new());
            gone.retain(|folder| folder.starts_with(&root.base) && !folder.exists());
            let record = load(gone.first().filter(|_| gone.len() == 1)?)?;
            Some(Record {
                snapshot: record.snapshot.moved_to(&root.folder),
                ..record
            })
        })
    }

    /// Whether there is a record, even a damaged one.
    pub fn has_recorded(&self, root: &Root) -> bool {
        let file = self.folder.path(&self.record_name(&root.path()));
        root.storage.status(&file).is_ok()
    }

    /// When the latest record was made, in seconds.
    pub fn recorded_at(&self) -> Option<i64> {
        self.update(|memory| memory.recorded_at).ok()?
    }

    pub fn store_record(&self, root: &Root, record: &Record) -> io::Result<()> {
        self.folder.store(&self.record_name(&root.path()), record)?;
        self.visit(vec![root.path()]);
        self.update(|memory| memory.recorded_at = Some(Timestamp::now().as_second()))
    }

    pub fn prune_others(&self) {
        self.folder.prune();
    }
}
