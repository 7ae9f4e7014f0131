//! Turns a file's bytes into a document.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use spirv_lens_base::MAX_FILE_BYTES;
use spirv_lens_spirv::asm::{self, Assembly};
use spirv_lens_spirv::{Binary, DecodeError};

use super::parsed::{Document, Language};

/// Plain, and in the wrapper that Darwin uses.
const BITCODE_MAGIC: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];
/// In both byte orders.
const SPIRV_MAGIC: [&[u8]; 2] = [b"\x03\x02\x23\x07", b"\x07\x23\x02\x03"];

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

impl Document {
    /// Reads a SPIR-V binary, or text in UTF-8 or in what a byte-order mark announces.
    pub fn read(path: Option<&Path>, reader: impl Read) -> Result<Self, ReadError> {
        Self::of_bytes(path, bytes_of(reader, 0)?)
    }

    pub(crate) fn of_bytes(path: Option<&Path>, bytes: Vec<u8>) -> Result<Self, ReadError> {
        if BITCODE_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
            return Err(ReadError::Bitcode(bytes));
        }
        if SPIRV_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
            let assembly = Assembly::parse(&Binary::decode(&bytes)?.disassemble());
            let text = asm::format(&assembly, "\n");
            return Ok(Self::disassembly(path, Language::Assembly, &text, Some(bytes)));
        }
        let extension = path.and_then(Path::extension);
        if extension.is_some_and(|extension| extension.eq_ignore_ascii_case("spv")) {
            return Err(DecodeError::NotSpirv.into());
        }
        let text = text_of(&bytes)?;
        Ok(Self::new(path.map(Path::to_owned), Language::of(path, &text), &text))
    }
}

/// The text of a source file, which is decoded as any other.
pub fn read_source(path: &Path) -> Result<String, ReadError> {
    Ok(text_of(&bytes_of(File::open(path)?, 0)?)?.into_owned())
}

/// `expected` is how many there will be, as far as that is known.
pub(crate) fn bytes_of(reader: impl Read, expected: u64) -> Result<Vec<u8>, ReadError> {
    if expected > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if memchr::memchr(0, text.as_bytes()).is_some() { Err(ReadError::Binary) } else { Ok(text) }
}
