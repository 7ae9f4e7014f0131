//! Finds the function that the user means.

use spirv_lens_llvm::{ItemId, Name};

use crate::check::{File, Ir};
use crate::error::Error;

/// A way to say which function is meant.
#[derive(Clone, Copy, Debug)]
pub enum Place<'a> {
    Name(&'a str),
    Offset(u32),
}

/// The module of the file that has the function, or else the first.
pub(super) fn module_with<'a>(file: &'a File, place: Option<Place>) -> Result<Ir<'a>, Error> {
    match place {
        Some(Place::Offset(offset)) => return file.ir_at(offset),
        Some(name @ Place::Name(_)) => {
            for part in file.parts() {
                if let Ok(ir) = part.ir()
                    && function_at(ir, name).is_ok()
                {
                    return Ok(ir);
                }
            }
        }
        None => {}
    }
    file.ir_at(0)
}

/// `None` for an offset outside functions.
pub(super) fn function_at(ir: Ir, place: Place) -> Result<Option<ItemId>, Error> {
    let is_definition = |id: &ItemId| ir.module[*id].is_definition();
    let name = match place {
        Place::Offset(offset) => return Ok(ir.item_around(offset).filter(is_definition)),
        Place::Name(name) => name.trim_start_matches('@'),
    };
    for spelling in [Name::text(name), Name::parse(name.trim_matches('"'))] {
        if let Some(id) = ir.module.find_global(&spelling).filter(is_definition) {
            return Ok(Some(id));
        }
    }
    Err(Error::NoSuchFunction(name.to_owned()))
}
