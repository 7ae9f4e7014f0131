//! A file's text and its tree, and how two versions of them differ.

mod change;
mod compilation;
pub(crate) mod glimpse;
mod lines;
mod parsed;
mod parts;
mod read;
mod text;

pub(crate) use self::change::Change;
pub use self::compilation::Compilation;
pub(crate) use self::lines::{common_lines, without_numbers};
pub(crate) use self::parsed::Syntax;
pub use self::parsed::{Document, Language};
pub(crate) use self::parts::split;
pub(crate) use self::read::bytes_of;
pub use self::read::{ReadError, read_source};
pub use self::text::{Text, Unit};
