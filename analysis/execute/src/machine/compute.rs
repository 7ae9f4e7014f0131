//! The operations that make a value of other values, and the flaws that it gets.

use super::Machine;
use super::cell::Cell;
use super::stop::Cause;
use crate::arithmetic::{convert, float, integer, wide};
use crate::code::{
    Conversion, Flaw, FlawKind, FloatOp, Format, Freedom, IntOp, Op, Register, Scalar, Side, SiteId,
};

impl Machine<'_> {
    pub(super) fn compute(
        &mut self,
        op: &Op,
        registers: &mut [Cell],
        site: SiteId,
    ) -> Result<(), Cause> {
        let get = |register: Register| registers[register as usize];
        let (to, cell) = match *op {
            Op::Move { to, from } => (to, get(from)),
            Op::Int { op, width, promises, to, a, b } => {
                let (a, b) = (get(a), get(b));
                let (bits, kind) = integer::evaluate_promising(op, width, promises, a.bits, b.bits);
                (to, Cell::flawed(bits, self.integer_flaw(op, kind, [a, b], site)?))
            }
            Op::Wide { op, width, promises, to, a, b } => {
                let count = Scalar::Int(width).registers();
                self.spend(u64::from(count) * u64::from(count.max(10)))?;
                let (a, a_flaw) = words(registers, a, count);
                let (b, b_flaw) = words(registers, b, count);
                let (result, kind) = wide::evaluate(op, width, promises, &a, &b);
                let operands = [a_flaw, b_flaw].map(|flaw| Cell::flawed(1, flaw));
                let flaw = self.integer_flaw(op, kind, operands, site)?;
                let width = if op.is_comparison() { 1 } else { width };
                set_words(registers, to, &wide::to_words(&result, width), flaw);
                return Ok(());
            }
            Op::Resize { width, new_width, to, from } => {
                let Cell { bits, flaw, .. } = get(from);
                (to, Cell::flawed(integer::resize(bits, width, new_width), flaw))
            }
            Op::Float { op, format, freedom, to, operands } => {
                let (values, flaw) = self.floats(registers, operands, format);
                let fuses = op == FloatOp::MulAdd && self.chooser.fuses();
                let result = float::evaluate(op, format, fuses, values);
                (to, self.float_result(result, &values, format, freedom, site).with(flaw))
            }
            Op::Math { function, format, freedom, to, operands } => {
                let ([x, y], flaw) = self.floats(registers, operands, format);
                (to, self.float_result(function(x, y), &[x, y], format, freedom, site).with(flaw))
            }
            Op::FloatCompare { relations, format, freedom, to, operands } => {
                let ([x, y], flaw) = self.floats(registers, operands, format);
                let holds = relations.contains(float::relation(x, y));
                (to, Cell::flawed(holds.into(), flaw).with(broken_promise(&[x, y], freedom, site)))
            }
            Op::FloatClass { classes, format, to, from } => {
                let Cell { bits, flaw, .. } = get(from);
                (to, Cell::flawed(classes.contains(float::class(format, bits)).into(), flaw))
            }
            Op::Convert { conversion, to, from } => {
                let Cell { bits, flaw, .. } = get(from);
                let Some(bits) = convert::quickly(conversion, bits) else {
                    return self.convert(conversion, registers, [to, from], site);
                };
                (to, Cell::flawed(bits, flaw))
            }
            Op::Select { to, condition, a, b } => {
                let condition = get(condition);
                (to, get(if condition.bits != 0 { a } else { b }).with(condition.flaw))
            }
            Op::Taint { kind, to, from, condition } => {
                let condition = get(condition);
                let own = if condition.bits != 0 { Some(kind) } else { None };
                (to, get(from).with(first_flaw(condition.flaw, own, site)))
            }
            Op::Freeze { width, to, from } => (to, self.freeze(get(from), width)),
            _ => unreachable!("{op:?} needs more than registers"),
        };
        registers[to as usize] = cell;
        Ok(())
    }

    /// `own` is what the operation itself has found wrong.
    fn integer_flaw(
        &mut self,
        op: IntOp,
        own: Option<FlawKind>,
        [a, b]: [Cell; 2],
        site: SiteId,
    ) -> Result<Flaw, Cause> {
        let divides = matches!(op, IntOp::UDiv | IntOp::SDiv | IntOp::URem | IntOp::SRem);
        let is_zero = |cell: Cell| cell.bits == 0 && cell.flaw.is_none();
        match self.program.side {
            Side::Ir if divides && !b.flaw.is_none() => self.depend_on(b.flaw, site)?,
            Side::Ir if own == Some(FlawKind::Division) => {
                self.depend_on(Flaw::new(FlawKind::Division, site), site)?;
            }
            // SPIR-V has no poison: whatever the other operand is, the result is zero.
            Side::Spirv if matches!(op, IntOp::And | IntOp::Mul) && (is_zero(a) || is_zero(b)) => {
                return Ok(Flaw::NONE);
            }
            _ => {}
        }
        Ok(first_flaw(a.flaw.max(b.flaw), own, site))
    }

    /// The values of the operands, and the worst of their flaws.
    fn floats<const N: usize>(
        &self,
        registers: &[Cell],
        operands: [Register; N],
        format: Format,
    ) -> ([f64; N], Flaw) {
        let cells = operands.map(|register| registers[register as usize]);
        let value = |cell: Cell| float::to_f64(format, self.flushed(format, cell.bits));
        (cells.map(value), worst_flaw(&cells))
    }

    fn flushed(&self, format: Format, bits: u64) -> u64 {
        let is_denormal = bits & float::infinity(format) == 0;
        if self.launch.flushes_denormals && format == Format::Single && is_denormal {
            return bits & format.sign_bit();
        }
        bits
    }

    fn float_result(
        &mut self,
        result: f64,
        operands: &[f64],
        format: Format,
        freedom: Freedom,
        site: SiteId,
    ) -> Cell {
        let mut bits = self.flushed(format, float::from_f64(format, result));
        if self.chooser.varies() {
            bits = self.chooser.other_float(bits, format, freedom);
        }
        let of_result = broken_promise(&[float::to_f64(format, bits)], freedom, site);
        Cell::flawed(bits, of_result.max(broken_promise(operands, freedom, site)))
    }

    fn convert(
        &mut self,
        conversion: Conversion,
        registers: &mut [Cell],
        [to, from]: [Register; 2],
        site: SiteId,
    ) -> Result<(), Cause> {
        let (mut words, flaw) = words(registers, from, conversion.from.registers());
        if conversion.from == Scalar::Pointer(32) {
            words[0] = self.memory.shorten(words[0])?;
        }
        let (mut words, own) = convert::convert(conversion, &words);
        if conversion.to == Scalar::Pointer(32) {
            words[0] = self.memory.lengthen(words[0]);
        }
        set_words(registers, to, &words, first_flaw(flaw, own, site));
        self.spend(10 * words.len() as u64)
    }

    fn freeze(&mut self, cell: Cell, width: u8) -> Cell {
        if cell.flaw.is_none() {
            return cell;
        }
        self.record.has_frozen = true;
        Cell::new(self.chooser.frozen(cell.bits, width))
    }
}

/// The flaw of an operand is the cause, and the operation's own only its effect.
fn first_flaw(inherited: Flaw, own: Option<FlawKind>, site: SiteId) -> Flaw {
    match own {
        Some(kind) if inherited.is_none() => Flaw::new(kind, site),
        _ => inherited,
    }
}

/// A flaw if one of the values is a NaN or an infinity that a flag rules out.
fn broken_promise(values: &[f64], freedom: Freedom, site: SiteId) -> Flaw {
    for value in values {
        if (value.is_nan() && freedom.contains(Freedom::NO_NANS))
            || (value.is_infinite() && freedom.contains(Freedom::NO_INFINITIES))
        {
            return Flaw::new(FlawKind::BrokenPromise, site);
        }
    }
    Flaw::NONE
}

/// The words of a wide integer, and the worst of their flaws.
fn words(registers: &[Cell], first: Register, count: u32) -> (Vec<u64>, Flaw) {
    let cells = &registers[first as usize..][..count as usize];
    (cells.iter().map(|cell| cell.bits).collect(), worst_flaw(cells))
}

fn worst_flaw(cells: &[Cell]) -> Flaw {
    cells.iter().map(|cell| cell.flaw).max().unwrap_or_default()
}

fn set_words(registers: &mut [Cell], first: Register, words: &[u64], flaw: Flaw) {
    for (register, &word) in registers[first as usize..].iter_mut().zip(words) {
        *register = Cell::flawed(word, flaw);
    }
}
