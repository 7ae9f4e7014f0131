//! The instructions and the generic intrinsics of LLVM IR, against `lli`.

mod conversions;
mod floats;
mod integers;
#[path = "../support/mod.rs"]
mod support;
mod vectors;

use std::fmt::Write;

use spirv_lens_execute::{Key, Launch};

use crate::support::table::{Column, Operation, Table, Undefined};
use crate::support::values::{ROWS, Type};
use crate::support::{ours, tools};

/// Runs each operation of the table in `lli` and in our interpreter of IR.
#[track_caller]
fn compare(table: &Table) {
    let module = module(table);
    let (input, output) = (table.input(), table.blank_output());
    let native = tools::lli("-O0", &(module.clone() + &host(input.len(), output.len())), &input);
    let program = ours::lower_ir(&module, tools::KERNEL_TRIPLE, "rows");
    let buffers = [(Key::Argument(0), input), (Key::Argument(1), output)];
    table.assert_same(&native, "the IR", &ours::run(&program, Launch::default(), &buffers)[1]);
}

/// As LLVM spells it.
fn spell(ty: Type) -> String {
    match ty.lanes {
        1 => ty.scalar.to_string(),
        lanes => format!("<{lanes} x {}>", ty.scalar),
    }
}

/// Adds a call of an intrinsic. `constants` are further arguments, as in `, i1 false`.
fn call<'a>(
    table: &'a mut Table,
    signature: &str,
    name: &str,
    constants: &str,
) -> &'a mut Operation {
    let (result, arguments) = typed(signature);
    table.add(signature, &format!("$r = call {result} @llvm.{name}({arguments}{constants})"))
}

/// Adds each member of the struct that an intrinsic gives.
fn call_for_pair(table: &mut Table, members: [&str; 2], operands: &str, name: &str) {
    let pair = members.map(|member| spell(Type::parse(member))).join(", ");
    for (index, member) in members.into_iter().enumerate() {
        let signature = format!("{member} {operands}");
        let (_, arguments) = typed(&signature);
        let code = format!(
            "$pair = call {{ {pair} }} @llvm.{name}({arguments})
             $r = extractvalue {{ {pair} }} $pair, {index}"
        );
        table.add(&signature, &code);
    }
}

/// The type of the result, and the list of the arguments.
fn typed(signature: &str) -> (String, String) {
    let mut types =
        signature.split(' ').map(|text| spell(Type::parse(text.split(':').next().unwrap())));
    let result = types.next().unwrap();
    let arguments: Vec<_> = types.zip('a'..).map(|(ty, name)| format!("{ty} ${name}")).collect();
    (result, arguments.join(", "))
}

/// Each operation is a function, since `lli` compiles a long one slowly.
fn module(table: &Table) -> String {
    let (mut functions, mut calls) = (String::new(), String::new());
    for (index, operation) in table.operations.iter().enumerate() {
        let body = body(operation).replace('$', "%");
        writeln!(functions, "define void @f{index}(ptr %in, ptr %out) {{\n{body}}}").unwrap();
        writeln!(calls, "call void @f{index}(ptr %in, ptr %out)").unwrap();
    }
    let (input_size, output_size) = (table.inputs.size(), table.outputs.size());
    format!(
        "{functions}
        define void @rows(ptr %inputs, ptr %outputs) {{
        entry:
          br label %next
        next:
          %row = phi i64 [ 0, %entry ], [ %count, %next ]
          %in = getelementptr [{input_size} x i8], ptr %inputs, i64 %row
          %out = getelementptr [{output_size} x i8], ptr %outputs, i64 %row
          {calls}
          %count = add i64 %row, 1
          %is_done = icmp eq i64 %count, {ROWS}
          br i1 %is_done, label %done, label %next
        done:
          ret void
        }}
        "
    )
}

fn body(operation: &Operation) -> String {
    let mut body = String::new();
    for (name, Column { offset, ty, .. }) in operation.named_operands() {
        writeln!(body, "${name}.at = getelementptr i8, ptr %in, i64 {offset}").unwrap();
        writeln!(body, "${name} = load {}, ptr ${name}.at, align 1", spell(ty)).unwrap();
    }
    writeln!(body, "{}", operation.code).unwrap();
    let mut store = |name: &str, Column { offset, ty, .. }: Column| {
        writeln!(body, "${name}.at = getelementptr i8, ptr %out, i64 {offset}").unwrap();
        writeln!(body, "store {} ${name}, ptr ${name}.at, align 1", spell(ty)).unwrap();
    };
    store("r", operation.result);
    if let Undefined::Where(flag) = operation.undefined {
        store("poison", flag);
    }
    body + "ret void\n"
}

/// A `main` that reads the inputs from a file, and writes the outputs.
fn host(input_size: usize, output_size: usize) -> String {
    format!(
        "@inputs = global [{input_size} x i8] zeroinitializer
        @outputs = global [{output_size} x i8] zeroinitializer
        declare i64 @read(i32, ptr, i64)
        declare i64 @write(i32, ptr, i64)
        define i32 @main() {{
          call i64 @read(i32 0, ptr @inputs, i64 {input_size})
          call void @rows(ptr @inputs, ptr @outputs)
          call i64 @write(i32 1, ptr @outputs, i64 {output_size})
          ret i32 0
        }}"
    )
}
