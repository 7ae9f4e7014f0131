use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use spirv_lens_base::{Edit, MAX_FILE_BYTES, Span};
use spirv_lens_llvm::Module;
use spirv_lens_spirv::asm::{self, Assembly};
use spirv_lens_spirv::{Binary, DecodeError};

use crate::Text;
use spirv_lens_lit::RunLines;

/// One version of a file's text, parsed.
#[derive(Debug)]
pub struct Document {
    /// Where `spirv-lens.toml` is looked for. Standard input and untitled documents have none.
    pub path: Option<PathBuf>,
    text: Text,
    pub(crate) syntax: Syntax,
    /// The bytes of a `.spv` file, whose disassembly the text is.
    binary: Option<Arc<[u8]>>,
    is_disassembly: bool,
}

#[derive(Debug)]
pub(crate) enum Syntax {
    Ir(Module),
    Assembly(Assembly),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Ir,
    Assembly,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is larger than {} MiB, which is the limit", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it is LLVM bitcode; turn it into text with llvm-dis")]
    Bitcode(Vec<u8>),
    #[error("it is LLVM bitcode, and llvm-dis cannot turn it into text: {0}")]
    Disassembler(String),
    #[error(transparent)]
    Spirv(#[from] DecodeError),
    #[error("it is a binary file, not text")]
    Binary,
}

impl Language {
    /// By the file's extension, in any case.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ll" => Some(Self::Ir),
            "spvasm" | "spv" => Some(Self::Assembly),
            _ => None,
        }
    }

    /// By the extension, or else by how the text starts.
    pub fn of(path: Option<&Path>, text: &str) -> Self {
        path.and_then(Self::of_path)
            .unwrap_or_else(|| if asm::is_assembly(text) { Self::Assembly } else { Self::Ir })
    }
}

impl Document {
    pub fn new(path: Option<PathBuf>, language: Language, text: &str) -> Self {
        let parse = || match language {
            Language::Ir => Syntax::Ir(Module::parse(text)),
            Language::Assembly => Syntax::Assembly(Assembly::parse(text)),
        };
        let (syntax, text) = rayon::join(parse, || Text::new(text));
        Self { path, text, syntax, binary: None, is_disassembly: false }
    }

    /// Reads a SPIR-V binary, or text in UTF-8 or in what a byte-order mark announces.
    pub fn read(path: Option<&Path>, reader: impl Read) -> Result<Self, ReadError> {
        let mut bytes = Vec::new();
        reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        let is_named_binary = path
            .and_then(Path::extension)
            .is_some_and(|extension| extension.eq_ignore_ascii_case("spv"));
        match bytes.as_slice() {
            _ if bytes.len() as u64 > MAX_FILE_BYTES => return Err(ReadError::TooLarge),
            [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => {
                return Err(ReadError::Bitcode(bytes));
            }
            [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] => {
                return Self::disassemble(path, bytes);
            }
            _ if is_named_binary => return Err(DecodeError::NotSpirv.into()),
            _ => {}
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        if text.contains('\0') {
            return Err(ReadError::Binary);
        }
        Ok(Self::new(path.map(Path::to_owned), Language::of(path, &text), &text))
    }

    fn disassemble(path: Option<&Path>, bytes: Vec<u8>) -> Result<Self, ReadError> {
        let text = asm::format(&Assembly::parse(&Binary::decode(&bytes)?.disassemble()), "\n");
        Ok(Self::disassembly(path, Language::Assembly, &text, Some(bytes)))
    }

    pub(crate) fn disassembly(
        path: Option<&Path>,
        language: Language,
        text: &str,
        spirv: Option<Vec<u8>>,
    ) -> Self {
        Self {
            binary: spirv.map(Into::into),
            is_disassembly: true,
            ..Self::new(path.map(Path::to_owned), language, text)
        }
    }

    /// Whether the file is a binary. Its text is then ours, and there is nothing to edit.
    pub fn is_disassembly(&self) -> bool {
        self.is_disassembly
    }

    pub(crate) fn run_lines(&self) -> RunLines<'_> {
        match &self.syntax {
            Syntax::Ir(module) => RunLines::new(module.texts_with_run_lines()),
            Syntax::Assembly(module) => RunLines::new(module.texts_with_run_lines()),
        }
    }

    /// The document after the text of `span` is replaced. Only what the edit touches is parsed
    /// again.
    pub fn edited(&self, span: Span, replacement: &str) -> Self {
        let syntax = match &self.syntax {
            Syntax::Ir(module) => Syntax::Ir(module.edited(span, replacement)),
            Syntax::Assembly(module) => Syntax::Assembly(module.edited(span, replacement)),
        };
        Self {
            path: self.path.clone(),
            text: self.text.replaced(span, replacement),
            syntax,
            binary: None,
            is_disassembly: self.is_disassembly,
        }
    }

    /// `edits` are in order and do not overlap.
    pub fn with_edits(&self, edits: Vec<Edit>) -> Self {
        let text = edits
            .iter()
            .rev()
            .fold(self.text.clone(), |text, edit| text.replaced(edit.span, &edit.text));
        Self::new(self.path.clone(), self.language(), &text.to_string())
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn language(&self) -> Language {
        match self.syntax {
            Syntax::Ir(_) => Language::Ir,
            Syntax::Assembly(_) => Language::Assembly,
        }
    }

    pub fn binary(&self) -> Option<&[u8]> {
        self.binary.as_deref()
    }

    /// The text as spirv-dis would lay it out. `None` for IR.
    pub fn formatted(&self) -> Option<String> {
        let Syntax::Assembly(module) = &self.syntax else { return None };
        Some(asm::format(module, self.text.line_break()))
    }

    /// Where the text starts, after the byte-order mark that an editor may have left in it.
    pub(crate) fn start(&self) -> u32 {
        if self.text.starts_with('\u{FEFF}') { 3 } else { 0 }
    }
}
