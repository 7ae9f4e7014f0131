//! Prints the table of `docs/performance.md` that compares our interpreters with that of `lli`.

#[path = "../../tests/devices/support/mod.rs"]
mod support;

use std::time::Instant;

use spirv_lens_execute::{Key, Launch, Program};
use support::{ours, tools};

const ROUNDS: u32 = 200_000;
const RUNS: usize = 5;

fn main() {
    println!("| IR of clang | `lli` | Our IR | Times as fast | Our SPIR-V | Times as fast |");
    println!("|---|--:|--:|--:|--:|--:|");
    for level in ["-O0", "-O1"] {
        // `lli` cannot interpret `llvm.fmuladd`.
        let flags = format!("{level} -ffp-contract=off");
        let module = tools::clang_opencl(include_str!("work.cl"), &flags);
        let (lli, expected) = measure(|rounds| in_lli(&module, rounds));
        print!("| `{level}` | {lli:.0} |");
        let ir = ours::lower_ir(&module, tools::KERNEL_TRIPLE, "work");
        for program in [ir, ours::lower_spirv(&tools::llc(&module), "work")] {
            let (time, result) = measure(|rounds| in_ours(&program, rounds));
            assert_eq!(result, expected, "{}", program.side);
            print!(" {time:.1} | {:.1} |", lli / time);
        }
        println!();
    }
}

/// The milliseconds that the rounds take, without those of starting, and the result.
fn measure(work: impl Fn(u32) -> u32) -> (f64, u32) {
    let shortest_time = |rounds: u32| {
        let mut shortest = f64::INFINITY;
        for _ in 0..RUNS {
            let started = Instant::now();
            work(rounds);
            shortest = shortest.min(started.elapsed().as_secs_f64() * 1000.0);
        }
        shortest
    };
    (shortest_time(ROUNDS) - shortest_time(0), work(ROUNDS))
}

fn in_lli(module: &str, rounds: u32) -> u32 {
    let module = format!(
        r#"{module}
        @format = constant [3 x i8] c"%u\00"
        declare i32 @printf(ptr, ...)
        define i32 @main() {{
          %result = call spir_func i32 @work(i32 {rounds})
          call i32 (ptr, ...) @printf(ptr @format, i32 %result)
          ret i32 0
        }}"#
    );
    String::from_utf8(tools::lli("-force-interpreter", &module, &[])).unwrap().parse().unwrap()
}

fn in_ours(program: &Program, rounds: u32) -> u32 {
    let buffers = [(Key::Result, vec![0; 4]), (Key::Argument(0), rounds.to_le_bytes().to_vec())];
    let result = &ours::run(program, Launch::default(), &buffers)[0];
    u32::from_le_bytes(std::array::from_fn(|index| result[index].0))
}
