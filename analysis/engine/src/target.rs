//! Decides what a file is compiled for: the options, then its RUN line, then its triple, then `spirv-lens.toml`.

use std::str::FromStr;

use spirv_lens_base::{Diagnostic, Severity, Span, Target, TargetChoice, TargetError, abbreviate};

use crate::Document;
use crate::config::Config;
use crate::run_line::{Invocation, Word};

/// The other llc flags that a RUN line may pass on. They change the SPIR-V, and none reads or writes a file.
const ALLOWED_FLAGS: [&str; 5] = [
    "avoid-spirv-capabilities",
    "spirv-emit-op-names",
    "spv-allow-unknown-intrinsics",
    "spv-emit-nonsemantic-debug-info",
    "translator-compatibility-mode",
];

#[derive(Debug)]
pub(crate) struct Resolution {
    pub target: Result<Target, ForeignTarget>,
    /// The `llc` of the RUN line that was read.
    pub run_line: Option<Span>,
    /// About values on the RUN line that were passed over.
    pub warnings: Vec<Diagnostic>,
}

/// The file is for a target other than SPIR-V.
#[derive(Clone, Debug)]
pub(crate) struct ForeignTarget {
    pub triple: String,
    pub span: Span,
}

pub(crate) fn resolve(document: &Document, options: &TargetChoice, config: &Config) -> Resolution {
    let llc = Invocation::first(document.text(), "llc");
    let mut warnings = Vec::new();
    let mut in_file = llc.as_ref().map(|llc| read_llc(llc, &mut warnings)).unwrap_or_default();
    let validator = Invocation::first(document.text(), "spirv-val");
    in_file.environment = validator.and_then(|validator| parse(validator.values("target-env").last()?, &mut warnings));

    let module = &document.module;
    let on_run_line = llc.iter().flat_map(|llc| llc.values("mtriple").chain(llc.values("march"))).find(is_literal);
    let declared = module.triple().map(|(id, text)| Word { text, span: module.absolute(id, module[id].span) });
    let mut foreign = None;
    if let Some(triple) = on_run_line.or(declared).filter(|triple| !triple.text.is_empty() && options.triple.is_none())
    {
        in_file.triple = triple.text.parse().ok();
        foreign =
            in_file.triple.is_none().then(|| ForeignTarget { triple: abbreviate(triple.text, 80), span: triple.span });
    }
    let target = foreign.map_or_else(|| Ok(options.clone().or(in_file).or(config.target()).with_defaults()), Err);
    Resolution { target, run_line: llc.map(|llc| llc.program.span), warnings }
}

fn read_llc(llc: &Invocation, warnings: &mut Vec<Diagnostic>) -> TargetChoice {
    let level = llc
        .arguments
        .iter()
        .rev()
        .find_map(|word| Some(Word { text: word.text.strip_prefix("-O")?.trim_start_matches('='), ..*word }));
    let is_allowed = |word: &&Word| {
        let flag = word.text.strip_prefix('-').map(|flag| flag.trim_start_matches('-')).unwrap_or_default();
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        ALLOWED_FLAGS.contains(&name)
            && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.,".contains(&byte))
    };
    TargetChoice {
        opt_level: level.and_then(|level| parse(level, warnings)),
        extensions: llc.values("spirv-ext").last().and_then(|list| parse(list, warnings)),
        llc_flags: llc.arguments.iter().filter(is_allowed).map(|word| word.text.to_owned()).collect(),
        ..TargetChoice::default()
    }
}

/// Only lit knows what its `%substitutions` stand for.
fn is_literal(word: &Word) -> bool {
    !word.text.contains('%')
}

fn parse<T: FromStr<Err = TargetError>>(word: Word, warnings: &mut Vec<Diagnostic>) -> Option<T> {
    let warn = |error: &TargetError| {
        let warning =
            Diagnostic::new(Severity::Warning, "backend/run-line", word.span, abbreviate(&error.to_string(), 300));
        warnings.push(warning.note("the file is checked without this flag"));
    };
    is_literal(&word).then(|| word.text.parse().inspect_err(warn).ok())?
}
