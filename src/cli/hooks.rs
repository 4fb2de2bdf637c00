//! Runs each hook, within its deadline, and prints its answer.

use std::time::Duration;

use serde_json::Value;

use super::arguments::Hook;
use super::{Exit, output, threads};
use crate::error::Result;
use crate::hook::normalize::{self, Extent};
use crate::hook::{Deadline, Where, context, guard, log, only, review, serve, start, stop};
use crate::limits;
use crate::report::json;

const CHECK: Deadline = Deadline::WithNotice(Duration::from_secs(limits::STOP_SECONDS));

fn place(if_configured: bool) -> Where {
    if if_configured {
        Where::IfConfigured
    } else {
        Where::Anywhere
    }
}

pub fn run(hook: Hook, if_configured: bool) -> Result<Exit> {
    let place = place(if_configured);
    respond(&match hook {
        Hook::Start => serve(start::CONSEQUENCE, CHECK, move |event| {
            threads::start();
            start::run(event, place)
        }),
        Hook::Review => {
            let deadline = Deadline::InSilence(review::DEADLINE);
            serve(review::CONSEQUENCE, deadline, move |event| {
                threads::start();
                review::run(event, place)
            })
        }
        Hook::Guard => serve(guard::CONSEQUENCE, Deadline::Never, only(place, guard::run)),
        Hook::Context { env } => {
            let hook = only(place, move |event| context::run(event, &env));
            serve(context::CONSEQUENCE, Deadline::Never, hook)
        }
        Hook::Log => serve(log::CONSEQUENCE, Deadline::Never, only(place, log::run)),
    })
}

pub fn normalize(extent: Extent, if_configured: bool) -> Result<Exit> {
    let place = place(if_configured);
    respond(&serve(
        normalize::CONSEQUENCE,
        Deadline::Never,
        move |event| normalize::run(event, extent, place),
    ))
}

pub fn stop(if_configured: bool) -> Result<Exit> {
    let place = place(if_configured);
    respond(&serve(stop::CONSEQUENCE, CHECK, move |event| {
        threads::start();
        stop::run(event, place)
    }))
}

fn respond(lines: &[Value]) -> Result<Exit> {
    let line = |value: &Value| json::escaped(value.to_string()) + "\n";
    output::print(&lines.iter().map(line).collect::<String>())
}
