//! A function's parameters, its blocks and the ways between them.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use spirv_lens_base::Cfg;
use spirv_lens_spirv::{Op, ReadInst};

use super::signature::parameters_of;
use super::{Inst, Lowering, input, type_of, unknown};
use crate::code::{
    self, Builder, Flow, IntOp, Lane, Lowered, Place, Role, Step, Unmodelled, Value,
};

/// Where the operands of one function get their values.
pub(super) struct Scope<'s, 'a> {
    pub lowering: &'s Lowering<'a>,
    pub code: &'s Builder<'s>,
    /// By the index of the instruction. An error stands for a value that could not be lowered.
    locals: RefCell<FxHashMap<usize, Lowered<Value>>>,
    /// How many constants are being lowered inside each other.
    pub depth: Cell<u32>,
}

struct Blocks<'s, 'a> {
    scope: &'s Scope<'s, 'a>,
    /// The instructions of each, from its label on.
    blocks: Vec<Vec<Inst<'a>>>,
    /// By the index of the label.
    positions: FxHashMap<usize, usize>,
}

pub(super) fn lower<'a>(lowering: &Lowering<'a>, function: Inst<'a>) -> code::Function {
    let code = lowering.builder();
    code.begin(Place::Spirv(function.index()), Role::Plain);
    let scope = Scope::new(lowering, &code);
    let parameters = scope.parameters(function);
    Blocks::of(&scope, function).lower();
    code.finish(&parameters)
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn new(lowering: &'s Lowering<'a>, code: &'s Builder<'s>) -> Self {
        Self { lowering, code, locals: RefCell::default(), depth: Cell::new(0) }
    }

    /// The value of an operand that is an id.
    pub fn operand(&self, inst: Inst<'a>, index: usize) -> Lowered<Value> {
        self.value(input(inst, index)?)
    }

    pub fn lane(&self, inst: Inst<'a>, index: usize) -> Lowered<Lane> {
        match self.operand(inst, index)?[..] {
            [lane] => Ok(lane),
            _ => Err(Unmodelled::malformed()),
        }
    }

    pub fn value(&self, definition: Inst<'a>) -> Lowered<Value> {
        let known = self.locals.borrow().get(&definition.index()).cloned();
        known.unwrap_or_else(|| self.constant(definition))
    }

    fn define(&self, inst: Inst<'a>, value: Lowered<Value>) {
        self.locals.borrow_mut().insert(inst.index(), value);
    }

    fn fresh(&self, inst: Inst<'a>) -> Lowered<Value> {
        Ok(self.code.fresh_value(&self.lowering.types.flat(type_of(inst)?)?.scalars))
    }

    /// Gives the lanes in which the arguments arrive.
    fn parameters(&self, function: Inst<'a>) -> Value {
        let mut arriving = Vec::new();
        for parameter in parameters_of(function) {
            self.code.begin(Place::Spirv(parameter.index()), Role::Plain);
            let value = self.fresh(parameter).and_then(|value| {
                arriving.extend(&value);
                Ok(self.code.end(&[], self.as_parameter(parameter, value)?))
            });
            self.define(parameter, value);
        }
        arriving
    }

    /// With `ByVal`, the function gets a copy of what the pointer points to.
    fn as_parameter(&self, parameter: Inst<'a>, value: Value) -> Lowered<Value> {
        let decorations = self.lowering.module.decorations_of(parameter);
        let is_by_value = decorations
            .iter()
            .any(|each| each.name == "FuncParamAttr" && each.enumerant(0) == Some("ByVal"));
        let (true, Some(ty), &[source]) = (is_by_value, type_of(parameter)?.pointee(), &value[..])
        else {
            return Ok(value);
        };
        let size = self.code.size(self.lowering.types.layout(ty)?.size);
        let copy = self.code.allocate(size);
        self.code.copy(copy, source, size, false);
        Ok(vec![copy])
    }
}

impl<'s, 'a> Blocks<'s, 'a> {
    fn of(scope: &'s Scope<'s, 'a>, function: Inst<'a>) -> Self {
        let mut blocks: Vec<Vec<Inst>> = Vec::new();
        let mut positions = FxHashMap::default();
        for inst in function.rest_of_function() {
            if inst.is(Op::Label) {
                positions.insert(inst.index(), blocks.len());
                blocks.push(vec![inst]);
            } else if let Some(block) = blocks.last_mut() {
                block.push(inst);
            }
        }
        Self { scope, blocks, positions }
    }

    /// The block that an operand names.
    fn target(&self, inst: Inst<'a>, index: usize) -> Option<usize> {
        self.positions.get(&inst.input(index)?.index()).copied()
    }

    fn cfg(&self) -> Cfg {
        let mut successors = vec![Vec::new(); self.blocks.len()];
        for (block, targets) in self.blocks.iter().zip(&mut successors) {
            for &terminator in block.iter().filter(|inst| inst.ends_block()) {
                let operands = 0..terminator.operand_count();
                targets.extend(operands.filter_map(|index| self.target(terminator, index)));
            }
        }
        Cfg { successors }
    }

    /// A loop has all blocks that its header dominates and its merge block does not. Only those
    /// matter here that can have an operation of the subgroup.
    fn held_in_loops(&self, cfg: &Cfg) -> Vec<(usize, usize)> {
        let collective: Vec<usize> = (0..self.blocks.len())
            .filter(|&block| self.blocks[block].iter().any(may_be_collective))
            .collect();
        let mut held = Vec::new();
        let mut dominators = None;
        for (header, block) in self.blocks.iter().enumerate() {
            let Some(&loop_merge) = block.iter().find(|inst| inst.is(Op::LoopMerge)) else {
                continue;
            };
            let Some(merge) = self.target(loop_merge, 0) else { continue };
            let dominators = dominators.get_or_insert_with(|| cfg.dominators());
            for &block in &collective {
                if dominators.dominates(header, block) && !dominators.dominates(merge, block) {
                    held.push((header, block));
                }
            }
        }
        held
    }

    fn lower(&self) {
        if self.blocks.is_empty() {
            return;
        }
        let code = self.scope.code;
        let cfg = self.cfg();
        let flow = Flow::new(code, &cfg, &self.held_in_loops(&cfg));
        for &phi in self.blocks.iter().flatten().filter(|inst| inst.is(Op::Phi)) {
            self.scope.define(phi, self.scope.fresh(phi));
        }
        for &step in &flow.steps {
            match step {
                Step::Block(block) => self.block(&flow, block),
                Step::LoopEnd(header) => flow.end_loop(code, header),
            }
        }
    }

    fn block(&self, flow: &Flow, block: usize) {
        let code = self.scope.code;
        let instructions = &self.blocks[block][1..];
        flow.start_block(code, block, instructions.len());
        for &inst in instructions {
            let role = match inst.op() {
                Some(
                    Op::Phi
                    | Op::Line
                    | Op::NoLine
                    | Op::Nop
                    | Op::LoopMerge
                    | Op::SelectionMerge
                    | Op::LoopControlINTEL,
                ) => continue,
                Some(Op::BranchConditional | Op::Switch) => Role::Branch,
                Some(Op::Store | Op::ImageWrite) => Role::Store,
                _ => Role::Plain,
            };
            code.begin(Place::Spirv(inst.index()), role);
            let lowered = code.check_size().and_then(|()| {
                if inst.ends_block() {
                    return self.terminator(flow, block, inst);
                }
                let value = code.end(&[], self.scope.instruction(inst)?);
                self.scope.define(inst, Ok(value));
                Ok(())
            });
            if let Err(what) = lowered {
                self.scope.define(inst, Err(what.clone()));
                code.refuse(what);
            }
        }
        code.refuse(Unmodelled("a block without a terminator".to_owned()));
    }

    fn terminator(&self, flow: &Flow, block: usize, inst: Inst<'a>) -> Lowered<()> {
        let code = self.scope.code;
        let go_to = |operand: usize| {
            if let Err(what) = self.edge(flow, block, self.target(inst, operand)) {
                code.refuse(what);
            }
        };
        match inst.op() {
            Some(Op::Return) => code.leave(&code.end(&[], Vec::new())),
            Some(Op::ReturnValue) => code.leave(&code.end(&[], self.scope.operand(inst, 0)?)),
            Some(Op::Branch) => go_to(0),
            Some(Op::BranchConditional) => {
                let condition = self.scope.lane(inst, 0)?;
                code.mark(&[vec![condition]], &[]);
                code.when(condition, || go_to(1));
                go_to(2);
            }
            Some(Op::Switch) => {
                let selector = self.scope.lane(inst, 0)?;
                code.mark(&[vec![selector]], &[]);
                for case in (2..inst.operand_count()).step_by(2) {
                    let literal = code.constant(
                        selector.scalar,
                        inst.integer(case).ok_or_else(Unmodelled::malformed)?,
                    );
                    code.when(code.int(IntOp::Equal, selector, literal), || go_to(case + 1));
                }
                go_to(1);
            }
            Some(Op::Unreachable) => code.emit(code::Op::Unreachable),
            Some(Op::Kill | Op::TerminateInvocation) => code.emit(code::Op::Exit),
            _ => return Err(unknown(inst)),
        }
        Ok(())
    }

    /// Gives the phis of the target their values, and goes there.
    fn edge(&self, flow: &Flow, from: usize, to: Option<usize>) -> Lowered<()> {
        let code = self.scope.code;
        let to = to.ok_or_else(Unmodelled::malformed)?;
        let phis = || self.blocks[to].iter().copied().filter(|inst| inst.is(Op::Phi));
        let (mut targets, mut sources) = (Vec::new(), Vec::new());
        for phi in phis() {
            let incoming = (0..phi.operand_count())
                .step_by(2)
                .find(|&index| self.target(phi, index + 1) == Some(from));
            sources.extend(self.scope.operand(phi, incoming.ok_or_else(Unmodelled::malformed)?)?);
            targets.extend(self.scope.value(phi)?);
        }
        code.assign(&targets, &sources);
        for phi in phis() {
            code.mark_phi(Place::Spirv(phi.index()), &self.scope.value(phi)?);
        }
        flow.jump(code, from, to);
        Ok(())
    }
}

fn may_be_collective(inst: &Inst) -> bool {
    let class = inst.opcode().map(|opcode| opcode.class);
    inst.is(Op::FunctionCall) || matches!(class, Some("Group" | "Non-Uniform"))
}
