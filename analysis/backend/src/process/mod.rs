//! Runs one child process within limits, and leaves nothing behind.
//!
//! Its three streams are unnamed temporary files, not pipes. They vanish even if this process is
//! killed, no thread has to drain them, and LLVM's unbuffered dumps are cheaper to write to a file.

mod finished;
mod limits;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use spirv_lens_base::Cancel;

pub(crate) use self::finished::{Ending, Finished};
pub use self::limits::Limits;

/// Where the system does not wake us at a child's end, we sleep between two looks for this fraction
/// of the time that it has run. So a short run is noticed at once, and a long one costs few looks.
const PAUSE_DIVISOR: u32 = 50;
const SHORTEST_PAUSE: Duration = Duration::from_micros(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// What a crash prints of its stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Stack {
    /// They are enough to tell two crashes apart.
    #[default]
    Addresses,
    /// These make a crash at least four times as slow.
    Symbols,
}

/// How a process is set up, besides its arguments and its input.
#[derive(Clone, Copy, Default)]
pub(crate) struct Setup<'a> {
    pub stack: Stack,
    /// Where it starts, if not in our own folder.
    pub folder: Option<&'a Path>,
    /// Its standard error goes to its standard output, in the order in which they are written.
    pub joins_streams: bool,
}

/// Runs `program` with `input` as its standard input, and logs how that went.
pub(crate) fn run(
    program: &Path,
    arguments: &[&str],
    input: &[u8],
    limits: Limits,
    setup: Setup,
    cancel: &Cancel,
) -> io::Result<Finished> {
    if cancel.is_cancelled() {
        return Ok(Finished::stopped(Ending::Cancelled));
    }
    let mut command = Command::new(program);
    command.args(arguments);
    command.env("LLVM_DISABLE_CRASH_REPORT", "1");
    if let Some(folder) = setup.folder {
        command.current_dir(folder);
    }
    if setup.stack == Stack::Addresses {
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
    }

    let started = Instant::now();
    let result = run_command(command, input, limits, setup, cancel);
    match &result {
        Ok(finished) => tracing::info!(
            "ran {} in {} ms: {}",
            command_line(program, arguments),
            started.elapsed().as_millis(),
            finished.ending
        ),
        Err(error) => tracing::info!("cannot run {}: {error}", command_line(program, arguments)),
    }
    result
}

/// The command as it can be pasted into a shell.
pub(crate) fn command_line(program: &Path, arguments: &[&str]) -> String {
    let program = program.to_string_lossy();
    let words = [&[&*program], arguments].concat();
    words.iter().map(|word| as_shell_word(word)).collect::<Vec<_>>().join(" ")
}

/// The user's own arguments can have any character, except that a null byte has no spelling.
pub(crate) fn as_shell_word(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_=+,./".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        return word.to_owned();
    }
    shlex::try_quote(word).map_or_else(|_| format!("{word:?}"), Into::into)
}

fn run_command(
    mut command: Command,
    input: &[u8],
    limits: Limits,
    setup: Setup,
    cancel: &Cancel,
) -> io::Result<Finished> {
    let stdin = temporary_file(input)?;
    let output = Output { stdout: temporary_file(b"")?, stderr: temporary_file(b"")? };
    let stderr = if setup.joins_streams { &output.stdout } else { &output.stderr };
    command.stdin(stdin).stdout(output.stdout.try_clone()?).stderr(stderr.try_clone()?);

    let mut running = platform::spawn(&mut command, limits)?;
    let ending = wait(&mut running.child, &output, limits, cancel)?;
    // This kills whatever still runs.
    drop(running);

    if !matches!(ending, Ending::Exited(_) | Ending::Killed(_)) {
        return Ok(Finished::stopped(ending));
    }
    let stdout = read(output.stdout, limits.output)?;
    let stderr = String::from_utf8_lossy(&read(output.stderr, limits.output)?).into_owned();
    Ok(Finished { ending, stdout, stderr })
}

/// Fails if no tool can be run, because there is no place for its streams.
#[doc(hidden)]
pub fn check_temporary_folder() -> io::Result<()> {
    // With a byte in it, to notice a full disk too.
    temporary_file(b" ").map(drop)
}

/// An error names the folder. A bare "No such file or directory" would seem to be about the tool.
fn temporary_file(contents: &[u8]) -> io::Result<File> {
    let create = || {
        let mut file = tempfile::tempfile()?;
        file.write_all(contents)?;
        file.rewind()?;
        Ok(file)
    };
    create().map_err(|error: io::Error| {
        let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
        // The error's own text has the random name of the file in it.
        let reason = match error.kind() {
            io::ErrorKind::NotFound => "it does not exist".to_owned(),
            kind => kind.to_string(),
        };
        io::Error::other(format!(
            "no temporary file can be written in `{}` ({reason}); set {variable} to a writable \
             folder",
            std::env::temp_dir().display()
        ))
    })
}

/// The files that a child writes to.
struct Output {
    stdout: File,
    stderr: File,
}

/// Waits until the child ends or has to be stopped.
fn wait(child: &mut Child, output: &Output, limits: Limits, cancel: &Cancel) -> io::Result<Ending> {
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        if cancel.is_cancelled() {
            return Ok(Ending::Cancelled);
        }
        if output.stdout.metadata()?.len() + output.stderr.metadata()?.len() > limits.output {
            return Ok(Ending::Flooded);
        }
        if let Some(status) = status {
            return Ok(platform::ending(status));
        }
        let elapsed = started.elapsed();
        if elapsed > limits.time {
            return Ok(Ending::TimedOut);
        }
        #[cfg(target_os = "linux")]
        if platform::sleep_until_end(child, LONGEST_PAUSE).is_ok() {
            continue;
        }
        std::thread::sleep((elapsed / PAUSE_DIVISOR).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }
}

fn read(mut file: File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logged_command_is_quoted_for_a_shell() {
        let line = command_line(Path::new("/my tools/llc"), &["-O0", "a;b", "-"]);
        assert_eq!(line, "'/my tools/llc' -O0 'a;b' -");
    }
}
