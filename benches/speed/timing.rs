//! Measures whole processes.

use std::fs;
use std::io::{self, Result};
use std::process::Command;
use std::time::{Duration, Instant};

/// The median wall time in milliseconds, after one run to warm the caches. `prepare` is not timed.
pub fn median(runs: usize, mut prepare: impl FnMut() -> Result<Command>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..=runs {
        let mut command = prepare()?;
        let start = Instant::now();
        if !matches!(command.status()?.code(), Some(0..=2)) {
            return Err(io::Error::other(format!("{command:?} crashed")));
        }
        times.push(start.elapsed());
    }
    Ok(middle(times.split_off(1)))
}

/// In milliseconds.
pub fn middle(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

pub fn shown(time: &Result<f64>) -> String {
    match time {
        Ok(time) => format!("{time:.*} ms", usize::from(*time < 100.0)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => "not installed".to_owned(),
        Err(_) => "crashed".to_owned(),
    }
}

/// The most resident memory in MB, as Linux reports it just before the process ends.
pub fn peak_memory(mut command: Command) -> Result<Option<u64>> {
    let (mut child, mut peak) = (command.spawn()?, None);
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        peak = peak.max(status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .trim_end_matches("kB")
                .trim()
                .parse::<u64>()
                .ok()
        }));
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(peak.map(|kilobytes| kilobytes / 1000))
}
