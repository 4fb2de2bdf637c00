//! Writes the plugin of a client that runs scripts, with the hooks that it is to run.

use serde_json::{Map, Value};

use super::request::{PlannedFile, Request};
use crate::clients::claude;
use crate::clients::wiring::{HOOKS, Moment};
use crate::error::{Error, Result};
use crate::workspace::Root;

/// `None` if nothing changes. Optional hooks that the file has stay.
pub fn wire(
    root: &Root,
    file: &str,
    source: &str,
    request: &Request,
) -> Result<Option<PlannedFile>> {
    let old = root.read(file)?;
    if old
        .as_ref()
        .is_some_and(|old| !old.contains("Written by `kbcheck init`"))
    {
        return Err(Error::at(
            file,
            "this file is not ours to replace; nothing was written",
        ));
    }
    let mut events = Map::new();
    for hook in HOOKS
        .iter()
        .filter(|hook| hook.moment != Moment::BeforeFinish)
    {
        let is_there = old.as_ref().is_some_and(|old| old.contains(hook.command));
        if is_there || request.wants(hook) {
            let list = events
                .entry(claude::COMMANDS.event(hook))
                .or_insert(Value::Array(Vec::new()));
            list.as_array_mut()
                .into_iter()
                .for_each(|list| list.push(hook.command_line().into()));
        }
    }
    let new = source.replace(
        "const HOOKS = {};",
        &format!("const HOOKS = {:#};", Value::Object(events)),
    );
    if old.as_ref().is_some_and(|old| old.lines().eq(new.lines())) {
        return Ok(None);
    }
    Ok(Some(PlannedFile {
        path: file.to_owned(),
        old,
        new,
        purpose: "a plugin that runs the hooks".to_owned(),
    }))
}
