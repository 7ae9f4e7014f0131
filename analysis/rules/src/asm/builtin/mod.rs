pub(super) mod opencl;
pub(super) mod untyped_pointee;
pub(super) mod variable_type;
