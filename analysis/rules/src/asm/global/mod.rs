pub(super) mod interface;
pub(super) mod stage_variable;
