use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use spirv_lens_backend::{Cache, Limits, Program, Runner, Tool, ToolError};
use spirv_lens_base::{Cancel, MAX_FILE_BYTES, TargetChoice};

use crate::config::Config;
use crate::{Analysis, Document, Language, ReadError};

/// What the user asks for, on the command line or in an editor's settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub target: TargetChoice,
    /// Which of the file's RUN lines for the tool to read, from 1.
    pub run_line: Option<usize>,
    /// An llc, a clang or an llvm-spirv, by its name or its path. It wins over `llc`.
    pub backend: Option<PathBuf>,
    pub llc: Option<PathBuf>,
    pub spirv_as: Option<PathBuf>,
    pub spirv_val: Option<PathBuf>,
    pub limits: Limits,
    /// Start no process.
    pub no_backend: bool,
}

#[derive(Debug)]
pub struct Engine {
    pub(crate) options: Options,
    /// In the order of [`Program::ALL`].
    tools: [OnceLock<Result<Tool, ToolError>>; Program::ALL.len()],
    compiler: OnceLock<Result<Tool, ToolError>>,
    cache: Cache,
}

/// A question that could not be answered. A fault in the file is an answer, and not one of these.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Config { path: PathBuf, cause: String },
    #[error(transparent)]
    Tool(#[from] ToolError),
    #[error(transparent)]
    Backend(#[from] spirv_lens_backend::Error),
    #[error("this needs llc, and the backend is turned off")]
    BackendOff,
    #[error("the file is for `{0}`; ask for a SPIR-V triple, as in --triple spirv64")]
    ForeignTarget(String),
    #[error("line {line}: {cause}")]
    PastLimit { line: u32, cause: String },
    #[error("the file defines no function `@{0}`")]
    NoSuchFunction(String),
    #[error("there is no RUN line {number} for {tool}: the file has {count}")]
    NoSuchRunLine { number: usize, tool: &'static str, count: usize },
    #[error("line {0} is in no function")]
    OutsideFunctions(u32),
    #[error("this needs LLVM IR, and the file is SPIR-V already")]
    NotIr,
    #[error("there is nothing to reduce: {0}")]
    NothingToReduce(&'static str),
}

impl Engine {
    pub fn new(options: Options) -> Arc<Self> {
        let (tools, compiler, cache) = Default::default();
        Arc::new(Self { options, tools, compiler, cache })
    }

    /// An engine that looks for the tools again, and remembers what they have said to this one.
    pub fn with_options(&self, options: Options) -> Arc<Self> {
        let (tools, compiler) = Default::default();
        Arc::new(Self { options, tools, compiler, cache: self.cache.clone() })
    }

    /// An engine like this one, with another backend.
    pub fn with_backend(&self, compiler: Tool) -> Arc<Self> {
        let options = Options { backend: Some(compiler.path.clone()), ..self.options.clone() };
        Arc::new(Self {
            options,
            tools: self.tools.clone(),
            compiler: Ok(compiler).into(),
            cache: self.cache.clone(),
        })
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Looks for the tool the first time it is asked.
    pub fn tool(&self, program: Program) -> Result<&Tool, Error> {
        self.found(&self.tools[program as usize], || program.find(self.options.chosen(program)))
    }

    /// The backend that is asked for, else llc, else clang.
    pub fn compiler(&self) -> Result<&Tool, Error> {
        self.found(&self.compiler, || match &self.options.backend {
            Some(name) => Program::find_backend(name),
            None => match Program::Llc.find(self.options.llc.as_deref()) {
                Err(missing @ ToolError::Missing { .. }) => {
                    Program::Clang.find(None).or(Err(missing))
                }
                found => found,
            },
        })
    }

    /// This never waits.
    pub fn compiler_if_found(&self) -> Option<&Tool> {
        self.compiler.get()?.as_ref().ok()
    }

    fn found<'a>(
        &self,
        slot: &'a OnceLock<Result<Tool, ToolError>>,
        find: impl FnOnce() -> Result<Tool, ToolError>,
    ) -> Result<&'a Tool, Error> {
        if self.options.no_backend {
            return Err(Error::BackendOff);
        }
        slot.get_or_init(find).as_ref().map_err(|error| error.clone().into())
    }

    /// Every backend that is installed, one of each kind and version: each llc, then each clang,
    /// then each translator.
    pub fn backends(&self) -> Vec<Tool> {
        let kinds = Program::ALL.into_iter().filter(|program| program.is_compiler());
        let mut all: Vec<Tool> = kinds
            .flat_map(|program| {
                program
                    .find(self.options.chosen(program))
                    .into_iter()
                    .chain(program.search(true).capable)
            })
            .collect();
        let mut seen = std::collections::HashSet::new();
        all.retain(|tool| seen.insert(tool.to_string()));
        all
    }

    /// What the user should be told once: which tool is missing, what that costs, and how to get
    /// it.
    pub fn shortcoming(&self, language: Language) -> Option<String> {
        let missing = |found: Result<&Tool, Error>| {
            found.err().filter(|error| matches!(error, Error::Tool(_)))
        };
        let first = missing(if language == Language::Ir {
            self.compiler()
        } else {
            self.tool(Program::SpirvAs)
        });
        first.map(|error| format!("only the built-in checks run: {error}")).or_else(|| {
            Some(format!("the SPIR-V is not validated: {}", missing(self.tool(Program::SpirvVal))?))
        })
    }

    /// The error for a tool that the user has named and that will not do.
    pub fn unusable(&self) -> Option<Error> {
        let is_named = |program: Program| {
            self.options.chosen(program).is_some() || std::env::var_os(program.variable()).is_some()
        };
        let compiler =
            (self.options.backend.is_some() || is_named(Program::Llc)).then(|| self.compiler());
        let others = [Program::SpirvAs, Program::SpirvVal]
            .into_iter()
            .filter(|&program| is_named(program))
            .map(|program| self.tool(program));
        compiler
            .into_iter()
            .chain(others)
            .filter_map(Result::err)
            .find(|error| matches!(error, Error::Tool(ToolError::Unusable { .. })))
    }

    pub(crate) fn runner(&self, cancel: &Cancel) -> Runner {
        Runner { limits: self.options.limits, cancel: cancel.clone(), cache: self.cache.clone() }
    }

    /// As [`Self::read`], but a file past the limit is refused before it takes any memory.
    pub fn open(&self, path: &Path) -> Result<Document, ReadError> {
        let file = File::open(path)?;
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        self.read(Some(path), file)
    }

    /// As [`Document::read`], and also LLVM bitcode, through the backend's llvm-dis.
    pub fn read(&self, path: Option<&Path>, reader: impl Read) -> Result<Document, ReadError> {
        let bitcode = match Document::read(path, reader) {
            Err(ReadError::Bitcode(bitcode)) => bitcode,
            other => return other,
        };
        let disassemble = || {
            Ok::<_, Error>(self.runner(&Cancel::default()).disassemble(self.compiler()?, &bitcode)?)
        };
        let text = disassemble()
            .unwrap_or_else(|error| Err(error.to_string()))
            .map_err(ReadError::Disassembler)?;
        Ok(Document::disassembly(path, Language::Ir, &text, None))
    }

    pub fn analyze(self: &Arc<Self>, document: Arc<Document>) -> Result<Analysis, Error> {
        let config = Config::nearest(document.path.as_deref())?;
        let tool = if document.language() == Language::Ir { "llc" } else { "spirv-as" };
        let count = document.run_lines().invocations(tool).count();
        if let Some(number) = self.options.run_line.filter(|&number| number > count) {
            return Err(Error::NoSuchRunLine { number, tool, count });
        }
        Ok(Analysis::new(self.clone(), document, Arc::new(config), None))
    }

    /// For when `spirv-lens.toml` cannot be read, and navigation should work all the same.
    pub fn analyze_unconfigured(self: &Arc<Self>, document: Arc<Document>) -> Analysis {
        Analysis::new(self.clone(), document, Arc::default(), None)
    }
}

impl Options {
    pub fn chosen(&self, program: Program) -> Option<&Path> {
        match program {
            Program::Llc => self.llc.as_deref(),
            Program::SpirvAs => self.spirv_as.as_deref(),
            Program::SpirvVal => self.spirv_val.as_deref(),
            _ => None,
        }
    }
}

impl Error {
    /// Whether there is only no tool to ask, which leaves the built-in tier.
    pub fn means_no_backend(&self) -> bool {
        matches!(
            self,
            Self::Tool(_) | Self::BackendOff | Self::PastLimit { .. } | Self::ForeignTarget(_)
        )
    }

    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Backend(spirv_lens_backend::Error::Cancelled))
    }
}
