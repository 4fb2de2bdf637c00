//! One hook's check of a session's KBs. While no file has changed, its outcome is known without one.
//!
//! Most calls of an agent change nothing, and most outcomes need no words. So only hashed keys are kept,
//! and the KBs are analysed when there are findings to describe.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::event::Event;
use super::kbs::Judged;
use super::session::Session;
use crate::analysis::Cache;
use crate::error::Result;
use crate::text::fingerprint;
use crate::workspace::{Disk, Observations, Root, StateFolder, Watched};

/// What a hook makes of the KBs.
pub trait Outcome: Serialize + DeserializeOwned + Send {
    /// Tells the stored outcomes of two hooks apart.
    const NAME: &str;

    /// Whether only what is new in this KB counts.
    fn compares(root: &Root) -> bool;

    fn of(all: &[Judged]) -> Self;
}

pub struct Check<'a, T> {
    pub outcome: T,
    roots: &'a [Root],
    session: Option<&'a Session>,
    /// `None` if the outcome was known.
    judged: Option<Vec<Judged>>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    circumstances: u64,
    recorded_at: Option<i64>,
    observations: Observations,
    outcome: T,
}

fn judge<T: Outcome>(roots: &[Root], session: Option<&Session>) -> Result<Vec<Judged>> {
    let mut all = Vec::new();
    for root in roots {
        all.extend(Judged::all(root, session, T::compares)?);
    }
    Ok(all)
}

impl<'a, T: Outcome> Check<'a, T> {
    pub fn run(roots: &'a [Root], session: Option<&'a Session>, event: &Event) -> Result<Self> {
        let check = |outcome, judged| Self {
            outcome,
            roots,
            session,
            judged,
        };
        let recorded_at = session.and_then(Session::recorded_at);
        // Sessions without a record all have the same outcome.
        let owner = recorded_at.and(session).map(|session| session.id);
        let places: Vec<_> = roots
            .iter()
            .map(|root| (&root.base, &root.folder))
            .collect();
        let name = format!(
            "{:016x}.{}",
            fingerprint(&format!("{owner:?}{places:?}")),
            T::NAME
        );
        let load = || {
            // After a call that wrote a file, asking whether any has changed would be work lost.
            let folder = StateFolder::find().filter(|_| event.files().is_empty())?;
            let stored: Stored<T> = folder.load(&Disk, &name)?;
            (stored.recorded_at == recorded_at && stored.observations.still_hold())
                .then_some(stored)
        };
        let (cache, stored) = rayon::join(Cache::find, load);
        let Some(cache) = cache else {
            let all = judge::<T>(roots, session)?;
            return Ok(check(T::of(&all), Some(all)));
        };
        if let Some(stored) = stored.filter(|it| it.circumstances == cache.circumstances_today()) {
            ::log::debug!("cache: no file has changed, so the last outcome stands");
            return Ok(check(stored.outcome, None));
        }

        let disk = Arc::new(Watched::default());
        let watched: Vec<Root> = roots
            .iter()
            .map(|it| it.with_files_of(disk.clone()))
            .collect();
        let all = judge::<T>(&watched, session)?;
        let outcome = T::of(&all);
        if let Some(observations) = disk.take_observations() {
            let stored = Stored {
                circumstances: cache.circumstances_today(),
                recorded_at,
                observations,
                outcome: &outcome,
            };
            let _ = cache.folder.store(&name, &stored);
        } else {
            cache.folder.remove(&name);
        }
        Ok(check(outcome, Some(all)))
    }

    /// The findings themselves.
    pub fn judged(&mut self) -> Result<&[Judged]> {
        let all = match self.judged.take() {
            Some(all) => all,
            None => judge::<T>(self.roots, self.session)?,
        };
        Ok(self.judged.insert(all))
    }
}

/// The hook's process is about to end, which frees the memory faster than dropping it would.
impl<T> Drop for Check<'_, T> {
    fn drop(&mut self) {
        std::mem::forget(self.judged.take());
    }
}
