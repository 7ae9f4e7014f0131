//! The inner loop, for the usual case of the usual operations: no flaw, no NaN, no fault.
//!
//! It has no meaning of its own. Where anything is unusual it stops before it has changed anything,
//! and `Machine::step` runs that operation.

mod code;

pub(crate) use self::code::Quick;
use self::code::{Floats, Indexing, Integers, Transfer};
use super::Machine;
use super::cell::Cell;
use super::pointer::Pointer;
use crate::arithmetic::{convert, float, integer, sign_extend};
use crate::code::{FloatOp, Format, Function, IntOp, Register, Relations};

/// How many operations run between two looks at whether the run is still wanted.
const SLICE: u64 = 1 << 16;

/// Those of one call.
struct Registers<'a>(&'a mut [Cell]);

impl Machine<'_> {
    /// Gives the index of the operation that it has stopped at, and the steps up to and with that.
    #[inline(never)]
    pub(super) fn run_quickly(
        &mut self,
        function: &Function,
        registers: &mut [Cell],
        start: usize,
    ) -> (usize, u64) {
        let code = function.quick.get_or_init(|| code::translate(function, self.program));
        let most_steps = SLICE.min(self.steps_left);
        let mut registers = Registers(registers);
        let (mut at, mut steps) = (start, 1);
        while let Some(next) = self.step_quickly(&code[at], at, &mut registers, steps < most_steps)
        {
            at = next;
            steps += 1;
        }
        (at, steps)
    }

    /// Gives the index of the next operation.
    #[inline(always)]
    fn step_quickly(
        &mut self,
        op: &Quick,
        at: usize,
        registers: &mut Registers,
        has_time: bool,
    ) -> Option<usize> {
        use Format::Single;
        match op {
            Quick::General => return None,
            &Quick::Move { to, from } => registers.copy(to, from),
            Quick::Add(operands) => registers.integer(IntOp::Add, operands)?,
            Quick::Sub(operands) => registers.integer(IntOp::Sub, operands)?,
            Quick::Mul(operands) => registers.integer(IntOp::Mul, operands)?,
            Quick::And(operands) => registers.integer(IntOp::And, operands)?,
            Quick::Or(operands) => registers.integer(IntOp::Or, operands)?,
            Quick::Xor(operands) => registers.integer(IntOp::Xor, operands)?,
            Quick::Shl(operands) => registers.integer(IntOp::Shl, operands)?,
            Quick::LShr(operands) => registers.integer(IntOp::LShr, operands)?,
            Quick::Equal(operands) => registers.integer(IntOp::Equal, operands)?,
            Quick::ULess(operands) => registers.integer(IntOp::ULess, operands)?,
            Quick::SLess(operands) => registers.integer(IntOp::SLess, operands)?,
            Quick::Int(op, operands) => registers.integer(*op, operands)?,
            &Quick::Resize { width, new_width, to, from } => {
                registers.set(to, integer::resize(registers.get(from)?, width, new_width));
            }
            Quick::AddSingles(operands) => self.float(FloatOp::Add, Single, operands, registers)?,
            Quick::SubSingles(operands) => self.float(FloatOp::Sub, Single, operands, registers)?,
            Quick::MulSingles(operands) => self.float(FloatOp::Mul, Single, operands, registers)?,
            Quick::Float(op, format, operands) => self.float(*op, *format, operands, registers)?,
            Quick::Compare(..) if self.launch.flushes_denormals => return None,
            Quick::Compare(relations, format, operands) => {
                registers.compare(*relations, *format, operands)?;
            }
            &Quick::Convert { conversion, to, from } => {
                registers.set(to, convert::quickly(conversion, registers.get(from)?)?);
            }
            &Quick::Select { to, condition, a, b } => {
                registers.copy(to, if registers.get(condition)? != 0 { a } else { b });
            }
            &Quick::Taint { to, from, condition } => match registers.get(condition)? {
                0 => registers.copy(to, from),
                _ => return None,
            },
            Quick::Offset(indexing) => self.offset_quickly(indexing, registers)?,
            Quick::Load1(transfer) => self.load_quickly(1, transfer, registers)?,
            Quick::Load2(transfer) => self.load_quickly(2, transfer, registers)?,
            Quick::Load4(transfer) => self.load_quickly(4, transfer, registers)?,
            Quick::Load8(transfer) => self.load_quickly(8, transfer, registers)?,
            Quick::Store1(transfer) => self.store_quickly(1, transfer, registers)?,
            Quick::Store2(transfer) => self.store_quickly(2, transfer, registers)?,
            Quick::Store4(transfer) => self.store_quickly(4, transfer, registers)?,
            Quick::Store8(transfer) => self.store_quickly(8, transfer, registers)?,
            Quick::Jump(label) => return Some(label.0 as usize),
            // Each loop has one of these.
            Quick::Probe { .. } if !has_time => return None,
            &Quick::Probe { probe, at } => {
                self.count(probe);
                return Some(at as usize + 1);
            }
            &Quick::Branch { condition, then, otherwise } => {
                if registers.get(condition)? != 0 {
                    return Some(then.0 as usize);
                }
                return Some(otherwise.0 as usize);
            }
        }
        Some(at + 1)
    }

    /// Flags such as `nnan` matter only for what is not finite, or in a varied run.
    #[inline(always)]
    fn float(
        &self,
        op: FloatOp,
        format: Format,
        &Floats { to, operands: [a, b, c] }: &Floats,
        registers: &mut Registers,
    ) -> Option<()> {
        if self.chooser.varies() || self.launch.flushes_denormals {
            return None;
        }
        let (a, b) = (registers.finite(format, a)?, registers.finite(format, b)?);
        let has_third = matches!(op, FloatOp::Fma | FloatOp::MulAdd);
        let c = if has_third { registers.finite(format, c)? } else { b };
        let result = float::evaluate(op, format, self.chooser.choices.fuses, [a, b, c]);
        let bits = float::from_f64(format, result);
        if !float::is_finite(format, bits) {
            return None;
        }
        registers.set(to, bits);
        Some(())
    }

    #[inline(always)]
    fn offset_quickly(&mut self, indexing: &Indexing, registers: &mut Registers) -> Option<()> {
        let pointer = Pointer::from_address(registers.get(indexing.pointer)?);
        let index = sign_extend(registers.get(indexing.index)?, indexing.index_width);
        let offset = pointer.offset.wrapping_add(index.checked_mul(indexing.stride.into())?);
        // Up to there it does not wrap, whatever the width of an address is.
        let mut end = i32::MAX as u64;
        if indexing.is_in_bounds {
            end = self.memory.existing(pointer.object)?.size;
        }
        if offset.cast_unsigned() > end {
            return None;
        }
        registers.set(indexing.to, Pointer { offset, ..pointer }.address());
        Some(())
    }

    #[inline(always)]
    fn load_quickly(
        &mut self,
        size: usize,
        load: &Transfer,
        registers: &mut Registers,
    ) -> Option<()> {
        registers.set(load.value, self.memory.load_quickly(registers.address(load)?, size)?);
        Some(())
    }

    #[inline(always)]
    fn store_quickly(
        &mut self,
        size: usize,
        store: &Transfer,
        registers: &Registers,
    ) -> Option<()> {
        let (address, bits) = (registers.address(store)?, registers.get(store.value)?);
        self.memory.store_quickly(address, size, store.mark, bits)
    }
}

impl Registers<'_> {
    /// `None` if it has a flaw.
    #[inline(always)]
    fn get(&self, register: Register) -> Option<u64> {
        let cell = &self.0[register as usize];
        if cell.flaw.is_none() { Some(cell.bits) } else { None }
    }

    #[inline(always)]
    fn set(&mut self, register: Register, bits: u64) {
        self.0[register as usize] = Cell::new(bits);
    }

    #[inline(always)]
    fn copy(&mut self, to: Register, from: Register) {
        let Cell { bits, flaw, event } = self.0[from as usize];
        self.0[to as usize] = Cell { bits, flaw, event };
    }

    #[inline(always)]
    fn finite(&self, format: Format, register: Register) -> Option<f64> {
        let bits = self.get(register)?;
        if float::is_finite(format, bits) { Some(float::to_f64(format, bits)) } else { None }
    }

    #[inline(always)]
    fn address(&self, transfer: &Transfer) -> Option<u64> {
        let address = self.get(transfer.pointer)?.wrapping_add(transfer.offset.into());
        if address as u8 & transfer.misaligned == 0 { Some(address) } else { None }
    }

    #[inline(always)]
    fn integer(&mut self, op: IntOp, operands: &Integers) -> Option<()> {
        let (a, b) = (self.get(operands.a)?, self.get(operands.b)?);
        let (bits, flaw) = integer::evaluate_promising(op, operands.width, operands.promises, a, b);
        if flaw.is_some() {
            return None;
        }
        self.set(operands.to, bits);
        Some(())
    }

    #[inline(always)]
    fn compare(&mut self, relations: Relations, format: Format, floats: &Floats) -> Option<()> {
        let [a, b, _] = floats.operands;
        let relation = float::relation(self.finite(format, a)?, self.finite(format, b)?);
        self.set(floats.to, relations.contains(relation).into());
        Some(())
    }
}
