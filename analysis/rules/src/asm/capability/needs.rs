//! What each instruction needs to have enabled.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::Span;
use spirv_lens_spirv::asm::{Inst, Value};
use spirv_lens_spirv::grammar::{self, Needs};
use spirv_lens_spirv::{Op, width_needs};

use crate::asm::{Context, Summary};
use crate::wording::code;

/// Calls `visit` with each thing that the instruction needs, and the word that needs it.
pub fn needs_of(context: &Context, instruction: Inst, visit: &mut dyn FnMut(&'static Needs, Span)) {
    let Some((opcode, op)) = instruction.opcode().zip(instruction.op()) else { return };
    let mut visit = |needs: &'static Needs, span: Span| {
        if !needs.is_nothing() {
            visit(needs, span);
        }
    };
    visit(&opcode.needs, instruction.opcode_span());
    for operand in instruction.operands() {
        match operand.value {
            Value::Enumerant(enumeration, value) => enumeration
                .parts(value)
                .for_each(|part| visit(&part.needs, instruction.span_of(operand))),
            Value::Opcode(inner) => visit(&inner.needs, instruction.span_of(operand)),
            Value::Word if op == Op::ExtInst => instruction
                .extended()
                .into_iter()
                .for_each(|(_, inner)| visit(&inner.needs, instruction.span_of(operand))),
            _ => {}
        }
    }
    if matches!(op, Op::TypeInt | Op::TypeFloat | Op::TypeVector) {
        let (index, operands) = (usize::from(op == Op::TypeVector), instruction.operands());
        let needs =
            instruction.integer(index).and_then(|width| width_needs(op, width, operands.len()));
        needs.inspect(|needs| visit(needs, instruction.span_of(&operands[index])));
    }
    by_types(context, instruction, op)
        .into_iter()
        .for_each(|names| visit(only(names), instruction.opcode_span()));
}

/// The rules in the specification's text that depend on the types of the operands.
fn by_types(context: &Context, instruction: Inst, op: Op) -> Option<&'static str> {
    match op {
        Op::Select
        | Op::Phi
        | Op::FunctionCall
        | Op::PtrAccessChain
        | Op::ConstantNull
        | Op::Load
            if context.is_logical("") =>
        {
            variable_pointers(instruction.ty()?)
        }
        Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff if context.is_logical("") => {
            variable_pointers(instruction.input(0)?.ty()?)
        }
        Op::ImageRead | Op::ImageWrite | Op::ImageSparseRead => {
            let image = instruction
                .input(0)?
                .ty()
                .filter(|image| image.is(Op::TypeImage) && image.integer(5) == Some(2))?;
            match (image.enumerant(1)?, image.integer(3)?, image.integer(4)?) {
                ("1D", ..) => Some("Image1D"),
                ("Rect", ..) => Some("ImageRect"),
                ("Buffer", ..) => Some("ImageBuffer"),
                ("Cube", 1, _) => Some("ImageCubeArray"),
                (_, 1, 1) => Some("ImageMSArray"),
                _ => None,
            }
        }
        Op::TypeImage => {
            let is_storage = instruction.integer(5) == Some(2)
                && !matches!(instruction.enumerant(1), Some("SubpassData" | "TileImageDataEXT"));
            let texel = instruction
                .input(0)
                .filter(|texel| texel.is(Op::TypeInt) && texel.width() == Some(64));
            texel.map(|_| "Int64ImageEXT").or((is_storage && instruction.integer(4) == Some(1))
                .then_some("StorageImageMultisample"))
        }
        _ if instruction.opcode_text().starts_with("OpAtomic") => {
            let ty = instruction.ty().or_else(|| instruction.input(3)?.ty())?;
            match (op, ty.op()?, ty.width()?) {
                (_, Op::TypeInt, 64) => Some("Int64Atomics"),
                (Op::AtomicFAddEXT, _, 16) => Some("AtomicFloat16AddEXT"),
                (Op::AtomicFAddEXT, _, 32) => Some("AtomicFloat32AddEXT"),
                (Op::AtomicFAddEXT, _, 64) => Some("AtomicFloat64AddEXT"),
                (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _, 16) => Some("AtomicFloat16MinMaxEXT"),
                (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _, 32) => Some("AtomicFloat32MinMaxEXT"),
                (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, _, 64) => Some("AtomicFloat64MinMaxEXT"),
                _ => None,
            }
        }
        // The capabilities for 8- and 16-bit storage let a shader load, convert and store such
        // values, and no more.
        _ if context.declared.has_narrow_storage
            && (op == Op::ExtInst
                || matches!(instruction.opcode()?.class, "Arithmetic" | "Bit")) =>
        {
            let scalar = instruction.ty()?.scalar();
            match (scalar.op()?, scalar.width()?, scalar.operands().len()) {
                (Op::TypeInt, 8, _) => Some("Int8"),
                (Op::TypeInt, 16, _) => Some("Int16"),
                (Op::TypeFloat, 16, 1) => Some("Float16"),
                _ => None,
            }
        }
        _ => None,
    }
}

fn variable_pointers(pointer_type: Inst) -> Option<&'static str> {
    match pointer_type.storage_class()? {
        "StorageBuffer" => Some("VariablePointersStorageBuffer"),
        "Workgroup" => Some("VariablePointers"),
        _ => None,
    }
}

/// The need for one capability.
pub(super) fn only(name: &str) -> &'static Needs {
    static EACH: LazyLock<FxHashMap<&str, Needs>> = LazyLock::new(|| {
        let entry =
            |name: &'static str| (name, Needs { capabilities: vec![name], ..Needs::default() });
        grammar::capabilities().enumerants.iter().map(|capability| entry(capability.name)).collect()
    });
    &EACH[name]
}

/// A need, with the first instruction that has it and the word there.
pub(super) struct Need<'a> {
    pub needs: &'static Needs,
    pub instruction: Inst<'a>,
    pub span: Span,
}

impl Need<'_> {
    /// What has the need, as a noun phrase.
    pub fn subject(&self) -> String {
        let instruction = self.instruction;
        match (
            instruction.op(),
            instruction.arguments().iter().find(|word| instruction.span_of(word) == self.span),
        ) {
            (Some(Op::TypeInt), Some(width)) => {
                format!("an integer of {} bits", instruction.text_of(width))
            }
            (Some(Op::TypeFloat), Some(width)) if width.value == Value::Number => {
                format!("a float of {} bits", instruction.text_of(width))
            }
            (Some(Op::TypeVector), Some(count)) => {
                format!("a vector of {} components", instruction.text_of(count))
            }
            (_, Some(word)) => code(instruction.text_of(word)),
            (_, None) => format!("this `{}`", instruction.opcode_text()),
        }
    }
}

/// The first place of each need of the module that `is_unmet`.
pub(super) fn unmet<'a>(
    context: &Context<'a>,
    summaries: &[&Summary],
    is_unmet: impl Fn(&Needs) -> bool,
) -> Vec<Need<'a>> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for (chunk, summary) in
        context.module.chunk_ids().zip(summaries).filter(|_| !context.declared.is_uncertain)
    {
        for &wanted in &summary.needs {
            if !seen.insert(std::ptr::from_ref(wanted)) || !is_unmet(wanted) {
                continue;
            }
            found.extend(context.module.instructions_of(chunk).find_map(|instruction| {
                let mut place = None;
                needs_of(context, instruction, &mut |needs, span| {
                    place = place.or(std::ptr::eq(needs, wanted).then_some(span))
                });
                Some(Need { needs: wanted, instruction, span: place? })
            }));
        }
    }
    found
}
