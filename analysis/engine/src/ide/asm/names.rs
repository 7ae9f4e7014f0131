//! Where an id is defined and used.

use spirv_lens_base::{Edit, Span};
use spirv_lens_spirv::asm::Key;

use super::words::word_at;
use crate::check::Asm;
use crate::ide::answers::{Occurrence, RenameError};

pub fn definition(asm: Asm, offset: u32) -> Option<Span> {
    Some(asm.module.definition(id_at(asm, offset)?)?.head())
}

/// Of a value, its type. Of a pointer type, its pointee. Of any other type, itself.
pub fn type_definition(asm: Asm, offset: u32) -> Option<Span> {
    let definition = asm.module.definition(id_at(asm, offset)?)?;
    let ty = definition.ty().or(definition.pointee()).unwrap_or(definition);
    ty.is_type().then(|| ty.head())
}

pub fn occurrences(asm: Asm, offset: u32) -> Vec<Occurrence> {
    let Some(id) = id_at(asm, offset) else { return Vec::new() };
    let mut all = Vec::new();
    for instruction in asm.module.mentions(id) {
        for word in instruction.words().iter().filter(|word| word.id() == Some(id)) {
            let is_definition = instruction.result() == Some(word);
            all.push(Occurrence { span: instruction.span_of(word), is_definition });
        }
    }
    all
}

pub fn rename(asm: Asm, offset: u32, name: &str) -> Result<Vec<Edit>, RenameError> {
    let old = id_at(asm, offset).ok_or(RenameError::NoName)?;
    let bare = name.trim().trim_start_matches('%');
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if bare.is_empty() || !bare.bytes().all(is_allowed) {
        return Err(RenameError::Unfit("an id is made of ASCII letters, digits and `_`"));
    }
    let name = format!("%{bare}");
    let new = Key::of(&name);
    // An id that is only used counts too: its uses would come to mean this one.
    if new != old && asm.module.mentions(new).next().is_some() {
        return Err(RenameError::Taken(name));
    }
    Ok(occurrences(asm, offset).iter().map(|each| Edit::replace(each.span, &name)).collect())
}

fn id_at(asm: Asm, offset: u32) -> Option<Key> {
    word_at(asm.module.instruction_before(offset)?, offset)?.id()
}
