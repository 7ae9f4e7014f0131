//! Limits and process groups on Unix.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, setrlimit};

use super::{Ending, Limits};

/// Ends the child, and what it started, when it is dropped.
pub struct Running(pub Child);

#[expect(unsafe_code, reason = "limits have to be set between fork and exec")]
pub fn spawn(command: &mut Command, limits: Limits) -> io::Result<Running> {
    let limit = |resource: Resource, most: Option<u64>| {
        if most.is_some() {
            // It is refused where a stricter limit is in force, and macOS does not limit address
            // space at all.
            let _ = setrlimit(resource, Rlimit { current: most, maximum: most });
        }
    };
    let in_child = move || {
        limit(Resource::As, limits.memory);
        limit(Resource::Core, Some(0));
        // These two stop an orphan, should this process be killed before it can enforce the limits
        // itself.
        limit(Resource::Cpu, Some(limits.time.as_secs().saturating_mul(2).saturating_add(2)));
        limit(Resource::Fsize, Some(limits.output.saturating_add(1)));
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        Ok(())
    };
    // SAFETY: the closure only makes system calls. It takes no lock and does not allocate.
    unsafe { command.process_group(0).pre_exec(in_child) }.spawn().map(Running)
}

impl Drop for Running {
    fn drop(&mut self) {
        // The whole group, since the tool may be a script around the real one. These fail when it
        // has already ended.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

pub fn ending(status: ExitStatus) -> Ending {
    const NAMES: [(Signal, &str); 7] = [
        (Signal::SEGV, "SIGSEGV"),
        (Signal::ABORT, "SIGABRT"),
        (Signal::ILL, "SIGILL"),
        (Signal::BUS, "SIGBUS"),
        (Signal::FPE, "SIGFPE"),
        (Signal::TRAP, "SIGTRAP"),
        (Signal::KILL, "SIGKILL"),
    ];
    let name = NAMES.iter().find(|(signal, _)| Some(signal.as_raw()) == status.signal());
    status.code().map_or(Ending::Killed(name.map_or("a signal", |(_, name)| name)), Ending::Exited)
}
