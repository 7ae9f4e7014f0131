//! The address spaces of shaders that [`AddressSpace`] has no constant for.

use spirv_lens_base::AddressSpace;

pub(super) const OUTPUT: AddressSpace = AddressSpace(8);
pub(super) const STORAGE_BUFFER: AddressSpace = AddressSpace(11);
pub(super) const UNIFORM: AddressSpace = AddressSpace(12);
pub(super) const PUSH_CONSTANT: AddressSpace = AddressSpace(13);
