//! One version of a file, in either language.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use spirv_lens_base::{Diagnostic, Edit, Span};
use spirv_lens_lit::Script;
use spirv_lens_llvm::Module;
use spirv_lens_spirv::asm::{self, Assembly};

use super::compilation::Compilation;
use super::text::Text;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// One version of a file's text, parsed.
#[derive(Debug)]
pub struct Document {
    /// Where `spirv-lens.toml` is looked for. Standard input and untitled documents have none.
    pub path: Option<PathBuf>,
    /// Made when it is first needed. Checking a file without faults never needs it.
    text: OnceLock<Text>,
    pub(crate) syntax: Syntax,
    /// The bytes of a `.spv` file, whose disassembly the text is.
    binary: Option<Arc<[u8]>>,
    is_disassembly: bool,
    /// The source file that clang has made the text of.
    compilation: Option<Arc<Compilation>>,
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
        match path.and_then(Self::of_path) {
            Some(language) => language,
            None if asm::is_assembly(text) => Self::Assembly,
            None => Self::Ir,
        }
    }
}

impl Document {
    pub fn new(path: Option<PathBuf>, language: Language, text: &str) -> Self {
        let syntax = match language {
            Language::Ir => Syntax::Ir(Module::parse(text)),
            Language::Assembly => Syntax::Assembly(Assembly::parse(text)),
        };
        let text = OnceLock::new();
        Self { path, text, syntax, binary: None, is_disassembly: false, compilation: None }
    }

    /// The `text` of a binary file. `spirv` is that file, unless it is bitcode.
    pub(crate) fn disassembly(
        path: Option<&Path>,
        language: Language,
        text: &str,
        spirv: Option<Vec<u8>>,
    ) -> Self {
        let document = Self::new(path.map(Path::to_owned), language, text);
        Self { binary: spirv.map(Into::into), is_disassembly: true, ..document }
    }

    /// The `ir` of the source file at `path`.
    pub(crate) fn compiled(path: &Path, ir: &str, compilation: Compilation) -> Self {
        let document = Self::disassembly(Some(path), Language::Ir, ir, None);
        Self { compilation: Some(Arc::new(compilation)), ..document }
    }

    pub(crate) fn with_remarks(mut self, remarks: Vec<Diagnostic>) -> Self {
        if let Some(compilation) = &mut self.compilation {
            Arc::make_mut(compilation).remarks = remarks;
        }
        self
    }

    /// `None` unless the file is a source, and the text is what clang has made of it.
    #[doc(hidden)]
    pub fn compilation(&self) -> Option<&Compilation> {
        self.compilation.as_deref()
    }

    /// Whether the file is a binary or a source. Its text is then ours, and there is nothing to edit.
    pub fn is_disassembly(&self) -> bool {
        self.is_disassembly
    }

    pub(crate) fn script(&self) -> Script {
        match &self.syntax {
            Syntax::Ir(module) => Script::new(module.texts_with_run_lines()),
            Syntax::Assembly(module) => Script::new(module.texts_with_run_lines()),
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
            text: self.text().replaced(span, replacement).into(),
            syntax,
            binary: None,
            is_disassembly: self.is_disassembly,
            compilation: self.compilation.clone(),
        }
    }

    /// `edits` are in order and do not overlap.
    pub fn with_edits(&self, edits: Vec<Edit>) -> Self {
        let mut text = self.text().clone();
        // From the end, so that the spans of the others stay right.
        for edit in edits.iter().rev() {
            text = text.replaced(edit.span, &edit.text);
        }
        Self::new(self.path.clone(), self.language(), &text.to_string())
    }

    pub fn text(&self) -> &Text {
        self.text.get_or_init(|| match &self.syntax {
            Syntax::Ir(module) => Text::of_parts(module.pieces().0.iter().map(|it| &*it.text)),
            Syntax::Assembly(module) => {
                Text::of_parts(module.pieces().0.iter().map(|it| &*it.text))
            }
        })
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
        Some(asm::format(module, self.text().line_break()))
    }

    /// Where the text starts, after the byte-order mark that an editor may have left in it.
    pub(crate) fn start(&self) -> u32 {
        if self.text().starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() as u32 } else { 0 }
    }
}
