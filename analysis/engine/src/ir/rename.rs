use rustc_hash::FxHashMap;
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{
    Definition, Function, ItemId, LocalId, Name, Namespace, Symbol, TokenKind, tokenize,
};

use super::Ir;
use super::names::Named;
use crate::RenameError;

impl Ir<'_> {
    pub fn rename(&self, offset: u32, name: &str) -> Result<Vec<Edit>, RenameError> {
        let mut edits = match self.name_at(offset).ok_or(RenameError::NoName)?.0 {
            Named::Symbol(symbol) => {
                self.rename_symbol(symbol, parse(name, symbol.namespace.sigil())?)?
            }
            Named::Local(id, local) => self.rename_local(
                id,
                self.module[id].function().ok_or(RenameError::NoName)?,
                local,
                parse(name, '%')?,
            )?,
        };
        edits.sort_by_key(|edit| edit.span);
        edits.iter_mut().for_each(|edit| {
            edit.text = edit.text.replace('\n', self.document().text().line_break())
        });
        Ok(edits)
    }

    fn rename_symbol(&self, old: &Symbol, name: Name) -> Result<Vec<Edit>, RenameError> {
        let new = Symbol { name, ..old.clone() };
        let is_number = |symbol: &Symbol| symbol.name.as_text().is_none();
        match old.namespace {
            _ if new.is_same_name(old) => return Ok(Vec::new()),
            _ if self.module.definition_of(&new).is_some() => {
                return Err(RenameError::Taken(new.to_string()));
            }
            Namespace::Attributes | Namespace::Metadata if is_number(old) && !is_number(&new) => {
                return Err(RenameError::Unfit("this can only have a number"));
            }
            Namespace::Global | Namespace::Comdat | Namespace::Metadata
                if is_number(&new) && !(is_number(old) && old.namespace == Namespace::Metadata) =>
            {
                return Err(NUMBER);
            }
            _ => {}
        }
        let edits = self
            .occurrences_of(old)
            .into_iter()
            .map(|each| Edit::replace(each.span, new.to_string()));
        let comdat = match old.namespace {
            Namespace::Global => self.implied_comdat(&old.name, &old.name),
            Namespace::Comdat => self.implied_comdat(&old.name, &new.name),
            _ => None,
        };
        Ok(edits.chain(comdat).collect())
    }

    /// A bare `comdat` on `@global` means `$global`. Once the two names differ, it has to be
    /// written out.
    fn implied_comdat(&self, global: &Name, comdat: &Name) -> Option<Edit> {
        let id = self.module.find_global(global)?;
        let text = &self.module[id].text;
        let word = tokenize(text)
            .find(|token| token.kind == TokenKind::Word && &text[token.span] == "comdat")?
            .span;
        (!text[word.end as usize..].trim_start().starts_with('('))
            .then(|| Edit::insert(self.module.absolute(id, word).end, format!("(${comdat})")))
    }

    fn rename_local(
        &self,
        id: ItemId,
        function: &Function,
        local: LocalId,
        name: Name,
    ) -> Result<Vec<Edit>, RenameError> {
        let old = function.local(local);
        match function.locals.iter().find(|other| other.name == name) {
            Some(_) if old.name == name => return Ok(Vec::new()),
            Some(_) => return Err(RenameError::Taken(format!("%{name}"))),
            None if name.as_text().is_none() => return Err(NUMBER),
            None => {}
        }
        let mut names: FxHashMap<&Name, Name> = FxHashMap::from_iter([(&old.name, name)]);
        if let (&Name::Number(freed), false) = (&old.name, old.definition == Definition::Missing) {
            // Numbers that are implied follow the one before them, so all the later ones close up.
            let mut numbered: Vec<&Name> = function
                .locals
                .iter()
                .filter(|each| each.definition != Definition::Missing)
                .map(|each| &each.name)
                .filter(|name| name.as_text().is_none())
                .collect();
            numbered.sort();
            let (before, after) =
                numbered.split_at(numbered.partition_point(|&name| *name <= old.name));
            let first = before.iter().rev().find_map(|name| {
                if let &&Name::Number(number) = name {
                    (number < freed).then_some(number + 1)
                } else {
                    None
                }
            });
            names.extend(
                after
                    .iter()
                    .copied()
                    .zip((first.unwrap_or(0)..).map(Name::Number))
                    .filter(|(old, new)| *old != new),
            );
        }
        let labels_and_implied = function.locals.iter().filter(|each| {
            if each.span.is_empty() {
                each.name == old.name
            } else {
                matches!(each.definition, Definition::Block(_))
            }
        });
        let definitions = labels_and_implied
            .filter_map(|each| Some(each.renamed(names.get(&each.name)?)))
            .map(|edit| Edit { span: self.module.absolute(id, edit.span), ..edit });
        let written = |(name, span): (Name, Span)| {
            Some(Edit::replace(span, format!("%{}", names.get(&name)?)))
        };
        Ok(definitions.chain(self.local_uses(id).filter_map(written)).collect())
    }
}

const NUMBER: RenameError =
    RenameError::Unfit("a number comes from the order of the text; choose a name");

/// What has a space or another such character in it gets quotes.
fn parse(written: &str, sigil: char) -> Result<Name, RenameError> {
    let written = written.trim().trim_start_matches(sigil);
    let is_quoted = tokenize(written)
        .map(|token| (token.kind, token.span.len() as usize))
        .eq([(TokenKind::String, written.len())]);
    match written {
        "" | "\"\"" => Err(RenameError::Unfit("a name cannot be empty")),
        _ if sigil == '!'
            && !written
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte)) =>
        {
            Err(RenameError::Unfit("the name of metadata cannot have quotes"))
        }
        _ if written.starts_with('"') && !is_quoted => Ok(Name::text(written)),
        _ => Ok(Name::parse(written)),
    }
}
