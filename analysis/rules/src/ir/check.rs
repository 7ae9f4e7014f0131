//! What a rule has at hand: the item under check, and the operation in it.

use std::cell::OnceCell;
use std::ops::Deref;

use spirv_lens_base::Span;
use spirv_lens_llvm::deduce::Pointees;
use spirv_lens_llvm::view::{ItemView, OperationView};
use spirv_lens_llvm::{
    Builtin, Function, Instruction, Item, ItemId, Opcode, Operand, Operation, Selection, Type,
    Uses, Value, ValueNames,
};

use super::context::Context;
use crate::wording::code;

/// One item under check. The spans in its tree count from the start of the item, and those of a
/// finding from the start of the file: [`Check::span`] converts.
pub(super) struct Check<'a> {
    context: Context<'a>,
    pub id: ItemId,
    pub item: &'a Item,
    pub function: Option<&'a Function>,
    pub pointees: &'a Pointees,
    value_names: ValueNames,
    uses: OnceCell<Uses>,
    has_indirect_uses: OnceCell<bool>,
}

/// An instruction, or a constant expression.
pub(super) struct At<'a> {
    /// The operation, with what the tree leaves in the text, such as its flags.
    pub view: OperationView<'a>,
    /// A span of the file.
    pub span: Span,
    /// The instruction that it is or stands in, with its index. `None` in an initializer.
    pub instruction: Option<(usize, &'a Instruction)>,
    pub is_constant: bool,
    /// The decoded name of the callee, if that has no body.
    pub builtin: Option<&'a Builtin>,
}

impl<'a> Deref for Check<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.context
    }
}

impl Deref for At<'_> {
    type Target = Operation;

    fn deref(&self) -> &Operation {
        self.view.operation
    }
}

impl<'a> Check<'a> {
    pub fn new(context: Context<'a>, id: ItemId, pointees: &'a Pointees) -> Self {
        let item = &context.module[id];
        Self {
            context,
            id,
            item,
            function: item.function(),
            pointees,
            value_names: ValueNames::default(),
            uses: OnceCell::new(),
            has_indirect_uses: OnceCell::new(),
        }
    }

    /// As in `.lights[2].colour`.
    pub fn spell_path(&self, path: &[Selection]) -> String {
        self.spell_with(self.function, &self.value_names, path)
    }

    /// Turns a span of the item into a span of the file.
    pub fn span(&self, span: Span) -> Span {
        self.module.absolute(self.id, span)
    }

    /// The text at a span of the item, to quote it or to copy it into a fix. For what the text
    /// means, ask [`Check::view`].
    pub fn text(&self, span: Span) -> &'a str {
        &self.item.text[span]
    }

    pub fn view(&self) -> ItemView<'a> {
        ItemView { module: self.module, item: self.item }
    }

    pub fn instructions(&self) -> &'a [Instruction] {
        self.function.map_or(&[], Function::instructions)
    }

    pub fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| self.function.map(Uses::new).unwrap_or_default())
    }

    /// Whether the function may name a value where [`Self::uses`] does not see it: in a debug
    /// record, in a `metadata` argument or in a `uselistorder`.
    pub fn has_indirect_uses(&self) -> bool {
        let Some(body) = self.function.and_then(|function| function.body.as_ref()) else {
            return false;
        };
        *self.has_indirect_uses.get_or_init(|| {
            let mut found = !body.debug_records.is_empty() || !body.directives.is_empty();
            for argument in body.instructions.iter().flat_map(|each| each.operation.arguments()) {
                if let Value::Metadata(metadata) = &argument.value {
                    metadata.walk(&mut |inner| found |= inner.local().is_some());
                }
            }
            found
        })
    }

    /// The value as the user wrote it. A constant expression is named after the global in it.
    pub fn quote(&self, operand: &Operand) -> String {
        match operand.value {
            Value::Expression(_) => {
                format!("a pointer into {}", code(self.text(operand.root(None).span)))
            }
            _ => code(self.text(operand.span)),
        }
    }

    /// What a pointer points to, unless nothing says.
    pub fn pointee(&self, pointer: &Operand) -> Option<Type> {
        Some(self.pointees.of(self.scope(), self.function, pointer)?.untyped())
    }

    /// The opcode of the instruction or the constant expression that computes `value`.
    pub fn opcode_of(&self, value: &Operand) -> Option<Opcode> {
        Some(value.operation(self.function)?.opcode)
    }

    /// The function that a direct call calls.
    pub fn callee(&self, call: &Operation) -> Option<(ItemId, &'a Function)> {
        let id = self.module.find_global(call.callee()?)?;
        Some((id, self.module[id].function()?))
    }

    /// The instructions that use the pointer that `at` gives, directly or through casts and
    /// `getelementptr`s.
    pub fn pointer_users(&self, at: &At<'a>) -> Vec<&'a Instruction> {
        const MOST_USERS: usize = 200;
        let Some((index, instruction)) = at.instruction else { return Vec::new() };
        if at.is_constant && !instruction.operation.derives_pointer() {
            return vec![instruction];
        }
        let instructions = self.instructions();
        let derives = |user: usize| instructions[user].operation.derives_pointer();
        let users = self.uses().dependents(index, MOST_USERS, derives);
        users.into_iter().filter(|&user| !derives(user)).map(|user| &instructions[user]).collect()
    }
}
