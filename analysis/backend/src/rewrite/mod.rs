//! Makes other modules out of the user's: parts of it, and copies with tags.
//!
//! Each is made by editing the user's text, and not by printing a tree. So the tools see what the
//! user wrote, even where our parser does not understand it.

mod dependents;
mod derived;
mod edits;
mod initializer;
mod names;
mod rewritten;
mod slice;
mod step;
mod tag;
mod without;

pub(crate) use self::dependents::with_dependents;
pub use self::derived::Derived;
pub(crate) use self::edits::{delete_from_list, delete_phi_inputs, stub};
pub(crate) use self::initializer::{initializer_parts, list_elements, whole_initializer};
pub(crate) use self::names::rename_locals;
pub(crate) use self::rewritten::{Rewritten, rewrite};
pub(crate) use self::slice::slice;
pub(crate) use self::step::{Part, Step, debug_records};
pub(crate) use self::tag::Tagged;
pub(crate) use self::without::Without;
