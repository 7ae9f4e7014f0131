pub(super) mod arguments;
pub(super) mod load_shape;
pub(super) mod mangled_name;
pub(super) mod misaligned_offset;
pub(super) mod read;
pub(super) mod store;
pub(super) mod variable;
pub(super) mod variable_type;
