//! Runs a function of SPIR-V, for which there is no IR to compare with.

use spirv_lens_backend::Program as Tool;
use spirv_lens_base::Cancel;
use spirv_lens_execute::{Place, Run, Side, SpirvModule, Stop, Verdict};
use spirv_lens_spirv::Binary;
use spirv_lens_spirv::asm::Inst;

use super::arguments::Interface;
use super::{Ending, Outcome, Request, RunError, buffer};
use crate::check::Asm;
use crate::error::Error;

pub(super) fn run(asm: Asm, request: &Request, cancel: &Cancel) -> Result<Outcome, RunError> {
    let (binary, warning) = assemble(asm, cancel)?;
    let written = instructions_as_written(asm, &binary);
    let ids = written.iter().map(|inst| inst.name().trim_start_matches('%')).collect();
    let module = SpirvModule::with_ids(&binary, ids);

    let roots = module.roots();
    let no_function = || request.no_function(roots.iter().map(|&name| name.to_owned()).collect());
    let name = match (&request.function, &roots[..]) {
        (Some(name), _) => name.strip_prefix(['%', '@']).unwrap_or(name),
        (None, &[only]) => only,
        (None, _) => return Err(no_function()),
    };
    let program = module.lower(name, None, false).ok_or_else(no_function)?;

    let (interface, launch) = (Interface::new(&program, &[]), request.launch(&program)?);
    let (input, given) = interface.input(launch, &request.arguments)?;
    let run = Run::alone(&program, input, request.limits(), cancel);
    let locate = |stop: &Stop| {
        let Some(Place::Spirv(index)) = stop.place else { return None };
        Some(format!("line {}", asm.line_of(written.get(index)?.span())))
    };
    let ending = run.spirv.as_ref().map(|contents| Ending::new(Side::Spirv, contents, locate));
    Ok(Outcome {
        function: name.to_owned(),
        launch,
        verdict: Verdict::NotRun,
        obstacle: Some("only the SPIR-V has run, since there is no IR".to_owned()),
        ir: None,
        spirv: ending,
        buffers: buffer::collect(&interface, &given, run),
        diagnostic: None,
        warning,
    })
}

/// One for each of the binary's. There are none if raw words make several instructions, or a part
/// of one.
pub(crate) fn instructions_as_written<'a>(asm: Asm<'a>, binary: &Binary) -> Vec<Inst<'a>> {
    let written: Vec<Inst> = asm.module.instructions().collect();
    if written.len() == binary.instructions.len() { written } else { Vec::new() }
}

/// The binary, and what the validator has against it.
pub(crate) fn assemble(asm: Asm, cancel: &Cancel) -> Result<(Binary, Option<String>), RunError> {
    if let Some(bytes) = asm.document().binary()
        && asm.engine.tool(Tool::SpirvVal).is_err()
    {
        return Ok((Binary::decode(bytes)?, None));
    }
    let validation = match asm.validation(cancel) {
        Err(Error::BackendOff) => return Err(RunError::NoAssembler),
        validation => validation?,
    };
    let fault = validation.fault.as_ref().map(|fault| &fault.diagnostic);
    let fault = fault.map(|diagnostic| (asm.line_of(diagnostic.span), diagnostic.message.clone()));
    let Some(bytes) = &validation.binary else {
        let (line, message) = fault.unwrap_or_default();
        return Err(RunError::Malformed { line, message });
    };
    let warning = fault.map(|(line, message)| {
        format!(
            "the SPIR-V is not valid, so a device may do anything with it: line {line}: {message}"
        )
    });
    Ok((Binary::decode(bytes)?, warning))
}
