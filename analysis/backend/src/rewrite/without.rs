//! Leaves steps out of a module, and keeps the rest valid.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{
    Body, Definition, Function, Global, Item, ItemId, ItemKind, Module, Name, Namespace, Operand,
    Type,
};

use super::edits::{
    delete_from_list, delete_metadata_operands, delete_phi_inputs, delete_records_and_directives,
    stub,
};
use super::initializer::list_elements;
use super::names::blocks_then_values;
use super::rewritten::{Rewritten, rewrite};
use super::step::{Part, Step, attachments};

/// With a number after it, the name of an empty function that we add to give a value or a type a
/// use.
const SINK: &str = "@spirv_lens.use";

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
        let mut rewritten = rewrite(self.module, self.roots(), |id| self.edits(id));
        let results = self.kept_alive.iter().filter_map(|&step| self.result(step));
        let types = results.map(|(ty, _)| ty).chain(&self.extra_types);
        for (number, ty) in types.enumerate() {
            rewritten.text +=
                &format!("define internal void {SINK}.{number}({ty} %value) {{\n  ret void\n}}\n");
        }
        rewritten
    }

    /// The items that are written whether or not another refers to them.
    fn roots(&self) -> Vec<ItemId> {
        let mut roots = Vec::new();
        for (id, item) in self.module.items() {
            if matters_without_a_use(item) && !self.is_left_out(id) {
                roots.push(id);
            }
        }
        for ty in &self.extra_types {
            ty.walk(&mut |inner| {
                if let Type::Named(name) = inner {
                    roots.extend(self.module.find(Namespace::Type, name));
                }
            });
        }
        roots
    }

    /// Whether the item is omitted, or is a list of which nothing remains.
    fn is_left_out(&self, id: ItemId) -> bool {
        let Some(parts) = self.omitted.get(&id) else { return false };
        if parts.contains(&Part::Item) {
            return true;
        }
        let item = &self.module[id];
        match &item.kind {
            // The verifier wants an operand in some named metadata.
            ItemKind::NamedMetadata => parts.len() >= item.references.len(),
            ItemKind::Global(global) if let Some(elements) = list_elements(global) => {
                elements.iter().all(|element| parts.contains(&Part::Constant(element.span)))
            }
            _ => false,
        }
    }

    fn edits(&self, id: ItemId) -> Vec<Edit> {
        let item = &self.module[id];
        let mut edits = Vec::new();
        for (number, &step) in self.kept_alive.iter().enumerate() {
            if step.item == id {
                edits.extend(self.call_of_sink(number, step));
            }
        }
        let Some(parts) = self.omitted.get(&id) else { return edits };
        for &part in parts {
            match part {
                Part::Attachment(index) => {
                    edits.push(Edit::delete(attachments(item)[index].removal_span()));
                }
                Part::Constant(span) => edits.push(Edit::replace(span, "zeroinitializer")),
                _ => {}
            }
        }
        edits.extend(match &item.kind {
            ItemKind::Function(function) => cut_function(function, parts),
            ItemKind::Global(global) => shorten_list(global, parts),
            ItemKind::NamedMetadata => {
                delete_metadata_operands(item, |index| !parts.contains(&Part::Operand(index)))
            }
            _ => Vec::new(),
        });
        edits
    }

    /// Inserts a call that uses the instruction's result, at the end of its block.
    fn call_of_sink(&self, number: usize, step: Step) -> Option<Edit> {
        let Part::Instruction(index) = step.part else { return None };
        let (ty, name) = self.result(step)?;
        let body = self.module[step.item].function()?.body.as_ref()?;
        let block = body.blocks.iter().find(|block| block.instructions.contains(&index))?;
        let terminator = &body.instructions[block.instructions.end - 1];
        let call = format!("call void {SINK}.{number}({ty} %{name})\n  ");
        Some(Edit::insert(terminator.span.start, call))
    }

    /// The type and the name of an instruction's result.
    fn result(&self, step: Step) -> Option<(&'a Type, &'a Name)> {
        let (function, instruction) = step.instruction(self.module)?;
        let result = instruction.result?;
        Some((self.module.local_type(function, result), &function.local(result).name))
    }
}

fn matters_without_a_use(item: &Item) -> bool {
    matches!(
        item.kind,
        ItemKind::Function(_)
            | ItemKind::Global(_)
            | ItemKind::Alias(_)
            | ItemKind::NamedMetadata
            | ItemKind::ModuleAssembly
            | ItemKind::Invalid
    )
}

fn cut_function(function: &Function, omitted: &FxHashSet<Part>) -> Vec<Edit> {
    let parameters: Vec<Span> =
        function.parameters.iter().map(|parameter| parameter.span).collect();
    let mut edits = delete_from_list(&parameters, |index| {
        // `(, ...)` does not parse, so a variadic function keeps its first parameter.
        let has_to_stay = function.variadic && index == 0;
        has_to_stay || !omitted.contains(&Part::Parameter(index))
    });
    let Some(body) = &function.body else { return edits };
    let is_gone: Vec<bool> = (0..body.instructions.len())
        .map(|index| omitted.contains(&Part::Instruction(index)))
        .collect();
    let has_instructions_left = is_gone.contains(&false);
    if omitted.contains(&Part::Body) || !has_instructions_left {
        edits.push(stub(body));
    } else if is_gone.contains(&true) {
        edits.extend(spell_out_numbers(function, &is_gone));
        edits.extend(delete_records_and_directives(body));
        edits.extend(cut_instructions(function, body, &is_gone));
    } else {
        for (index, record) in body.debug_records.iter().enumerate() {
            if omitted.contains(&Part::DebugRecord(index)) {
                edits.push(Edit::delete(record.span));
            }
        }
    }
    edits
}

/// Writes the numbers that were implied, which would shift when an instruction before them goes.
fn spell_out_numbers(function: &Function, is_gone: &[bool]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for id in blocks_then_values(function) {
        let local = function.local(id);
        let could_shift = match local.definition {
            Definition::Block(_) => true,
            Definition::Instruction(index) => !is_gone[index as usize],
            Definition::Parameter(_) | Definition::Missing => false,
        };
        if could_shift && local.span.is_empty() {
            edits.push(local.renamed(&local.name));
        }
    }
    edits
}

/// A terminator that goes becomes `unreachable`, and the phis after it lose that edge.
fn cut_instructions(function: &Function, body: &Body, is_gone: &[bool]) -> Vec<Edit> {
    let keeps_its_edges = |block: Option<usize>| {
        let Some(block) = block else { return true };
        let Some(terminator) = body.blocks[block].instructions.clone().next_back() else {
            return true;
        };
        !is_gone[terminator]
    };
    let mut edits = Vec::new();
    for block in &body.blocks {
        for index in block.instructions.clone() {
            let instruction = &body.instructions[index];
            if is_gone[index] {
                let is_terminator = index + 1 == block.instructions.end;
                let replacement = if is_terminator { "unreachable" } else { "" };
                edits.push(Edit::replace(instruction.full_span(), replacement));
                continue;
            }
            edits.extend(delete_phi_inputs(function, &instruction.operation, keeps_its_edges));
            // Only a branch or a phi outlives its operand.
            for operand in &instruction.operation.operands {
                if let Some(local) = operand.local()
                    && let Some(definition) = function.defining_instruction(local)
                    && is_gone[definition]
                {
                    edits.push(Edit::replace(operand.span, "poison"));
                }
            }
        }
    }
    edits
}

/// The elements of a list such as `@llvm.used` cannot be null, so the list gets shorter instead.
fn shorten_list(global: &Global, omitted: &FxHashSet<Part>) -> Vec<Edit> {
    let Some(elements) = list_elements(global) else { return Vec::new() };
    let Type::Array(array) = &global.ty else { return Vec::new() };
    let is_kept = |index: usize| !omitted.contains(&Part::Constant(elements[index].span));
    let spans: Vec<Span> = elements.iter().map(Operand::full_span).collect();
    let mut edits = delete_from_list(&spans, is_kept);

    let length = (0..elements.len()).filter(|&index| is_kept(index)).count();
    let shorter = Type::array(length as u64, array.element.clone());
    edits.push(Edit::replace(global.type_span, shorter.to_string()));
    edits
}
