//! Gathers the names and the types that the values of a run are shown in.

use spirv_lens_execute::{self as execute, Key, Link, Place, Program};
use spirv_lens_llvm::{ItemId, Opcode, Type};
use spirv_lens_spirv::{Binary, Instruction, Names, Op};

use super::spelling::{Named, Reach, Spelling};
use super::spots::{Spot, Spots};
use crate::check::Ir;
use crate::check::execution::Sides;
use crate::views::run::Interface;

/// With the buffers of the input, and the function's own parameters.
pub(super) fn spelling_of(interface: &Interface, run: &execute::Replay) -> Spelling {
    let program = interface.program;
    let mut spelling = Spelling::default();
    for buffer in run.input.buffers() {
        let port = program.port(&buffer.key);
        let name = interface.label(&buffer.key);
        spelling.buffers.push(Named {
            name: name.unwrap_or_else(|| program.spell_buffer(&run.input, &buffer.key)),
            ty: port.and_then(|port| Some(Type::parse_prefix(&port.type_name)?.0)),
            stride: port.filter(|port| port.is_array).map(|port| port.element.size),
            outline: port.and_then(|port| port.outline.clone()),
        });
    }
    for index in 0..program.parameters.len() as u32 {
        let name = interface.label(&Key::Argument(index));
        spelling.own_parameters.push(name.unwrap_or(format!("argument {}", index + 1)));
    }
    spelling
}

/// Adds a global, or a function's parameters and instructions.
pub(super) fn describe_item(ir: Ir, id: ItemId, spots: &mut Spots, spelling: &mut Spelling) {
    let item = &ir.module[id];
    let mut add_spot = |place| {
        if let Some(span) = Sides::span_in(ir.module, place) {
            spots.add(place, Spot::Line(ir.line_of(span)));
        }
    };
    if let (Some(global), Some(symbol)) = (item.global(), &item.symbol) {
        add_spot(Place::Item(id));
        let named = Named::new(symbol.to_string(), Some(global.ty.clone()));
        spelling.variables.insert(Place::Item(id), named);
    }
    let Some(function) = item.function() else { return };
    add_spot(Place::Item(id));
    let name_of = |local| format!("%{}", function.local(local).name);
    for (index, parameter) in (0..).zip(&function.parameters) {
        let place = Place::Parameter(id, index);
        add_spot(place);
        spelling.parameters.insert(place, name_of(parameter.local));
        // One that is passed by value is copied into a variable of its own.
        let ty = parameter.pointee.as_ref().map(|attribute| attribute.ty.clone());
        spelling.variables.insert(place, Named::new(name_of(parameter.local), ty));
    }
    for (index, instruction) in (0..).zip(function.instructions()) {
        let place = Place::Instruction(id, index);
        add_spot(place);
        let Some(local) = instruction.result else { continue };
        if instruction.operation.opcode == Opcode::Alloca {
            let ty = instruction.operation.element_type().cloned();
            spelling.variables.insert(place, Named::new(name_of(local), ty));
        } else if let Some(pointee) = ir.pointees(id).get(local) {
            spelling.reaches.insert(place, Reach::of(ir.module.resolve(&pointee.ty)));
        }
    }
}

/// A variable of the output is shown as the one of the IR that it comes from.
pub(super) fn describe_output(
    output: &Binary,
    names: &Names,
    program: &Program,
    links: &[Option<Link>],
    spelling: &mut Spelling,
) {
    for (index, instruction) in output.instructions.iter().enumerate() {
        let Some(result) = instruction.result.filter(|_| instruction.is(Op::Variable)) else {
            continue;
        };
        let origin =
            links.get(index).copied().flatten().and_then(|it| spelling.variables.get(&it.place));
        let own = || Named::new(format!("%{}", names.get(result)), None);
        spelling.variables.insert(Place::Spirv(index), origin.cloned().unwrap_or_else(own));
    }
    describe_pointers(output, program, spelling);
}

/// Adds what the result of each instruction of a binary points to.
pub(super) fn describe_pointers(binary: &Binary, program: &Program, spelling: &mut Spelling) {
    for index in spirv_indices(program) {
        let instruction = &binary.instructions[index];
        if !instruction.is(Op::Variable) && !instruction.is(Op::FunctionParameter) {
            spelling
                .reaches
                .extend(reach_of(binary, instruction).map(|it| (Place::Spirv(index), it)));
        }
    }
}

/// The instructions of the output that a program has.
pub(super) fn spirv_indices(program: &Program) -> impl Iterator<Item = usize> {
    program
        .places()
        .filter_map(|place| if let Place::Spirv(index) = place { Some(index) } else { None })
}

fn reach_of(output: &Binary, instruction: &Instruction) -> Option<Reach> {
    let definition = |id| Some(&output.instructions[output.position(id)?]);
    let pointer = definition(instruction.result_type?).filter(|ty| ty.is(Op::TypePointer))?;
    let pointee = definition(pointer.id(1)?)?;
    Some(match pointee.op()? {
        Op::TypeVector => Reach::Vector,
        Op::TypeInt if pointee.integer(0) == Some(8) => Reach::Whole,
        Op::TypeInt | Op::TypeFloat | Op::TypeBool | Op::TypePointer => Reach::Scalar,
        _ => Reach::Whole,
    })
}
