//! Which file each program of a RUN line is, and which features the machine has.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use spirv_lens_lit::Features;

use crate::tools::{Build, FileCheck, Program, Tool, beside_or_installed};

/// lit names a target as LLVM's build does, and llc as a triple does.
const FAMILIES: [(&str, &str); 5] = [
    ("spirv", "spirv"),
    ("amdgcn", "amdgpu"),
    ("dxil", "directx"),
    ("ppc", "powerpc"),
    ("riscv", "riscv"),
];

/// The path, or else what is missing and how to get it.
type Lookup = Result<PathBuf, String>;
/// A program's name, and whether it is that of the translator's LLVM.
type Wanted = (String, bool);

/// What has been looked for so far. All tests share it.
#[derive(Debug, Default)]
pub struct Found {
    paths: Mutex<HashMap<Wanted, Arc<OnceLock<Lookup>>>>,
    build: OnceLock<Build>,
}

#[derive(Clone, Copy)]
pub struct Toolbox<'a> {
    /// The user's choice of each program that the other commands run too.
    pub chosen: &'a dyn Fn(Program) -> Result<Tool, String>,
    pub found: &'a Found,
}

impl Toolbox<'_> {
    /// In a test `with_translator`, the programs that read or write bitcode are those of its LLVM.
    pub(super) fn path(self, name: &str, with_translator: bool) -> Lookup {
        let is_translators = with_translator && matches!(name, "llvm-as" | "llvm-dis" | "opt");
        let mut paths = self.found.paths.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = paths.entry((name.to_owned(), is_translators)).or_default().clone();
        drop(paths);
        slot.get_or_init(|| self.look_for(name, is_translators)).clone()
    }

    fn look_for(self, name: &str, is_translators: bool) -> Lookup {
        if let Some(&program) = Program::ALL.iter().find(|program| program.name() == name) {
            return Ok((self.chosen)(program)?.path);
        }
        if name == "FileCheck" {
            return Ok(FileCheck::find((self.chosen)(Program::Llc).ok().as_ref())?.path);
        }
        if name.starts_with("llc-") {
            let llc = Program::find_backend(Path::new(name));
            return llc.map(|llc| llc.path).map_err(|error| error.to_string());
        }
        if name == "opt" || name.starts_with("llvm-") {
            let of =
                (self.chosen)(if is_translators { Program::Translator } else { Program::Llc })?;
            return match of.companion(name) {
                Some(tool) => Ok(tool.path),
                None => Err(format!(
                    "no {name} of LLVM {} was found. Build or install it beside `{}`",
                    of.version.major(),
                    of.path.display()
                )),
            };
        }
        let validator =
            if name == "spirv-dis" { (self.chosen)(Program::SpirvVal).ok() } else { None };
        beside_or_installed(validator.as_ref(), name)
            .ok_or_else(|| format!("no {name} was found. Put it on PATH"))
    }

    pub(super) fn build(&self) -> &Build {
        self.found
            .build
            .get_or_init(|| self.path("llc", false).map(|llc| Build::of(&llc)).unwrap_or_default())
    }

    /// Those that LLVM's and the translator's configurations of lit would give this machine.
    pub fn features(self) -> Features {
        let has = |name: &str| self.path(name, false).is_ok();
        let system = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
        let mut names = vec![format!("system-{system}")];
        for tool in ["spirv-as", "spirv-dis", "spirv-link", "spirv-val"] {
            names.extend(has(tool).then(|| tool.to_owned()));
        }
        names.extend(has("spirv-val").then(|| "spirv-tools".to_owned()));
        names.extend(has("llc").then(|| "spirv-backend".to_owned()));
        let build = self.build();
        names.extend(build.has_assertions.then(|| "asserts".to_owned()));
        if let Some(triple) = &build.default_triple {
            names.extend([
                format!("target={triple}"),
                "default_triple".into(),
                "object-emission".into(),
            ]);
        }
        for target in &build.targets {
            let family = FAMILIES.iter().find(|(start, _)| target.starts_with(start));
            names.push(format!("{}-registered-target", family.map_or(&**target, |(_, name)| name)));
        }
        Features(names.into_iter().collect())
    }
}
