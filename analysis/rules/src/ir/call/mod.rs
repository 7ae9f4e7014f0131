pub(super) mod kernel;
pub(super) mod numthreads;
pub(super) mod signature;
pub(super) mod spec_constant_composite;
pub(super) mod variadic;
