//! The ways to make a module smaller.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{
    Function, Instruction, Item, ItemId, ItemKind, LocalId, Module, Namespace, Opcode, TokenKind,
    Type, Value, tokenize,
};

use super::{Candidate, blocks};
use crate::rewrite::with_dependents;
use crate::rewrite::{Part, Rewritten, Step, Without, delete_from_list, list_elements, rewrite};

pub(super) enum Cut {
    /// With all that depends on it.
    Omit(Step),
    /// Edits that go together with those of any other cut of its kind.
    Edit(ItemId, Vec<Edit>),
    /// Edits that do not.
    Reshape(ItemId, Vec<Edit>),
    /// An instruction whose result becomes a parameter.
    Promote(ItemId, usize),
}

/// The coarse ones first.
pub(super) const KINDS: [fn(&Candidate) -> Vec<Cut>; 11] = [
    bodies,
    items,
    details,
    instructions,
    blocks::straightenings,
    promotions,
    blocks::shortcuts,
    blocks::merges,
    bypasses,
    parameters,
    constants,
];

impl Cut {
    pub fn stands_alone(&self) -> bool {
        matches!(self, Self::Reshape(..))
    }
}

/// The `cuts` are all of one kind.
pub(super) fn apply(module: &Module, cuts: &[Cut]) -> Rewritten {
    let (mut omitted, mut edits) = (Vec::new(), FxHashMap::<ItemId, Vec<Edit>>::default());
    for cut in cuts {
        match *cut {
            Cut::Omit(step) => omitted.push(step),
            Cut::Edit(item, ref more) | Cut::Reshape(item, ref more) => {
                edits.entry(item).or_default().extend(more.clone())
            }
            Cut::Promote(item, index) => {
                let (Some(function), own) =
                    (module[item].function(), edits.entry(item).or_default())
                else {
                    continue;
                };
                own.extend(promotion(module, function, index, own.is_empty()));
            }
        }
    }
    if !omitted.is_empty() {
        return Without::new(module, with_dependents(module, omitted)).write();
    }
    let stands_alone = |item: &Item| {
        !matches!(
            item.kind,
            ItemKind::Type(_)
                | ItemKind::Attributes(_)
                | ItemKind::Metadata(_)
                | ItemKind::Comdat
                | ItemKind::SourceFilename
                | ItemKind::Directive
        )
    };
    rewrite(module, module.items().filter(|(_, item)| stands_alone(item)).map(|(id, _)| id), |id| {
        edits.remove(&id).unwrap_or_default()
    })
}

pub(super) fn promotion(
    module: &Module,
    function: &Function,
    index: usize,
    is_first: bool,
) -> Vec<Edit> {
    let instruction = &function.instructions()[index];
    let comma = if is_first && function.parameters.is_empty() { "" } else { ", " };
    let parameter = |result: LocalId| {
        Edit::insert(
            function.parameter_list.end,
            format!(
                "{comma}{} %{}",
                module.local_type(function, result),
                function.local(result).name
            ),
        )
    };
    instruction
        .result
        .map(parameter)
        .into_iter()
        .chain([Edit::delete(instruction.full_span())])
        .collect()
}

/// Whether its parameters can change: nothing calls it, and it is no shader's entry point.
pub(super) fn is_free(module: &Module, id: ItemId, function: &Function) -> bool {
    let is_named = |own| {
        module.items().any(|(_, item)| item.references.iter().any(|each| each.is_same_name(own)))
    };
    !function.variadic
        && !is_shader(module, &module[id])
        && !module[id].symbol.as_ref().is_some_and(is_named)
}

/// Whether it is a shader's entry point, without which the module would be invalid whatever else is
/// mended.
pub(super) fn is_shader(module: &Module, item: &Item) -> bool {
    item.function().is_some_and(|function| module.text_attribute(function, "hlsl.shader").is_some())
}

/// Turns a function that is only called into a declaration.
fn bodies(candidate: &Candidate) -> Vec<Cut> {
    let module = &candidate.module;
    let others = module.definitions().filter(|&(id, function)| {
        Some(id) != candidate.guilty_item() && !module.is_entry_point(function)
    });
    let declaration = |(id, function): (ItemId, &Function)| {
        let types: Vec<String> = function
            .parameters
            .iter()
            .map(|each| each.ty.to_string())
            .chain(function.variadic.then(|| "...".to_owned()))
            .collect();
        let convention = if function.has_keyword("spir_func") { "spir_func " } else { "" };
        let text = format!(
            "declare {convention}{} {}({})",
            function.result,
            module[id].symbol.as_ref()?,
            types.join(", ")
        );
        Some(Cut::Edit(id, vec![Edit::replace(module[id].span, text)]))
    };
    others.filter_map(declaration).collect()
}

fn items(candidate: &Candidate) -> Vec<Cut> {
    let needed: FxHashSet<ItemId> = candidate.roots().collect();
    let parts = |(id, item): (ItemId, &std::sync::Arc<Item>)| {
        let parts = match &item.kind {
            ItemKind::Global(global) if let Some(elements) = list_elements(global) => {
                elements.iter().map(|each| Part::Constant(each.span)).collect()
            }
            ItemKind::Function(_)
            | ItemKind::Global(_)
            | ItemKind::Alias(_)
            | ItemKind::NamedMetadata
            | ItemKind::ModuleAssembly
                if !needed.contains(&id) =>
            {
                vec![Part::Item]
            }
            _ => Vec::new(),
        };
        parts.into_iter().map(move |part| Cut::Omit(Step { item: id, part }))
    };
    candidate.module.items().flat_map(parts).collect()
}

/// Each instruction but the terminators and those that the guilty one is computed from, the last
/// first.
fn instructions(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (item, function) in candidate.module.definitions() {
        let all = function.instructions();
        let is_kept = |&index: &usize| {
            all[index].operation.opcode.is_terminator()
                || Some(index) == candidate.guilty_instruction(item)
        };
        let mut pending: Vec<usize> = (0..all.len()).filter(is_kept).collect();
        let mut needed: FxHashSet<usize> = pending.iter().copied().collect();
        while let Some(index) = pending.pop() {
            let inputs = all[index]
                .operation
                .operands
                .iter()
                .filter_map(|operand| function.defining_instruction(operand.local()?));
            pending.extend(inputs.filter(|&input| needed.insert(input)));
        }
        cuts.extend(
            (0..all.len())
                .rev()
                .filter(|index| !needed.contains(index))
                .map(|index| Cut::Omit(Step { item, part: Part::Instruction(index) })),
        );
    }
    cuts
}

fn promotions(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (item, function) in candidate
        .module
        .definitions()
        .filter(|&(id, function)| is_free(&candidate.module, id, function))
    {
        let is_value = |&index: &usize| {
            let each = &function.instructions()[index];
            each.result.is_some()
                && each.operation.opcode != Opcode::Alloca
                && each.operation.ty != Type::Token
                && Some(index) != candidate.guilty_instruction(item)
        };
        cuts.extend(
            (0..function.instructions().len())
                .filter(is_value)
                .map(|index| Cut::Promote(item, index)),
        );
    }
    cuts
}

/// Puts an operand in place of the result that is computed from it, which shortens the way to a
/// store.
fn bypasses(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (item, function) in candidate.module.definitions() {
        for (index, instruction) in function
            .instructions()
            .iter()
            .enumerate()
            .filter(|(_, each)| each.operation.opcode != Opcode::Phi)
        {
            let same_type = instruction.operation.operands.iter().filter(|operand| {
                operand.ty == instruction.operation.ty
                    && (operand.local().is_some() || operand.global().is_some())
            });
            let operands = same_type.filter(|_| {
                Some(index) != candidate.guilty_instruction(item)
                    && instruction.operation.callee().is_none()
            });
            cuts.extend(operands.map(|operand| {
                Cut::Reshape(
                    item,
                    replacement(function, instruction, &candidate.module[item].text[operand.span]),
                )
            }));
        }
    }
    cuts
}

/// Deletes the instruction, and writes `text` for each use of it.
fn replacement(function: &Function, instruction: &Instruction, text: &str) -> Vec<Edit> {
    let operands = function.instructions().iter().flat_map(|user| &user.operation.operands);
    let uses = operands
        .filter(|operand| operand.local() == instruction.result)
        .map(|operand| Edit::replace(operand.span, text));
    uses.chain([Edit::delete(instruction.full_span())]).collect()
}

/// All the unused parameters of a function, and then each.
fn parameters(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (item, function) in candidate
        .module
        .definitions()
        .filter(|&(id, function)| is_free(&candidate.module, id, function))
    {
        let used = used_locals(function);
        let spans: Vec<Span> = function.parameters.iter().map(|each| each.span).collect();
        let unused: Vec<usize> = (0..spans.len())
            .filter(|&index| !used.contains(&function.parameters[index].local))
            .collect();
        let choices = [&unused[..]].into_iter().filter(|all| all.len() > 1).chain(unused.chunks(1));
        cuts.extend(choices.map(|gone| {
            Cut::Reshape(item, delete_from_list(&spans, |index| !gone.contains(&index)))
        }));
    }
    cuts
}

fn used_locals(function: &Function) -> FxHashSet<LocalId> {
    let mut used = FxHashSet::default();
    function
        .instructions()
        .iter()
        .for_each(|each| each.operation.walk(&mut |operand| used.extend(operand.local())));
    used
}

/// Where there can be no parameter, a computed number becomes 1. An initializer becomes zero.
fn constants(candidate: &Candidate) -> Vec<Cut> {
    let (module, mut cuts) = (&candidate.module, Vec::new());
    for (item, function) in
        module.definitions().filter(|&(id, function)| !is_free(module, id, function))
    {
        for (_, instruction) in function
            .instructions()
            .iter()
            .enumerate()
            .filter(|&(index, _)| Some(index) != candidate.guilty_instruction(item))
        {
            let one = match &instruction.operation.ty {
                Type::Integer(1) => "true",
                Type::Integer(_) => "1",
                ty if ty.is_float() => "1.0",
                _ => continue,
            };
            cuts.push(Cut::Edit(item, replacement(function, instruction, one)));
        }
    }
    for (id, item) in module.items() {
        let initializer = item
            .global()
            .filter(|global| list_elements(global).is_none())
            .and_then(|global| global.initializer.as_ref());
        let long = initializer.filter(|each| {
            matches!(each.value, Value::Aggregate(_) | Value::Literal) && !each.ty.is_number()
        });
        cuts.extend(
            long.map(|each| Cut::Edit(id, vec![Edit::replace(each.span, "zeroinitializer")])),
        );
    }
    cuts
}

/// Words that seldom matter to the backend. `hidden` does: without it a variable is imported, which
/// Vulkan forbids.
const HINTS: &str = "dso_local local_unnamed_addr unnamed_addr noundef nocapture noalias nonnull readonly readnone writeonly returned immarg tail notail \
    nounwind convergent norecurse nofree nosync nocallback willreturn mustprogress speculatable noinline optnone alwaysinline inlinehint \
    nuw nsw nusw exact disjoint nneg samesign fast nnan ninf nsz arcp contract afn reassoc \
    captures dereferenceable dereferenceable_or_null initializes range nofpclass memory";

/// Attachments, attributes, hints and the data layout.
fn details(candidate: &Candidate) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (id, item) in candidate.module.items() {
        let mut spans = hints(item);
        if let Some(function) = item.function() {
            let attachments = function
                .attachments
                .iter()
                .chain(function.instructions().iter().flat_map(|each| &each.attachments));
            spans.extend(attachments.map(|each| each.removal_span()).chain(
                function.body.iter().flat_map(|body| &body.debug_records).map(|each| each.span),
            ));
        }
        spans.extend(
            item.global()
                .iter()
                .flat_map(|global| &global.attachments)
                .map(|each| each.removal_span()),
        );
        spans.extend(
            item.references
                .iter()
                .filter(|each| {
                    each.namespace == Namespace::Attributes
                        && !(is_shader(&candidate.module, item)
                            && item
                                .function()
                                .and_then(|function| function.body.as_ref())
                                .is_some_and(|body| each.span.end <= body.span.start))
                })
                .map(|each| each.span),
        );
        spans.extend(matches!(item.kind, ItemKind::DataLayout(_)).then_some(item.span));
        cuts.extend(spans.into_iter().map(|span| Cut::Edit(id, vec![Edit::delete(span)])));
    }
    cuts
}

/// Each hint with its arguments, and in an attribute group each `"key"="value"` that is not for
/// shaders.
fn hints(item: &Item) -> Vec<Span> {
    let tokens: Vec<_> = tokenize(&item.text).collect();
    let hint = |(index, token): (usize, &spirv_lens_llvm::Token)| {
        let (word, next) = (&item.text[token.span], tokens.get(index + 1).map(|next| next.kind));
        let last = match (token.kind, next) {
            (TokenKind::String, Some(TokenKind::Equals))
                if matches!(item.kind, ItemKind::Attributes(_)) && !word.starts_with("\"hlsl.") =>
            {
                tokens.get(index + 2)?
            }
            (TokenKind::Word, _) if !HINTS.split_whitespace().any(|hint| hint == word) => {
                return None;
            }
            (TokenKind::Word, Some(TokenKind::OpenParen))
                if tokens[index + 1].span.start == token.span.end =>
            {
                let mut depth = 0;
                tokens[index + 1..].iter().find(|each| {
                    depth += i32::from(each.kind == TokenKind::OpenParen)
                        - i32::from(each.kind == TokenKind::CloseParen);
                    depth == 0
                })?
            }
            (TokenKind::Word, _) => token,
            _ => return None,
        };
        Some(Span::new(token.span.start, last.span.end))
    };
    tokens.iter().enumerate().filter_map(hint).collect()
}
