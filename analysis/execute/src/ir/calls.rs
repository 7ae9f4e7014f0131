//! Decides what a call calls: a function of the module, an intrinsic or a builtin.

use rustc_hash::FxHashMap;
use spirv_lens_llvm::view::{OperationView, SignatureAttributes};
use spirv_lens_llvm::{Function, ItemId, Module, Name, Operation};

use super::function::Scope;
use super::{Job, globals_used_by, intrinsics};
use crate::code::{Lowered, Unmodelled, Value, has_types};
use crate::library::{Call, Callee, external_function};

impl<'a> Scope<'a> {
    /// `call` has no name and no arguments yet.
    pub(super) fn call(&self, view: OperationView<'a>, call: Call) -> Lowered<Value> {
        let (code, operation) = (self.code, view.operation);
        let target = operation.operands.first().ok_or_else(Unmodelled::malformed)?;
        match self.view.inline_assembly(target) {
            Some(assembly) if assembly.is_compiler_barrier() => return Ok(Vec::new()),
            Some(_) => return Err(Unmodelled("inline assembly".to_owned())),
            None => {}
        }
        let name = operation.callee().and_then(Name::as_text).unwrap_or_default();
        if intrinsics::is_only_a_hint(name) {
            return Ok(call.result.iter().map(|&scalar| code.constant(scalar, 0)).collect());
        }
        if let Some(intrinsic) = name.strip_prefix("llvm.spv.resource.") {
            return self.resource_intrinsic(intrinsic, view, call.result);
        }

        let attributes = view.call_attributes().unwrap_or_default();
        let mut arguments = Vec::new();
        for (index, argument) in operation.arguments().iter().enumerate() {
            let value = self.value(argument)?;
            arguments.push(match attributes.parameters.get(index) {
                Some(attributes) => self.as_promised(attributes, value),
                None => value,
            });
        }
        let call = Call { name, arguments: &arguments, ..call };
        let value = match name.strip_prefix("llvm.") {
            Some(intrinsic) => self.intrinsic(intrinsic, view, call)?,
            None => self.call_function(operation, &attributes, call)?,
        };
        Ok(self.as_promised(&attributes.result, value))
    }

    fn call_function(
        &self,
        operation: &'a Operation,
        attributes: &SignatureAttributes,
        call: Call,
    ) -> Lowered<Value> {
        let module = self.lowering.module;
        let Some(id) = operation.callee().and_then(|name| module.find_global(name)) else {
            return self.call_through_pointer(operation, call);
        };
        match module[id].function() {
            None => self.call_through_pointer(operation, call),
            Some(function) if function.body.is_none() => self.call_external(attributes, call),
            Some(function) if function.variadic => {
                Err(Unmodelled("a function with variable arguments".to_owned()))
            }
            Some(_) => {
                let function = self.lowering.queue.function(Job::Function(id));
                Ok(self.code.call(function, call.arguments, call.result))
            }
        }
    }

    /// A builtin whose result is a struct, as that of `__spirv_IAddCarry` is, stores it through `sret`.
    fn call_external(&self, attributes: &SignatureAttributes, call: Call) -> Lowered<Value> {
        let Some(ty) = attributes.parameters.first().and_then(|first| first.ty("sret")) else {
            return external_function(call);
        };
        let [pointer] = call.scalars()?;
        let result = self.lowering.types.flat(ty)?;
        let value = external_function(Call { result: &result.scalars, ..call.skip(1) })?;
        self.store(pointer, ty, &value, 1)?;
        Ok(Vec::new())
    }

    fn call_through_pointer(&self, operation: &'a Operation, call: Call) -> Lowered<Value> {
        let Self { lowering, code, .. } = *self;
        let pointer = self.lane(&operation.operands[0])?;
        let mut callees = Vec::new();
        for &id in lowering.addressed.get_or_init(|| addressed_functions(lowering.module)) {
            let item = &lowering.module[id];
            if item.function().is_some_and(|function| self.fits(function, call)) {
                callees.push(Callee {
                    address: code.function_address(item.name().and_then(Name::as_text))?,
                    function: lowering.queue.function(Job::Function(id)),
                });
            }
        }
        Ok(code.call_through(pointer, &callees, call.arguments, call.result))
    }

    /// Whether the function has the call's types.
    fn fits(&self, function: &Function, call: Call) -> bool {
        let types = &self.lowering.types;
        if function.variadic || function.parameters.len() != call.arguments.len() {
            return false;
        }
        for (parameter, argument) in function.parameters.iter().zip(call.arguments) {
            if !types.flat(&parameter.ty).is_ok_and(|flat| has_types(argument, &flat.scalars)) {
                return false;
            }
        }
        types.flat(&function.result).is_ok_and(|flat| flat.scalars == call.result)
    }
}

/// The defined functions that the module names more often than it calls them.
fn addressed_functions(module: &Module) -> Vec<ItemId> {
    let mut other_uses = FxHashMap::<ItemId, i64>::default();
    for (id, item) in module.items() {
        for used in globals_used_by(module, id) {
            *other_uses.entry(used).or_default() += 1;
        }
        for instruction in item.function().map_or(&[][..], Function::instructions) {
            if let Some(id) =
                instruction.operation.callee().and_then(|name| module.find_global(name))
            {
                *other_uses.entry(id).or_default() -= 1;
            }
        }
    }
    let definitions = module.definitions().map(|(id, _)| id);
    definitions.filter(|id| other_uses.get(id).is_some_and(|&uses| uses > 0)).collect()
}
