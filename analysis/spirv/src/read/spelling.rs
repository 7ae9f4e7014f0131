//! Writes a type out with its parts in place of their ids.

use std::ops::Range;

use spirv_lens_base::AddressSpace;

use super::ReadInst;
use crate::grammar::Op;

/// Types can nest without end, and share their parts, so a spelling stops at this many characters.
const LONGEST_SPELLING: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notation {
    /// `ptr<Workgroup, [4 x f32]>`
    Spirv,
    /// `ptr addrspace(3)`, `[4 x float]`
    Ir,
}

pub(super) fn spell<'a>(ty: impl ReadInst<'a>, notation: Notation) -> String {
    let mut writer = Writer { text: String::new(), notation, enclosing: Vec::new() };
    writer.ty(ty);
    writer.text
}

struct Writer<Inst> {
    text: String,
    notation: Notation,
    /// The types that are being written. One that contains itself is named, and not written again.
    enclosing: Vec<Inst>,
}

impl<'a, Inst: ReadInst<'a>> Writer<Inst> {
    fn ty(&mut self, ty: Inst) {
        if self.enclosing.contains(&ty) {
            self.text += &ty.result_text();
        } else if self.is_full() {
            self.text += "…";
        } else {
            self.enclosing.push(ty);
            match self.notation {
                Notation::Spirv => self.spirv_type(ty),
                Notation::Ir => self.ir_type(ty),
            }
            self.enclosing.pop();
        }
    }

    fn spirv_type(&mut self, ty: Inst) {
        let count = ty.operand_count();
        let width = ty.width().unwrap_or(0);
        match ty.op() {
            Some(Op::TypeBool) => self.text += "bool",
            Some(Op::TypeInt) if ty.is_signed() => self.text += &format!("i{width}"),
            Some(Op::TypeInt) => self.text += &format!("u{width}"),
            Some(Op::TypeFloat) if ty.is_bfloat() => self.text += "bf16",
            Some(Op::TypeFloat) => self.text += &format!("f{width}"),
            Some(Op::TypeVector) => self.sequence(ty, "<", &length(ty), ">"),
            Some(Op::TypeMatrix) => self.sequence(ty, "matrix<", &length(ty), ">"),
            Some(Op::TypeArray) => self.sequence(ty, "[", &length(ty), "]"),
            Some(Op::TypeRuntimeArray) => self.sequence(ty, "[", "?", "]"),
            Some(Op::TypeStruct) if count == 0 => self.text += "{}",
            Some(Op::TypeStruct) => self.list(ty, "{ ", 0..count, " }"),
            Some(Op::TypePointer | Op::TypeUntypedPointerKHR) => {
                self.list(ty, "ptr<", 0..count, ">");
            }
            Some(Op::TypeFunction) => {
                self.list(ty, "fn(", 1..count, ") -> ");
                self.list(ty, "", 0..1, "");
            }
            _ => self.opaque_type(ty),
        }
    }

    /// Only the types that IR spells differently are here.
    fn ir_type(&mut self, ty: Inst) {
        let width = ty.width().unwrap_or(0);
        match ty.op() {
            Some(Op::TypeBool) => self.text += "i1",
            Some(Op::TypeInt) => self.text += &format!("i{width}"),
            Some(Op::TypeFloat) if ty.is_bfloat() => self.text += "bfloat",
            Some(Op::TypeFloat) if width == 16 => self.text += "half",
            Some(Op::TypeFloat) if width == 32 => self.text += "float",
            Some(Op::TypeFloat) if width == 64 => self.text += "double",
            Some(Op::TypeMatrix) => self.sequence(ty, "[", &length(ty), "]"),
            Some(Op::TypeRuntimeArray) => self.sequence(ty, "[", "0", "]"),
            Some(Op::TypePointer | Op::TypeUntypedPointerKHR) => {
                match ty.storage_class().and_then(AddressSpace::from_storage_class) {
                    None | Some(AddressSpace::FUNCTION) => self.text += "ptr",
                    Some(AddressSpace(space)) => self.text += &format!("ptr addrspace({space})"),
                }
            }
            _ => self.spirv_type(ty),
        }
    }

    /// By its opcode and its operands, as in `sampler` or `pipe<ReadOnly>`.
    fn opaque_type(&mut self, ty: Inst) {
        let opcode = format!("Op{}", ty.mnemonic());
        self.text += &opcode.trim_start_matches("OpType").to_lowercase();
        if ty.operand_count() > 0 {
            self.list(ty, "<", 0..ty.operand_count(), ">");
        }
    }

    /// A vector, a matrix or an array, as in `[4 x f32]`.
    fn sequence(&mut self, ty: Inst, open: &str, length: &str, close: &str) {
        self.list(ty, &format!("{open}{length} x "), 0..1, close);
    }

    fn list(&mut self, ty: Inst, open: &str, operands: Range<usize>, close: &str) {
        self.text += open;
        for index in operands.clone() {
            if self.is_full() {
                self.text += ", …";
                break;
            }
            if index > operands.start {
                self.text += ", ";
            }
            match ty.input_type(index) {
                Some(part) => self.ty(part),
                None => self.text += ty.operand_text(index).as_deref().unwrap_or("?"),
            }
        }
        self.text += close;
    }

    fn is_full(&self) -> bool {
        self.text.len() > LONGEST_SPELLING
    }
}

/// A number, or the id of the specialization constant that gives it.
fn length<'a>(ty: impl ReadInst<'a>) -> String {
    match ty.length() {
        Some(length) => length.to_string(),
        None => ty.operand_text(1).as_deref().unwrap_or("?").to_owned(),
    }
}
