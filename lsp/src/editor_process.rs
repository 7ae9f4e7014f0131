//! Notices that the editor's process has ended, for when another one keeps our input open.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

const POLL: Duration = Duration::from_secs(1);

/// Clones share the process.
#[derive(Clone, Default)]
pub struct EditorProcess {
    id: Arc<OnceLock<u32>>,
}

impl EditorProcess {
    /// The first process that exists counts. One that does not is out of our sight, as when the
    /// server runs in a container, and is no reason to end.
    pub fn watch(&self, id: u32) {
        if exists(id) {
            self.id.get_or_init(|| id);
        } else {
            tracing::info!("the editor's process {id} is not visible from here, and not watched");
        }
    }

    pub async fn gone(&self) {
        while self.id.get().is_none_or(|&id| exists(id)) {
            tokio::time::sleep(POLL).await;
        }
        tracing::info!("the editor's process has ended");
    }
}

#[cfg(unix)]
fn exists(id: u32) -> bool {
    use rustix::io::Errno;
    use rustix::process::{Pid, test_kill_process};

    let Some(process) = i32::try_from(id).ok().and_then(Pid::from_raw) else { return false };
    // Another user's process gives another error.
    test_kill_process(process) != Err(Errno::SRCH)
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library knows only our own children")]
fn exists(id: u32) -> bool {
    use windows_sys::Win32::Foundation::{CloseHandle, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Threading::{
        OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };

    // SAFETY: any id may be asked for, and the handle is used only while it is open.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, id);
        if process.is_null() {
            return false;
        }
        let is_running = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
        CloseHandle(process);
        is_running
    }
}
