pub(super) mod duplicate_name;
pub(super) mod forward_reference;
pub(super) mod parse;
pub(super) mod section_order;
pub(super) mod undefined_name;
pub(super) mod unknown_word;
