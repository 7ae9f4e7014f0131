//! Reads the pointee types that the backend deduces.
//!
//! Its pass "emit intrinsics" writes them into the IR, as calls of `llvm.spv.assign.ptr.type`. The
//! whole module is read, since deduction crosses calls in both directions.

use rustc_hash::FxHashMap;
use spirv_lens_llvm::{
    Function, ItemId, ItemKind, LocalId, Metadata, Module, Name, Opcode, Operation, Type, Value,
};

use crate::backend::Backend;
use crate::error::Error;
use crate::rewrite::{rename_locals, rewrite, stub};
use crate::surroundings::surroundings;
use crate::verdict::Verdict;

/// Makes llc print the module after its last IR pass. That goes through a buffer, so it is several
/// times faster than a dump, and it needs no name of the deducing pass.
const STOP_AFTER_IR: &str = "-stop-before=irtranslator";
/// The pass has the second name from LLVM 23 on.
const DUMP_AFTER_DEDUCTION: &str = "-print-after=emit-intrinsics,spirv-emit-intrinsics";

/// A pointer that has a name: a global variable, or a function's parameter or instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pointer {
    pub item: ItemId,
    /// `None` for a global variable.
    pub local: Option<LocalId>,
}

/// The pointee of each pointer that the backend saw. For one that it takes for an image or another
/// opaque object, that object's type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Deduced {
    pub pointees: FxHashMap<Pointer, Type>,
}

impl Backend {
    /// `None` if llc fails before it has deduced anything.
    pub fn deduced_types(&self, module: &Module) -> Result<Option<Deduced>, Error> {
        let Some(lowered) = self.after_deduction(module, |_| true)? else { return Ok(None) };
        let mut deduced = Deduced::default();
        for (id, _) in module.items() {
            deduced.read_item(module, id, &lowered);
        }
        Ok(Some(deduced))
    }

    /// The types in one function, as a slice gives them. The whole module may give others.
    pub fn preview_types(
        &self,
        module: &Module,
        function: ItemId,
    ) -> Result<Option<Deduced>, Error> {
        let slice = surroundings(module, function);
        let Some(lowered) = self.after_deduction(module, |id| slice.contains(&id))? else {
            return Ok(None);
        };
        let mut deduced = Deduced::default();
        deduced.read_item(module, function, &lowered);
        Ok(Some(deduced))
    }

    /// The types in what is left of `module` without the faults of `verdict`, for when llc cannot
    /// get through all of it.
    pub fn deduced_types_around(
        &self,
        module: &Module,
        verdict: &Verdict,
    ) -> Result<Option<Deduced>, Error> {
        let Some(remainder) = &verdict.remainder else { return Ok(None) };
        let Some(deduced) = self.deduced_types(&remainder.module)? else { return Ok(None) };
        let mut originals = Originals { module, locals: FxHashMap::default() };
        let mut pointees = FxHashMap::default();
        for (pointer, pointee) in deduced.pointees {
            if let Some(original) = originals.find(&remainder.module, pointer) {
                pointees.insert(original, pointee);
            }
        }
        Ok(Some(Deduced { pointees }))
    }

    /// The wanted items and what they need, as the deducing pass leaves them.
    fn after_deduction(
        &self,
        module: &Module,
        is_wanted: impl Fn(ItemId) -> bool,
    ) -> Result<Option<Module>, Error> {
        if !self.has_passes() {
            return Ok(None);
        }
        let text = with_pointers_named(module, is_wanted);
        let stopped = self.run_compiler(&text, &[STOP_AFTER_IR])?;
        if stopped.has_succeeded() {
            let document = String::from_utf8_lossy(&stopped.stdout);
            return Ok(ir_in_yaml(&document).map(Module::parse));
        }
        // A later IR pass may be what fails.
        let dumped = self.run_compiler(&text, &[STOP_AFTER_IR, DUMP_AFTER_DEDUCTION])?;
        Ok(dumped.stderr.split_once("*** IR Dump After").map(|(_, dump)| Module::parse(dump)))
    }
}

/// When llc is stopped, it writes YAML whose first document is the module.
fn ir_in_yaml(yaml: &str) -> Option<&str> {
    yaml.strip_prefix("--- |")?.split("\n...").next()
}

/// The copy that llc reads. The functions that are not wanted are stubs, or are left out.
fn with_pointers_named(module: &Module, is_wanted: impl Fn(ItemId) -> bool) -> String {
    let roots = module
        .items()
        .filter(|&(id, item)| item.kind != ItemKind::Directive && is_wanted(id))
        .map(|(id, _)| id);
    let edits = |id: ItemId| {
        let Some(function) = module[id].function() else { return Vec::new() };
        if !is_wanted(id) {
            return function.body.iter().map(stub).collect();
        }
        rename_locals(function, |local| match function.local(local).name {
            Name::Number(_) => name_in_copy(module, function, local),
            Name::Text(_) => None,
        })
    };
    rewrite(module, roots, edits).text
}

/// `None` if the local is no pointer. The backend renumbers unnamed values, so an unnamed pointer
/// gets a name in the copy.
fn name_in_copy(module: &Module, function: &Function, id: LocalId) -> Option<Name> {
    module.resolve(module.local_type(function, id)).address_space()?;
    Some(match &function.local(id).name {
        Name::Number(number) => Name::text(&format!("spirv_lens.{number}")),
        name => name.clone(),
    })
}

impl Deduced {
    /// Adds the pointers of one item. `lowered` is the copy after the deducing pass.
    fn read_item(&mut self, module: &Module, id: ItemId, lowered: &Module) {
        let item = &module[id];
        if let Some(global) = item.global() {
            self.pointees.insert(Pointer { item: id, local: None }, global.ty.clone());
        } else if item.is_definition()
            && let Some(function) = item.function()
            && let Some(name) = item.name()
            && let Some(copy) = lowered.find_global(name)
            && let Some(copy) = lowered[copy].function()
        {
            for (local, pointee) in read_function(module, function, copy) {
                self.pointees.insert(Pointer { item: id, local: Some(local) }, pointee);
            }
        }
    }
}

fn read_function(
    module: &Module,
    function: &Function,
    lowered: &Function,
) -> FxHashMap<LocalId, Type> {
    let assigned = assigned_types(lowered);
    let mut pointees = FxHashMap::default();
    for parameter in &function.parameters {
        let Some(name) = name_in_copy(module, function, parameter.local) else { continue };
        let Some(ty) = assigned.get(&name) else { continue };
        // As in the backend's lowering of arguments, an attribute such as `byval` wins.
        let pointee = match &parameter.pointee {
            Some(attribute) => &attribute.ty,
            None => ty,
        };
        pointees.insert(parameter.local, pointee.clone());
    }
    for instruction in function.instructions() {
        let Some(result) = instruction.result else { continue };
        let Some(name) = name_in_copy(module, function, result) else { continue };
        let pointee = match assigned.get(&name) {
            Some(ty) => Some(ty),
            None => pointee_through_bitcast(module, &instruction.operation, &pointees),
        };
        if let Some(pointee) = pointee.cloned() {
            pointees.insert(result, pointee);
        }
    }
    pointees
}

/// The pointee for each local that the backend has kept. One that is assigned none has `i8`.
fn assigned_types(lowered: &Function) -> FxHashMap<&Name, Type> {
    let mut assigned: FxHashMap<&Name, Type> =
        lowered.locals.iter().map(|local| (&local.name, Type::I8)).collect();
    for call in lowered.instructions().iter().map(|instruction| &instruction.operation) {
        // The type is given by a value of it: `(ptr %p, metadata float poison, i32 1)`.
        let gives_pointee = call.calls("llvm.spv.assign.ptr.type");
        if (gives_pointee || call.calls("llvm.spv.assign.type"))
            && let [pointer, pointee, ..] = call.arguments()
            && let Some(local) = pointer.local()
            && let Value::Metadata(metadata) = &pointee.value
            && let Metadata::Value(example) = &**metadata
            && (gives_pointee || is_object(&example.ty))
        {
            assigned.insert(&lowered.local(local).name, example.ty.untyped());
        }
    }
    assigned
}

/// Whether it is the type of an image or another opaque object.
fn is_object(ty: &Type) -> bool {
    matches!(ty.untyped(), Type::Target(_))
}

/// The backend replaces a `bitcast` between pointers by its operand.
fn pointee_through_bitcast<'a>(
    module: &'a Module,
    operation: &Operation,
    known: &'a FxHashMap<LocalId, Type>,
) -> Option<&'a Type> {
    if operation.opcode != Opcode::BitCast {
        return None;
    }
    let source = operation.operands.first()?;
    if let Some(local) = source.local() {
        return known.get(&local);
    }
    let (_, global) = module.variable(source)?;
    Some(&global.ty)
}

/// Finds the pointers of a remainder in the user's module, by their names.
struct Originals<'a> {
    module: &'a Module,
    /// For each function that has been asked about.
    locals: FxHashMap<ItemId, FxHashMap<&'a Name, LocalId>>,
}

impl Originals<'_> {
    fn find(&mut self, remainder: &Module, pointer: Pointer) -> Option<Pointer> {
        let item = self.module.find_global(remainder[pointer.item].name()?)?;
        let Some(local) = pointer.local else { return Some(Pointer { item, local: None }) };
        let function = self.module[item].function()?;
        let copy = remainder[pointer.item].function()?;
        // The parameters of a stub have no uses to deduce from.
        let is_stub = copy.instructions().len() == 1 && function.instructions().len() > 1;
        if is_stub {
            return None;
        }
        let by_name = self.locals.entry(item).or_insert_with(|| {
            function.local_ids().map(|id| (&function.local(id).name, id)).collect()
        });
        let local = *by_name.get(&copy.local(local).name)?;
        Some(Pointer { item, local: Some(local) })
    }
}
