//! Capabilities that a shader has only because of how it was compiled.

use rustc_hash::FxHashSet;
use spirv_lens_spirv::{Op, ReadInst, ReadModule};

use crate::platform::declarations;

/// Says so if nothing that the shader's author has computed needs the capability.
pub(in crate::platform) fn incidental_note(
    module: &impl ReadModule,
    capability: &str,
) -> Option<String> {
    if !declarations(module).any(|(_, name)| name == "Shader") {
        return None;
    }
    match capability {
        "Int8" => Some(format!("Int8 is there only {}", idle_bytes(module)?.words())),
        "Int64" if has_64_bits_only_in_indices(module) => Some(
            "Int64 is there only for the indices of access chains, which the compiler has made 64 \
             bits wide"
                .to_owned(),
        ),
        _ => None,
    }
}

/// Where a module has bytes that it never computes with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IdleBytes {
    /// In strings that nothing reads.
    Names,
    /// As members of structs.
    Padding,
    NamesAndPadding,
}

impl IdleBytes {
    fn words(self) -> String {
        let names = "through the backend, which keeps the name of each resource as a string";
        match self {
            Self::Names => format!("{names} that nothing reads"),
            Self::Padding => format!("for {PADDING}"),
            Self::NamesAndPadding => format!("{names}, and for {PADDING}"),
        }
    }
}

pub(super) const PADDING: &str =
    "members that no instruction selects, which is how the backend writes padding";

/// `None` if it has no bytes, or has a use for some.
pub(super) fn idle_bytes(module: &impl ReadModule) -> Option<IdleBytes> {
    if first_computed_byte(module).is_some() {
        return None;
    }
    let mut strings = FxHashSet::default();
    let mut has_members = false;
    for instruction in module.instructions() {
        if is_string(instruction) {
            strings.extend(instruction.result_id());
        } else if instruction.is(Op::TypeStruct) {
            let mut members =
                (0..instruction.operand_count()).filter_map(|it| instruction.input(it));
            has_members |= members.any(is_byte);
        } else if computes(instruction) && operands(instruction).any(|id| strings.contains(&id)) {
            return None;
        }
    }
    match (!strings.is_empty(), has_members) {
        (true, false) => Some(IdleBytes::Names),
        (false, true) => Some(IdleBytes::Padding),
        (true, true) => Some(IdleBytes::NamesAndPadding),
        (false, false) => None,
    }
}

/// The first instruction of a function that gives bytes or a pointer to them, but for a variable.
pub(in crate::platform) fn first_computed_byte<'a, Module: ReadModule>(
    module: &'a Module,
) -> Option<Module::Inst<'a>> {
    let mut bytes = FxHashSet::default();
    for ty in module.header().filter(|each| each.is_type() && !each.is(Op::TypeStruct)) {
        if is_byte(ty) || operands(ty).any(|id| bytes.contains(&id)) {
            bytes.extend(ty.result_id());
        }
    }
    let has_bytes = |value: Module::Inst<'a>| {
        value.ty().and_then(ReadInst::result_id).is_some_and(|ty| bytes.contains(&ty))
    };
    let code = module.function_starts().flat_map(ReadInst::rest_of_function);
    code.filter(|each| !each.is(Op::Variable)).find(|&each| has_bytes(each))
}

fn is_byte<'a>(ty: impl ReadInst<'a>) -> bool {
    ty.is(Op::TypeInt) && ty.width() == Some(8)
}

/// A variable that is initialised with an array of bytes.
fn is_string<'a>(variable: impl ReadInst<'a>) -> bool {
    let array = variable.ty().and_then(ReadInst::pointee).filter(|ty| ty.is(Op::TypeArray));
    let has_bytes = array.and_then(|array| array.input(0)).is_some_and(is_byte);
    variable.is(Op::Variable) && has_bytes && variable.input(1).is_some()
}

fn has_64_bits_only_in_indices(module: &impl ReadModule) -> bool {
    let wide = made_of_64_bits(module);
    let mut chains = 0;
    for instruction in module.instructions() {
        if instruction.result_id().is_some_and(|id| wide.contains(&id)) {
            let is_index = matches!(instruction.op(), Some(Op::UConvert | Op::SConvert));
            if !is_index && !instruction.is(Op::TypeInt) && !is_constant(instruction) {
                return false;
            }
        } else if computes(instruction) && operands(instruction).any(|id| wide.contains(&id)) {
            if instruction.chain_operands().is_none() {
                return false;
            }
            chains += 1;
        }
    }
    chains > 0
}

/// The integer types of 64 bits, the types that contain or point to those, and the values of all
/// these.
fn made_of_64_bits<'a, Module: ReadModule>(
    module: &'a Module,
) -> FxHashSet<<Module::Inst<'a> as ReadInst<'a>>::Id> {
    let mut ids = FxHashSet::default();
    for instruction in module.instructions() {
        let is_made_of_it = if instruction.is(Op::TypeInt) {
            instruction.width() == Some(64)
        } else if instruction.is_type() {
            operands(instruction).any(|id| ids.contains(&id))
        } else {
            instruction.ty().and_then(ReadInst::result_id).is_some_and(|ty| ids.contains(&ty))
        };
        if is_made_of_it {
            ids.extend(instruction.result_id());
        }
    }
    ids
}

/// It does more with its operands than to name, decorate or list them.
fn computes<'a>(instruction: impl ReadInst<'a>) -> bool {
    !instruction.is_decoration() && !matches!(instruction.op(), Some(Op::Name | Op::EntryPoint))
}

fn is_constant<'a>(instruction: impl ReadInst<'a>) -> bool {
    matches!(instruction.op(), Some(Op::Constant | Op::ConstantNull | Op::ConstantComposite))
}

fn operands<'a, Inst: ReadInst<'a>>(instruction: Inst) -> impl Iterator<Item = Inst::Id> {
    (0..instruction.operand_count()).filter_map(move |index| instruction.operand_id(index))
}
