//! When a session or a turn starts: silently records the findings that the agent inherits.

use std::time::Instant;

use super::answer::Answer;
use super::event::{Event, Moment};
use super::kbs::{self, Where};
use super::review;
use super::session::{Record, SLOW_CHECK, Session, TurnState};
use crate::error::{Error, Result};
use crate::index::Snapshot;
use crate::workspace::reflog::Position;

pub const CONSEQUENCE: &str = "old findings were not recorded, so they may block";

#[derive(Clone, Copy)]
enum Occasion {
    SessionStart,
    Compaction,
    Prompt,
    PromptInPlanMode,
}

impl Occasion {
    fn of(event: &Event) -> Self {
        match event.moment {
            Moment::Prompt if event.is_plan_mode => Self::PromptInPlanMode,
            Moment::Prompt => Self::Prompt,
            Moment::Compaction => Self::Compaction,
            Moment::BeforeCall | Moment::Other => Self::SessionStart,
        }
    }

    /// Whether all that changed since the last record is someone else's work.
    fn renews(self, turn: TurnState) -> bool {
        turn == TurnState::Finished && !matches!(self, Self::Compaction)
    }

    fn turn_after(self, turn: TurnState) -> TurnState {
        match self {
            Self::SessionStart | Self::Compaction => turn,
            Self::PromptInPlanMode if turn != TurnState::Working => TurnState::Planning,
            Self::Prompt | Self::PromptInPlanMode => TurnState::Working,
        }
    }
}

pub fn run(event: &Event, place: Where) -> Result<Answer> {
    let roots = place.roots(event)?;
    let Some(session) = roots.first().and_then(|root| Session::named(event, root)) else {
        return Ok(Answer::silence());
    };
    let unsaved = |error| Error::at("the state folder", error);
    let occasion = Occasion::of(event);
    let renews = session
        .update_checkout(|checkout| {
            let renews = occasion.renews(checkout.turn);
            checkout.turn = occasion.turn_after(checkout.turn);
            renews
        })
        .map_err(unsaved)?;
    if !renews {
        if !matches!(occasion, Occasion::Compaction) {
            review::inherit_unseen(
                &session,
                &place.roots_of_turn(event)?,
                matches!(occasion, Occasion::SessionStart),
            )?;
        }
        return Ok(Answer::silence());
    }
    session
        .update(|memory| memory.begin_afresh(&roots))
        .map_err(unsaved)?;

    let started = Instant::now();
    for root in place.roots_of_turn(event)? {
        let position = Position::now(&root);
        for analysis in kbs::analyse(&root)? {
            let record = Record {
                snapshot: Snapshot {
                    commit: position.short_id(),
                    ..analysis.snapshot()?
                },
                position: position.clone(),
            };
            session
                .store_record(analysis.root(), &record)
                .map_err(unsaved)?;
            analysis.discard();
        }
    }
    let is_slow = started.elapsed() > SLOW_CHECK;
    session
        .update_checkout(|checkout| checkout.is_slow = is_slow)
        .map_err(unsaved)?;
    session.prune_others();
    Ok(Answer::silence())
}
