use std::io::{self, Read};
use std::path::{Path, PathBuf};

use spirv_lens_base::{Edit, MAX_FILE_BYTES, Span};
use spirv_lens_llvm::{ItemId, Module};

use crate::Text;

/// One version of a file's text, parsed.
#[derive(Debug)]
pub struct Document {
    /// Where `spirv-lens.toml` is looked for. Standard input and untitled documents have none.
    pub path: Option<PathBuf>,
    text: Text,
    pub(crate) module: Module,
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is larger than {} MiB, which is the limit", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it is LLVM bitcode; turn it into text with llvm-dis")]
    Bitcode,
    #[error("it is a SPIR-V binary, not LLVM IR")]
    SpirvBinary,
    #[error("it is a binary file, not text")]
    Binary,
}

impl Document {
    pub fn new(path: Option<PathBuf>, text: &str) -> Self {
        let (module, text) = rayon::join(|| Module::parse(text), || Text::new(text));
        Self { path, text, module }
    }

    /// Reads UTF-8, or what a byte-order mark announces.
    pub fn read(path: Option<&Path>, reader: impl Read) -> Result<Self, ReadError> {
        let mut bytes = Vec::new();
        reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        match bytes.as_slice() {
            _ if bytes.len() as u64 > MAX_FILE_BYTES => return Err(ReadError::TooLarge),
            [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => return Err(ReadError::Bitcode),
            [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] => return Err(ReadError::SpirvBinary),
            _ => {}
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        if text.contains('\0') {
            return Err(ReadError::Binary);
        }
        Ok(Self::new(path.map(Path::to_owned), &text))
    }

    /// The document after the text of `span` is replaced. Only the items that the edit touches are parsed again.
    pub fn edited(&self, span: Span, replacement: &str) -> Self {
        Self {
            path: self.path.clone(),
            text: self.text.replaced(span, replacement),
            module: self.module.edited(span, replacement),
        }
    }

    /// `edits` are in order and do not overlap.
    pub fn with_edits(&self, edits: Vec<Edit>) -> Self {
        let text = edits.iter().rev().fold(self.text.clone(), |text, edit| text.replaced(edit.span, &edit.text));
        Self::new(self.path.clone(), &text.to_string())
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Where the text starts, after the byte-order mark that an editor may have left in it.
    pub(crate) fn start(&self) -> u32 {
        if self.module[ItemId(0)].text.starts_with('\u{FEFF}') { 3 } else { 0 }
    }
}
