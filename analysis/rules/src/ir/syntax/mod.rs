pub(super) mod duplicate_name;
pub(super) mod undefined_name;
