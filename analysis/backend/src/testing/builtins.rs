//! The commands that only handle files and text, done without a process.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::sandbox::Sandbox;

/// Each with the flags that it knows.
const BUILTINS: [(&str, &[&str]); 10] = [
    (":", &[]),
    ("cat", &[]),
    ("cd", &[]),
    ("count", &[]),
    ("echo", &["-n"]),
    ("false", &[]),
    ("mkdir", &["-p"]),
    ("rm", &["-f", "-r", "-rf", "-fr"]),
    ("split-file", &["--leading-lines", "--no-leading-lines"]),
    ("true", &[]),
];

/// A command that has been found harmless.
pub(super) struct Builtin {
    name: String,
    flags: Vec<String>,
    operands: Vec<String>,
    /// The operands as files, if they are that.
    paths: Vec<PathBuf>,
}

pub(super) fn is_builtin(name: &str) -> bool {
    BUILTINS.iter().any(|(builtin, _)| *builtin == name)
}

impl Builtin {
    /// Fails with the reason if we do not run it so.
    pub fn new(name: &str, arguments: Vec<String>, sandbox: &Sandbox) -> Result<Self, String> {
        let known =
            BUILTINS.iter().find(|(each, _)| *each == name).map_or(&[][..], |(_, flags)| flags);
        let flag_count = arguments.iter().take_while(|word| word.starts_with('-')).count();
        let (flags, operands) = arguments.split_at(flag_count);
        if let Some(flag) = flags.iter().find(|flag| !known.contains(&flag.as_str())) {
            return Err(format!("`{flag}` is not among the arguments that {name} may get"));
        }
        let mut paths = Vec::new();
        if matches!(name, "cat" | "cd" | "mkdir" | "rm" | "split-file") {
            for operand in operands {
                if operand.contains(['*', '?']) || operand.starts_with('-') {
                    return Err(format!(
                        "`{}` is no plain name of a file",
                        sandbox.shortened(operand)
                    ));
                }
                paths.push(sandbox.resolve(operand)?);
            }
        }
        Ok(Self {
            name: name.to_owned(),
            flags: flags.to_vec(),
            operands: operands.to_vec(),
            paths,
        })
    }

    /// What it writes to standard output. An error is the command's failure.
    pub fn run(&self, input: &[u8], sandbox: &mut Sandbox) -> io::Result<Vec<u8>> {
        let has_flag = |letter: char| self.flags.iter().any(|flag| flag.contains(letter));
        let mut output = Vec::new();
        match (self.name.as_str(), &self.paths[..]) {
            (":" | "true", _) => {}
            ("false", _) => return Err(io::Error::other("")),
            ("echo", _) => {
                output.extend(self.operands.join(" ").bytes());
                output.extend((!has_flag('n')).then_some(b'\n'));
            }
            ("count", _) => {
                let lines = input.iter().filter(|&&byte| byte == b'\n').count();
                if self.operands != [lines.to_string()] {
                    return Err(io::Error::other(format!("the input has {lines} lines")));
                }
            }
            ("cat", []) => output.extend(input),
            ("cat", paths) => {
                for path in paths {
                    let bytes = fs::read(path)?;
                    sandbox.spend(bytes.len())?;
                    output.extend(bytes);
                }
            }
            ("cd", [folder]) if folder.is_dir() => sandbox.current = folder.clone(),
            ("mkdir", paths) if has_flag('p') => paths.iter().try_for_each(fs::create_dir_all)?,
            ("mkdir", paths) => paths.iter().try_for_each(fs::create_dir)?,
            ("rm", paths) => {
                for path in paths {
                    if path.is_dir() && has_flag('r') {
                        fs::remove_dir_all(path)?;
                    } else if path.exists() || !has_flag('f') {
                        fs::remove_file(path)?;
                    }
                }
            }
            ("split-file", [file, folder]) => {
                let keeps_lines = self.flags.last().is_some_and(|flag| flag == "--leading-lines");
                split_file(file, folder, keeps_lines, sandbox)?;
            }
            _ => return Err(io::Error::other("its operands are wrong")),
        }
        Ok(output)
    }
}

/// Writes each part that follows a line `;--- NAME` to `folder`.
fn split_file(
    file: &Path,
    folder: &Path,
    keeps_lines: bool,
    sandbox: &mut Sandbox,
) -> io::Result<()> {
    let text = fs::read_to_string(file)?;
    let mut parts: Vec<(&str, usize, String)> = Vec::new();
    for (index, line) in text.split_inclusive('\n').enumerate() {
        if let Some(name) = name_of_part(line) {
            parts.push((name, index + 1, String::new()));
        } else if let Some((_, _, contents)) = parts.last_mut() {
            contents.push_str(line);
        }
    }
    if parts.is_empty() {
        return Err(io::Error::other("no part separator was found"));
    }
    if folder.is_file() {
        fs::remove_file(folder)?;
    }
    for (name, lines_before, contents) in parts {
        let stays_inside =
            Path::new(name).components().all(|each| matches!(each, Component::Normal(_)));
        if name.is_empty() || !stays_inside {
            return Err(io::Error::other(format!("`{name}` is no name for a part")));
        }
        let path = folder.join(name);
        let padding = if keeps_lines { lines_before } else { 0 };
        sandbox.spend(padding + contents.len())?;
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, "\n".repeat(padding) + &contents)?;
        if file == sandbox.test {
            sandbox.parts.push((path, (lines_before - padding) as u32));
        }
    }
    Ok(())
}

/// The separator follows `//` or any one character.
fn name_of_part(line: &str) -> Option<&str> {
    let after_comment = line.strip_prefix("//").or_else(|| line.get(1..))?;
    Some(after_comment.strip_prefix("--- ")?.trim())
}
