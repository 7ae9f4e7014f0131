use std::io::{self, Read};
use std::path::{Path, PathBuf};

use spirv_lens_base::{LineIndex, MAX_FILE_BYTES, Position, Span};
use spirv_lens_llvm::Module;

/// One version of a file's text, parsed.
#[derive(Debug)]
pub struct Document {
    /// Where `spirv-lens.toml` is looked for. Standard input and untitled documents have none.
    pub path: Option<PathBuf>,
    text: String,
    lines: LineIndex,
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
    pub fn new(path: Option<PathBuf>, text: String) -> Self {
        Self { path, lines: LineIndex::new(&text), module: Module::parse(&text), text }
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
        Ok(Self::new(path.map(Path::to_owned), text.into_owned()))
    }

    /// The document after the text of `span` is replaced. Only the items that the edit touches are parsed again.
    pub fn edited(&self, span: Span, replacement: &str) -> Self {
        let text = [&self.text[..span.start as usize], replacement, &self.text[span.end as usize..]].concat();
        Self { path: self.path.clone(), lines: LineIndex::new(&text), module: self.module.edited(span, &text), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn position(&self, offset: u32) -> Position {
        self.lines.position(&self.text, offset)
    }

    /// The line, from 1, that holds `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.lines.line(offset)
    }

    /// A line, counted from 1, without its line break.
    pub fn line_span(&self, line: u32) -> Span {
        self.lines.line_span(&self.text, line)
    }

    pub fn line_text(&self, line: u32) -> &str {
        &self.text[self.line_span(line).range()]
    }
}
