use rustc_hash::FxHashMap;
use spirv_lens_base::{Edit, Symptom};
use spirv_lens_spirv::asm::{Inst, Key};
use spirv_lens_spirv::{Decoration, Op, ReadInst, ReadModule};

use crate::Finding;
use crate::asm::{Context, Rule, Summary};
use crate::block_layout::{Member, Rules, Shape};
use crate::wording::code;

pub static RULE: Rule = Rule { module: Some(check), ..Rule::new("memory/block-layout") };

/// A type can hold another many times over, or itself. One with more parts is left to spirv-val.
const MOST_PARTS: u32 = 400;

type Place<'a> = Decoration<Inst<'a>>;
type Index<'a> = FxHashMap<(Key, Option<u64>, &'static str), Place<'a>>;

fn check(context: &Context, _: &[&Summary]) -> Vec<Finding> {
    if !context.is_vulkan || context.declared.decorations.has_groups() {
        return Vec::new();
    }
    let mut index = Index::default();
    for decoration in context.module.decorations() {
        if let Some(target) = decoration.target.key() {
            index.entry((target, decoration.member, decoration.name)).or_insert(decoration);
        }
    }
    let variables = context.module.header().filter(|each| each.is(Op::Variable));
    variables.filter_map(|variable| check_variable(context, &index, variable)).collect()
}

fn check_variable(context: &Context, index: &Index, variable: Inst) -> Option<Finding> {
    let declared = context.declared;
    let class = variable.ty()?.storage_class()?;
    if !matches!(class, "Uniform" | "StorageBuffer" | "PushConstant") {
        return None;
    }
    let mut block = variable.ty()?.pointee()?;
    if matches!(block.op()?, Op::TypeArray | Op::TypeRuntimeArray) {
        block = block.input_type(0)?;
    }
    let is_constant_buffer = class == "Uniform" && !declared.decorations.has(block, "BufferBlock");
    let rules = Rules::new(is_constant_buffer, &declared.environment, &declared.validator_flags)?;
    let shape = Reader { index, parts: 0 }.shape(block, None)?;
    let violation = rules.violation(&shape)?;

    let Place { instruction, target, member, name, .. } = *violation.place;
    let subject = match member {
        Some(member) => format!("member {member} of {}", code(target.name())),
        None => code(target.name()),
    };
    let number = instruction.span_of(instruction.operands().last()?);
    let wanted = violation.wanted;
    let finding = RULE
        .error(instruction, number, format!("{subject} {}", violation.predicate))
        .note(rules.note(&shape))
        .related(variable.head(), format!("it is in this {class} variable"))
        .covering([target.span()])
        .with_symptom(Symptom::BlockLayout)
        .once_for(instruction.text())
        .guess(
            format!("Change to {name} {wanted}"),
            vec![Edit::replace(number, wanted.to_string())],
        );
    Some(finding)
}

struct Reader<'a, 'b> {
    index: &'b Index<'a>,
    parts: u32,
}

impl<'a> Reader<'a, '_> {
    /// `owner` is the member of a struct that it is, or is in. A matrix has its layout from there.
    fn shape(&mut self, ty: Inst<'a>, owner: Option<(Key, u64)>) -> Option<Shape<Place<'a>>> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return None;
        }
        match ty.op()? {
            Op::TypeInt | Op::TypeFloat | Op::TypeVector => {
                let (bytes, lanes) = numbers(ty)?;
                Some(Shape::Numbers { bytes, lanes })
            }
            Op::TypePointer => Some(Shape::Numbers { bytes: 8, lanes: 1 }),
            Op::TypeMatrix => self.matrix(ty, owner?),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let (stride, place) = self.number(ty.key()?, None, "ArrayStride")?;
                let length = if ty.is(Op::TypeArray) { Some(ty.length()?) } else { None };
                let element = Box::new(self.shape(ty.input_type(0)?, owner)?);
                Some(Shape::Array { element, length, stride, place })
            }
            Op::TypeStruct => {
                let mut members = Vec::new();
                for index in 0..ty.length()? {
                    let (offset, place) = self.number(ty.key()?, Some(index), "Offset")?;
                    let member = ty.member(Some(index)).ok()?;
                    let shape = self.shape(member, Some((ty.key()?, index)))?;
                    members.push(Member { offset, shape, place });
                }
                members.sort_by_key(|member| member.offset);
                Some(Shape::Struct(members))
            }
            _ => None,
        }
    }

    fn matrix(&self, ty: Inst, (owner, member): (Key, u64)) -> Option<Shape<Place<'a>>> {
        let (stride, place) = self.number(owner, Some(member), "MatrixStride")?;
        let (bytes, rows) = numbers(ty.input_type(0)?)?;
        let columns = ty.length().filter(|columns| (2..=4).contains(columns))?;
        let is_row_major = self.index.contains_key(&(owner, Some(member), "RowMajor"));
        let (lanes, vectors) = if is_row_major { (columns, rows) } else { (rows, columns) };
        Some(Shape::Matrix { bytes, lanes, vectors, stride, place })
    }

    fn number(
        &self,
        target: Key,
        member: Option<u64>,
        name: &'static str,
    ) -> Option<(u64, Place<'a>)> {
        let &decoration = self.index.get(&(target, member, name))?;
        Some((decoration.integer(0).filter(|&number| number < u32::MAX.into())?, decoration))
    }
}

/// The bytes of each lane, and how many there are.
fn numbers(ty: Inst) -> Option<(u64, u64)> {
    let (bits, lanes) = (ty.scalar().width()?, ty.components());
    if !matches!(bits, 8 | 16 | 32 | 64) || !(1..=4).contains(&lanes) {
        return None;
    }
    Some((bits / 8, lanes))
}
