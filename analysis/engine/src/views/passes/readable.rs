//! Gives the numbers in a dump their names: `OpTypePointer 5, %3` is `OpTypePointer CrossWorkgroup, %3`.

use std::borrow::Cow;

use spirv_lens_backend::spirv_opcode;
use spirv_lens_spirv::grammar::{self, Kind, Slot};

/// In the order of the numbers that the backend has for them, in its `InstructionSet`.
const EXTENDED_SETS: [&str; 4] = [
    "OpenCL.std",
    "GLSL.std.450",
    "SPV_AMD_shader_trinary_minmax",
    "NonSemantic.Shader.DebugInfo.100",
];
const NAMING_INTRINSIC: &str = "@llvm.spv.assign.name";

/// A line of IR or of machine IR. What is not understood stays as it is.
pub(super) fn readable(line: &str) -> Cow<'_, str> {
    let decoded =
        if line.contains(NAMING_INTRINSIC) { with_name(line) } else { with_enumerants(line) };
    decoded.map_or(Cow::Borrowed(line), Cow::Owned)
}

/// The intrinsic takes the value, and then its name as words.
fn with_name(line: &str) -> Option<String> {
    let (call, end) = line.strip_suffix(')').map_or((line, ""), |call| (call, ")"));
    let mut operands: Vec<&str> = call.split(", ").collect();
    let word = |operand: &&str| word_of(operand.strip_prefix("i32 ").unwrap_or(operand));
    let count = operands.iter().rev().map_while(word).count();
    let words = operands.split_off(operands.len() - count);
    let (name, used) = string_of(words.iter().filter_map(word))?;
    (used == count).then(|| format!("{}, {name}{end}", operands.join(", ")))
}

fn with_enumerants(line: &str) -> Option<String> {
    let start = line.find(" Op").map(|space| space + 1).or(line.starts_with("Op").then_some(0))?;
    let (name, operands) = line[start..].split_once(' ')?;
    let opcode = grammar::opcode(spirv_opcode(name)? as u32)?;
    let operands: Vec<&str> = operands.split(", ").collect();
    let decoded = match &operands[..] {
        [ty, set, number, rest @ ..] if name == "OpExtInst" => {
            let set = *EXTENDED_SETS.get(word_of(set)? as usize)?;
            let instruction = grammar::extended_opcode(set, word_of(number)?)?;
            let mut decoded = [ty, set, instruction.name].map(str::to_owned).to_vec();
            decoded.extend(decode(&instruction.operands, rest));
            decoded
        }
        _ => decode(&opcode.operands, &operands),
    };
    Some(format!("{}{name} {}", &line[..start], decoded.join(", ")))
}

/// The operands are in the order of the grammar's slots, but the result stands before the opcode.
fn decode(slots: &[Slot], mut operands: &[&str]) -> Vec<String> {
    let mut pending: Vec<Slot> = slots.iter().rev().copied().collect();
    pending.retain(|slot| slot.kind != Kind::Result);
    let mut decoded = Vec::new();
    while let (Some(slot), Some(&operand)) = (pending.pop(), operands.first()) {
        if slot.repeats {
            pending.push(slot);
        }
        let understood = match slot.kind {
            Kind::String => string_of(operands.iter().map_while(|operand| word_of(operand))),
            Kind::Enumeration(name) => enumerants_of(name, operand, &mut pending).zip(Some(1)),
            Kind::SpecConstantOpcode => {
                let opcode = word_of(operand).and_then(grammar::opcode);
                opcode.map(|opcode| (opcode.name.to_owned(), 1))
            }
            _ => Some((operand.to_owned(), 1)),
        };
        // Nothing tells which slots the further operands fill.
        let Some((text, count)) = understood else { break };
        decoded.push(text);
        operands = &operands[count..];
    }
    decoded.extend(operands.iter().map(|&operand| operand.to_owned()));
    decoded
}

/// Adds the slots that the value brings with it to the stack `pending`.
fn enumerants_of(enumeration: &str, operand: &str, pending: &mut Vec<Slot>) -> Option<String> {
    let parts = grammar::enumeration(enumeration)?.decode(word_of(operand)?)?;
    pending.extend(parts.iter().flat_map(|part| &part.parameters).rev());
    Some(parts.iter().map(|part| part.name).collect::<Vec<_>>().join("|"))
}

/// In quotes, with how many words it takes. Each has four bytes, the first in its low bits.
fn string_of(words: impl Iterator<Item = u32>) -> Option<(String, usize)> {
    let mut bytes = Vec::new();
    for (index, word) in words.enumerate() {
        for byte in word.to_le_bytes() {
            if byte == 0 {
                return Some((format!("{:?}", String::from_utf8(bytes).ok()?), index + 1));
            }
            bytes.push(byte);
        }
    }
    None
}

/// A word with its top bit set may be printed as a negative number.
fn word_of(operand: &str) -> Option<u32> {
    operand.parse().ok().or_else(|| operand.parse().ok().map(i32::cast_unsigned))
}

#[cfg(test)]
mod tests {
    use super::readable;

    #[test]
    fn numbers_get_their_names() {
        for (raw, decoded) in [
            (
                "%5:type = OpTypePointer 5, %4:type",
                "%5:type = OpTypePointer CrossWorkgroup, %4:type",
            ),
            ("OpName %0:iid(s64), 1852399981, 0", "OpName %0:iid(s64), \"main\""),
            ("OpEntryPoint 6, %7, 1886937459, 121, %9", "OpEntryPoint Kernel, %7, \"saxpy\", %9"),
            ("OpDecorate %1, 11, 28", "OpDecorate %1, BuiltIn, GlobalInvocationId"),
            ("OpDecorate %1, 41, 97, 1", "OpDecorate %1, LinkageAttributes, \"a\", Import"),
            ("OpMemberDecorate %3, 0, 35, 4", "OpMemberDecorate %3, 0, Offset, 4"),
            ("OpStore %1, %2, 3, 4", "OpStore %1, %2, Volatile|Aligned, 4"),
            ("OpCapability 11", "OpCapability Int64"),
            ("%6 = OpExtInst %5, 1, 73, %4", "%6 = OpExtInst %5, GLSL.std.450, FindILsb, %4"),
            ("%6 = nnan OpExtInst %5, 0, 61, %4", "%6 = nnan OpExtInst %5, OpenCL.std, sqrt, %4"),
            ("%2 = OpSpecConstantOp %1, 124, %3", "%2 = OpSpecConstantOp %1, Bitcast, %3"),
            ("OpName %0, 43459", "OpName %0, \"é\""),
            (
                "call void (i32, ...) @llvm.spv.assign.name.i32(i32 %x, i32 1852399981, i32 0)",
                "call void (i32, ...) @llvm.spv.assign.name.i32(i32 %x, \"main\")",
            ),
        ] {
            assert_eq!(readable(raw), decoded);
        }
    }

    #[test]
    fn what_is_not_understood_stays() {
        for line in [
            "%5 = OpTypePointer 999999, %4",
            "OpName %0, 1852399981",
            "%6 = OpExtInst %5, 9, 73, %4",
            "%1 = OpConstantI %2, 5",
            "%9:iid(s32) = G_ADD %1, %2",
            "OpDecorate %1, 999999, 28",
        ] {
            assert_eq!(readable(line), line);
        }
    }
}
