use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Span, Symptom};
use spirv_lens_llvm::{
    DataLayout, Function, Instruction, ItemId, ItemKind, Metadata, Module, Name, Namespace, Opcode,
    Type, Uses,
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
    in_module: Some(keep_used),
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

/// The backend drops a constant buffer unless a function names one of its members.
fn keep_used(module: &Module, findings: &mut Vec<Finding>) {
    let used = used_constant_buffers(module);
    let mut uses_by_function = FxHashMap::default();
    findings.retain(|finding| {
        let Some((id, maker)) = instruction_of(module, finding) else { return true };
        let Some(function) = module[id].function() else { return true };
        let uses = uses_by_function.entry(id).or_insert_with(|| Uses::new(function));
        only_stored_in(function, uses, maker).is_none_or(|global| used.contains(global))
    });
}

/// The globals that hold their handles. `!hlsl.cbs` lists each as that global, and then its members.
fn used_constant_buffers(module: &Module) -> FxHashSet<&Name> {
    let mut named = FxHashSet::default();
    for (id, _) in module.definitions() {
        named.extend(module[id].references.iter().map(|each| (each.namespace, &each.name)));
    }
    let mut used = FxHashSet::default();
    for (_, item) in module.items() {
        if let ItemKind::Metadata(Metadata::Tuple(_)) = &item.kind
            && let [handle, members @ ..] = &item.references[..]
            && members.iter().any(|member| named.contains(&(member.namespace, &member.name)))
        {
            used.insert(&handle.name);
        }
    }
    used
}

/// The global that the handle is stored in, if it has no other use.
fn only_stored_in<'a>(
    function: &'a Function,
    uses: &Uses,
    maker: &Instruction,
) -> Option<&'a Name> {
    let mut global = None;
    for &user in uses.users(function.instruction_at(maker.span.start)?) {
        let user = &function.instructions()[user].operation;
        match (user.opcode, &user.operands[..]) {
            (Opcode::Store, [value, pointer]) if value.local() == maker.result => {
                global = pointer.global();
            }
            _ => return None,
        }
    }
    global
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
