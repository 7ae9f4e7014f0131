//! Decides what a call calls: a function of the module, an intrinsic or a builtin.

use spirv_lens_llvm::view::OperationView;
use spirv_lens_llvm::{Builtin, Name};

use super::function::Scope;
use super::{Job, intrinsics};
use crate::code::{Lowered, Scalar, Unmodelled, Value};
use crate::library::{self, Call};

impl<'a> Scope<'a> {
    pub(super) fn call(&self, view: OperationView<'a>, result: &[Scalar]) -> Lowered<Value> {
        let (code, module, operation) = (self.code, self.lowering.module, view.operation);
        let Some(callee) = operation.callee() else {
            return match self.view.inline_assembly(&operation.operands[0]) {
                Some(assembly) if assembly.is_compiler_barrier() => Ok(Vec::new()),
                Some(_) => Err(Unmodelled("inline assembly".to_owned())),
                None => Err(Unmodelled("a call through a pointer".to_owned())),
            };
        };
        let name = callee.as_text().unwrap_or_default();
        if intrinsics::is_only_a_hint(name) {
            return Ok(result.iter().map(|&scalar| code.constant(scalar, 0)).collect());
        }
        if let Some(intrinsic) = name.strip_prefix("llvm.spv.resource.") {
            return self.resource_intrinsic(intrinsic, view, result);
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
        let call =
            Call { code, name, result, arguments: &arguments, modifiers: Default::default() };
        let value =
            if let Some(id) = module.find_global(callee).filter(|&id| module[id].is_definition()) {
                if module[id].function().is_some_and(|function| function.variadic) {
                    return Err(Unmodelled("a function with variable arguments".to_owned()));
                }
                code.call(self.lowering.queue.function(Job::Function(id)), &arguments, result)
            } else if let Some(intrinsic) = name.strip_prefix("llvm.") {
                self.intrinsic(intrinsic, view, call)?
            } else if let Some(builtin) = Builtin::decode(name) {
                library::builtin(&builtin, call)?
            } else {
                return Err(has_no_body(callee));
            };
        Ok(self.as_promised(&attributes.result, value))
    }
}

fn has_no_body(callee: &Name) -> Unmodelled {
    Unmodelled(format!("a call of the external function `@{callee}`"))
}
