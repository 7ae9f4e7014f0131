pub(super) mod address_space;
pub(super) mod between_named_spaces;
pub(super) mod constant_to_generic;
pub(super) mod in_shader;
pub(super) mod initializer_pointee;
pub(super) mod pointer_integer;
pub(super) mod punned_access;

use spirv_lens_base::{AddressSpace, Edit};
use spirv_lens_llvm::{Opcode, Operand};

use super::{At, Check};

/// An `addrspacecast`.
struct Cast<'a> {
    source: &'a Operand,
    from: AddressSpace,
    to: AddressSpace,
}

impl<'a> Cast<'a> {
    fn of(at: &At<'a>) -> Option<Self> {
        let source =
            at.operation.operands.first().filter(|_| at.opcode == Opcode::AddrSpaceCast)?;
        Some(Self { source, from: source.ty.address_space()?, to: at.ty.address_space()? })
            .filter(|cast| cast.from != cast.to)
    }

    fn in_kernel(check: &Check, at: &At<'a>) -> Option<Self> {
        Self::of(at).filter(|_| !check.is_shader())
    }

    fn describe(&self, check: &Check) -> String {
        format!("{} from {} to {}", check.quote(self.source), self.from, self.to)
    }

    /// Makes each load and store use the source itself, if nothing else uses the cast.
    fn bypass(&self, check: &Check, at: &At) -> Option<Vec<Edit>> {
        let (index, instruction) = at.instruction?;
        let source = check.text(self.source.full_span());
        let is_cast = |pointer: &Operand| match instruction.result.filter(|_| !at.is_constant) {
            Some(result) => pointer.local() == Some(result),
            None => check.span(pointer.span) == at.span,
        };
        let redirect = |&user: &usize| {
            let user = &check.instructions()[user].operation;
            let (pointer, _) = user
                .access()
                .filter(|_| user.operands.iter().filter(|each| is_cast(each)).count() == 1)?;
            let may_write = !matches!(self.from, AddressSpace::CONSTANT | AddressSpace::INPUT);
            (is_cast(pointer) && (may_write || user.written().is_none()))
                .then(|| Edit::replace(check.span(pointer.full_span()), source))
        };
        if at.is_constant {
            return Some(vec![redirect(&index)?]);
        }
        let mut edits: Vec<Edit> =
            check.uses().users(index).iter().map(redirect).collect::<Option<_>>()?;
        edits.push(check.deletion(instruction)?);
        Some(edits)
    }
}

/// Whether pointers into `space` convert to Generic and back. The two USM spaces count as
/// CrossWorkgroup.
fn converts_to_generic(space: AddressSpace) -> bool {
    matches!(space.0, 0 | 1 | 3 | 5 | 6)
}
