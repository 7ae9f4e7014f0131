//! What the operands of an instruction held when it ran.

use rustc_hash::FxHashMap;
use spirv_lens_execute::{Place, Program};
use spirv_lens_llvm::{Function, ItemId, Opcode, Operand};
use spirv_lens_spirv::{Binary, Id, Op};

use super::names::spirv_indices;
use super::spots::{Spot, side_of};
use super::{Position, Replay};

/// For each instruction, its operands that are no constants: each with its name and its definition.
/// A phi has none, since only one of its operands counts.
#[derive(Default)]
pub(super) struct Operands(FxHashMap<Place, Vec<(String, Place)>>);

impl Operands {
    pub fn add_function(&mut self, id: ItemId, function: &Function) {
        let mut definitions = FxHashMap::default();
        for (index, parameter) in (0..).zip(&function.parameters) {
            definitions.insert(parameter.local, Place::Parameter(id, index));
        }
        for (index, instruction) in (0..).zip(function.instructions()) {
            definitions.extend(instruction.result.zip(Some(Place::Instruction(id, index))));
        }
        for (index, instruction) in (0..).zip(function.instructions()) {
            if instruction.operation.opcode == Opcode::Phi {
                continue;
            }
            for local in instruction.operation.operands.iter().filter_map(Operand::local) {
                if let Some(&definition) = definitions.get(&local) {
                    let name = format!("%{}", function.local(local).name);
                    self.add(Place::Instruction(id, index), name, definition);
                }
            }
        }
    }

    /// `name` gives that of an id, with its sigil.
    pub fn add_binary(&mut self, binary: &Binary, program: &Program, name: impl Fn(Id) -> String) {
        for index in spirv_indices(program) {
            let instruction = &binary.instructions[index];
            for id in instruction.uses().filter(|_| !instruction.is(Op::Phi)) {
                if let Some(definition) = binary.position(id) {
                    self.add(Place::Spirv(index), name(id), Place::Spirv(definition));
                }
            }
        }
    }

    fn add(&mut self, user: Place, name: String, definition: Place) {
        let operands = self.0.entry(user).or_default();
        if operands.iter().all(|&(_, other)| other != definition) {
            operands.push((name, definition));
        }
    }
}

impl Replay {
    /// Each with its name, for the execution that [`Self::value`] shows.
    pub fn operands(&self, position: Position, spot: Spot) -> Vec<(&str, String)> {
        let Some(&place) = self.spots.places(spot).last() else { return Vec::new() };
        let (Some(film), Some(shown)) = (self.run.film(side_of(place)), self.value(position, spot))
        else {
            return Vec::new();
        };
        let moment = film.executions(place, position.invocation)[shown.iteration.0 - 1];
        let mut values = Vec::new();
        for (name, definition) in self.operands.0.get(&place).into_iter().flatten() {
            let all = film.executions(*definition, position.invocation);
            let earlier = &all[..all.partition_point(|&other| other < moment)];
            // One at another depth is of a recursive call.
            let last = earlier.iter().rfind(|&&other| film.depth(other) == film.depth(moment));
            values.extend(last.map(|&it| (name.as_str(), self.spelling.of_result(film, it))));
        }
        values.retain(|(_, value)| !value.is_empty());
        values
    }
}
