//! Where an id is defined and used.

use spirv_lens_base::{Edit, Span};
use spirv_lens_spirv::asm::{Inst, Key};

use super::Asm;
use crate::{Occurrence, RenameError};

impl<'a> Asm<'a> {
    fn id_at(&self, offset: u32) -> Option<Key> {
        self.word_at(offset)?.1?.id()
    }

    pub fn definition(&self, offset: u32) -> Option<Span> {
        self.module.definition(self.id_at(offset)?).map(Inst::head)
    }

    pub fn type_definition(&self, offset: u32) -> Option<Span> {
        let definition = self.module.definition(self.id_at(offset)?)?;
        Some(definition.ty().or(definition.pointee()).unwrap_or(definition))
            .filter(|ty| ty.is_type())
            .map(Inst::head)
    }

    pub fn occurrences(&self, offset: u32) -> Vec<Occurrence> {
        let Some(id) = self.id_at(offset) else { return Vec::new() };
        let in_instruction = |each: Inst<'a>| {
            let words = each.words().iter().filter(move |word| word.id() == Some(id));
            words.map(move |word| Occurrence {
                span: each.span_of(word),
                is_definition: each.result() == Some(word),
            })
        };
        self.module.mentions(id).flat_map(in_instruction).collect()
    }

    pub fn rename(&self, offset: u32, name: &str) -> Result<Vec<Edit>, RenameError> {
        let (old, bare) =
            (self.id_at(offset).ok_or(RenameError::NoName)?, name.trim().trim_start_matches('%'));
        let name = format!("%{bare}");
        if bare.is_empty() || !bare.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            return Err(RenameError::Unfit("an id is made of ASCII letters, digits and `_`"));
        }
        if Key::of(&name) != old && self.module.definition(Key::of(&name)).is_some() {
            return Err(RenameError::Taken(name));
        }
        Ok(self
            .occurrences(offset)
            .into_iter()
            .map(|each| Edit::replace(each.span, &name))
            .collect())
    }
}
