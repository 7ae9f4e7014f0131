//! Finds each tool once, and reads files.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use spirv_lens_backend::frontend;
use spirv_lens_backend::testing::Found;
use spirv_lens_backend::{
    self as backend, Cache, Program, Runner, Tool, ToolError, check_temporary_folder,
};
use spirv_lens_base::Cancel;

use super::options::{Extras, Options};
use crate::document::{Document, Language, ReadError, bytes_of};
use crate::error::Error;

/// The user's options, the tools that they lead to, and a cache of what those have said.
#[derive(Debug)]
pub struct Engine {
    options: Options,
    extras: Extras,
    /// In the order of [`Program::ALL`].
    tools: [ToolSlot; Program::ALL.len()],
    compiler: ToolSlot,
    /// The one for source files.
    clang: ToolSlot,
    found_for_tests: Arc<Found>,
    cache: Cache,
}

/// Empty until the tool has been looked for.
type ToolSlot = OnceLock<Result<Tool, ToolError>>;

impl Engine {
    pub fn new(options: Options) -> Arc<Self> {
        Self::with_cache(options, Extras::default(), Cache::default())
    }

    /// An engine that looks for the tools again, and remembers what they have said to this one.
    pub fn with_options(&self, options: Options) -> Arc<Self> {
        Self::with_cache(options, self.extras.clone(), self.cache.clone())
    }

    /// As [`Self::with_options`], for the further options.
    #[doc(hidden)]
    pub fn with_extras(&self, extras: Extras) -> Arc<Self> {
        Self::with_cache(self.options.clone(), extras, self.cache.clone())
    }

    fn with_cache(options: Options, extras: Extras, cache: Cache) -> Arc<Self> {
        Arc::new(Self {
            options,
            extras,
            tools: Default::default(),
            compiler: OnceLock::new(),
            clang: OnceLock::new(),
            found_for_tests: Arc::default(),
            cache,
        })
    }

    /// An engine like this one, with another backend.
    pub fn with_backend(&self, compiler: Tool) -> Arc<Self> {
        Arc::new(Self {
            options: Options { backend: Some(compiler.path.clone()), ..self.options.clone() },
            extras: self.extras.clone(),
            tools: self.tools.clone(),
            compiler: Ok(compiler).into(),
            clang: OnceLock::new(),
            found_for_tests: Arc::default(),
            cache: self.cache.clone(),
        })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    #[doc(hidden)]
    pub fn extras(&self) -> &Extras {
        &self.extras
    }

    /// Looks for the tool the first time it is asked.
    pub fn tool(&self, program: Program) -> Result<&Tool, Error> {
        let find = || program.find(self.options.chosen(program));
        self.find_once(&self.tools[program as usize], program, find)
    }

    /// The backend that is asked for, else llc, else clang.
    pub fn compiler(&self) -> Result<&Tool, Error> {
        self.find_once(&self.compiler, Program::Llc, || self.find_compiler())
    }

    fn find_compiler(&self) -> Result<Tool, ToolError> {
        if let Some(name) = &self.options.backend {
            return Program::find_backend(name);
        }
        match Program::Llc.find(self.options.llc.as_deref()) {
            Err(missing @ ToolError::Missing { .. }) => Program::Clang.find(None).or(Err(missing)),
            found => found,
        }
    }

    /// The clang that compiles source files.
    pub(super) fn clang(&self) -> Result<&Tool, Error> {
        let find = || frontend::find_clang(self.extras.clang.as_deref(), self.compiler().ok());
        self.find_once(&self.clang, Program::Clang, find)
    }

    /// What a RUN line means by the program's name: the backend, if that is of this kind.
    pub(crate) fn tool_for_tests(&self, program: Program) -> Result<&Tool, Error> {
        match self.compiler() {
            Ok(backend) if backend.program == program => Ok(backend),
            _ => self.tool(program),
        }
    }

    pub(crate) fn found_for_tests(&self) -> &Found {
        &self.found_for_tests
    }

    /// This never waits.
    pub fn compiler_if_found(&self) -> Option<&Tool> {
        self.compiler.get()?.as_ref().ok()
    }

    fn find_once<'a>(
        &self,
        slot: &'a ToolSlot,
        program: Program,
        find: impl FnOnce() -> Result<Tool, ToolError>,
    ) -> Result<&'a Tool, Error> {
        if self.options.no_backend {
            return Err(Error::BackendOff);
        }
        // Without a temporary folder each candidate fails, and the tool would seem to be missing.
        if slot.get().is_none()
            && let Err(error) = check_temporary_folder()
        {
            return Err(backend::Error::Start { program: program.name().into(), error }.into());
        }
        match slot.get_or_init(find) {
            Ok(tool) => Ok(tool),
            Err(error) => Err(error.clone().into()),
        }
    }

    /// Every backend that is installed, one of each kind and version: each llc, then each clang,
    /// then each translator.
    pub fn backends(&self) -> Vec<Tool> {
        let mut all = Vec::new();
        for program in Program::ALL {
            if program.is_compiler() {
                all.extend(program.find(self.options.chosen(program)));
                all.extend(program.search(true).capable);
            }
        }
        let mut seen = HashSet::new();
        all.retain(|tool| seen.insert(tool.to_string()));
        all
    }

    /// What the user should be told once: which tool is missing, what that costs, and how to get
    /// it.
    pub fn shortcoming(&self, language: Language) -> Option<String> {
        let (cost, error) = self.lacking_tool(language)?;
        Some(format!("{cost}: {error}"))
    }

    /// What it costs that a tool is missing, and why it is.
    #[doc(hidden)]
    pub fn lacking_tool(&self, language: Language) -> Option<(&'static str, ToolError)> {
        let producer = match language {
            Language::Ir => self.compiler(),
            Language::Assembly => self.tool(Program::SpirvAs),
        };
        if let Err(Error::Tool(error)) = producer {
            return Some(("only the built-in checks run", error));
        }
        if let Err(Error::Tool(error)) = self.tool(Program::SpirvVal) {
            return Some(("the SPIR-V is not validated", error));
        }
        None
    }

    /// The error for a tool that the user has named and that will not do.
    pub fn unusable(&self) -> Option<Error> {
        self.unusable_for(Language::Ir).or_else(|| self.unusable_for(Language::Assembly))
    }

    /// The same, among the tools that a file in this language needs.
    #[doc(hidden)]
    pub fn unusable_for(&self, language: Language) -> Option<Error> {
        let producer = match language {
            Language::Ir => Program::Llc,
            Language::Assembly => Program::SpirvAs,
        };
        for program in [producer, Program::SpirvVal] {
            if !self.is_named(program) {
                continue;
            }
            let found = if program == Program::Llc { self.compiler() } else { self.tool(program) };
            if let Err(error @ Error::Tool(ToolError::Unusable { .. })) = found {
                return Some(error);
            }
        }
        None
    }

    /// Whether an option or an environment variable says which program does this job.
    fn is_named(&self, program: Program) -> bool {
        self.options.chosen(program).is_some()
            || std::env::var_os(program.variable()).is_some()
            || (program == Program::Llc && self.options.backend.is_some())
    }

    pub(crate) fn runner(&self, cancel: &Cancel) -> Runner {
        Runner { limits: self.options.limits, cancel: cancel.clone(), cache: self.cache.clone() }
    }

    /// As [`Self::read`], but a file past the limit is refused before it takes any memory.
    pub fn open(&self, path: &Path) -> Result<Document, ReadError> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        self.document_of(Some(path), bytes_of(file, size)?)
    }

    /// As [`Document::read`], and also LLVM bitcode, through the backend's llvm-dis.
    pub fn read(&self, path: Option<&Path>, reader: impl Read) -> Result<Document, ReadError> {
        self.document_of(path, bytes_of(reader, 0)?)
    }

    fn document_of(&self, path: Option<&Path>, bytes: Vec<u8>) -> Result<Document, ReadError> {
        match Document::of_bytes(path, bytes) {
            Err(ReadError::Bitcode(bitcode)) => {
                let text = self.disassemble(&bitcode).map_err(ReadError::Disassembler)?;
                Ok(Document::disassembly(path, Language::Ir, &text, None))
            }
            other => other,
        }
    }

    /// The text, or why there is none.
    fn disassemble(&self, bitcode: &[u8]) -> Result<String, String> {
        let compiler = self.compiler().map_err(|error| error.to_string())?;
        let runner = self.runner(&Cancel::default());
        runner.disassemble(compiler, bitcode).map_err(|error| error.to_string())?
    }
}
