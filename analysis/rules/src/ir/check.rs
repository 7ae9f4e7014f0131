//! What a rule has at hand.

use std::cell::OnceCell;
use std::ops::Deref;
use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashMap;
use spirv_lens_base::{Edit, Span, Target};
use spirv_lens_llvm::deduce::{Pointees, Scope, Signatures};
use spirv_lens_llvm::{
    Builtin, DataLayout, Function, Instruction, Item, ItemId, Layout, Local, MemberNames, Module,
    Name, Namespace, Operand, Operation, Selection, Type, Uses, Value,
};

use crate::wording::code;

/// A module, and what it is checked for.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    /// `None` for a module that is not for SPIR-V.
    pub target: Option<&'a Target>,
    pub signatures: &'a Signatures,
    pub shared: &'a Shared,
}

/// What stays true while only the bodies of functions change.
#[derive(Debug)]
pub struct Shared {
    layout: DataLayout,
    is_shader: bool,
    members: OnceLock<MemberNames>,
    /// The name that each undefined one is closest to.
    pub(super) suggestions: Mutex<FxHashMap<(Namespace, Name), Option<Name>>>,
}

impl Shared {
    pub fn new(module: &Module, target: Option<&Target>) -> Self {
        let layout = target.map_or_else(
            || module.data_layout(),
            |target| DataLayout::spirv(target.triple.pointer_bits()),
        );
        Self {
            layout,
            is_shader: target.is_some_and(|target| target.triple.is_vulkan()),
            members: OnceLock::new(),
            suggestions: Mutex::default(),
        }
    }
}

impl<'a> Context<'a> {
    pub fn layout(&self) -> Layout<'a> {
        Layout { module: self.module, data: &self.shared.layout }
    }

    pub fn scope(&self) -> Scope<'a> {
        Scope { layout: self.layout(), is_logical: self.is_shader(), signatures: self.signatures }
    }

    /// Whether the module is for Vulkan, and so has logical addressing.
    pub fn is_shader(&self) -> bool {
        self.shared.is_shader
    }

    /// As in `.lights[2].colour`.
    pub fn spell(&self, function: Option<&Function>, path: &[Selection]) -> String {
        self.shared.members.get_or_init(|| MemberNames::new(self.module)).spell(
            self.layout(),
            function,
            path,
        )
    }

    pub(super) fn lacks(&self, extension: &str) -> bool {
        !self.target.is_some_and(|target| target.extensions.enables(extension))
    }

    /// The name of an item, as a span of the file.
    pub(super) fn head(&self, id: ItemId) -> Span {
        self.module.absolute(id, self.module[id].head())
    }

    pub(super) fn whole(&self, id: ItemId) -> Span {
        self.module.absolute(id, self.module[id].span)
    }

    /// The name of an item, in backticks.
    pub(super) fn name_of(&self, id: ItemId) -> String {
        code(self.module[id].symbol.as_ref().map(ToString::to_string).unwrap_or_default())
    }
}

/// One item under check.
pub(super) struct Check<'a> {
    context: Context<'a>,
    pub id: ItemId,
    pub item: &'a Item,
    pub function: Option<&'a Function>,
    pub pointees: &'a Pointees,
    uses: OnceCell<Uses>,
}

/// An instruction, or a constant expression.
pub(super) struct At<'a> {
    pub operation: &'a Operation,
    /// A span of the file.
    pub span: Span,
    /// The instruction that it is or stands in, with its index. `None` in an initializer.
    pub instruction: Option<(usize, &'a Instruction)>,
    pub is_constant: bool,
    /// The decoded name of the callee, if that has no body.
    pub builtin: Option<Builtin>,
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
        self.operation
    }
}

impl<'a> Check<'a> {
    pub fn new(context: Context<'a>, id: ItemId, pointees: &'a Pointees) -> Self {
        let item = &context.module[id];
        Self { context, id, item, function: item.function(), pointees, uses: OnceCell::new() }
    }

    /// Turns a span of the item into a span of the file.
    pub fn span(&self, span: Span) -> Span {
        self.module.absolute(self.id, span)
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.item.text[span]
    }

    pub fn instructions(&self) -> &'a [Instruction] {
        self.function.map_or(&[], Function::instructions)
    }

    pub fn uses(&self) -> &Uses {
        self.uses.get_or_init(|| self.function.map(Uses::new).unwrap_or_default())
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

    /// The function that a direct call calls.
    pub fn callee(&self, call: &Operation) -> Option<(ItemId, &'a Function)> {
        let id = self.module.find_global(call.callee()?)?;
        Some((id, self.module[id].function()?))
    }

    /// The instructions that use the pointer that `at` gives, directly or through casts and
    /// `getelementptr`s.
    pub fn pointer_users(&self, at: &At) -> Vec<&'a Instruction> {
        const MOST_USERS: usize = 200;
        let Some((index, _)) = at.instruction else { return Vec::new() };
        let derives = |index: usize| self.instructions()[index].operation.derives_pointer();
        let later = if at.is_constant && !derives(index) {
            Vec::new()
        } else {
            self.uses().dependents(index, MOST_USERS, derives)
        };
        let users = at
            .is_constant
            .then_some(index)
            .into_iter()
            .chain(later)
            .map(|user| &self.instructions()[user]);
        users.filter(|user| !user.operation.derives_pointer()).collect()
    }

    /// A name for a new value that no other in the function has.
    pub fn fresh_name(&self, wanted: &str) -> String {
        let is_taken = |name: &Name| {
            self.function.iter().flat_map(|each| &each.locals).any(|local| local.name == *name)
        };
        let numbered = (1..).map(|number| Name::text(&format!("{wanted}{number}")));
        let free = [Name::text(wanted)].into_iter().chain(numbered).find(|name| !is_taken(name));
        format!("%{}", free.expect("a function has fewer locals than there are numbers"))
    }

    /// A line break, and the white space that the line of `instruction` starts with.
    pub fn next_line(&self, instruction: &Instruction) -> String {
        let line =
            self.text(Span::new(0, instruction.span.start)).rsplit('\n').next().unwrap_or_default();
        format!("\n{}", &line[..line.len() - line.trim_start().len()])
    }

    /// Makes a call go to `symbol`, which is declared beside the old callee with the call's types,
    /// unless it already is.
    pub fn redirect(&self, call: &Operation, symbol: &str) -> Option<Vec<Edit>> {
        let ((old, _), name) = (self.callee(call)?, Name::text(symbol));
        let mut edits = vec![Edit::replace(self.span(call.operands[0].span), format!("@{name}"))];
        let types = || call.arguments().iter().map(|argument| &argument.ty);
        match self.module.find_global(&name).map(|id| self.module[id].function()) {
            Some(known) => {
                let fits = |known: &&Function| {
                    known.result == call.ty
                        && known.parameters.iter().map(|each| &each.ty).eq(types())
                };
                known.filter(fits)?;
            }
            None => {
                let types = types().map(Type::to_string).collect::<Vec<_>>().join(", ");
                edits.push(self.declaration_beside(old, &format!("{} @{name}({types})", call.ty))?);
            }
        }
        Some(edits)
    }

    /// Declares a function with the calling convention of `other`, on the line after that one's
    /// declaration.
    pub fn declaration_beside(&self, other: ItemId, signature: &str) -> Option<Edit> {
        let convention =
            if self.module[other].function()?.has_keyword("spir_func") { "spir_func " } else { "" };
        let (end, rest) = (self.whole(other).end, &self.module[ItemId(other.0 + 1)]);
        let comment = rest.text[Span::new(0, rest.span.start)].lines().next().unwrap_or_default();
        Some(Edit::insert(end + comment.len() as u32, format!("\ndeclare {convention}{signature}")))
    }

    /// Deletes an instruction that nothing will use, with its line if it is alone there. `None` if
    /// that would shift the numbers of unnamed values.
    pub fn deletion(&self, instruction: &Instruction) -> Option<Edit> {
        let function = self.function?;
        let is_numbered = instruction
            .result
            .is_some_and(|result| function.local(result).name.as_text().is_none());
        let is_implied_later =
            |local: &Local| local.span.is_empty() && local.span.start > instruction.span.start;
        let is_described =
            function.body.as_ref().is_some_and(|body| !body.debug_records.is_empty());
        if is_numbered && function.locals.iter().any(is_implied_later) || is_described {
            return None;
        }
        let span = instruction.full_span();
        let (before, after) =
            (&self.item.text[..span.start as usize], &self.item.text[span.end as usize..]);
        let line_start = before.trim_end_matches([' ', '\t']);
        let line_end = after
            .find('\n')
            .filter(|&end| line_start.ends_with('\n') && after[..end].trim().is_empty());
        Some(Edit::delete(
            self.span(
                line_end.map_or(span, |end| {
                    Span::new(line_start.len() as u32, span.end + end as u32 + 1)
                }),
            ),
        ))
    }
}
