//! What the commands that run the tools take, against those tools alone.

use std::process::Command;

use spirv_lens_engine::{Engine, Options, Program};

use crate::measure::command_time;
use crate::{lens, modules};

pub fn print_table() {
    let engine = Engine::new(Options::default());
    let llc = &engine.compiler().unwrap().path;
    let spirv_val = &engine.tool(Program::SpirvVal).unwrap().path;
    let folder = tempfile::tempdir().unwrap();
    let (module, binary) = (folder.path().join("module.ll"), folder.path().join("module.spv"));
    let compile_time = || {
        command_time(
            Command::new(llc).args(["-O0", "-filetype=obj", "-o"]).args([&binary, &module]),
        )
    };
    let print_row = |command: &str, on: &str, against: &str, reference: f64| {
        let time = command_time(lens().args([command, "--format", "json"]).arg(&module));
        let ratio = time / reference;
        println!("| `{command}` | {on} | {time:.0} | {ratio:.1} times {against} |");
    };
    println!("\n| Command | On | Takes | That is |\n|---|---|--:|---|");

    std::fs::write(&module, modules::ir(1000, 100)).unwrap();
    let compiling = compile_time();
    let validating = command_time(Command::new(spirv_val).arg(&binary));
    print_row("check", "100,000 lines", "llc and spirv-val", compiling + validating);
    print_row("diff", "100,000 lines", "llc", compiling);

    std::fs::write(&module, modules::ir(1, 10_000)).unwrap();
    print_row("passes", "one function of 10,000", "llc", compile_time());
}
