//! Prints the tables of `docs/performance.md`. An argument picks one: `server`, `explorer`,
//! `steps`, `growth`, `jobs`, `backend` or `memory`.

mod backend;
#[path = "../../tests/it/support/editor.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod editor;
mod explorer;
mod growth;
mod jobs;
mod measure;
mod modules;
mod server;
mod session;
mod steps;

use std::process::Command;

const TABLES: [(&str, fn()); 7] = [
    ("server", server::print_times),
    ("explorer", explorer::print_times),
    ("steps", steps::print_times),
    ("growth", growth::print_table),
    ("jobs", jobs::print_table),
    ("backend", backend::print_table),
    ("memory", server::print_memory),
];

fn main() {
    // Cargo passes flags of its own.
    let chosen = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (name, print) in TABLES {
        if chosen.is_none() || chosen.as_deref() == Some(name) {
            print();
        }
    }
}

/// The module `editor` starts its server with this.
fn lens() -> Command {
    Command::new(env!("CARGO_BIN_EXE_spirv-lens"))
}
