//! The capabilities, extensions and versions that an instruction needs.

use std::sync::LazyLock;

use crate::grammar::{self, Needs};
use crate::{Instruction, Op, Operand};

impl Instruction {
    /// What the opcode, the enumerants and the widths of a type ask for.
    pub fn requirements(&self) -> Vec<&'static Needs> {
        let mut requirements =
            Vec::from_iter(grammar::opcode(self.opcode.into()).map(|opcode| &opcode.needs));
        for operand in &self.operands {
            match operand {
                Operand::Opcode(opcode) => requirements.push(&opcode.needs),
                Operand::Enumerant(enumeration, value) => {
                    requirements.extend(enumeration.parts(*value).map(|each| &each.needs))
                }
                _ => {}
            }
        }
        requirements.extend(self.op().and_then(|op| {
            width_needs(op, self.integer(usize::from(op == Op::TypeVector))?, self.operands.len())
        }));
        requirements.retain(|needs| !needs.is_nothing());
        requirements
    }
}

/// What a scalar type of `width` bits, or a vector of that many components, needs. The first
/// capability is the usual one.
///
/// These rules are in the specification's text, and not in its grammar.
pub fn width_needs(op: Op, width: u64, operand_count: usize) -> Option<&'static Needs> {
    const STORAGE_8: &str =
        "StorageBuffer8BitAccess StoragePushConstant8 WorkgroupMemoryExplicitLayout8BitAccessKHR";
    const STORAGE_16: &str = "StorageBuffer16BitAccess StoragePushConstant16 StorageInputOutput16 WorkgroupMemoryExplicitLayout16BitAccessKHR";
    static NEEDS: LazyLock<[Needs; 8]> = LazyLock::new(|| {
        let lists: [&[&str]; 8] = [
            &["Int8", STORAGE_8],
            &["Int16", STORAGE_16],
            &["Int64"],
            &["Int4TypeINTEL ArbitraryPrecisionIntegersALTERA"],
            &["ArbitraryPrecisionIntegersALTERA"],
            &["Float16 Float16Buffer", STORAGE_16],
            &["Float64"],
            &["Vector16 LongVectorEXT"],
        ];
        lists.map(|list| Needs {
            capabilities: list.iter().flat_map(|names| names.split(' ')).collect(),
            ..Needs::default()
        })
    });
    let index = match (op, width) {
        (Op::TypeInt, 8) => 0,
        (Op::TypeInt, 16) => 1,
        (Op::TypeInt, 32) => return None,
        (Op::TypeInt, 64) => 2,
        (Op::TypeInt, 4) => 3,
        (Op::TypeInt, _) => 4,
        // An encoding, such as bfloat16, has a capability of its own.
        (Op::TypeFloat, 16) if operand_count == 1 => 5,
        (Op::TypeFloat, 64) => 6,
        (Op::TypeVector, 8 | 16) => 7,
        _ => return None,
    };
    Some(&NEEDS[index])
}
