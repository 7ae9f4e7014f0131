//! The capabilities and extensions that an instruction needs.

use crate::{Instruction, Op, Operand, grammar};

/// One thing about an instruction that has to be enabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// Any one of these will do.
    pub capabilities: &'static [&'static str],
    /// Any one of these will do, unless the module's version has the feature in its core.
    pub extensions: &'static [&'static str],
}

impl Instruction {
    /// What the opcode, the enumerants and the widths of a type ask for.
    pub fn requirements(&self) -> Vec<Requirement> {
        let of_opcode = |opcode: &'static grammar::Opcode| Requirement {
            capabilities: &opcode.capabilities,
            extensions: opcode.extensions,
        };
        let mut requirements: Vec<Requirement> =
            grammar::opcode(self.opcode.into()).map(of_opcode).into_iter().collect();
        for operand in &self.operands {
            match operand {
                Operand::Opcode(opcode) => requirements.push(of_opcode(opcode)),
                Operand::Enumerant(enumeration, value) => {
                    requirements.extend(enumeration.decode(*value).into_iter().flatten().map(|enumerant| {
                        Requirement { capabilities: &enumerant.capabilities, extensions: &enumerant.extensions }
                    }));
                }
                _ => {}
            }
        }
        requirements.push(Requirement { capabilities: self.width_capabilities(), extensions: &[] });
        requirements.retain(|needed| !needed.capabilities.is_empty() || !needed.extensions.is_empty());
        requirements
    }

    /// These rules are in the specification's text, and not in its grammar.
    fn width_capabilities(&self) -> &'static [&'static str] {
        match (self.op(), self.integer(0), self.integer(1)) {
            (Some(Op::TypeInt), Some(8), _) => &["Int8"],
            (Some(Op::TypeInt), Some(16), _) => &["Int16"],
            (Some(Op::TypeInt), Some(32), _) => &[],
            (Some(Op::TypeInt), Some(64), _) => &["Int64"],
            (Some(Op::TypeInt), Some(4), _) => &["Int4TypeINTEL", "ArbitraryPrecisionIntegersALTERA"],
            (Some(Op::TypeInt), ..) => &["ArbitraryPrecisionIntegersALTERA"],
            (Some(Op::TypeFloat), Some(16), _) if self.operands.len() == 1 => &["Float16", "Float16Buffer"],
            (Some(Op::TypeFloat), Some(64), _) => &["Float64"],
            (Some(Op::TypeVector), _, Some(8 | 16)) => &["Vector16"],
            _ => &[],
        }
    }
}
