//! The builtins of OpenCL C, against pocl.
//!
//! pocl compiles the source. We run the IR that clang makes of it, which calls the builtins, and
//! the SPIR-V that llc makes of that, which has core instructions and those of OpenCL.std.

mod floats;
mod integers;
mod opencl;
mod others;
mod programs;
#[path = "../support/mod.rs"]
mod support;

use std::fmt::Write;

use spirv_lens_execute::{Key, Launch, Program, Scalar};

use crate::opencl::Argument;
use crate::support::table::{Operation, Row, Table};
use crate::support::values::{ROWS, Type};
use crate::support::{ours, tools};

const GROUP_SIZE: u32 = 16;

/// Runs each operation of the table on pocl and on both of our sides.
#[track_caller]
fn compare(table: &Table) {
    let (device, module) = compare_ir(table);
    let program = ours::lower_spirv(&tools::llc(&module), "rows");
    table.assert_same(&device, "the SPIR-V", &run(table, &program));
}

/// For what llc does not compile rightly. Gives pocl's results, and the IR.
#[track_caller]
fn compare_ir(table: &Table) -> (Vec<u8>, String) {
    let source = source(table);
    let mut arguments = [table.input(), table.blank_output()].map(Argument::Buffer);
    opencl::enqueue(&source, "rows", launch(), &mut arguments);
    let [_, Argument::Buffer(device)] = arguments else { unreachable!() };

    let module = tools::clang_opencl(&source, "-O0");
    let program = ours::lower_ir(&module, tools::KERNEL_TRIPLE, "rows");
    table.assert_same(&device, "the IR", &run(table, &program));
    (device, module)
}

fn launch() -> Launch {
    let groups = [ROWS as u32 / GROUP_SIZE, 1, 1];
    Launch { groups, group_size: [GROUP_SIZE, 1, 1], ..Launch::default() }
}

fn run(table: &Table, program: &Program) -> ours::Bytes {
    let buffers = [(Key::Argument(0), table.input()), (Key::Argument(1), table.blank_output())];
    ours::run(program, launch(), &buffers).remove(1)
}

/// Adds a call that has all operands as its arguments.
fn call<'a>(table: &'a mut Table, signature: &str, name: &str) -> &'a mut Operation {
    let arguments: Vec<_> =
        signature.split(' ').skip(1).zip('a'..).map(|(_, x)| format!("${x}")).collect();
    table.add(signature, &format!("$r = {name}({})", arguments.join(", ")))
}

/// As OpenCL C spells it. An integer has a sign.
fn spell(ty: Type) -> String {
    let scalar = match ty.scalar {
        Scalar::Int(8) => "char".to_owned(),
        Scalar::Int(16) => "short".to_owned(),
        Scalar::Int(32) => "int".to_owned(),
        Scalar::Int(64) => "long".to_owned(),
        float => float.to_string(),
    };
    if ty.lanes == 1 { scalar } else { format!("{scalar}{}", ty.lanes) }
}

fn source(table: &Table) -> String {
    let mut blocks = String::new();
    for operation in &table.operations {
        blocks += "{\n";
        for (name, column) in operation.named_operands() {
            writeln!(blocks, "{} ${name} = in->m{};", spell(column.ty), column.index).unwrap();
        }
        let (ty, index) = (spell(operation.result.ty), operation.result.index);
        writeln!(blocks, "{ty} $r;\n{};\nout->m{index} = $r;\n}}", operation.code).unwrap();
    }
    format!(
        "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
        typedef struct {{ {} }} Inputs;
        typedef struct {{ {} }} Outputs;
        kernel void rows(global const Inputs *inputs, global Outputs *outputs) {{
          volatile local int shared[{GROUP_SIZE}];
          size_t own = get_local_id(0);
          global const Inputs *in = inputs + get_global_id(0);
          global Outputs *out = outputs + get_global_id(0);
          {}
        }}",
        members(&table.inputs),
        members(&table.outputs),
        blocks.replace('$', ""),
    )
}

fn members(row: &Row) -> String {
    let mut members = String::new();
    for column in &row.columns {
        writeln!(members, "{} m{};", spell(column.ty), column.index).unwrap();
    }
    members
}
