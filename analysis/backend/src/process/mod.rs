//! Runs one child process within limits, and leaves nothing behind.
//!
//! Its three streams are unnamed temporary files. They vanish even if this process is killed, no
//! thread has to drain them, and LLVM's unbuffered dumps are cheaper to a file than to a pipe.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use spirv_lens_base::Cancel;

/// What one child process may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub time: Duration,
    /// Bytes of address space. `None` suits a build with sanitizers, which reserve terabytes.
    pub memory: Option<u64>,
    /// Bytes on standard output and standard error together.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(30), memory: Some(4 << 30), output: 512 << 20 }
    }
}

impl Limits {
    /// These limits, changed where the user has given one. A memory of 0 MiB is no limit.
    pub fn with(self, time: Option<Duration>, mebibytes: Option<u32>) -> Self {
        let memory = mebibytes
            .map_or(self.memory, |mebibytes| (mebibytes > 0).then_some(u64::from(mebibytes) << 20));
        Self { time: time.unwrap_or(self.time), memory, ..self }
    }

    /// `None` unless it is above 0 and at most a week.
    pub fn time_from_seconds(seconds: f64) -> Option<Duration> {
        (seconds > 0.0 && seconds <= 7.0 * 24.0 * 3600.0).then(|| Duration::from_secs_f64(seconds))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(i32),
    /// By a signal, or on Windows by an exception.
    Killed(&'static str),
    TimedOut,
    Flooded,
    Cancelled,
}

pub(crate) struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

pub(crate) fn run(
    program: &Path,
    arguments: &[impl AsRef<OsStr>],
    input: &[u8],
    limits: Limits,
    cancel: &Cancel,
) -> io::Result<Finished> {
    if cancel.is_cancelled() {
        return Ok(Finished {
            ending: Ending::Cancelled,
            stdout: Vec::new(),
            stderr: String::new(),
        });
    }
    let (mut stdin, stdout, stderr) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut command = Command::new(program);
    command.args(arguments).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    // Symbols make a crash four times as slow, and the stack is only compared, never shown.
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1").env("LLVM_DISABLE_CRASH_REPORT", "1");
    let mut child = platform::spawn(&mut command, limits)?;
    let started = Instant::now();
    let ending = loop {
        let status = child.0.try_wait()?;
        if cancel.is_cancelled() {
            break Ending::Cancelled;
        } else if stdout.metadata()?.len() + stderr.metadata()?.len() > limits.output {
            break Ending::Flooded;
        } else if let Some(status) = status {
            break platform::ending(status);
        } else if started.elapsed() > limits.time {
            break Ending::TimedOut;
        }
        std::thread::sleep(
            (started.elapsed() / 50).clamp(Duration::from_micros(500), Duration::from_millis(10)),
        );
    };
    drop(child);
    let kept =
        if matches!(ending, Ending::Exited(_) | Ending::Killed(_)) { limits.output } else { 0 };
    let stderr = String::from_utf8_lossy(&read(stderr, kept)?).into_owned();
    Ok(Finished { ending, stdout: read(stdout, kept)?, stderr })
}

fn read(mut file: File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
