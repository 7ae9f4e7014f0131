//! A function's parameters, its blocks and the ways between them.

use std::cell::RefCell;

use spirv_lens_llvm::view::ItemView;
use spirv_lens_llvm::{Body, Function, Instruction, ItemId, LocalId, Opcode, Operand, Type};

use super::Lowering;
use super::decorations::Decorations;
use super::types::unknown_type;
use crate::code::{
    self, Builder, Flow, IntOp, Lane, Lowered, Op, Place, Role, Step, Unmodelled, Value,
};

/// Where the operands of one item get their values.
pub(super) struct Scope<'a> {
    pub lowering: &'a Lowering<'a>,
    pub code: &'a Builder<'a>,
    pub view: ItemView<'a>,
    /// By the index of the local. An error stands for a value that could not be lowered.
    locals: RefCell<Vec<Option<Lowered<Value>>>>,
}

struct Blocks<'a> {
    scope: &'a Scope<'a>,
    id: ItemId,
    function: &'a Function,
    body: &'a Body,
    flow: Flow,
}

/// `is_root` tells whether it is the function that is run.
pub(super) fn lower(lowering: &Lowering, id: ItemId, is_root: bool) -> code::Function {
    let code = lowering.builder();
    code.begin(Place::Item(id), Role::Plain);
    let scope = Scope::new(lowering, &code, id);
    let mut parameters = Vec::new();
    if let Some(function) = scope.view.item.function()
        && let Some(body) = &function.body
        && !body.blocks.is_empty()
    {
        let flow = Flow::new(&code, &function.cfg(), &held_in_loops(function, body));
        let blocks = Blocks { scope: &scope, id, function, body, flow };
        parameters = blocks.parameters(is_root);
        blocks.lower();
    }
    code.finish(&parameters)
}

/// A block that uses the convergence token of a loop belongs to that loop's round, even on the way
/// out of it.
fn held_in_loops(function: &Function, body: &Body) -> Vec<(usize, usize)> {
    let block_of =
        |index: usize| body.blocks.partition_point(|block| block.instructions.end <= index);
    let mut held = Vec::new();
    for (index, instruction) in body.instructions.iter().enumerate() {
        for operand in
            instruction.operation.operands.iter().filter(|operand| operand.ty == Type::Token)
        {
            if let Some(token) =
                operand.local().and_then(|local| function.defining_instruction(local))
                && body.instructions[token].operation.calls("llvm.experimental.convergence.loop")
            {
                held.push((block_of(token), block_of(index)));
            }
        }
    }
    held
}

impl<'a> Scope<'a> {
    pub fn new(lowering: &'a Lowering<'a>, code: &'a Builder<'a>, id: ItemId) -> Self {
        let view = lowering.module.view(id);
        let count = view.item.function().map_or(0, |function| function.locals.len());
        Self { lowering, code, view, locals: RefCell::new(vec![None; count]) }
    }

    pub fn value(&self, operand: &'a Operand) -> Lowered<Value> {
        match operand.local() {
            Some(local) => self.local(local),
            None => self.constant(operand),
        }
    }

    pub fn values(&self, operands: &'a [Operand]) -> Lowered<Vec<Value>> {
        operands.iter().map(|operand| self.value(operand)).collect()
    }

    pub fn lane(&self, operand: &'a Operand) -> Lowered<Lane> {
        match self.value(operand)?[..] {
            [lane] => Ok(lane),
            _ => Err(Unmodelled("a vector where this needs a scalar".to_owned())),
        }
    }

    fn local(&self, local: LocalId) -> Lowered<Value> {
        let known = self.locals.borrow().get(local.0 as usize).cloned().flatten();
        known.unwrap_or_else(|| {
            Err(Unmodelled("a value that is used before it is defined".to_owned()))
        })
    }

    fn define(&self, local: LocalId, value: Lowered<Value>) {
        self.locals.borrow_mut()[local.0 as usize] = Some(value);
    }

    fn fresh(&self, ty: &Type) -> Lowered<Value> {
        Ok(self.code.fresh_value(&self.lowering.types.flat(ty)?.scalars))
    }
}

impl<'a> Blocks<'a> {
    /// Gives the lanes in which the arguments arrive.
    fn parameters(&self, is_root: bool) -> Value {
        let Scope { code, view, lowering, .. } = self.scope;
        let attributes = view.function_attributes().unwrap_or_default();
        let mut arriving = Vec::new();
        for (index, parameter) in self.function.parameters.iter().enumerate() {
            code.begin(Place::Parameter(self.id, index as u32), Role::Plain);
            let value = self.scope.fresh(&parameter.ty).and_then(|value| {
                arriving.extend(&value);
                if is_root && matches!(lowering.module.resolve(&parameter.ty), Type::Target(_)) {
                    return Err(unknown_type(&parameter.ty));
                }
                let Some(attributes) = attributes.parameters.get(index) else { return Ok(value) };
                Ok(code.end(&[], self.scope.as_parameter(attributes, value)?))
            });
            self.scope.define(parameter.local, value);
        }
        arriving
    }

    fn lower(&self) {
        let code = self.scope.code;
        for instruction in
            self.body.instructions.iter().filter(|each| each.operation.opcode == Opcode::Phi)
        {
            if let Some(local) = instruction.result {
                self.scope.define(local, self.scope.fresh(&instruction.operation.ty));
            }
        }
        for &step in &self.flow.steps {
            match step {
                Step::Block(block) => self.block(block),
                Step::LoopEnd(header) => self.flow.end_loop(code, header),
            }
        }
    }

    fn block(&self, block: usize) {
        let code = self.scope.code;
        let range = self.body.blocks[block].instructions.clone();
        self.flow.start_block(code, block, range.len());
        for index in range {
            let instruction = &self.body.instructions[index];
            let role = match instruction.operation.opcode {
                Opcode::Phi => continue,
                Opcode::Br | Opcode::Switch if instruction.operation.operands.len() > 1 => {
                    Role::Branch
                }
                Opcode::Store => Role::Store,
                _ => Role::Plain,
            };
            code.begin(Place::Instruction(self.id, index as u32), role);
            let lowered = code.check_size().and_then(|()| {
                if instruction.operation.opcode.is_terminator() {
                    self.terminator(block, instruction)
                } else {
                    self.instruction(instruction)
                }
            });
            if let Err(what) = lowered {
                if let Some(local) = instruction.result {
                    self.scope.define(local, Err(what.clone()));
                }
                code.refuse(what);
            }
        }
        code.refuse(Unmodelled("a block without a terminator".to_owned()));
    }

    fn instruction(&self, instruction: &'a Instruction) -> Lowered<()> {
        let Scope { code, view, lowering, .. } = self.scope;
        let operation = &instruction.operation;
        let ty = instruction
            .result
            .map_or(&operation.ty, |local| lowering.module.local_type(self.function, local));
        let modifiers = Decorations::among(*view, &instruction.attachments).modifiers();
        let value = self.scope.operation(view.instruction(instruction), ty, modifiers)?;
        let value = self.scope.as_attached(instruction, value);
        let mut inputs = Vec::new();
        if lowering.is_traced {
            for local in operation.operands.iter().filter_map(Operand::local) {
                inputs.extend(self.scope.local(local).ok());
            }
        }
        let value = code.end(&inputs, value);
        if let Some(local) = instruction.result {
            self.scope.define(local, Ok(value));
        }
        Ok(())
    }

    fn terminator(&self, block: usize, instruction: &'a Instruction) -> Lowered<()> {
        let Scope { code, view, .. } = self.scope;
        let operation = &instruction.operation;
        match (operation.opcode, &*operation.operands) {
            (Opcode::Ret, []) => code.leave(&code.end(&[], Vec::new())),
            (Opcode::Ret, [result]) => {
                let attributes = view.function_attributes().unwrap_or_default();
                let value = self.scope.as_promised(&attributes.result, self.scope.value(result)?);
                code.leave(&code.end(&[], value));
            }
            (Opcode::Br, [target]) => self.edge(block, target.local())?,
            (Opcode::Br, [condition, then, otherwise]) => {
                let constants = self.compared_with(condition, 2);
                let condition = self.scope.lane(condition)?;
                code.mark(&[vec![condition]], &[]);
                code.when(condition, || self.chosen_edge(block, then.local(), &constants));
                self.chosen_edge(block, otherwise.local(), &constants);
            }
            (Opcode::Switch, [selector, ..]) => {
                let selector = self.scope.lane(selector)?;
                code.mark(&[vec![selector]], &[]);
                for (case, target) in operation.switch_cases() {
                    let case = self.scope.lane(case)?;
                    code.when(code.int(IntOp::Equal, selector, case), || {
                        self.chosen_edge(block, Some(target), &[case])
                    });
                }
                self.chosen_edge(block, operation.switch_default(), &[]);
            }
            (Opcode::Unreachable, _) => code.emit(Op::Unreachable),
            (opcode, _) => return Err(Unmodelled(format!("`{}`", opcode.keyword()))),
        }
        Ok(())
    }

    /// The constants that a condition compares something with, looking `depth` instructions further
    /// back through an `and` or the like.
    fn compared_with(&self, condition: &'a Operand, depth: u32) -> Vec<Lane> {
        let Some(index) =
            condition.local().and_then(|local| self.function.defining_instruction(local))
        else {
            return Vec::new();
        };
        let operation = &self.body.instructions[index].operation;
        let operands = operation.operands.iter();
        match operation.opcode {
            Opcode::ICmp | Opcode::FCmp => operands
                .filter(|operand| operand.local().is_none() && operand.ty.is_number())
                .flat_map(|constant| self.scope.lane(constant))
                .collect(),
            Opcode::And | Opcode::Or | Opcode::Xor | Opcode::Select if depth > 0 => {
                operands.flat_map(|operand| self.compared_with(operand, depth - 1)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// One of several ways out of a block.
    fn chosen_edge(&self, from: usize, label: Option<LocalId>, constants: &[Lane]) {
        self.scope.code.probe_fork(constants);
        if let Err(what) = self.edge(from, label) {
            self.scope.code.refuse(what);
        }
    }

    /// Gives the phis of the target their values, and goes there.
    fn edge(&self, from: usize, label: Option<LocalId>) -> Lowered<()> {
        let code = self.scope.code;
        let to = label
            .and_then(|label| self.function.block_index(label))
            .ok_or_else(Unmodelled::malformed)?;
        let is_phi = |&index: &usize| self.body.instructions[index].operation.opcode == Opcode::Phi;
        let mut phis = Vec::new();
        let (mut targets, mut sources) = (Vec::new(), Vec::new());
        for index in self.body.blocks[to].instructions.clone().take_while(is_phi) {
            let phi = &self.body.instructions[index];
            let Some(local) = phi.result else { continue };
            let incoming = phi
                .operation
                .phi_inputs()
                .find(|&(_, block)| block == self.body.blocks[from].label);
            let (source, _) = incoming.ok_or_else(Unmodelled::malformed)?;
            let target = self.scope.local(local)?;
            sources.extend(self.scope.value(source)?);
            targets.extend(&target);
            phis.push((index, target));
        }
        code.assign(&targets, &sources);
        for (index, value) in phis {
            code.mark_phi(Place::Instruction(self.id, index as u32), &value);
        }
        self.flow.jump(code, from, to);
        Ok(())
    }
}
