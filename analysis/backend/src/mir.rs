//! Reads the machine IR that llc prints with `-print-before` and `-print-after`.

use spirv_lens_spirv::{Op, grammar};

/// Prints machine IR after each pass that changes it. That is written in one piece, and so is three
/// times as fast as `-print-after`, which makes a system call for each word.
pub(crate) const PRINT_CHANGED: &str = "-print-changed=quiet";

pub(crate) const FUNCTION_START: &str = "# Machine code for function ";
pub(crate) const FUNCTION_END: &str = "# End machine code";
pub(crate) const BLOCK_START: &str = "bb.";
/// Our stand-in opcode for the start of a block.
const LABEL: &str = "bb";

pub(crate) struct Function<'a> {
    /// Empty for an unnamed function.
    pub name: &'a str,
    /// The start of each block counts as an instruction, as `OpLabel` does in SPIR-V.
    pub instructions: Vec<Instruction<'a>>,
}

pub(crate) struct Instruction<'a> {
    /// The first register that it defines, such as `%9`.
    pub register: Option<&'a str>,
    pub opcode: &'a str,
    /// The line of its debug location. In a tagged module, that tells the IR instruction.
    pub tag: Option<u32>,
}

/// The functions that `dump` has in full.
pub(crate) fn functions(dump: &str) -> Vec<Function<'_>> {
    let mut functions = Vec::new();
    let mut open: Option<Function> = None;
    for line in dump.lines() {
        if let Some(rest) = line.strip_prefix(FUNCTION_START) {
            // Its properties follow the name, as in `scale: IsSSA, TracksLiveness`.
            let name = rest.rsplit_once(": ").map_or(rest, |(name, _)| name);
            open = Some(Function { name, instructions: Vec::new() });
        } else if line.starts_with(FUNCTION_END) {
            functions.extend(open.take());
        } else if let Some(function) = &mut open {
            function.instructions.extend(read_body_line(line));
        }
    }
    functions
}

fn read_body_line(line: &str) -> Option<Instruction<'_>> {
    if line.starts_with(BLOCK_START) {
        return Some(Instruction { register: None, opcode: LABEL, tag: None });
    }
    Instruction::parse(line.strip_prefix("  ")?)
}

impl<'a> Instruction<'a> {
    /// Reads `%9:iid(s32) = nsw G_ADD %1, %2, debug-location !7; :12`, from a dump or from an error
    /// message.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (register, operation) = match text.split_once(" = ") {
            Some((results, operation)) if text.starts_with('%') => {
                (results.split([':', '(', ',']).next(), operation)
            }
            _ => (None, text),
        };
        Some(Self { register, opcode: read_opcode(operation)?, tag: read_tag(operation) })
    }

    /// The SPIR-V opcode that this is printed as, if it has been selected.
    pub fn op(&self) -> Option<Op> {
        match self.opcode {
            LABEL => Some(Op::Label),
            "PHI" | "G_PHI" => Some(Op::Phi),
            opcode => spirv_opcode(opcode),
        }
    }
}

/// The first capitalised word, which may follow flags such as `nsw`. `None` for a line that is no
/// instruction, such as `successors: %bb.1`.
fn read_opcode(operation: &str) -> Option<&str> {
    operation
        .split(' ')
        .take_while(|word| !word.starts_with('%') && !word.ends_with(':'))
        .find(|word| word.starts_with(|first: char| first.is_ascii_uppercase()))
}

/// 12 for `… debug-location !7; :12`.
fn read_tag(operation: &str) -> Option<u32> {
    let (_, location) = operation.rsplit_once("debug-location ")?;
    let (_, line_and_more) = location.rsplit_once("; :")?;
    line_and_more.split([':', ' ']).next()?.parse().ok()
}

/// The backend has variants of many opcodes: `OpStrictFDivV` is printed as `OpFDiv`. So this looks
/// for the longest opcode that the name starts with.
pub fn spirv_opcode(variant: &str) -> Option<Op> {
    let name = variant.strip_prefix("Op")?;
    let name = name.strip_prefix("Strict").unwrap_or(name);
    let longest = (1..=name.len()).rev().find_map(|end| grammar::opcode_named(name.get(..end)?))?;
    Op::from_u32(longest.number)
}
