//! How soon the server answers after an edit, and how much memory it takes.

use std::path::Path;
use std::process::Command;

use spirv_lens_engine::{Engine, Options, Program};

use crate::measure::{self, median, percentile};
use crate::modules::{self, Form};
use crate::session::Session;

const EDITS: usize = 50;

struct Size {
    name: &'static str,
    functions: usize,
    /// Of each function.
    lines: usize,
}

const SIZES: [Size; 4] = [
    Size { name: "1,000 lines", functions: 10, lines: 100 },
    Size { name: "100,000 lines", functions: 1000, lines: 100 },
    Size { name: "1,000,000 lines", functions: 10_000, lines: 100 },
    Size { name: "one function of 10,000", functions: 1, lines: 10_000 },
];

pub fn print_times() {
    println!(
        "| File | Reference | Open to hover | Edit to hover | Edit to diagnostic | Edit to SPIR-V \
         | `check --no-backend` | Memory, MB |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let engine = Engine::new(Options::default());
    let llvm_as = engine.compiler().unwrap().companion("llvm-as").unwrap();
    let spirv_as = engine.tool(Program::SpirvAs).unwrap();
    for (form, parser) in [(Form::Ir, &llvm_as.path), (Form::Assembly, &spirv_as.path)] {
        for size in &SIZES {
            print_row(form, size, parser);
        }
    }
}

/// The reference is the time that `parser`, the official one, takes to read the file.
fn print_row(form: Form, size: &Size, parser: &Path) {
    let text = match form {
        Form::Ir => modules::ir(size.functions, size.lines),
        Form::Assembly => modules::assembly(size.functions, size.lines),
    };
    let extension = form.extension();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("module.{extension}"));
    std::fs::write(&path, &text).unwrap();

    let reference = measure::command_time(Command::new(parser).arg(&path).args(["-o", "-"]));
    let check = measure::built_in_check_time(&path);
    let open = median(|| Session::open(&text, form).opening_time);

    let mut session = Session::open(&text, form);
    let hover = percentile(90, EDITS, |round| session.time_to_hover(round));
    let diagnostic = percentile(90, EDITS, |round| session.time_to_diagnostic(round));
    let mut spirv = String::new();
    if form == Form::Ir {
        // Each edit compiles a whole function, which takes seconds for the one long one.
        let edits = if size.functions > 1 { 10 } else { 2 };
        spirv = format!("{:.0}", percentile(90, edits, |round| session.time_to_spirv(round)));
    }
    let memory = measure::peak_megabytes(&session.editor.server);

    let name = size.name;
    println!(
        "| `.{extension}`, {name} | {reference:.0} | {open:.0} | {hover:.1} | {diagnostic:.1} \
         | {spirv} | {check:.0} | {memory} |"
    );
}

pub fn print_memory() {
    // A round is two edits: one inserts a line, and one takes it out.
    const ROUNDS_PER_SAMPLE: usize = 500;
    let mut session = Session::open(&modules::ir(100, 100), Form::Ir);
    let mut samples = Vec::new();
    for sample in 0..10 {
        for round in 0..ROUNDS_PER_SAMPLE {
            session.time_to_hover(sample * ROUNDS_PER_SAMPLE + round);
        }
        samples.push(measure::current_megabytes(&session.editor.server));
    }
    let samples = samples.join(", ");
    println!("\nThe server's memory on 10,000 lines after each 1,000 edits, in MB: {samples}.");
}
