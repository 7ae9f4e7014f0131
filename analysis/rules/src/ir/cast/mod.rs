pub(super) mod address_space;
pub(super) mod between_named_spaces;
pub(super) mod bitcast;
pub(super) mod constant_to_generic;
pub(super) mod in_shader;
pub(super) mod initializer_pointee;
pub(super) mod pointer_integer;
pub(super) mod punned_access;

use spirv_lens_base::{AddressSpace, Edit};
use spirv_lens_llvm::{Opcode, Operand, Operation};

use super::{At, Check, edits};

/// An `addrspacecast`.
struct Cast<'a> {
    source: &'a Operand,
    from: AddressSpace,
    to: AddressSpace,
}

impl<'a> Cast<'a> {
    fn of(at: &At<'a>) -> Option<Self> {
        if at.opcode != Opcode::AddrSpaceCast {
            return None;
        }
        let source = at.view.operation.operands.first()?;
        let from = source.ty.address_space()?;
        let to = at.ty.address_space()?;
        // LLVM's parser refuses that, and `type/operand-mismatch` says so.
        if from == to {
            return None;
        }
        Some(Self { source, from, to })
    }

    fn in_kernel(check: &Check, at: &At<'a>) -> Option<Self> {
        if check.is_shader() {
            return None;
        }
        Self::of(at)
    }

    fn is_constant_to_generic(&self) -> bool {
        self.from == AddressSpace::CONSTANT && self.to == AddressSpace::GENERIC
    }

    fn describe(&self, check: &Check) -> String {
        format!("{} from {} to {}", check.quote(self.source), self.from, self.to)
    }

    /// Makes each load and store use the source itself, if nothing else uses the cast.
    fn bypass(&self, check: &Check, at: &At) -> Option<Vec<Edit>> {
        let (index, instruction) = at.instruction?;
        if at.is_constant {
            let is_cast = |operand: &Operand| operand.span == at.view.span;
            return Some(vec![self.bypass_in(check, &instruction.operation, is_cast)?]);
        }
        let result = instruction.result?;
        let is_cast = |operand: &Operand| operand.local() == Some(result);
        let mut edits = Vec::new();
        for &user in check.uses().users(index) {
            edits.push(self.bypass_in(check, &check.instructions()[user].operation, is_cast)?);
        }
        edits.push(edits::delete(check, instruction)?);
        Some(edits)
    }

    /// Makes `user` go through the source. `None` unless it uses the cast only as its address.
    fn bypass_in(
        &self,
        check: &Check,
        user: &Operation,
        is_cast: impl Fn(&Operand) -> bool,
    ) -> Option<Edit> {
        let (pointer, _) = user.access()?;
        let uses = user.operands.iter().filter(|operand| is_cast(operand)).count();
        if !is_cast(pointer) || uses != 1 {
            return None;
        }
        let is_read_only = matches!(self.from, AddressSpace::CONSTANT | AddressSpace::INPUT);
        if is_read_only && user.written().is_some() {
            return None;
        }
        Some(Edit::replace(check.span(pointer.full_span()), check.text(self.source.full_span())))
    }
}

/// Whether pointers into `space` convert to Generic and back.
fn converts_to_generic(space: AddressSpace) -> bool {
    matches!(space, AddressSpace::FUNCTION | AddressSpace::WORKGROUP) || is_cross_workgroup(space)
}

/// The two spaces of unified shared memory are parts of CrossWorkgroup.
fn is_cross_workgroup(space: AddressSpace) -> bool {
    matches!(
        space,
        AddressSpace::CROSS_WORKGROUP | AddressSpace::DEVICE_ONLY | AddressSpace::HOST_ONLY
    )
}
