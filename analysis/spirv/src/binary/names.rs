//! Readable names for ids, and the disassembly that uses them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction::{Id, Instruction, Operand};
use super::module::Binary;
use crate::grammar::Op;

/// Longer names made up from types read worse than the number that they replace.
const LONGEST_DERIVED_NAME: usize = 48;

/// A name for each id that has a better one than its number. Names are unique within a function, as
/// they are in IR.
#[derive(Debug, Default)]
pub struct Names(FxHashMap<Id, String>);

/// Who the names are for.
#[derive(Clone, Copy, PartialEq)]
enum Audience {
    People,
    Assembler,
}

impl Binary {
    /// Assembly with the header and the names that spirv-dis would give it, one instruction to a
    /// line.
    pub fn disassemble(&self) -> String {
        let names = Names::for_assembly(self);
        let mut text = format!("; SPIR-V\n; Version: {}\n", self.version);
        for instruction in &self.instructions {
            text += &instruction.text(|id| names.get(id));
            text.push('\n');
        }
        text
    }

    /// What [`Self::disassemble`] calls `id`, without the `%`.
    pub(super) fn assembly_name(&self, id: Id) -> String {
        let names = self.assembly_names.0.get_or_init(|| Names::for_assembly(self).0);
        name_or_number(names, id)
    }
}

impl Names {
    /// `suggest` may name the result of the instruction at an index. `OpName`s, types and constants
    /// name the rest.
    pub fn new(binary: &Binary, suggest: impl Fn(usize) -> Option<String>) -> Self {
        Self::build(binary, suggest, Audience::People)
    }

    /// Names that spirv-as would read: unique in the module, and of ASCII letters, digits and `_`.
    pub fn for_assembly(binary: &Binary) -> Self {
        Self::build(binary, |_| None, Audience::Assembler)
    }

    /// Without the `%`.
    pub fn get(&self, id: Id) -> String {
        name_or_number(&self.0, id)
    }

    fn build(
        binary: &Binary,
        suggest: impl Fn(usize) -> Option<String>,
        audience: Audience,
    ) -> Self {
        let mut names = Self::default();
        let mut module = Scope::default();
        let mut function = Scope::default();
        let mut is_local = false;
        for (index, instruction) in binary.instructions.iter().enumerate() {
            if instruction.is(Op::FunctionEnd) {
                function = Scope::default();
                is_local = false;
            }
            if let Some(id) = instruction.result
                && let Some(name) = names.choose(binary, instruction, || suggest(index))
            {
                let name = sanitize(&name, audience);
                let unique = if is_local {
                    function.reserve(name, &module)
                } else {
                    module.reserve(name, &function)
                };
                names.0.insert(id, unique);
            }
            // The assembler has one scope for the whole module.
            is_local |= instruction.is(Op::Function) && audience == Audience::People;
        }
        names
    }

    /// The `OpName`, or else the suggestion, or else a name that is made up.
    fn choose(
        &self,
        binary: &Binary,
        instruction: &Instruction,
        suggest: impl Fn() -> Option<String>,
    ) -> Option<String> {
        if let Some(name) = binary.name(instruction.result?)
            && !name.is_empty()
        {
            return Some(name.to_owned());
        }
        if let Some(name) = suggest() {
            return Some(name);
        }
        self.derive(binary, instruction).filter(|name| name.len() <= LONGEST_DERIVED_NAME)
    }

    /// A name that says what a type or a constant is, such as `v4f32` or `i32_7`.
    fn derive(&self, binary: &Binary, instruction: &Instruction) -> Option<String> {
        let operand = |index: usize| Some(self.get(instruction.id(index)?));
        let constant =
            |value: &str| Some(format!("{}_{value}", self.get(instruction.result_type?)));
        match instruction.op()? {
            Op::ExtInstImport => instruction.string(0).map(str::to_owned),
            Op::TypeInt => Some(format!("i{}", instruction.integer(0)?)),
            Op::TypeFloat if instruction.enumerant(1) == Some("BFloat16KHR") => {
                Some("bf16".to_owned())
            }
            Op::TypeFloat => Some(format!("f{}", instruction.integer(0)?)),
            Op::TypeVector => Some(format!("v{}{}", instruction.integer(1)?, operand(0)?)),
            Op::TypeArray => {
                let length = binary.definition(instruction.id(1)?)?.integer(0)?;
                Some(format!("arr{length}_{}", operand(0)?))
            }
            Op::TypeRuntimeArray => Some(format!("arr_{}", operand(0)?)),
            Op::TypePointer => Some(format!("ptr_{}_{}", instruction.enumerant(0)?, operand(1)?)),
            Op::TypeFunction => Some(format!("fn_{}", operand(0)?)),
            Op::ConstantTrue => Some("true".to_owned()),
            Op::ConstantFalse => Some("false".to_owned()),
            Op::ConstantNull => match binary.definition(instruction.result_type?)?.op()? {
                Op::TypeInt | Op::TypeFloat => constant("0"),
                _ => constant("null"),
            },
            Op::Undef => constant("undef"),
            Op::ConstantComposite => constant("const"),
            Op::Constant => match instruction.operands.first()? {
                Operand::Number(number) => constant(&number.to_string().replace('-', "n")),
                _ => None,
            },
            _ => instruction.opcode_name().strip_prefix("OpType").map(str::to_lowercase),
        }
    }
}

fn name_or_number(names: &FxHashMap<Id, String>, id: Id) -> String {
    names.get(&id).cloned().unwrap_or_else(|| id.to_string())
}

/// The names of a module, or of one function.
#[derive(Default)]
struct Scope {
    taken: FxHashSet<String>,
    /// The last suffix given to each name.
    suffixes: FxHashMap<String, u32>,
}

impl Scope {
    /// Takes the first of `name`, `name_1`, `name_2` and so on that is free here and in `other`.
    fn reserve(&mut self, name: String, other: &Self) -> String {
        let mut unique = name.clone();
        while self.taken.contains(&unique) || other.taken.contains(&unique) {
            let suffix = self.suffixes.entry(name.clone()).or_default();
            *suffix += 1;
            unique = format!("{name}_{suffix}");
        }
        self.taken.insert(unique.clone());
        unique
    }
}

/// Keeps a name to one token that cannot be taken for the number of an id.
fn sanitize(name: &str, audience: Audience) -> String {
    let is_kept = |character: char| match audience {
        Audience::People => character.is_alphanumeric() || character == '.',
        Audience::Assembler => character.is_ascii_alphanumeric(),
    };
    let mut token = name.replace(|character| !is_kept(character), "_");
    if token.starts_with(|first: char| first.is_ascii_digit()) {
        token.insert(0, '_');
    }
    token
}
