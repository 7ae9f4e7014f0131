pub(super) mod composite;
pub(super) mod operand_mismatch;
