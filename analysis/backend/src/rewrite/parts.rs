//! Leaves parts out of a module, and keeps the rest valid.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{
    Attachment, Body, Definition, Detail, Function, Global, Instruction, Item, ItemId, ItemKind,
    Module, Name, Namespace, Operand, Type, Value,
};

use super::{Rewritten, delete_bystanders, delete_from_list, rewrite, stub};

/// Something that can be left out of a module, and so be blamed for a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub item: ItemId,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// The item as such. It stays, without its other omitted parts, for as long as something refers
    /// to it.
    Item,
    /// Left out only together with the body.
    Parameter(usize),
    Attachment(usize),
    Body,
    Instruction(usize),
    /// A constant in an initializer or an instruction, by its span. It is replaced by zero.
    Constant(Span),
    /// An operand of named metadata.
    Operand(usize),
}

impl Step {
    /// The text to blame, as a span of the file.
    pub fn span(self, module: &Module) -> Span {
        let item = &module[self.item];
        let span = match (self.part, item.function()) {
            (Part::Parameter(index), Some(function)) => function.parameters[index].span,
            (Part::Instruction(index), Some(function)) => function.instructions()[index].span,
            (Part::Attachment(index), _) => attachments(item)[index].span,
            (Part::Constant(span), _) => span,
            (Part::Operand(index), _) => item.references[index].span,
            _ => item.head(),
        };
        module.absolute(self.item, span)
    }

    pub fn instruction(self, module: &Module) -> Option<(&Function, &Instruction)> {
        let (Part::Instruction(index), Some(function)) = (self.part, module[self.item].function())
        else {
            return None;
        };
        Some((function, &function.instructions()[index]))
    }

    pub fn attachment(self, module: &Module) -> Option<&Attachment> {
        let Part::Attachment(index) = self.part else { return None };
        attachments(&module[self.item]).get(index)
    }
}

fn attachments(item: &Item) -> &[Attachment] {
    match &item.kind {
        ItemKind::Function(function) => &function.attachments,
        ItemKind::Global(global) => &global.attachments,
        _ => &[],
    }
}

/// A module with some steps left out.
#[derive(Clone)]
pub(crate) struct Without<'a> {
    module: &'a Module,
    omitted: FxHashMap<ItemId, FxHashSet<Part>>,
    kept_alive: Vec<Step>,
    extra_types: Vec<Type>,
}

impl<'a> Without<'a> {
    pub fn new(module: &'a Module, steps: impl IntoIterator<Item = Step>) -> Self {
        let mut omitted: FxHashMap<ItemId, FxHashSet<Part>> = FxHashMap::default();
        for step in steps {
            omitted.entry(step.item).or_default().insert(step.part);
        }
        Self { module, omitted, kept_alive: Vec::new(), extra_types: Vec::new() }
    }

    /// Gives each of these instructions a use. The backend drops an unused one before it can fail
    /// on it.
    pub fn keeping_alive(self, instructions: &[Step]) -> Self {
        Self { kept_alive: instructions.to_vec(), ..self }
    }

    /// Makes the backend declare these types, with no instruction that uses them.
    pub fn declaring(self, types: &[Type]) -> Self {
        Self { extra_types: types.to_vec(), ..self }
    }

    pub fn write(&self) -> Rewritten {
        let module = self.module;
        let is_root = |id: ItemId, item: &Item| {
            let stands_alone = matches!(
                item.kind,
                ItemKind::Function(_)
                    | ItemKind::Global(_)
                    | ItemKind::Alias(_)
                    | ItemKind::NamedMetadata
                    | ItemKind::ModuleAssembly
                    | ItemKind::Invalid
            );
            let is_omitted = |parts: &FxHashSet<Part>| {
                let is_emptied = |list: &[Operand]| {
                    list.iter().all(|element| parts.contains(&Part::Constant(element.span)))
                };
                // The verifier wants an operand in some named metadata.
                let has_no_operand =
                    item.kind == ItemKind::NamedMetadata && parts.len() >= item.references.len();
                parts.contains(&Part::Item)
                    || has_no_operand
                    || item.global().and_then(list_elements).is_some_and(is_emptied)
            };
            stands_alone && !self.omitted.get(&id).is_some_and(is_omitted)
        };
        let mut roots: Vec<ItemId> =
            module.items().filter(|(id, item)| is_root(*id, item)).map(|(id, _)| id).collect();
        for ty in &self.extra_types {
            ty.walk(&mut |inner| {
                if let Type::Named(name) = inner {
                    roots.extend(module.find(Namespace::Type, name));
                }
            });
        }
        let mut rewritten = rewrite(module, roots, |id| self.edits(id));
        let used = self.kept_alive.iter().filter_map(|&step| Some(self.result(step)?.0));
        for (index, ty) in used.chain(&self.extra_types).enumerate() {
            writeln!(
                rewritten.text,
                "define internal void @spirv_lens.use.{index}({ty} %value) {{\n  ret void\n}}"
            )
            .expect("writing to a string cannot fail");
        }
        rewritten
    }

    /// The type and the name of an instruction's result.
    fn result(&self, step: Step) -> Option<(&'a Type, &'a Name)> {
        let (function, instruction) = step.instruction(self.module)?;
        Some((
            self.module.local_type(function, instruction.result?),
            &function.local(instruction.result?).name,
        ))
    }

    fn edits(&self, id: ItemId) -> Vec<Edit> {
        let item = &self.module[id];
        let mut edits = self.uses(id);
        let Some(parts) = self.omitted.get(&id) else { return edits };
        for &part in parts {
            match part {
                Part::Attachment(index) => {
                    edits.push(Edit::delete(attachments(item)[index].removal_span()))
                }
                Part::Constant(span) => edits.push(Edit::replace(span, "zeroinitializer")),
                _ => {}
            }
        }
        match &item.kind {
            ItemKind::Function(function) => edits.extend(cut_function(function, parts)),
            ItemKind::Global(global) => edits.extend(shorten_list(global, parts)),
            ItemKind::NamedMetadata => {
                let operands: Vec<Span> =
                    item.references.iter().map(|reference| reference.span).collect();
                edits.extend(delete_from_list(&operands, |index| {
                    !parts.contains(&Part::Operand(index))
                }));
            }
            _ => {}
        }
        edits
    }

    /// A call that uses each value to keep alive, at the end of its block.
    fn uses(&self, id: ItemId) -> Vec<Edit> {
        let Some(body) = self.module[id].function().and_then(|function| function.body.as_ref())
        else {
            return Vec::new();
        };
        let insert = |(number, step): (usize, &Step)| {
            let Part::Instruction(index) = step.part else { return None };
            let (ty, name) = self.result(*step).filter(|_| step.item == id)?;
            let block = body.blocks.iter().find(|block| block.instructions.contains(&index))?;
            let call = format!("call void @spirv_lens.use.{number}({ty} %{name})\n  ");
            Some(Edit::insert(body.instructions[block.instructions.end - 1].span.start, call))
        };
        self.kept_alive.iter().enumerate().filter_map(insert).collect()
    }
}

fn cut_function(function: &Function, omitted: &FxHashSet<Part>) -> Vec<Edit> {
    let parameters: Vec<Span> =
        function.parameters.iter().map(|parameter| parameter.span).collect();
    // `(, ...)` does not parse, so a variadic function keeps its first parameter.
    let is_kept = |index: usize| {
        !omitted.contains(&Part::Parameter(index)) || function.variadic && index == 0
    };
    let mut edits = delete_from_list(&parameters, is_kept);
    let Some(body) = &function.body else { return edits };
    let gone: Vec<bool> = (0..body.instructions.len())
        .map(|index| omitted.contains(&Part::Instruction(index)))
        .collect();
    if omitted.contains(&Part::Body) || gone.iter().all(|&gone| gone) {
        edits.push(stub(body));
    } else if gone.contains(&true) {
        edits.extend(spell_out_numbers(function, &gone));
        edits.extend(delete_bystanders(body));
        edits.extend(cut_instructions(function, body, &gone));
    }
    edits
}

/// Writes the numbers that were implied, which would shift when an instruction before them goes.
fn spell_out_numbers(function: &Function, gone: &[bool]) -> Vec<Edit> {
    let implied = function.locals.iter().filter(|local| local.span.is_empty());
    // A block's label goes before the name of its first instruction, and locals are not in the
    // order of the text.
    let (blocks, values): (Vec<_>, Vec<_>) =
        implied.partition(|local| matches!(local.definition, Definition::Block(_)));
    let spell = |local: &spirv_lens_llvm::Local| match local.definition {
        Definition::Block(_) => Some(Edit::replace(local.span, format!("{}:\n  ", local.name))),
        Definition::Instruction(index) if !gone[index as usize] => {
            Some(Edit::replace(local.span, format!("%{} = ", local.name)))
        }
        _ => None,
    };
    blocks.into_iter().chain(values).filter_map(spell).collect()
}

/// A terminator that goes becomes `unreachable`, and the phis after it lose that edge.
fn cut_instructions(function: &Function, body: &Body, gone: &[bool]) -> Vec<Edit> {
    let is_gone = |operand: &Operand| {
        operand
            .local()
            .and_then(|local| function.defining_instruction(local))
            .is_some_and(|index| gone[index])
    };
    let edge_is_gone = |label: &Operand| {
        let block = label.local().and_then(|local| function.block_index(local));
        block
            .and_then(|block| body.blocks[block].instructions.clone().next_back())
            .is_some_and(|last| gone[last])
    };
    let mut edits = Vec::new();
    for block in &body.blocks {
        for index in block.instructions.clone() {
            let instruction = &body.instructions[index];
            let operands = &instruction.operation.operands;
            if gone[index] {
                let is_last = index + 1 == block.instructions.end;
                edits.push(Edit::replace(
                    instruction.full_span(),
                    if is_last { "unreachable" } else { "" },
                ));
                continue;
            }
            if let Detail::Incoming(incoming) = &instruction.operation.detail {
                edits.extend(delete_from_list(incoming, |entry| {
                    !edge_is_gone(&operands[entry * 2 + 1])
                }));
            }
            // Only a branch or a phi outlives its operand.
            edits.extend(
                operands
                    .iter()
                    .filter(|operand| is_gone(operand))
                    .map(|operand| Edit::replace(operand.span, "poison")),
            );
        }
    }
    edits
}

/// The elements of `@llvm.used` or another appending array.
pub(crate) fn list_elements(global: &Global) -> Option<&[Operand]> {
    match &global.initializer.as_ref()?.value {
        Value::Aggregate(elements) if global.has_keyword("appending") => Some(elements),
        _ => None,
    }
}

/// The elements of a list cannot be null, so it gets shorter instead. An empty one is left out
/// whole.
fn shorten_list(global: &Global, omitted: &FxHashSet<Part>) -> Vec<Edit> {
    let (Some(elements), Type::Array(array)) = (list_elements(global), &global.ty) else {
        return Vec::new();
    };
    let is_kept = |index: usize| !omitted.contains(&Part::Constant(elements[index].span));
    let length = (0..elements.len()).filter(|&index| is_kept(index)).count() as u64;
    let mut edits =
        delete_from_list(&elements.iter().map(Operand::full_span).collect::<Vec<_>>(), is_kept);
    edits.push(Edit::replace(
        global.type_span,
        Type::array(length, array.element.clone()).to_string(),
    ));
    edits
}
