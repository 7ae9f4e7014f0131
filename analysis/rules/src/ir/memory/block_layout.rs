use std::sync::LazyLock;

use spirv_lens_base::{Span, Symptom};
use spirv_lens_llvm::{
    DataLayout, ItemId, ItemKind, Metadata, Module, Namespace, Opcode, Symbol, Type,
};

use crate::block_layout::{Member, Rules, Shape};
use crate::ir::address_spaces::PUSH_CONSTANT;
use crate::ir::shader::{
    buffer_of, is_nested_padded_array, is_padding, makes_handle, padded_array,
};
use crate::ir::{At, CALLS, Check, Rule, instruction_of};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: CALLS,
    operation: Some(check_buffer),
    item: Some(check_push_constants),
    in_module: Some(is_used),
    ..Rule::new("memory/block-layout")
};

/// A type can hold another many times over. One with more parts is left to spirv-val.
const MOST_PARTS: u32 = 400;

/// The backend takes offsets and strides from LLVM's default layout and not from the target's, so
/// an `i64` is aligned to 4.
static BACKENDS_LAYOUT: LazyLock<DataLayout> = LazyLock::new(|| DataLayout::parse(""));

/// A member or an array.
struct Place {
    /// As in `` member 1 (`i64`) of `%Event` ``.
    subject: String,
    /// The named type to change.
    definition: Option<ItemId>,
}

fn check_buffer(check: &Check, at: &At) -> Option<Finding> {
    let (contents, is_constant_buffer) = buffer_of(&at.ty).filter(|_| makes_handle(at))?;
    let (index, _) = at.instruction?;
    check.uses().users(index).first()?;
    check_block(check, contents, is_constant_buffer, at.span)
}

fn check_push_constants(check: &Check) -> Vec<Finding> {
    let Some(global) = check.item.global().filter(|global| global.address_space == PUSH_CONSTANT)
    else {
        return Vec::new();
    };
    Vec::from_iter(check_block(check, &global.ty, false, check.head(check.id)))
}

/// `used_at` is where the block gets its type.
fn check_block(
    check: &Check,
    ty: &Type,
    is_constant_buffer: bool,
    used_at: Span,
) -> Option<Finding> {
    let target = check.target.filter(|_| check.is_for_vulkan())?;
    let rules =
        Rules::new(is_constant_buffer, &target.environment.to_string(), &target.validator_flags)?;
    let shape = Reader { module: check.module, parts: 0 }.shape(ty, None)?;
    let violation = rules.violation(&shape)?;
    let Place { subject, definition } = violation.place;

    let message = format!("{subject} {}", violation.predicate);
    let finding = match *definition {
        Some(id) => RULE
            .finding(Claim::Invalid, check.head(id), message)
            .related(used_at, "it is in this buffer"),
        None => RULE.finding(Claim::Invalid, used_at, message),
    };
    Some(finding.note(rules.note(&shape)).with_symptom(Symptom::BlockLayout).once_for(subject))
}

/// The backend drops a constant buffer unless a function names one of its members. `!hlsl.cbs` lists
/// each as the global that its handle is stored in, and then its members.
fn is_used(module: &Module, finding: &mut Finding) -> bool {
    let Some((id, maker)) = instruction_of(module, finding) else { return true };
    let mut stored_in = None;
    for user in module[id].function().map_or(&[][..], |function| function.instructions()) {
        match (user.operation.opcode, &user.operation.operands[..]) {
            (Opcode::Store, [value, pointer]) if value.local() == maker.result => {
                stored_in = pointer.global()
            }
            (_, operands) if operands.iter().any(|each| each.local() == maker.result) => {
                return true;
            }
            _ => {}
        }
    }
    let Some(handle) = stored_in else { return true };
    let is_named = |member: &Symbol| {
        let mut functions = module.definitions();
        functions.any(|(id, _)| module[id].references.iter().any(|it| it.is_same_name(member)))
    };
    module.items().any(|(_, item)| match (&item.kind, &item.references[..]) {
        (ItemKind::Metadata(Metadata::Tuple(_)), [first, members @ ..]) => {
            first.name == *handle && members.iter().any(is_named)
        }
        _ => false,
    })
}

struct Reader<'a> {
    module: &'a Module,
    parts: u32,
}

impl Reader<'_> {
    /// `within` is the nearest named type around it.
    fn shape(&mut self, ty: &Type, within: Option<ItemId>) -> Option<Shape<Place>> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return None;
        }
        // The backend gives that no layout at all, as `access-chain/padded-array` says.
        if is_nested_padded_array(self.module, ty) {
            return None;
        }
        let within = self.definition(ty).or(within);
        if let Some((element, length)) = padded_array(self.module, ty) {
            return self.array(element, Some(length), within);
        }
        match self.module.resolve(ty) {
            // It becomes an `i8`.
            padding if is_padding(padding) => Some(Shape::Numbers { bytes: 1, lanes: 1 }),
            Type::Vector(vector) if (2..=4).contains(&vector.length) => {
                Some(Shape::Numbers { bytes: bytes(&vector.element)?, lanes: vector.length })
            }
            Type::Array(array) if array.length == 0 => self.array(&array.element, None, within),
            Type::Array(array) => self.array(&array.element, Some(array.length), within),
            Type::Struct(structure) => {
                let offsets = BACKENDS_LAYOUT.offsets_in(self.module, ty)?;
                let mut members = Vec::new();
                for (index, (member, &offset)) in
                    structure.members.iter().zip(&*offsets).enumerate()
                {
                    let subject = if is_padding(member) {
                        format!("the byte that the backend makes of the padding in {}", code(ty))
                    } else {
                        format!("member {index} ({}) of {}", code(member), code(ty))
                    };
                    let place = Place { subject, definition: within };
                    let offset = u32::try_from(offset).ok()?.into();
                    members.push(Member { offset, shape: self.shape(member, within)?, place });
                }
                Some(Shape::Struct(members))
            }
            scalar => Some(Shape::Numbers { bytes: bytes(scalar)?, lanes: 1 }),
        }
    }

    fn array(
        &mut self,
        element: &Type,
        length: Option<u64>,
        within: Option<ItemId>,
    ) -> Option<Shape<Place>> {
        let stride = u32::try_from(BACKENDS_LAYOUT.store_size(self.module, element)?).ok()?.into();
        // A struct gets another stride by getting more members.
        let definition = self.definition(element).or(within);
        let place = Place { subject: format!("an array of {}", code(element)), definition };
        Some(Shape::Array {
            element: Box::new(self.shape(element, within)?),
            length,
            stride,
            place,
        })
    }

    fn definition(&self, ty: &Type) -> Option<ItemId> {
        let Type::Named(name) = ty else { return None };
        self.module.find(Namespace::Type, name)
    }
}

fn bytes(scalar: &Type) -> Option<u64> {
    match scalar {
        Type::Integer(bits @ (8 | 16 | 32 | 64)) => Some((bits / 8).into()),
        Type::Float(kind) if kind.bits() <= 64 => Some((kind.bits() / 8).into()),
        _ => None,
    }
}
