//! Writes the code of one function.
//!
//! Its methods take `&self`, so that a formula can be written as one expression. They do not fail:
//! operands of the wrong type give an operation that stops the run and says so.

use std::cell::{Cell as Setting, RefCell, RefMut};

use rustc_hash::FxHashMap;

use super::flaw::{Flaw, FlawKind};
use super::op::{Call, Freedom, Op, Register};
use super::program::{Fork, Function, Place, Role, Site, SiteId, Tables};
use super::scalar::Scalar;
use super::variables;
use crate::arithmetic::mask;
use crate::machine::Cell;

/// The most scalars that one value may have.
pub(crate) const MOST_LANES: u64 = 1 << 14;
/// The most registers that a function may have. Each call copies them.
const MOST_REGISTERS: usize = 1 << 22;

/// A scalar in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lane {
    pub register: Register,
    pub scalar: Scalar,
}

/// A scalar, or the scalars of a vector or an aggregate in their order.
pub(crate) type Value = Vec<Lane>;

/// A place in the code. Once the function is finished, the index of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label(pub u32);

/// Names something that has no model here, as in "the intrinsic `llvm.spv.ddx`".
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unmodelled(pub String);

pub(crate) type Lowered<T> = Result<T, Unmodelled>;

pub(crate) struct Builder<'a> {
    tables: &'a RefCell<Tables>,
    function: RefCell<Function>,
    constants: RefCell<FxHashMap<(Scalar, u64), Lane>>,
    labels: RefCell<Vec<u32>>,
    site: Setting<SiteId>,
    block: Setting<Option<u32>>,
    /// Applies to each float operation that is written from now on.
    pub freedom: Setting<Freedom>,
    pub pointer: Scalar,
    pub is_shader: bool,
    is_traced: bool,
}

impl Unmodelled {
    pub fn malformed() -> Self {
        Self("an instruction with operands of the wrong kind".to_owned())
    }
}

impl Lane {
    pub fn registers(self) -> impl Iterator<Item = Register> {
        self.register..self.register + self.scalar.registers()
    }

    /// The same bits as another type, which is at least as wide and has as many registers.
    pub fn seen_as(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub fn bits(self) -> u16 {
        self.scalar.bits()
    }
}

pub(crate) fn has_types(value: &[Lane], scalars: &[Scalar]) -> bool {
    value.iter().map(|lane| lane.scalar).eq(scalars.iter().copied())
}

fn registers_of(value: &[Lane]) -> Vec<Register> {
    value.iter().flat_map(|lane| lane.registers()).collect()
}

impl<'a> Builder<'a> {
    pub fn new(
        tables: &'a RefCell<Tables>,
        pointer_bits: u16,
        is_shader: bool,
        is_traced: bool,
    ) -> Self {
        Self {
            tables,
            function: RefCell::default(),
            constants: RefCell::default(),
            labels: RefCell::default(),
            site: Setting::default(),
            block: Setting::default(),
            freedom: Setting::default(),
            pointer: Scalar::Pointer(pointer_bits),
            is_shader,
            is_traced,
        }
    }

    pub fn finish(self, parameters: &[Lane]) -> Function {
        self.refuse(Unmodelled("a block without a terminator".to_owned()));
        let sizes = self.allocations_of_known_size();
        let mut function = self.function.into_inner();
        // A trace shows the loads and the stores as the module has them.
        if !self.is_traced {
            variables::keep_in_registers(&mut function, &sizes);
        }
        let labels = self.labels.into_inner();
        // A label that was never placed leads to the refusal at the end.
        let last = function.ops.len() as u32 - 1;
        let resolve = |label: &mut Label| label.0 = labels[label.0 as usize].min(last);
        for op in &mut function.ops {
            match op {
                Op::Jump(label) | Op::Reconverge(label) => resolve(label),
                Op::Branch { then, otherwise, .. } => {
                    resolve(then);
                    resolve(otherwise);
                }
                _ => {}
            }
        }
        function.parameters = registers_of(parameters);
        function
    }

    fn allocations_of_known_size(&self) -> Vec<(Register, u64)> {
        let mut sizes = Vec::new();
        for op in &self.function.borrow().ops {
            if let Op::Allocate { to, size } = *op
                && let Some(size) = self.known(Lane { register: size, scalar: Scalar::I64 })
            {
                sizes.push((to, size));
            }
        }
        sizes
    }

    pub fn tables(&self) -> RefMut<'a, Tables> {
        self.tables.borrow_mut()
    }

    pub fn emit(&self, op: Op) {
        let mut function = self.function.borrow_mut();
        function.ops.push(op);
        function.sites.push(self.site.get());
    }

    pub fn refuse(&self, what: Unmodelled) {
        self.emit(Op::Unmodelled(what.0.into()));
    }

    /// Stops the run here, and gives a lane for the code after it, which is never reached.
    pub fn mistake(&self, scalar: Scalar) -> Lane {
        self.refuse(Unmodelled::malformed());
        self.fresh(scalar)
    }

    pub fn check_size(&self) -> Lowered<()> {
        let function = self.function.borrow();
        if function.registers.len().max(function.ops.len()) > MOST_REGISTERS {
            return Err(Unmodelled(format!("a function of over {MOST_REGISTERS} scalars")));
        }
        Ok(())
    }

    // Instructions.

    /// What is written from now on is a part of the instruction at `place`.
    pub fn begin(&self, place: Place, role: Role) {
        let mut tables = self.tables();
        self.site.set(SiteId(tables.sites.len() as u32));
        tables.sites.push(Site {
            place,
            role,
            block: self.block.get(),
            inputs: Vec::new(),
            outputs: Vec::new(),
        });
        self.freedom.set(Freedom::empty());
    }

    /// Ends the instruction, and gives the value that its users should read.
    pub fn end(&self, inputs: &[Value], result: Value) -> Value {
        if !self.is_traced {
            return result;
        }
        // The trace stamps these registers, so they must not be those of an operand too.
        let outputs: Value = result.iter().map(|&lane| self.copy_of(lane)).collect();
        self.mark(inputs, &outputs);
        outputs
    }

    pub fn mark(&self, inputs: &[Value], outputs: &[Lane]) {
        if !self.is_traced {
            return;
        }
        let id = self.site.get();
        let site = &mut self.tables().sites[id.0 as usize];
        site.inputs = inputs.to_vec();
        site.outputs = outputs.to_vec();
        self.emit(Op::Mark(id));
    }

    /// Traces a phi that has just got its value, on the way out of another block.
    pub fn mark_phi(&self, place: Place, value: &[Lane]) {
        if self.is_traced {
            let terminator = self.site.get();
            self.begin(place, Role::Phi);
            self.mark(&[], value);
            self.site.set(terminator);
        }
    }

    /// Counts the runs that come by. `instructions` is the size of the block that starts here.
    pub fn probe(&self, instructions: usize) {
        let mut tables = self.tables();
        self.emit(Op::Probe(tables.probes.len() as u32));
        if instructions > 0 {
            self.block.set(Some(tables.probes.len() as u32));
        }
        tables.probes.push(instructions as u32);
    }

    /// Counts the runs that take one of several ways. Which they take depends on these constants.
    pub fn probe_fork(&self, constants: &[Lane]) {
        let edge = self.tables().probes.len() as u32;
        self.probe(0);
        for &lane in constants {
            if let (Some(block), Some(constant)) = (self.block.get(), self.known(lane)) {
                self.tables().forks.push(Fork { block, edge, scalar: lane.scalar, constant });
            }
        }
    }

    // Registers.

    pub fn fresh(&self, scalar: Scalar) -> Lane {
        self.preset(scalar, &[], Flaw::NONE)
    }

    pub fn fresh_value(&self, scalars: &[Scalar]) -> Value {
        scalars.iter().map(|&scalar| self.fresh(scalar)).collect()
    }

    /// The words that are left out are 0.
    fn preset(&self, scalar: Scalar, words: &[u64], flaw: Flaw) -> Lane {
        let registers = &mut self.function.borrow_mut().registers;
        let lane = Lane { register: registers.len() as u32, scalar };
        for index in 0..scalar.registers() {
            let width = (u32::from(scalar.bits()) - 64 * index).min(64);
            let word = words.get(index as usize).copied().unwrap_or(0);
            registers.push(Cell::flawed(word & mask(width as u8), flaw));
        }
        lane
    }

    /// `bits` is cut to the type's width.
    pub fn constant(&self, scalar: Scalar, bits: u64) -> Lane {
        let bits = bits & mask(scalar.bits().min(64) as u8);
        let mut constants = self.constants.borrow_mut();
        *constants.entry((scalar, bits)).or_insert_with(|| self.preset(scalar, &[bits], Flaw::NONE))
    }

    /// The low word comes first.
    pub fn wide_constant(&self, scalar: Scalar, words: &[u64]) -> Lane {
        match words {
            [word] => self.constant(scalar, *word),
            _ => self.preset(scalar, words, Flaw::NONE),
        }
    }

    pub fn undefined(&self, scalar: Scalar, kind: FlawKind) -> Lane {
        self.preset(scalar, &[Cell::GARBAGE], Flaw::new(kind, self.site.get()))
    }

    /// The bits of a lane that is a constant of up to 64 bits.
    pub fn known(&self, lane: Lane) -> Option<u64> {
        let bits = self.function.borrow().registers[lane.register as usize].bits;
        let is_constant = self.constants.borrow().get(&(lane.scalar, bits)) == Some(&lane);
        is_constant.then_some(bits)
    }

    fn copy_of(&self, from: Lane) -> Lane {
        let to = self.fresh(from.scalar);
        for (to, from) in to.registers().zip(from.registers()) {
            self.emit(Op::Move { to, from });
        }
        to
    }

    /// Assigns all at once, as the phis of a block do.
    pub fn assign(&self, targets: &[Lane], sources: &[Lane]) {
        let (targets, mut sources) = (registers_of(targets), registers_of(sources));
        if targets.len() != sources.len() {
            return self.refuse(Unmodelled::malformed());
        }
        let mut overwritten = targets.clone();
        overwritten.sort_unstable();
        for (source, target) in sources.iter_mut().zip(&targets) {
            if source != target && overwritten.binary_search(source).is_ok() {
                *source = self.copy_of(Lane { register: *source, scalar: Scalar::I64 }).register;
            }
        }
        for (to, from) in targets.into_iter().zip(sources) {
            self.emit(Op::Move { to, from });
        }
    }

    // Control.

    pub fn label(&self) -> Label {
        let mut labels = self.labels.borrow_mut();
        labels.push(u32::MAX);
        Label(labels.len() as u32 - 1)
    }

    pub fn place(&self, label: Label) {
        self.labels.borrow_mut()[label.0 as usize] = self.function.borrow().ops.len() as u32;
    }

    /// Runs what `body` writes only if the condition holds.
    pub fn when<T>(&self, condition: Lane, body: impl FnOnce() -> T) -> T {
        let (then, otherwise) = (self.label(), self.label());
        self.emit(Op::Branch { condition: condition.register, then, otherwise });
        self.place(then);
        let result = body();
        self.place(otherwise);
        result
    }

    pub fn call(&self, function: u32, arguments: &[Value], result: &[Scalar]) -> Value {
        let result = self.fresh_value(result);
        let arguments = registers_of(&arguments.concat());
        self.emit(Op::Call(Box::new(Call { function, arguments, results: registers_of(&result) })));
        result
    }

    pub fn leave(&self, result: &[Lane]) {
        self.emit(Op::Return(registers_of(result).into()));
    }
}
