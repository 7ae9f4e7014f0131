//! Sends the SPIR-V back through the Khronos translator, and compares the builtins that come out
//! with those that went in.

use rustc_hash::FxHashMap;
use spirv_lens_backend::{Program, Tool};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source, Span};
use spirv_lens_llvm::{Builtin, Function, ItemId, Module, Name};

use crate::check::{File, Ir, at_its_level};
use crate::error::Error;

const CODE: &str = "builtin/round-trip";

/// Empty for assembly, and for a module that does not compile.
pub(crate) fn round_trip(file: &File, cancel: &Cancel) -> Result<Vec<Diagnostic>, Error> {
    let mut found = Vec::new();
    for part in file.parts() {
        if let Ok(ir) = part.ir()
            && ir.target().is_ok_and(|target| !target.triple.is_vulkan())
        {
            found.extend(changed_builtins(ir, cancel)?);
        }
    }
    Ok(found.into_iter().filter_map(|each| at_its_level(file.subject(), each)).collect())
}

/// The call of a builtin.
struct Call<'a> {
    /// Of the callee's name, in its item.
    span: Span,
    result: Option<&'a Name>,
    symbol: &'a str,
    builtin: Builtin,
}

fn changed_builtins(ir: Ir, cancel: &Cancel) -> Result<Vec<Diagnostic>, Error> {
    let translator = ir.subject().engine.tool(Program::Translator)?;
    let Some(binary) = ir.backend(cancel)?.binary(ir.module)? else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    // A builtin comes back under either its OpenCL name or its `__spirv_` name, whichever is asked
    // for.
    for (naming, is_spirv_name) in [("CL2.0", false), ("SPV-IR", true)] {
        let back = match ir.engine.runner(cancel).translate_back(translator, &binary, naming)? {
            Ok(text) => Module::parse(&text),
            Err(words) => return Ok(vec![unreadable(ir, translator, words)]),
        };
        for (id, function) in ir.module.definitions() {
            let mut sent = calls(ir.module, function);
            sent.retain(|call| call.builtin.name.starts_with("__spirv_") == is_spirv_name);
            let twin = ir.module[id].name().and_then(|name| back.find_global(name));
            let Some(twin) = twin.and_then(|twin| back[twin].function()) else { continue };
            for (sent, returned) in pair_up(&sent, &calls(&back, twin)) {
                if sent.symbol != returned.symbol {
                    found.push(changed(ir, id, sent, returned));
                }
            }
        }
    }
    found.sort_by_key(|each| each.span);
    Ok(found)
}

fn calls<'a>(module: &'a Module, function: &'a Function) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    for instruction in function.instructions() {
        let Some(callee) = instruction.operation.callee() else { continue };
        let is_declared = module.find_global(callee).is_some_and(|id| !module[id].is_definition());
        if is_declared
            && let Some(symbol) = callee.as_text()
            && let Some(builtin) = Builtin::decode(symbol)
        {
            let result = instruction.result.map(|result| &function.local(result).name);
            calls.push(Call {
                span: instruction.operation.operands[0].span,
                result,
                symbol,
                builtin,
            });
        }
    }
    calls
}

/// Calls pair up by the names of their results. Without a name, those of one builtin pair up in
/// their order, if they are as many.
fn pair_up<'a, 'b>(
    sent: &'a [Call<'b>],
    returned: &'a [Call<'b>],
) -> Vec<(&'a Call<'b>, &'a Call<'b>)> {
    let mut by_result: FxHashMap<&Name, &Call> = FxHashMap::default();
    for call in returned {
        if let Some(name) = call.result.filter(|name| name.as_text().is_some()) {
            by_result.insert(name, call);
        }
    }
    let returned = by_builtin(returned);
    let mut pairs = Vec::new();
    for (builtin, sent) in by_builtin(sent) {
        let in_order = returned.get(builtin).filter(|returned| returned.len() == sent.len());
        for (index, call) in sent.into_iter().enumerate() {
            if let Some(&named) = call.result.and_then(|name| by_result.get(name)) {
                pairs.push((call, named));
            } else if let Some(returned) = in_order {
                pairs.push((call, returned[index]));
            }
        }
    }
    pairs
}

fn by_builtin<'a, 'b>(calls: &'a [Call<'b>]) -> FxHashMap<&'a str, Vec<&'a Call<'b>>> {
    let mut groups: FxHashMap<&str, Vec<&Call>> = FxHashMap::default();
    for call in calls {
        groups.entry(&call.builtin.name).or_default().push(call);
    }
    groups
}

fn unreadable(ir: Ir, translator: &Tool, words: String) -> Diagnostic {
    let span = match ir.module.triple() {
        Some((id, _)) => ir.module.absolute(id, ir.module[id].span),
        None => Span::default(),
    };
    let message = format!("{translator} cannot read this module's SPIR-V");
    Diagnostic::error(CODE, span, message).note(words).found_by(Source::Translator)
}

fn changed(ir: Ir, id: ItemId, sent: &Call, returned: &Call) -> Diagnostic {
    let span = ir.module.absolute(id, sent.span);
    let message = format!("`@{}` comes back from SPIR-V as `@{}`", sent.symbol, returned.symbol);
    let mut diagnostic = Diagnostic::new(Severity::Warning, CODE, span, message)
        .found_by(Source::Translator)
        .note(format!("`{}` has become `{}`", sent.builtin, returned.builtin));
    let before = sent.builtin.parameters.iter().flatten();
    let after = returned.builtin.parameters.iter().flatten();
    for (number, (old, new)) in (1..).zip(before.zip(after)) {
        if let Some(old) = old.pointee()
            && let Some(new) = new.pointee()
            && old != new
        {
            let note = format!("argument {number} pointed to `{old}`, and now points to `{new}`");
            diagnostic.notes.push(note);
        }
    }
    diagnostic
}
