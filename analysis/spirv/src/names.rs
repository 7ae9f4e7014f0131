//! Readable names for ids.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Binary, Id, Instruction, Op, Operand};

/// Longer names made up from types read worse than the number that they replace.
const LONGEST_DERIVED_NAME: usize = 48;

/// A name for each id that has a better one than its number. Names are unique within a function, as
/// they are in IR.
#[derive(Debug, Default)]
pub struct Names(FxHashMap<Id, String>);

impl Names {
    /// `suggest` may name the result of the instruction at an index. `OpName`s, types and constants
    /// name the rest.
    pub fn new(binary: &Binary, suggest: impl Fn(usize) -> Option<String>) -> Self {
        Self::build(binary, suggest, false)
    }

    /// Names that spirv-as would read: unique in the module, and of ASCII letters, digits and `_`.
    pub fn for_assembly(binary: &Binary) -> Self {
        Self::build(binary, |_| None, true)
    }

    fn build(binary: &Binary, suggest: impl Fn(usize) -> Option<String>, is_strict: bool) -> Self {
        let mut names = Self::default();
        let (mut module, mut function) = (Scope::default(), Scope::default());
        let mut in_function = false;
        for (index, instruction) in binary.instructions.iter().enumerate() {
            if instruction.is(Op::FunctionEnd) {
                (function, in_function) = (Scope::default(), false);
            }
            if let Some(id) = instruction.result
                && let Some(name) =
                    (binary.name(id).filter(|name| !name.is_empty()).map(str::to_owned))
                        .or_else(|| suggest(index))
                        .or_else(|| {
                            names
                                .derive(binary, instruction)
                                .filter(|name| name.len() <= LONGEST_DERIVED_NAME)
                        })
            {
                let name = sanitize(&name, is_strict);
                let unique = if in_function {
                    function.claim(name, &module)
                } else {
                    module.claim(name, &function)
                };
                names.0.insert(id, unique);
            }
            in_function |= instruction.is(Op::Function) && !is_strict;
        }
        names
    }

    /// Without the `%`.
    pub fn get(&self, id: Id) -> String {
        self.0.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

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
            Op::TypeArray => Some(format!(
                "arr{}_{}",
                binary.definition(instruction.id(1)?)?.integer(0)?,
                operand(0)?
            )),
            Op::TypeRuntimeArray => Some(format!("arr_{}", operand(0)?)),
            Op::TypePointer => Some(format!("ptr_{}_{}", instruction.enumerant(0)?, operand(1)?)),
            Op::TypeFunction => Some(format!("fn_{}", operand(0)?)),
            Op::ConstantTrue => Some("true".to_owned()),
            Op::ConstantFalse => Some("false".to_owned()),
            Op::ConstantNull => {
                let is_number = matches!(
                    binary.definition(instruction.result_type?)?.op()?,
                    Op::TypeInt | Op::TypeFloat
                );
                constant(if is_number { "0" } else { "null" })
            }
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

#[derive(Default)]
struct Scope {
    taken: FxHashSet<String>,
    /// The last suffix given to each name.
    suffixes: FxHashMap<String, u32>,
}

impl Scope {
    fn claim(&mut self, name: String, other: &Self) -> String {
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

/// Keeps a name to one token that cannot be taken for a raw id.
fn sanitize(name: &str, is_strict: bool) -> String {
    let is_kept =
        |c: char| c.is_ascii_alphanumeric() || !is_strict && (c.is_alphanumeric() || c == '.');
    let lead = name.starts_with(|first: char| first.is_ascii_digit()).then_some('_');
    lead.into_iter().chain(name.chars().map(|c| if is_kept(c) { c } else { '_' })).collect()
}
