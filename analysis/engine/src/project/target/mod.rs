//! Decides what a file is compiled or validated for.

mod asm;
mod expectation;
mod flags;
mod ir;
mod producer;
mod resolution;
mod sources;

use spirv_lens_backend::frontend::SourceLanguage;

pub(crate) use self::asm::header_version;
pub(crate) use self::expectation::Expectation;
pub(crate) use self::flags::CODE as RUN_LINE_CODE;
pub(crate) use self::producer::producers;
pub(crate) use self::resolution::{FlagSource, Resolution};
use self::sources::Sources;
use crate::document::{Document, Syntax};
use crate::project::config::Config;
use crate::project::engine::Engine;

/// `part` is the name that the document has as a part of a `split-file` test.
pub(crate) fn resolve(
    document: &Document,
    part: Option<&str>,
    engine: &Engine,
    config: &Config,
) -> Resolution {
    let options = engine.options();
    let script = &document.script();
    let producer = producer::pick(&producers(script, document.language(), options), options, part);
    let validator = producer::validator(script, producer);
    let sources =
        Sources { options, extras: engine.extras(), config, script, producer, validator, part };
    let mut resolution = match &document.syntax {
        Syntax::Ir(module) => ir::resolve(module, &sources),
        Syntax::Assembly(module) => asm::resolve(module, &sources),
    };
    // clang's own driver validates HLSL with this flag, since its buffers are packed tightly.
    if document.compilation().is_some_and(|it| it.language == SourceLanguage::Hlsl)
        && let Ok(target) = &mut resolution.target
    {
        target.validator_flags.push("--scalar-block-layout".to_owned());
    }
    resolution
}
