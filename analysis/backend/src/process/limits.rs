//! What a child process may use.

use std::time::Duration;

const MEBIBYTE: u64 = 1 << 20;
const SECONDS_IN_A_WEEK: f64 = 7.0 * 24.0 * 3600.0;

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
        Self {
            time: Duration::from_secs(30),
            memory: Some(4096 * MEBIBYTE),
            output: 512 * MEBIBYTE,
        }
    }
}

impl Limits {
    /// These limits, changed where the user has given one. A memory of 0 MiB is no limit.
    pub fn with(self, time: Option<Duration>, mebibytes: Option<u32>) -> Self {
        let memory = match mebibytes {
            None => self.memory,
            Some(0) => None,
            Some(mebibytes) => Some(u64::from(mebibytes) * MEBIBYTE),
        };
        Self { time: time.unwrap_or(self.time), memory, ..self }
    }

    /// A time limit that the user has typed. `None` unless it is above 0 and at most a week.
    pub fn time_from_seconds(seconds: f64) -> Option<Duration> {
        let is_sensible = seconds > 0.0 && seconds <= SECONDS_IN_A_WEEK;
        if is_sensible { Some(Duration::from_secs_f64(seconds)) } else { None }
    }

    pub(crate) fn memory_in_mebibytes(self) -> Option<u64> {
        Some(self.memory? / MEBIBYTE)
    }

    pub(crate) fn output_in_mebibytes(self) -> u64 {
        self.output / MEBIBYTE
    }
}
