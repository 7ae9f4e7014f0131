//! Runs the user's editor. It is the only process that this crate starts.

use std::io;
use std::path::Path;
use std::process::Command;

const DEFAULT_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Opens the file at a line, and waits for the editor to end.
pub fn run(path: &Path, line: u32) -> io::Result<()> {
    let words = shlex::split(&command_line()).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        return Err(io::Error::other("$EDITOR is no command"));
    };
    // An absolute path cannot be taken for a flag or for an editor's command.
    let path = std::path::absolute(path)?;
    let path_and_line = format!("{}:{line}", path.display());

    let mut command = Command::new(program);
    command.args(arguments);
    match Path::new(program).file_stem().and_then(|name| name.to_str()) {
        Some("code" | "codium" | "cursor") => command.arg("--goto").arg(path_and_line),
        Some("subl" | "zed") => command.arg(path_and_line),
        Some("notepad") => command.arg(path),
        _ => command.arg(format!("+{line}")).arg(path),
    };
    command.status()?;
    Ok(())
}

fn command_line() -> String {
    for variable in ["VISUAL", "EDITOR"] {
        if let Ok(value) = std::env::var(variable)
            && !value.is_empty()
        {
            return value;
        }
    }
    DEFAULT_EDITOR.to_owned()
}
