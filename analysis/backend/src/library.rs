//! A library of shader functions, which is linked before Vulkan sees it.
//!
//! It has the capability Linkage on purpose. Vulkan forbids that, and spirv-val stops there, so a
//! library is validated as plain SPIR-V.

use spirv_lens_base::{Diagnostic, Environment, Severity, Span, Target};
use spirv_lens_llvm::Module;
use spirv_lens_spirv::{Binary, Op};

use crate::backend::Backend;

impl Backend {
    /// Says so if Vulkan's rules have not been applied to `output`, which `module` compiled to.
    #[doc(hidden)]
    pub fn library_note(&self, module: &Module, output: &Binary) -> Option<Diagnostic> {
        self.validator.as_ref()?;
        let environment = library_environment(&self.target, output)?;
        let span = match module.triple() {
            Some((triple, _)) => module.absolute(triple, module[triple].span),
            None => Span::default(),
        };
        let message = format!(
            "this is a library, so it is validated for {environment}: the rules of {} apply once \
             it is linked",
            self.target.environment
        );
        Some(Diagnostic::new(Severity::Note, "backend/library", span, message))
    }
}

/// The environment to validate for in place of the target's, if `output` is a library for Vulkan.
pub(crate) fn library_environment(target: &Target, output: &Binary) -> Option<Environment> {
    if !target.environment.is_vulkan() || !is_library(target, output) {
        return None;
    }
    format!("spv{}", target.environment.version()).parse().ok()
}

/// The triple says so, or else it names no stage and the module has no entry point.
fn is_library(target: &Target, output: &Binary) -> bool {
    let mut capabilities = output.instructions.iter().take_while(|each| each.is(Op::Capability));
    if !capabilities.any(|each| each.enumerant(0) == Some("Linkage")) {
        return false;
    }
    let triple = target.triple.to_string();
    let mut from_system = triple.split('-').skip_while(|part| !part.starts_with("vulkan"));
    if from_system.next().is_none() {
        return false;
    }
    match from_system.next() {
        Some("library") => true,
        None | Some("unknown") => !output.instructions.iter().any(|each| each.is(Op::EntryPoint)),
        Some(_) => false,
    }
}
