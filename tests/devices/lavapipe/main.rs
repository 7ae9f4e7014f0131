//! SPIR-V's instructions and those of GLSL.std.450, against lavapipe.

mod core;
mod glsl;
mod groups;
mod programs;
mod resources;
#[path = "../support/mod.rs"]
mod support;
mod vulkan;

use std::fmt::Write;

use spirv_lens_execute::{Key, Launch, Scalar};

use crate::support::table::{Operation, Row, Table};
use crate::support::values::{ROWS, Type};
use crate::support::{ours, tools};
use crate::vulkan::{Kind, Resource};

/// As in `table.spvasm`.
const GROUP_SIZE: u32 = 32;

/// Runs each operation of the table on lavapipe and in our interpreter of SPIR-V.
#[track_caller]
fn compare(table: &Table) {
    let storage = |binding, bytes| Resource { set: 0, binding, kind: Kind::Storage, bytes };
    let mut resources = [storage(0, table.input()), storage(1, table.blank_output())];
    let ours = run_both(&module(table), [ROWS as u32 / GROUP_SIZE, 1, 1], &mut resources, &[]);
    table.assert_same(&resources[1].bytes, "the SPIR-V", &ours[1]);
}

/// Leaves lavapipe's results in `resources`, and gives ours.
fn run_both(
    text: &str,
    groups: [u32; 3],
    resources: &mut [Resource],
    push_constants: &[u8],
) -> Vec<ours::Bytes> {
    let binary = tools::assemble(text);
    let mut buffers = Vec::new();
    for Resource { set, binding, bytes, .. } in resources.iter().cloned() {
        buffers.push((Key::Binding { set, binding, element: 0 }, bytes));
    }
    buffers.push((Key::PushConstants, push_constants.to_vec()));
    vulkan::dispatch(&binary, "main", groups, resources, push_constants);
    let launch = Launch { groups, subgroup_size: vulkan::subgroup_size(), ..Launch::default() };
    ours::run(&ours::lower_spirv(&binary, "main"), launch, &buffers)
}

/// Adds an instruction that has all operands.
fn instruction<'a>(table: &'a mut Table, signature: &str, opcode: &str) -> &'a mut Operation {
    let (result, operands) = typed(signature);
    table.add(signature, &format!("$r = Op{opcode} {result} {operands}"))
}

/// Adds one that gives a boolean. The signature has only the operands.
fn predicate<'a>(table: &'a mut Table, operands: &str, opcode: &str) -> &'a mut Operation {
    let signature = format!("i32 {operands}");
    let (_, operands) = typed(&signature);
    table.add(&signature, &format!("$is = Op{opcode} %bool {operands}\n{AS_NUMBER}"))
}

/// Makes the result of the boolean `$is`.
const AS_NUMBER: &str = "$r = OpSelect %i32 $is %1u %0u";

/// The id of the result's type, and those of the operands.
fn typed(signature: &str) -> (String, String) {
    let mut types = signature.split(' ');
    let result = format!("%{}", types.next().unwrap());
    let operands: Vec<_> = types.zip('a'..).map(|(_, name)| format!("${name}")).collect();
    (result, operands.join(" "))
}

/// The name that a type has in a signature, and in the module.
fn name(ty: Type) -> String {
    let scalar = match ty.scalar {
        Scalar::Float(format) => format!("f{}", format.bits()),
        integer => integer.to_string(),
    };
    if ty.lanes == 1 { scalar } else { format!("{}x{scalar}", ty.lanes) }
}

fn module(table: &Table) -> String {
    let (mut decorations, mut declarations) = (String::new(), String::new());
    for scalar in ["i8", "i16", "i32", "i64", "f16", "f32", "f64"] {
        writeln!(declarations, "%to_{scalar} = OpTypePointer StorageBuffer %{scalar}").unwrap();
        writeln!(declarations, "%{scalar}_pair = OpTypeStruct %{scalar} %{scalar}").unwrap();
        for lanes in 2..=4 {
            let vector = format!("{lanes}x{scalar}");
            writeln!(declarations, "%{vector} = OpTypeVector %{scalar} {lanes}").unwrap();
            writeln!(declarations, "%to_{vector} = OpTypePointer StorageBuffer %{vector}").unwrap();
        }
    }
    for number in 0..table.outputs.columns.len().max(300) {
        writeln!(declarations, "%{number}u = OpConstant %i32 {number}").unwrap();
    }
    for (struct_name, row) in [("Input", &table.inputs), ("Output", &table.outputs)] {
        declare_row(struct_name, row, &mut decorations, &mut declarations);
    }
    let operations: String = table.operations.iter().map(code).collect();
    include_str!("table.spvasm")
        .replace("; DECORATIONS", &decorations)
        .replace("; DECLARATIONS", &declarations)
        .replace("; OPERATIONS", &operations)
}

fn declare_row(id: &str, row: &Row, decorations: &mut String, declarations: &mut String) {
    writeln!(decorations, "OpDecorate %{id}s ArrayStride {}", row.size()).unwrap();
    write!(declarations, "%{id} = OpTypeStruct").unwrap();
    for column in &row.columns {
        let (index, offset) = (column.index, column.offset);
        writeln!(decorations, "OpMemberDecorate %{id} {index} Offset {offset}").unwrap();
        write!(declarations, " %{}", name(column.ty)).unwrap();
    }
    declarations.push('\n');
}

fn code(operation: &Operation) -> String {
    let mut code = String::new();
    for (id, column) in operation.named_operands() {
        let (ty, index) = (name(column.ty), column.index);
        writeln!(code, "${id}_at = OpAccessChain %to_{ty} %inputs %0u %row %{index}u").unwrap();
        writeln!(code, "${id} = OpLoad %{ty} ${id}_at").unwrap();
    }
    let (ty, index) = (name(operation.result.ty), operation.result.index);
    writeln!(code, "{}", operation.code).unwrap();
    writeln!(code, "$r_at = OpAccessChain %to_{ty} %outputs %0u %row %{index}u").unwrap();
    writeln!(code, "OpStore $r_at $r").unwrap();
    code.replace('$', &format!("%op{index}_"))
}
