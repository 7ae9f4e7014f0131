//! The target of IR: from the options, then its RUN line, then its triple, then `spirv-lens.toml`.

use spirv_lens_base::{
    Diagnostic, Environment, Extensions, OptLevel, Severity, Span, TargetChoice, Triple, abbreviate,
};
use spirv_lens_lit::Command;
use spirv_lens_llvm::Module;

use super::flags;
use super::producer::{Producer, Reader};
use super::resolution::{FlagSource, ForeignTarget, Resolution};
use super::sources::Sources;
use crate::project::config::CONFIG_FILE;

pub(super) fn resolve(module: &Module, sources: &Sources) -> Resolution {
    let Sources { producer, validator, options, config, .. } = *sources;
    let mut remarks = Vec::new();
    let mut in_file = TargetChoice::default();
    if let Some(producer) = producer {
        in_file = flags::of_compiler(producer, &mut remarks);
        remarks.extend(differences(producer, &in_file, sources));
    }
    in_file.environment = flags::environment(validator, &mut remarks);
    let validator_flags = sources.validator_flags(&mut remarks);

    let mut triple = Ok(None);
    if options.target.triple.is_none() {
        triple = triple_in_file(module, sources, &mut remarks);
    }
    let target = triple.map(|triple| {
        let llc_flags = [&in_file.llc_flags[..], &options.target.llc_flags].concat();
        let asked = options.target.clone().or(TargetChoice { triple, ..in_file });
        let mut target = asked.or(config.target()).or(tool_defaults(sources)).with_defaults();
        target.llc_flags = without_repeats(llc_flags);
        target.validator_flags = validator_flags;
        target
    });
    Resolution {
        target,
        assembled_for: None,
        states_version: true,
        run_line: producer.map(|producer| producer.command.program.span()),
        is_for_another_tool: producer.is_some_and(|it| it.reader != Reader::of_backend(options)),
        flags: flag_source(sources),
        expectation: sources.expectation(),
        wants_a_failure: sources.wants_a_failure(),
        remarks,
    }
}

/// What the tools of a RUN line take for a flag that it leaves out.
fn tool_defaults(sources: &Sources) -> TargetChoice {
    let mut defaults = TargetChoice::default();
    if sources.producer.is_some_and(|producer| producer.reader == Reader::Llc) {
        defaults.opt_level = Some(OptLevel::LLC_DEFAULT);
    }
    if sources.validator.is_some() && sources.options.target.triple.is_none() {
        defaults.environment = Some(Environment::default());
    }
    defaults
}

/// llc refuses some flags when they come twice, and the user's own come last.
fn without_repeats(flags: Vec<String>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for flag in flags {
        if !flag.starts_with('-') || !kept.contains(&flag) {
            kept.push(flag);
        }
    }
    kept
}

/// Notes on what is compiled otherwise than the RUN line has it, without the user asking for that.
fn differences(producer: Producer, in_file: &TargetChoice, sources: &Sources) -> Vec<Diagnostic> {
    let mut messages = Vec::new();
    let backend = Reader::of_backend(sources.options);
    if producer.reader != backend
        && producer.reader != Reader::Opt
        && sources.options.backend.is_none()
    {
        let tool = producer.reader.name();
        messages.push(format!("the file is compiled by llc, with this line's flags; for {tool} itself, pass --backend {tool}"));
    }
    let stated = sources.options.target.clone().or(in_file.clone());
    let configured = sources.config.target();
    if let Some(level) = configured.opt_level
        && stated.opt_level.is_none()
        && level != OptLevel::LLC_DEFAULT
        && producer.reader == Reader::Llc
    {
        messages.push(format!(
            "{CONFIG_FILE} adds -O{level}, and this line alone means -O{}",
            OptLevel::LLC_DEFAULT
        ));
    }
    if let Some(list) = configured.extensions
        && stated.extensions.is_none()
        && !list.is_empty()
    {
        messages
            .push(format!("{CONFIG_FILE} adds --spirv-ext={list}, which this line does not have"));
    }
    let span = producer.command.program.span();
    messages
        .into_iter()
        .map(|message| Diagnostic::new(Severity::Note, flags::CODE, span, message))
        .collect()
}

/// The triple on the RUN line, or else the module's own. `-march` replaces its architecture.
fn triple_in_file(
    module: &Module,
    sources: &Sources,
    remarks: &mut Vec<Diagnostic>,
) -> Result<Option<Triple>, ForeignTarget> {
    let mut written: Option<(String, Span)> = None;
    if let Some((id, text)) = module.triple() {
        written = Some((text.to_owned(), module.absolute(id, module[id].span)));
    }
    for flag in sources.pipeline().into_iter().flat_map(Command::flags) {
        if matches!(flag.name, "mtriple" | "triple" | "target")
            && let Some(value) = flag.value
        {
            if value.is_literal() {
                written = Some((value.text().to_owned(), value.span()));
            } else {
                remarks.push(flags::not_filled_in(&value));
            }
        }
    }
    if let Some(Producer { reader: Reader::Llc | Reader::Opt, command }) = sources.producer
        && let Some(architecture) = command.value("march")
    {
        if architecture.is_literal() {
            let (triple, _) = written.unwrap_or_default();
            let rest = triple.find('-').map_or("", |dash| &triple[dash..]);
            written = Some((format!("{}{rest}", architecture.text()), architecture.span()));
        } else {
            remarks.push(flags::not_filled_in(&architecture));
        }
    }

    let Some((text, span)) = written.filter(|(text, _)| !text.is_empty()) else { return Ok(None) };
    match text.parse() {
        Ok(triple) => Ok(Some(triple)),
        Err(_) => Err(ForeignTarget { triple: abbreviate(&text, 80), span }),
    }
}

fn flag_source(sources: &Sources) -> FlagSource {
    let Sources { script, producer, options, config, .. } = *sources;
    if options.target.extensions.is_some() {
        return FlagSource::Options;
    }
    let Some(Producer { reader, command }) = producer else {
        if config.exists() {
            return FlagSource::Configuration;
        }
        // A test gets no further RUN line from us.
        return if script.commands.is_empty() { FlagSource::Nowhere } else { FlagSource::Options };
    };
    // What llc needs says nothing of what another tool does.
    if reader != Reader::of_backend(options) {
        return FlagSource::Options;
    }
    match command.value("spirv-ext") {
        Some(list) if list.is_in_one_piece() && list.text().parse::<Extensions>().is_ok() => {
            FlagSource::List(list.span())
        }
        // Adding to a list that is passed over would change nothing.
        Some(_) => FlagSource::Options,
        // A new flag on the RUN line would hide the configuration's list.
        None if config.target().extensions.is_some() => FlagSource::Configuration,
        None if reader == Reader::Clang || !command.program.is_in_one_piece() => {
            FlagSource::Options
        }
        None => FlagSource::RunLine(command.program.span()),
    }
}
