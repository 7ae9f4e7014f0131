//! Times and memory. Each time is in milliseconds.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

/// How often a measurement is repeated if its median is wanted.
const RUNS: usize = 3;

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

pub fn median(mut run: impl FnMut() -> f64) -> f64 {
    percentile(50, RUNS, |_| run())
}

/// The time that `percent` of `count` runs stay under. `run` is given the number of the run.
pub fn percentile(percent: usize, count: usize, run: impl FnMut(usize) -> f64) -> f64 {
    let mut times: Vec<f64> = (0..count).map(run).collect();
    times.sort_by(f64::total_cmp);
    times[(count * percent).div_ceil(100) - 1]
}

/// The median time of a command, which may find errors but has to run.
pub fn command_time(command: &mut Command) -> f64 {
    command.stdout(Stdio::null());
    median(|| {
        milliseconds(|| {
            let status = command.status().unwrap();
            assert!(matches!(status.code(), Some(0 | 1)), "{command:?}: {status}");
        })
    })
}

pub fn built_in_check_time(path: &Path) -> f64 {
    command_time(crate::lens().args(["check", "--no-backend"]).arg(path))
}

pub fn peak_megabytes(process: &Child) -> String {
    megabytes(process, "VmHWM:").unwrap_or("?".to_owned())
}

pub fn current_megabytes(process: &Child) -> String {
    megabytes(process, "VmRSS:").unwrap_or("?".to_owned())
}

/// `None` on a system that has no `/proc`.
fn megabytes(process: &Child, field: &str) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    let kilobytes: u64 = value.trim_end_matches("kB").trim().parse().ok()?;
    Some((kilobytes / 1024).to_string())
}
