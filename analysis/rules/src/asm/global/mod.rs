pub(super) mod interface;
