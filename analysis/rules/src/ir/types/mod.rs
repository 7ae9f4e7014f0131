pub(super) mod float_width;
pub(super) mod handle;
pub(super) mod operand_mismatch;
pub(super) mod runtime_array;
pub(super) mod vector_size;
