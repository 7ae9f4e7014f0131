//! Makes the outlines of types.

use std::sync::Arc;

use spirv_lens_spirv::{Op, ReadInst, ReadModule};

use super::types::{Parts, Types};
use super::{Inst, SpirvModule};
use crate::code::{Member, Outline};

impl SpirvModule<'_> {
    /// Of what each variable holds, with the index of its instruction.
    pub fn outlines_of_variables(&self) -> Vec<(usize, Arc<Outline>)> {
        let types = Types::new(self);
        let bodies = self.binary.function_starts().flat_map(|start| start.rest_of_function());
        let variables = self.binary.header().chain(bodies).filter(|inst| inst.is(Op::Variable));
        variables.filter_map(|it| Some((it.index(), types.outline(it.ty()?.pointee()?)?))).collect()
    }
}

impl<'a> Types<'a> {
    /// `None` for a type that has no layout.
    pub fn outline(&self, ty: Inst<'a>) -> Option<Arc<Outline>> {
        if let Some(known) = self.outlines.borrow().get(&ty.index()) {
            return Some(known.clone());
        }
        let outline = Arc::new(match self.layout(ty).ok()?.parts {
            Parts::None | Parts::Scalar(_) => Outline::Scalar,
            Parts::Elements { stride, .. } if ty.is(Op::TypeVector) => Outline::Vector(stride),
            Parts::Elements { element, stride, .. } => {
                Outline::Elements { element: self.outline(element)?, stride }
            }
            Parts::Members(ref members) => {
                let mut outlined = Vec::new();
                for (index, &(member, offset)) in (0..).zip(members) {
                    let name = self.module.member_names.get(&(ty.index(), index));
                    let name = name.map_or(index.to_string(), |&name| name.to_owned());
                    outlined.push(Member { name, offset, outline: self.outline(member)? });
                }
                outlined.sort_by_key(|member| member.offset);
                Outline::Members(outlined)
            }
        });
        self.outlines.borrow_mut().insert(ty.index(), outline.clone());
        Some(outline)
    }
}
