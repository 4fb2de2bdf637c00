//! Runs each hook, within its deadline, and prints its answer.

use std::time::Duration;

use super::arguments::Hook;
use super::{Exit, output};
use crate::error::Result;
use crate::hook::normalize::Extent;
use crate::hook::{self, Answer, Where, answer, context, guard, log, only, review, start};
use crate::limits;
use crate::report::json;

const DEADLINE: Duration = Duration::from_secs(limits::STOP_SECONDS);

fn place(if_configured: bool) -> Where {
    if if_configured {
        Where::IfConfigured
    } else {
        Where::Anywhere
    }
}

pub fn run(hook: Hook, if_configured: bool) -> Result<Exit> {
    let place = place(if_configured);
    respond(match hook {
        Hook::Start => {
            let work = move || answer(start::CONSEQUENCE, |payload| start::run(payload, place));
            hook::answer_within(DEADLINE, work)
                .unwrap_or_else(|| hook::missed_deadline(start::CONSEQUENCE, DEADLINE))
        }
        Hook::Review => {
            let work = move || answer(review::CONSEQUENCE, |payload| review::run(payload, place));
            hook::answer_within(review::DEADLINE, work).flatten()
        }
        Hook::Guard => answer(guard::CONSEQUENCE, only(place, guard::run)),
        Hook::Context { env } => answer(
            context::CONSEQUENCE,
            only(place, |payload| context::run(payload, &env)),
        ),
        Hook::Log => answer(log::CONSEQUENCE, only(place, log::run)),
    })
}

pub fn normalize(extent: Extent, if_configured: bool) -> Result<Exit> {
    use hook::normalize::{CONSEQUENCE, run};
    respond(answer(CONSEQUENCE, |payload| {
        run(payload, extent, place(if_configured))
    }))
}

pub fn stop(if_configured: bool) -> Result<Exit> {
    use hook::stop::{CONSEQUENCE, run};
    let work = move || answer(CONSEQUENCE, |payload| run(payload, place(if_configured)));
    respond(
        hook::answer_within(DEADLINE, work)
            .unwrap_or_else(|| hook::missed_deadline(CONSEQUENCE, DEADLINE)),
    )
}

fn respond(answer: Answer) -> Result<Exit> {
    match answer {
        Some(answer) => output::print(&(json::escaped(answer.to_string()) + "\n")),
        None => Ok(Exit::Success),
    }
}
