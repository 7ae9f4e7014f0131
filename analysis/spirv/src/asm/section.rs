//! Where in a module an instruction belongs.

use super::instruction::Inst;
use crate::grammar::Op;

/// The parts of a module, in the order that the specification gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Processes,
    Annotations,
    Declarations,
    Functions,
}

impl Inst<'_> {
    /// The one part of the module that it may stand in. `None` if it may stand in several, or that
    /// is not known.
    pub fn section(self) -> Option<Section> {
        let opcode = self.opcode()?;
        let section = match opcode.op? {
            Op::Capability | Op::ConditionalCapabilityINTEL => Section::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Section::Extensions,
            Op::ExtInstImport => Section::Imports,
            Op::MemoryModel => Section::MemoryModel,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Section::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Section::ExecutionModes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
            Op::Name | Op::MemberName => Section::Names,
            Op::ModuleProcessed => Section::Processes,
            Op::Variable | Op::UntypedVariableKHR if !self.in_function() => Section::Declarations,
            Op::Variable | Op::UntypedVariableKHR | Op::Undef => return None,
            _ => section_of_class(opcode.class)?,
        };
        Some(section)
    }
}

/// `class` is the grammar's name for a group of opcodes.
fn section_of_class(class: &str) -> Option<Section> {
    match class {
        "Annotation" => Some(Section::Annotations),
        "Type-Declaration" | "Constant-Creation" => Some(Section::Declarations),
        "Function"
        | "Control-Flow"
        | "Memory"
        | "Arithmetic"
        | "Conversion"
        | "Composite"
        | "Bit"
        | "Atomic"
        | "Relational_and_Logical" => Some(Section::Functions),
        _ => None,
    }
}
