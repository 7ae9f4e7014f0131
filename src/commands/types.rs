use std::io::{self, Write};
use std::path::PathBuf;

use spirv_lens_base::{Cancel, Source, Span};
use spirv_lens_engine::{Document, PointerType, json};

use super::{Format, Status};
use crate::options::EngineOptions;
use crate::report::progress::Progress;
use crate::report::style::{self, padded, printable};
use crate::{input, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .ll file; - is standard input
    file: PathBuf,
    /// How to print the types
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: EngineOptions,
}

/// One long name should not push every other row apart.
const WIDEST_COLUMN: usize = 40;

pub fn run(arguments: &Arguments, cancel: &Cancel) -> anyhow::Result<Status> {
    let engine = arguments.options.engine()?;
    let analysis = input::analyze(&engine, &arguments.file)?;
    let (name, document) = (input::name(&arguments.file), analysis.document());
    let (types, diagnostics) = Progress::during(&name, || {
        rayon::join(|| analysis.pointer_types(cancel), || analysis.diagnostics(cancel, |_| {}))
    });
    let (types, diagnostics) = (types?, diagnostics?);
    report::missing_tools(&engine);
    match arguments.format {
        Format::Json => {
            report::json(&types.into_iter().map(|each| json::Pointer::new(document, each)).collect::<Vec<_>>())?
        }
        Format::Human => {
            print_table(document, &types)?;
            report::snippets::print(&name, document, &diagnostics)?;
        }
    }
    Ok(Status::of(&diagnostics))
}

fn print_table(document: &Document, types: &[PointerType]) -> io::Result<()> {
    let mut out = report::stdout();
    let (heading, dim, ty) = (style::HEADING, style::DIM, style::TYPE);
    if types.is_empty() {
        writeln!(out, "No pointer has a deduced type.")?;
    }
    for group in types.chunk_by(|a, b| a.function == b.function) {
        let title = group[0].function.as_ref().map_or("globals".to_owned(), |function| format!("@{function}"));
        writeln!(out, "{heading}{}{heading:#}", printable(&title))?;
        let width = |text: fn(&PointerType) -> &str| {
            group.iter().map(|each| style::width(text(each))).filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
        };
        let (value_width, pointee_width) = (width(|each| &each.value), width(|each| &each.pointee));
        let class_width = width(|each| each.storage_class.unwrap_or("?"));
        for each in group {
            let line = |span: Span| document.text().line(span.start);
            let (value, pointee) = (padded(&each.value, value_width), padded(&each.pointee, pointee_width));
            let class = padded(each.storage_class.unwrap_or("?"), class_width);
            let because = each.evidence.as_ref().map(|evidence| format!("because {evidence}"));
            let why = because.into_iter().chain(each.selects.clone()).collect::<Vec<_>>().join("; ");
            writeln!(
                out,
                "{dim}{:>6}{dim:#}  {value} {dim}→{dim:#} {ty}{pointee}{ty:#}  {class}  {dim}{}{dim:#}",
                line(each.span),
                printable(&why)
            )?;
            for (span, wanted) in &each.casts {
                writeln!(out, "{:8}line {} wants `{}`, which costs an OpBitcast", "", line(*span), printable(wanted))?;
            }
        }
        writeln!(out)?;
    }
    let own = types.iter().filter(|each| each.source == Source::BuiltIn).count();
    if own > 0 {
        writeln!(
            out,
            "{dim}llc has not confirmed {}.{dim:#}\n",
            if own == types.len() { "these".to_owned() } else { format!("{own} of these") }
        )?;
    }
    out.flush()
}
