//! The accessors that binaries and assembly share, so that code which reads SPIR-V is written once.
//!
//! ```text
//! fn exports(module: &impl ReadModule) -> usize {
//!     let linkages = module.decorations().filter(|each| each.name == "LinkageAttributes");
//!     linkages.filter(|linkage| linkage.enumerant(1) == Some("Export")).count()
//! }
//! ```

mod decoration;
mod instruction;
mod spelling;

use std::borrow::Cow;

pub use self::decoration::Decoration;
pub(crate) use self::instruction::number_type;
pub use self::instruction::{ChainOperands, ReadInst, StepError};
use crate::grammar::Op;

/// A module in either form.
#[doc(hidden)]
pub trait ReadModule {
    /// A handle to one of its instructions.
    type Inst<'a>: ReadInst<'a>
    where
        Self: 'a;

    /// All instructions, in order.
    fn instructions(&self) -> impl Iterator<Item = Self::Inst<'_>>;

    /// The instructions outside the functions.
    fn header(&self) -> impl Iterator<Item = Self::Inst<'_>>;

    /// Each `OpFunction`. [`ReadInst::rest_of_function`] gives its parameters and its body.
    fn function_starts(&self) -> impl Iterator<Item = Self::Inst<'_>>;

    /// What the first `OpName` of `target` calls it. This searches the header.
    fn debug_name<'a>(&'a self, target: Self::Inst<'a>) -> Option<Cow<'a, str>> {
        let id = target.result_id()?;
        let mut names = self.header().filter(|each| each.is(Op::Name));
        names.find(|name| name.operand_id(0) == Some(id))?.string_value(1)
    }

    /// Every decoration of an id or of a struct's member. That of a decoration group has the group
    /// as its target.
    fn decorations(&self) -> impl Iterator<Item = Decoration<Self::Inst<'_>>> {
        self.header().filter_map(Decoration::read)
    }

    /// The decorations of `target` and of its members. This searches the header, so index
    /// [`Self::decorations`] instead of asking for many targets.
    fn decorations_of<'a>(
        &'a self,
        target: Self::Inst<'a>,
    ) -> impl Iterator<Item = Decoration<Self::Inst<'a>>> {
        self.decorations().filter(move |decoration| decoration.target == target)
    }
}
