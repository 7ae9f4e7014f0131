//! Sends the SPIR-V back through the Khronos translator, and compares the builtins that come out
//! with those that went in.

use rustc_hash::FxHashMap;
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source};
use spirv_lens_llvm::{Builtin, Function, Instruction, ItemId, Module, Name};

use super::Ir;
use crate::{Analysis, Error, Program};

const CODE: &str = "builtin/round-trip";

impl Analysis {
    /// Empty for assembly, and for a module that does not compile.
    pub fn round_trip(&self, cancel: &Cancel) -> Result<Vec<Diagnostic>, Error> {
        let modules = self
            .modules()
            .filter_map(|module| module.ir_at(0).ok())
            .filter(|ir| ir.target().is_ok_and(|target| !target.triple.is_vulkan()));
        let found = modules.map(|ir| ir.changed_builtins(cancel)).collect::<Result<Vec<_>, _>>()?;
        Ok(found.into_iter().flatten().filter_map(|each| self.at_its_level(each)).collect())
    }
}

/// The call of a builtin.
struct Call<'a> {
    instruction: &'a Instruction,
    symbol: &'a str,
    builtin: Builtin,
}

impl Ir<'_> {
    fn changed_builtins(&self, cancel: &Cancel) -> Result<Vec<Diagnostic>, Error> {
        let translator = self.engine.tool(Program::Translator)?;
        let Some(binary) = self.backend(cancel)?.binary(self.module)? else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        // A builtin comes back under either its OpenCL name or its `__spirv_` name, whichever is
        // asked for.
        for (naming, is_spirv_name) in [("CL2.0", false), ("SPV-IR", true)] {
            let back =
                match self.engine.runner(cancel).translate_back(translator, &binary, naming)? {
                    Ok(text) => Module::parse(&text),
                    Err(words) => {
                        let span = self
                            .module
                            .triple()
                            .map(|(id, _)| self.module.absolute(id, self.module[id].span))
                            .unwrap_or_default();
                        return Ok(vec![
                            Diagnostic::error(
                                CODE,
                                span,
                                format!("{translator} cannot read this module's SPIR-V"),
                            )
                            .note(words)
                            .found_by(Source::Translator),
                        ]);
                    }
                };
            for (id, function) in self.module.definitions() {
                let mut ours = calls(self.module, function);
                ours.retain(|call| call.builtin.name.starts_with("__spirv_") == is_spirv_name);
                let theirs =
                    self.module[id].name().map(|name| twins(&back, name)).unwrap_or_default();
                found.extend(self.compare_calls(id, function, &ours, &theirs));
            }
        }
        found.sort_by_key(|each| each.span);
        Ok(found)
    }

    /// Calls of one builtin pair up in their order. Where they are not as many, by the names of
    /// their results.
    fn compare_calls(
        &self,
        id: ItemId,
        function: &Function,
        ours: &[Call],
        theirs: &[(Option<&Name>, Call)],
    ) -> Vec<Diagnostic> {
        let mut by_builtin: FxHashMap<&str, (Vec<&Call>, Vec<&Call>)> = FxHashMap::default();
        ours.iter().for_each(|call| by_builtin.entry(&call.builtin.name).or_default().0.push(call));
        theirs
            .iter()
            .for_each(|(_, call)| by_builtin.entry(&call.builtin.name).or_default().1.push(call));
        let by_result: FxHashMap<&Name, &Call> = theirs
            .iter()
            .filter_map(|(result, call)| {
                Some((result.filter(|name| name.as_text().is_some())?, call))
            })
            .collect();
        let mut found = Vec::new();
        for (sent, returned) in by_builtin.values() {
            for (index, call) in sent.iter().enumerate() {
                let named = call
                    .instruction
                    .result
                    .and_then(|result| by_result.get(&function.local(result).name));
                let twin = named.or(returned.get(index).filter(|_| sent.len() == returned.len()));
                found.extend(
                    twin.filter(|twin| twin.symbol != call.symbol)
                        .map(|twin| self.changed(id, call, twin)),
                );
            }
        }
        found
    }

    fn changed(&self, id: ItemId, sent: &Call, returned: &Call) -> Diagnostic {
        let span = self.module.absolute(id, sent.instruction.operation.operands[0].span);
        let message =
            format!("`@{}` comes back from SPIR-V as `@{}`", sent.symbol, returned.symbol);
        let mut diagnostic = Diagnostic::new(Severity::Warning, CODE, span, message)
            .found_by(Source::Translator)
            .note(format!("`{}` has become `{}`", sent.builtin, returned.builtin));
        let parameters = sent
            .builtin
            .parameters
            .iter()
            .flatten()
            .zip(returned.builtin.parameters.iter().flatten());
        for (number, (old, new)) in (1..).zip(parameters).filter_map(|(number, (old, new))| {
            Some((number, old.pointee().zip(new.pointee()).filter(|(old, new)| old != new)?))
        }) {
            diagnostic = diagnostic
                .note(format!("argument {number} pointed to `{old}`, and now points to `{new}`"));
        }
        diagnostic
    }
}

fn calls<'a>(module: &'a Module, function: &'a Function) -> Vec<Call<'a>> {
    let call = |instruction: &'a Instruction| {
        let callee = instruction.operation.callee().filter(|name| {
            module.find_global(name).is_some_and(|id| !module[id].is_definition())
        })?;
        Some(Call {
            instruction,
            symbol: callee.as_text()?,
            builtin: Builtin::decode(callee.as_text()?)?,
        })
    };
    function.instructions().iter().filter_map(call).collect()
}

/// The calls in the function of this name, with the names of their results.
fn twins<'a>(module: &'a Module, name: &Name) -> Vec<(Option<&'a Name>, Call<'a>)> {
    let Some(function) = module.find_global(name).and_then(|id| module[id].function()) else {
        return Vec::new();
    };
    calls(module, function)
        .into_iter()
        .map(|call| (call.instruction.result.map(|result| &function.local(result).name), call))
        .collect()
}
