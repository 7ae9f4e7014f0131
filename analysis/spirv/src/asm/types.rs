//! The types of a module: their parts, how they are written out, and the way of an access chain
//! through them.

use std::fmt::Write;

use spirv_lens_base::AddressSpace;

use super::{Inst, Operand};
use crate::Op;

/// Types can nest without end, and share their parts, so a spelling stops at this many characters.
const LONGEST_SPELLING: usize = 400;
/// How far a pointee is followed back through casts and copies.
const LONGEST_TRAIL: usize = 64;

/// An access chain of any form.
#[derive(Clone, Copy)]
pub struct Chain<'a> {
    pub is_untyped: bool,
    pub base: &'a Operand,
    /// The type that the indices go through: the base's pointee, or the one that an untyped chain
    /// names.
    pub container: Option<Inst<'a>>,
    /// The step through an array of such containers, which the `Ptr` forms have.
    pub element: Option<&'a Operand>,
    pub indices: &'a [Operand],
}

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub container: Inst<'a>,
    pub index: &'a Operand,
    pub constant: Option<u64>,
    pub selected: Inst<'a>,
}

/// Why an index selects nothing in a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepError {
    NotComposite,
    NotConstant,
    OutOfRange(u64),
    /// Something is undefined, or of a kind that is not known here.
    Unknown,
}

impl<'a> Inst<'a> {
    pub fn is_type(self) -> bool {
        self.opcode_text().starts_with("OpType") && self.result().is_some()
    }

    /// The component of a vector. Any other type is its own scalar.
    pub fn scalar(self) -> Self {
        self.input(0).filter(|_| self.is(Op::TypeVector)).unwrap_or(self)
    }

    pub fn components(self) -> u64 {
        self.integer(1).filter(|_| self.is(Op::TypeVector)).unwrap_or(1)
    }

    /// Of an integer or a float.
    pub fn width(self) -> Option<u64> {
        self.integer(0).filter(|_| self.is(Op::TypeInt) || self.is(Op::TypeFloat))
    }

    /// Of a pointer type, typed or not.
    pub fn storage_class(self) -> Option<&'static str> {
        self.enumerant(0).filter(|_| self.is(Op::TypePointer) || self.is(Op::TypeUntypedPointerKHR))
    }

    /// Of a typed pointer type.
    pub fn pointee(self) -> Option<Self> {
        self.input(1).filter(|pointee| self.is(Op::TypePointer) && pointee.is_type())
    }

    /// How many members or elements a composite type has, if that is fixed.
    pub fn length(self) -> Option<u64> {
        match self.op()? {
            Op::TypeStruct => Some(self.operands().len() as u64),
            Op::TypeVector | Op::TypeMatrix => self.integer(1),
            Op::TypeArray => self.input(1)?.constant(),
            _ => None,
        }
    }

    /// The type that `index` selects in this one. It is `None` when it is only known at run time.
    pub fn member(self, index: Option<u64>) -> Result<Self, StepError> {
        let member = match self.op().ok_or(StepError::Unknown)? {
            Op::TypeStruct => {
                let index = index.ok_or(StepError::NotConstant)?;
                self.resolve(
                    self.operands().get(index as usize).ok_or(StepError::OutOfRange(index))?,
                )
            }
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray => self.input(0),
            Op::TypeBool
            | Op::TypeInt
            | Op::TypeFloat
            | Op::TypePointer
            | Op::TypeUntypedPointerKHR
            | Op::TypeImage
            | Op::TypeSampler
            | Op::TypeSampledImage => {
                return Err(StepError::NotComposite);
            }
            _ => None,
        };
        member.filter(|member| member.is_type()).ok_or(StepError::Unknown)
    }

    pub fn chain(self) -> Option<Chain<'a>> {
        let (op, operands) = self.operation()?;
        let (is_untyped, has_element) = match op {
            Op::AccessChain | Op::InBoundsAccessChain => (false, false),
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => (false, true),
            Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => (true, false),
            Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => (true, true),
            _ => return None,
        };
        let (base, rest) = operands.get(usize::from(is_untyped)..)?.split_first()?;
        let container = if is_untyped {
            self.resolve(&operands[0]).filter(|ty| ty.is_type())
        } else {
            self.resolve(base).and_then(|base| base.ty()?.pointee())
        };
        Some(Chain {
            is_untyped,
            base,
            container,
            element: rest.first().filter(|_| has_element),
            indices: rest.get(usize::from(has_element)..)?,
        })
    }

    /// The steps of an access chain as far as they go, and what stops it at the next index.
    pub fn walk(self, chain: Chain<'a>) -> (Vec<Step<'a>>, Option<StepError>) {
        let mut steps: Vec<Step> = Vec::with_capacity(chain.indices.len());
        for index in chain.indices {
            let Some((container, value)) =
                steps.last().map(|last| last.selected).or(chain.container).zip(self.resolve(index))
            else {
                return (steps, Some(StepError::Unknown));
            };
            let constant = value.constant();
            match container.member(constant) {
                Ok(selected) => steps.push(Step { container, index, constant, selected }),
                Err(error) => return (steps, Some(error)),
            }
        }
        (steps, None)
    }

    /// What this value points to, with the instruction that tells. For an untyped pointer that is
    /// the variable or the access chain behind it.
    pub fn points_to(self) -> Option<(Self, Self)> {
        let mut value = self;
        for _ in 0..LONGEST_TRAIL {
            let ty = value.ty().filter(|ty| ty.storage_class().is_some())?;
            let found = match (ty.pointee(), value.chain(), value.operation()?) {
                (Some(pointee), ..) => Some(pointee),
                (_, Some(chain), _) => match value.walk(chain) {
                    (steps, None) => steps.last().map(|last| last.selected).or(chain.container),
                    _ => None,
                },
                (.., (Op::UntypedVariableKHR, _)) => value.input(1),
                (
                    ..,
                    (
                        Op::CopyObject
                        | Op::Bitcast
                        | Op::PtrCastToGeneric
                        | Op::GenericCastToPtr
                        | Op::GenericCastToPtrExplicit,
                        operands,
                    ),
                ) => {
                    value = value.resolve(operands.first()?)?;
                    continue;
                }
                _ => None,
            };
            return Some((found?, value));
        }
        None
    }

    /// The type written out in full, as in `ptr<Workgroup, [4 x f32]>`.
    pub fn spelled(self) -> String {
        self.spelled_as(false)
    }

    /// The type as LLVM IR would have it, as in `[4 x float]`.
    pub fn spelled_as_ir(self) -> String {
        self.spelled_as(true)
    }

    fn spelled_as(self, as_ir: bool) -> String {
        let mut text = String::new();
        self.spell(&mut text, as_ir, &mut Vec::new()).expect("writing to a string cannot fail");
        text
    }

    fn spell(self, out: &mut String, as_ir: bool, open: &mut Vec<Self>) -> std::fmt::Result {
        if out.len() > LONGEST_SPELLING || open.contains(&self) {
            return out.write_str(if open.contains(&self) { self.name() } else { "…" });
        }
        open.push(self);
        let mut part = |out: &mut String, index: usize| match self
            .input(index)
            .filter(|part| part.is_type())
        {
            Some(part) => part.spell(out, as_ir, open),
            None => out
                .write_str(self.operands().get(index).map_or("?", |operand| self.text_of(operand))),
        };
        let mut list =
            |out: &mut String, before: &str, indices: std::ops::Range<usize>, after: &str| {
                out.write_str(before)?;
                for index in indices.clone() {
                    if out.len() > LONGEST_SPELLING {
                        out.write_str(", …")?;
                        break;
                    }
                    out.write_str(if index > indices.start { ", " } else { "" })?;
                    part(out, index)?;
                }
                out.write_str(after)
            };
        let (count, width) = (self.operands().len(), self.width().unwrap_or(0));
        let length = || {
            self.length().map_or_else(
                || self.operands().get(1).map_or("?", |length| self.text_of(length)).to_owned(),
                |length| length.to_string(),
            )
        };
        match self.op() {
            Some(Op::TypeBool) => out.write_str(if as_ir { "i1" } else { "bool" }),
            Some(Op::TypeInt) => write!(
                out,
                "{}{width}",
                if as_ir || self.integer(1) == Some(1) { 'i' } else { 'u' }
            ),
            Some(Op::TypeFloat) if self.enumerant(1) == Some("BFloat16KHR") => {
                out.write_str(if as_ir { "bfloat" } else { "bf16" })
            }
            Some(Op::TypeFloat) => {
                match [(16, "half"), (32, "float"), (64, "double")]
                    .iter()
                    .find(|known| as_ir && known.0 == width)
                {
                    Some((_, name)) => out.write_str(name),
                    None => write!(out, "f{width}"),
                }
            }
            Some(Op::TypeVector) => list(out, &format!("<{} x ", length()), 0..1, ">"),
            Some(Op::TypeMatrix) if !as_ir => {
                list(out, &format!("matrix<{} x ", length()), 0..1, ">")
            }
            Some(Op::TypeArray | Op::TypeMatrix) => {
                list(out, &format!("[{} x ", length()), 0..1, "]")
            }
            Some(Op::TypeRuntimeArray) => {
                list(out, if as_ir { "[0 x " } else { "[? x " }, 0..1, "]")
            }
            Some(Op::TypeStruct) if count == 0 => out.write_str("{}"),
            Some(Op::TypeStruct) => list(out, "{ ", 0..count, " }"),
            Some(Op::TypePointer | Op::TypeUntypedPointerKHR) if as_ir => {
                match self.storage_class().and_then(AddressSpace::from_storage_class) {
                    Some(AddressSpace(space @ 1..)) => write!(out, "ptr addrspace({space})"),
                    _ => out.write_str("ptr"),
                }
            }
            Some(Op::TypePointer | Op::TypeUntypedPointerKHR) => list(out, "ptr<", 0..count, ">"),
            Some(Op::TypeFunction) => {
                list(out, "fn(", 1..count, ") -> ").and_then(|()| list(out, "", 0..1, ""))
            }
            _ => {
                let name = self.opcode_text().trim_start_matches("OpType").to_lowercase();
                if count == 0 {
                    out.write_str(&name)
                } else {
                    list(out, &format!("{name}<"), 0..count, ">")
                }
            }
        }?;
        open.pop();
        Ok(())
    }
}
