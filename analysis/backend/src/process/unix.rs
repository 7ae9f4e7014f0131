//! Limits and process groups on Unix.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, setrlimit};

use super::finished::Ending;
use super::limits::Limits;

const SIGNAL_NAMES: [(Signal, &str); 7] = [
    (Signal::SEGV, "SIGSEGV"),
    (Signal::ABORT, "SIGABRT"),
    (Signal::ILL, "SIGILL"),
    (Signal::BUS, "SIGBUS"),
    (Signal::FPE, "SIGFPE"),
    (Signal::TRAP, "SIGTRAP"),
    (Signal::KILL, "SIGKILL"),
];

/// Ends the child, and what it started, when it is dropped.
pub struct Running {
    pub child: Child,
}

#[expect(unsafe_code, reason = "limits have to be set between fork and exec")]
pub fn spawn(command: &mut Command, limits: Limits) -> io::Result<Running> {
    command.process_group(0);
    // SAFETY: `limit_self` only makes system calls. It takes no lock and does not allocate.
    unsafe { command.pre_exec(move || limit_self(limits)) };
    Ok(Running { child: command.spawn()? })
}

/// Runs in the child, before it becomes the tool.
fn limit_self(limits: Limits) -> io::Result<()> {
    if let Some(bytes) = limits.memory {
        set_limit(Resource::As, bytes);
    }
    set_limit(Resource::Core, 0);
    // The parent enforces the limits on time and output. These two are a little wider, and stop a
    // child whose parent has been killed.
    set_limit(Resource::Cpu, limits.time.as_secs().saturating_mul(2).saturating_add(2));
    set_limit(Resource::Fsize, limits.output.saturating_add(1));
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    Ok(())
}

fn set_limit(resource: Resource, most: u64) {
    // It is refused where a stricter limit is in force, and macOS does not limit address space at
    // all. Neither is a reason not to run the tool.
    let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
}

/// Sleeps no longer than `longest`. Fails before Linux 5.3.
#[cfg(target_os = "linux")]
pub fn sleep_until_end(child: &Child, longest: std::time::Duration) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::process::{PidfdFlags, pidfd_open};

    let process = pidfd_open(Pid::from_child(child), PidfdFlags::empty())?;
    let timeout = Timespec::try_from(longest).map_err(io::Error::other)?;
    poll(&mut [PollFd::new(&process, PollFlags::IN)], Some(&timeout))?;
    Ok(())
}

impl Drop for Running {
    fn drop(&mut self) {
        // Kill the whole group, since the tool may be a script around the real one. These calls
        // fail when it has already ended.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.wait();
    }
}

pub fn ending(status: ExitStatus) -> Ending {
    if let Some(code) = status.code() {
        return Ending::Exited(code);
    }
    match SIGNAL_NAMES.iter().find(|(signal, _)| Some(signal.as_raw()) == status.signal()) {
        Some((_, name)) => Ending::Killed(name),
        None => Ending::Killed("a signal"),
    }
}
