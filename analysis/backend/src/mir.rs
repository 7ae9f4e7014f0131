//! Reads the machine IR that llc prints with `-print-before` and `-print-after`.

use spirv_lens_spirv::{Op, grammar};

pub(crate) struct Function<'a> {
    pub name: &'a str,
    /// With a `bb` for the start of each block.
    pub instructions: Vec<Instruction<'a>>,
}

pub(crate) struct Instruction<'a> {
    /// The first register that it defines, such as `%9`.
    pub register: Option<&'a str>,
    pub opcode: &'a str,
    /// The line of its debug location.
    pub tag: Option<u32>,
}

const BLOCK: &str = "bb";

pub(crate) fn functions(dump: &str) -> Vec<Function<'_>> {
    let mut functions = Vec::new();
    let mut open: Option<Function> = None;
    for line in dump.lines() {
        if let Some(rest) = line.strip_prefix("# Machine code for function ") {
            open = Some(Function {
                name: rest.rsplit_once(": ").map_or(rest, |(name, _)| name),
                instructions: Vec::new(),
            });
        } else if line.starts_with("# End machine code") {
            functions.extend(open.take());
        } else if let Some(function) = &mut open {
            if line.starts_with("bb.") {
                function.instructions.push(Instruction {
                    register: None,
                    opcode: BLOCK,
                    tag: None,
                });
            } else {
                function.instructions.extend(line.strip_prefix("  ").and_then(Instruction::parse));
            }
        }
    }
    functions
}

impl<'a> Instruction<'a> {
    /// Reads `%9:iid(s32) = nsw G_ADD %1, %2, debug-location !7; :12`, or the same in an error
    /// message.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (results, rest) =
            text.split_once(" = ").filter(|_| text.starts_with('%')).unwrap_or(("", text));
        let mut words =
            rest.split(' ').take_while(|word| !word.starts_with('%') && !word.ends_with(':'));
        let opcode =
            words.find(|word| word.starts_with(|first: char| first.is_ascii_uppercase()))?;
        let location = rest
            .rsplit_once("debug-location ")
            .and_then(|(_, location)| location.rsplit_once("; :"));
        let tag = location.and_then(|(_, line)| line.split([':', ' ']).next()?.parse().ok());
        Some(Self {
            register: results.split([':', '(', ',']).next().filter(|name| !name.is_empty()),
            opcode,
            tag,
        })
    }

    /// The SPIR-V opcode that this is printed as. The backend has variants of many, such as
    /// `OpStrictFDivV`.
    pub fn op(&self) -> Option<Op> {
        match self.opcode {
            BLOCK => Some(Op::Label),
            "PHI" | "G_PHI" => Some(Op::Phi),
            opcode => {
                let name = opcode.strip_prefix("Op")?;
                let name = name.strip_prefix("Strict").unwrap_or(name);
                let longest = (1..=name.len())
                    .rev()
                    .find_map(|end| grammar::opcode_named(name.get(..end)?))?;
                Op::from_u32(longest.number)
            }
        }
    }
}
