//! Limits and job objects on Windows.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::process::{Child, Command, ExitStatus};
use std::{io, ptr};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOB_OBJECT_LIMIT_PROCESS_MEMORY,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};

use super::finished::Ending;
use super::limits::Limits;

/// Closing the job ends the child and what it started, also when this process is killed.
pub struct Running {
    pub child: Child,
    job: OwnedHandle,
}

#[expect(unsafe_code, reason = "the standard library has no job objects")]
pub fn spawn(command: &mut Command, limits: Limits) -> io::Result<Running> {
    let mut rules = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    rules.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    if let Some(bytes) = limits.memory.and_then(|bytes| usize::try_from(bytes).ok()) {
        rules.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
        rules.ProcessMemoryLimit = bytes;
    }
    // SAFETY: both arguments may be null, and the result is null or a handle that nothing else
    // owns.
    let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
    let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
    let running = Running { child: command.spawn()?, job };
    // SAFETY: the handles are open, and `rules` has the type and the size that are stated. The
    // second call fails for a child that has already ended, which needs no limit.
    unsafe {
        let job = running.job.as_raw_handle();
        SetInformationJobObject(
            job,
            JobObjectExtendedLimitInformation,
            ptr::from_ref(&rules).cast(),
            size_of_val(&rules) as u32,
        );
        AssignProcessToJobObject(job, running.child.as_raw_handle());
    }
    Ok(running)
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail when the child has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn ending(status: ExitStatus) -> Ending {
    match status.code() {
        Some(code) if code >= 0 => Ending::Exited(code),
        // The codes of exceptions, such as 0xC0000005, have their top bit set.
        _ => Ending::Killed("an exception"),
    }
}
