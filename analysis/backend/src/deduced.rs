//! Reads the pointee types that the backend deduces.
//!
//! Its pass "emit intrinsics" writes them into the IR, as calls of `llvm.spv.assign.ptr.type`. The
//! whole module is read, since deduction crosses calls in both directions.

use rustc_hash::FxHashMap;

use spirv_lens_llvm::{
    Definition, Function, ItemId, ItemKind, LocalId, Metadata, Module, Name, Opcode, Type, Value,
};

use crate::process::Ending;
use crate::rewrite::{rename_locals, rewrite, stub};
use crate::surroundings::surroundings;
use crate::{Backend, Error, Verdict};

/// A pointer that has a name: a global variable, or a function's parameter or instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pointer {
    pub item: ItemId,
    pub local: Option<LocalId>,
}

/// The pointee of each pointer that the backend saw.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Deduced {
    pub pointees: FxHashMap<Pointer, Type>,
}

impl Backend {
    /// The types in what is left of `module` without the faults of `verdict`, for when llc cannot
    /// get through all of it.
    pub fn deduced_types_around(
        &self,
        module: &Module,
        verdict: &Verdict,
    ) -> Result<Option<Deduced>, Error> {
        let Some(remainder) = &verdict.remainder else { return Ok(None) };
        let Some(deduced) = self.deduced_types(&remainder.module)? else { return Ok(None) };
        let mut locals: FxHashMap<ItemId, FxHashMap<&Name, LocalId>> = FxHashMap::default();
        let in_original = |(pointer, pointee): (Pointer, Type)| {
            let copy = &remainder.module[pointer.item];
            let item = module.find_global(copy.name()?)?;
            let Some(local) = pointer.local else {
                return Some((Pointer { item, local: None }, pointee));
            };
            let (function, copy) = module[item].function().zip(copy.function())?;
            // The parameters of a stub have no uses to deduce from.
            if copy.instructions().len() == 1 && function.instructions().len() > 1 {
                return None;
            }
            let by_name =
                || function.local_ids().map(|id| (&function.local(id).name, id)).collect();
            let local = *locals.entry(item).or_insert_with(by_name).get(&copy.local(local).name)?;
            Some((Pointer { item, local: Some(local) }, pointee))
        };
        Ok(Some(Deduced {
            pointees: deduced.pointees.into_iter().filter_map(in_original).collect(),
        }))
    }

    /// `None` if llc fails before it has deduced anything.
    pub fn deduced_types(&self, module: &Module) -> Result<Option<Deduced>, Error> {
        self.deduced_among(module, None)
    }

    /// The types in one function, as a slice gives them. The whole module may give others.
    pub fn preview_types(
        &self,
        module: &Module,
        function: ItemId,
    ) -> Result<Option<Deduced>, Error> {
        self.deduced_among(module, Some(&surroundings(module, function)))
    }

    /// With `only`, the types of the first of those functions.
    fn deduced_among(
        &self,
        module: &Module,
        only: Option<&[ItemId]>,
    ) -> Result<Option<Deduced>, Error> {
        if !self.has_passes() {
            return Ok(None);
        }
        let Some(dump) = self.ir_after_deduction(&with_pointers_named(module, only))? else {
            return Ok(None);
        };
        let lowered = Module::parse(&dump);
        let mut pointees = FxHashMap::default();
        for (item, entity) in
            module.items().filter(|(id, _)| only.is_none_or(|only| only[0] == *id))
        {
            pointees.extend(
                entity.global().map(|global| (Pointer { item, local: None }, global.ty.clone())),
            );
            let twin =
                entity.name().and_then(|name| lowered[lowered.find_global(name)?].function());
            if let Some((function, twin)) =
                entity.function().zip(twin).filter(|_| entity.is_definition())
            {
                let found = read_function(module, function, twin);
                pointees.extend(
                    found.into_iter().map(|(local, ty)| (Pointer { item, local: Some(local) }, ty)),
                );
            }
        }
        Ok(Some(Deduced { pointees }))
    }

    fn ir_after_deduction(&self, text: &str) -> Result<Option<String>, Error> {
        // Stopping prints the module through a buffer, several times faster than a dump, and needs
        // no pass's name.
        let stopped = self.run_compiler(text, &["-stop-before=irtranslator"])?;
        if stopped.ending == Ending::Exited(0) {
            let document = String::from_utf8_lossy(&stopped.stdout);
            let module = document.strip_prefix("--- |").and_then(|rest| rest.split("\n...").next());
            return Ok(module.map(str::to_owned));
        }
        // A later IR pass may be what fails. The pass has the second name from LLVM 23 on.
        let dumped = self.run_compiler(
            text,
            &["-stop-before=irtranslator", "-print-after=emit-intrinsics,spirv-emit-intrinsics"],
        )?;
        Ok(dumped.stderr.split_once("*** IR Dump After").map(|(_, dump)| dump.to_owned()))
    }
}

/// The name of a local in the copy. The backend renumbers unnamed values, so unnamed pointers get a
/// name there.
fn name_in_copy(module: &Module, function: &Function, id: LocalId) -> Option<Name> {
    module.resolve(module.local_type(function, id)).address_space()?;
    Some(match &function.local(id).name {
        Name::Number(number) => Name::text(&format!("spirv_lens.{number}")),
        name => name.clone(),
    })
}

/// With `only`, the other functions are stubs or left out.
fn with_pointers_named(module: &Module, only: Option<&[ItemId]>) -> String {
    let is_wanted = |id: &ItemId| only.is_none_or(|only| only.contains(id));
    let edits = |id: ItemId| match module[id].function() {
        Some(function) if is_wanted(&id) => rename_locals(function, |local| {
            name_in_copy(module, function, local).filter(|name| *name != function.local(local).name)
        }),
        function => {
            function.and_then(|function| function.body.as_ref()).map(stub).into_iter().collect()
        }
    };
    let entities = module.items().filter(|(_, item)| item.kind != ItemKind::Directive);
    rewrite(module, entities.map(|(id, _)| id).filter(is_wanted), edits).text
}

fn read_function(
    module: &Module,
    function: &Function,
    lowered: &Function,
) -> FxHashMap<LocalId, Type> {
    let mut assigned: FxHashMap<&Name, Option<Type>> =
        lowered.locals.iter().map(|local| (&local.name, None)).collect();
    for call in lowered.instructions().iter().map(|instruction| &instruction.operation) {
        if call.calls("llvm.spv.assign.ptr.type")
            && let [pointer, pointee, ..] = call.arguments()
            && let (Some(local), Value::Metadata(metadata)) = (pointer.local(), &pointee.value)
            && let Metadata::Value(example) = &**metadata
        {
            assigned.insert(&lowered.local(local).name, Some(example.ty.untyped()));
        }
    }
    let mut pointees = FxHashMap::default();
    let parameters = function.parameters.iter().map(|parameter| parameter.local);
    for id in parameters
        .chain(function.instructions().iter().filter_map(|instruction| instruction.result))
    {
        let Some(name) = name_in_copy(module, function, id) else { continue };
        let pointee = match (assigned.get(&name), function.local(id).definition) {
            // As in the backend's lowering of arguments: the attribute, else the assigned type,
            // else `i8`.
            (Some(found), Definition::Parameter(index)) => {
                let attribute = function.parameters[index as usize].pointee.as_ref();
                attribute.map(|pointee| pointee.ty.clone()).or(found.clone()).or(Some(Type::I8))
            }
            (Some(found), _) => found.clone().or(Some(Type::I8)),
            // The backend replaces a `bitcast` between pointers by its operand.
            (None, Definition::Instruction(index)) => {
                let operation = &function.instructions()[index as usize].operation;
                let source =
                    operation.operands.first().filter(|_| operation.opcode == Opcode::BitCast);
                source.and_then(|source| match &source.value {
                    Value::Local(source) => pointees.get(source).cloned(),
                    _ => Some(module.variable(source)?.1.ty.clone()),
                })
            }
            _ => None,
        };
        pointees.extend(pointee.map(|pointee| (id, pointee)));
    }
    pointees
}
