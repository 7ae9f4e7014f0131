//! The member that an access chain selects, and where it lies.

use spirv_lens_base::MAX_NESTING;
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Inst, Operand, Step};

use super::Asm;

impl Asm<'_> {
    /// As in `` `.lights[%i].colour` of `%Scene`, at byte offset 16 + 32 × %i ``.
    pub(super) fn selects(&self, instruction: Inst) -> Option<String> {
        let chain = instruction.chain()?;
        let ((steps, None), container) = (instruction.walk(chain), chain.container?) else {
            return None;
        };
        let element = chain
            .element
            .map(|index| (index, instruction.resolve(index).and_then(Inst::constant)))
            .filter(|&(_, constant)| constant != Some(0));
        let index = |word: &Operand, constant: Option<u64>| {
            constant.map_or(instruction.text_of(word).to_owned(), |constant| {
                constant.cast_signed().to_string()
            })
        };
        let spell = |step: &Step| match step.constant.filter(|_| step.container.is(Op::TypeStruct))
        {
            Some(member) => {
                format!(
                    ".{}",
                    self.member_name(step.container, member)
                        .map_or(member.to_string(), str::to_owned)
                )
            }
            None => format!("[{}]", index(step.index, step.constant)),
        };
        let path: String = element
            .map(|(word, constant)| format!("[{}]", index(word, constant)))
            .into_iter()
            .chain(steps.iter().map(spell))
            .collect();
        let base_type = instruction.resolve(chain.base)?.ty()?;
        let first = element.map(|(word, constant)| {
            (
                word,
                constant,
                self.decoration(base_type, None, "ArrayStride")
                    .or_else(|| self.natural_size(container)),
            )
        });
        let (mut constant, mut scaled) = (Some(0i64), String::new());
        for (word, value, stride) in
            first.into_iter().chain(steps.iter().map(|step| self.stride(step)))
        {
            let bytes = stride.map(|stride| value.unwrap_or(0).wrapping_mul(stride).cast_signed());
            constant = constant.zip(bytes).map(|(sum, bytes)| sum.wrapping_add(bytes));
            scaled.extend(
                stride
                    .filter(|_| value.is_none())
                    .map(|stride| format!(" + {stride} × {}", instruction.text_of(word))),
            );
        }
        let offset = constant.map(|constant| {
            format!(", at byte offset {}", format!("{constant}{scaled}").trim_start_matches("0 + "))
        });
        (!path.is_empty())
            .then(|| format!("`{path}` of `{}`{}", container.name(), offset.unwrap_or_default()))
    }

    /// The index, and the two numbers whose product is the bytes that a step goes.
    fn stride<'s>(&self, step: &Step<'s>) -> (&'s Operand, Option<u64>, Option<u64>) {
        let container = step.container;
        if container.is(Op::TypeStruct) {
            let natural = || {
                Some(
                    self.natural_layout(container, step.constant, &mut 0)
                        .filter(|_| self.has_natural_layout())?
                        .0,
                )
            };
            return (
                step.index,
                Some(1),
                self.decoration(container, step.constant, "Offset").or_else(natural),
            );
        }
        let component =
            step.selected.width().filter(|_| container.is(Op::TypeVector)).map(|bits| bits / 8);
        (
            step.index,
            step.constant,
            component
                .or_else(|| self.decoration(container, None, "ArrayStride"))
                .or_else(|| self.natural_size(step.selected)),
        )
    }

    /// A kernel lays its types out as OpenCL C does. A shader's have a layout only where they
    /// declare one.
    fn has_natural_layout(&self) -> bool {
        self.checked().context().declared.is_physical()
    }

    fn natural_size(&self, ty: Inst) -> Option<u64> {
        Some(self.natural_layout(ty, None, &mut 0).filter(|_| self.has_natural_layout())?.0)
    }

    fn decoration(&self, ty: Inst, member: Option<u64>, name: &str) -> Option<u64> {
        let skip = usize::from(member.is_some());
        let is_it = |each: &Inst| {
            each.enumerant(1 + skip) == Some(name)
                && member.is_none_or(|member| each.integer(1) == Some(member))
        };
        self.checked().annotations(ty.key()?).find(is_it)?.integer(2 + skip)
    }

    fn member_name(&self, structure: Inst, member: u64) -> Option<&str> {
        let mut names =
            self.checked().annotations(structure.key()?).filter(|each| each.is(Op::MemberName));
        names
            .find(|each| each.integer(1) == Some(member))?
            .string(2)
            .filter(|name| !name.is_empty())
    }

    /// The size and the alignment of a type. With `up_to`, the offset of that member instead of the
    /// size.
    fn natural_layout(
        &self,
        ty: Inst,
        up_to: Option<u64>,
        visited: &mut u32,
    ) -> Option<(u64, u64)> {
        *visited += 1;
        match ty.op().filter(|_| *visited < MAX_NESTING)? {
            Op::TypeInt | Op::TypeFloat | Op::TypeVector => {
                let size = ty
                    .scalar()
                    .width()?
                    .div_ceil(8)
                    .checked_mul(ty.components().checked_next_power_of_two()?)?;
                Some((size, size.max(1)))
            }
            Op::TypeArray => self
                .natural_layout(ty.input(0)?, None, visited)
                .and_then(|(size, align)| Some((size.checked_mul(ty.length()?)?, align))),
            Op::TypeStruct
                if !self
                    .checked()
                    .annotations(ty.key()?)
                    .any(|each| each.enumerant(1) == Some("CPacked")) =>
            {
                let (mut offset, mut align) = (0u64, 1);
                for index in 0..ty.operands().len() {
                    let member = self.natural_layout(ty.input(index)?, None, visited)?;
                    offset = offset.checked_next_multiple_of(member.1)?;
                    if up_to == Some(index as u64) {
                        return Some((offset, align));
                    }
                    (offset, align) = (offset.checked_add(member.0)?, align.max(member.1));
                }
                Some((offset.checked_next_multiple_of(align)?, align))
            }
            _ => None,
        }
    }
}
