//! Runs one invocation until it has to wait or is done.

use super::Machine;
use super::cell::Cell;
use super::object::Byte;
use super::pointer::{ObjectId, Pointer};
use super::stop::Cause;
use super::thread::{Status, Thread, too_many_buffers};
use crate::arithmetic::{convert, float, integer, mask, sign_extend, wide};
use crate::code::*;

/// How many operations run between two looks at whether the run is still wanted.
const SLICE: u64 = 1 << 16;

impl Machine<'_> {
    pub(super) fn run_thread(&mut self, thread: &mut Thread) -> Result<(), Cause> {
        self.memory.clock.invocation = thread.index;
        self.record.last_invocation = thread.number;
        while thread.status == Status::Ready {
            if self.settings.cancel.is_cancelled() {
                return Err(Cause::Cancelled);
            }
            let Some(frame) = thread.frames.last_mut() else {
                thread.status = Status::Done;
                break;
            };
            let function = &self.program.functions[frame.function as usize];
            let registers = &mut thread.registers[frame.base..];
            let mut next = frame.next as usize;
            let ran = self.run_plain_ops(function, registers, &mut next);
            frame.next = next as u32;
            let site = function.sites[next.saturating_sub(1)];
            let done = match ran {
                Ok(Some(op)) => self.run_thread_op(op, thread, site),
                Ok(None) => Ok(()),
                Err(cause) => Err(cause),
            };
            if done.is_err() {
                self.stopped_at = Some(site);
                return done;
            }
        }
        Ok(())
    }

    /// The inner loop. It ends after a slice, or at an operation that needs more of the thread than
    /// the registers of this call, which it gives.
    fn run_plain_ops<'f>(
        &mut self,
        function: &'f Function,
        registers: &mut [Cell],
        position: &mut usize,
    ) -> Result<Option<&'f Op>, Cause> {
        let (mut next, mut steps) = (*position, 0);
        let result = loop {
            let at = next;
            next += 1;
            steps += 1;
            let op = &function.ops[at];
            match *op {
                Op::Jump(label) => next = label.0 as usize,
                Op::Reconverge(label) if !self.program.tables.uses_subgroups => {
                    next = label.0 as usize
                }
                Op::Branch { condition, then, otherwise } => {
                    let condition = registers[condition as usize];
                    if !condition.flaw.is_none()
                        && let Err(cause) = self.depend_on(condition.flaw, function.sites[at])
                    {
                        break Err(cause);
                    }
                    next = if condition.bits != 0 { then.0 } else { otherwise.0 } as usize;
                }
                // Each loop has one of these.
                Op::Probe(probe) => {
                    let count = &mut self.record.counts[probe as usize];
                    *count = count.wrapping_add(1);
                    if steps >= SLICE.min(self.steps_left) {
                        break Ok(None);
                    }
                }
                _ => match self.run_value_op(op, registers, || function.sites[at]) {
                    Ok(true) => {}
                    Ok(false) => break Ok(Some(op)),
                    Err(cause) => break Err(*cause),
                },
            }
        };
        *position = next;
        let spent = self.spend(steps);
        result.and_then(|op| spent.map(|()| op))
    }

    /// False if it is not one of the operations that work on registers and memory alone.
    #[inline(always)]
    fn run_value_op(
        &mut self,
        op: &Op,
        registers: &mut [Cell],
        site: impl Fn() -> SiteId,
    ) -> Result<bool, Box<Cause>> {
        let get = |register: Register| registers[register as usize];
        let (to, cell) = match *op {
            Op::Move { to, from } => (to, get(from)),
            Op::Int { op, width, promises, to, a, b } => {
                let (a, b) = (get(a), get(b));
                let (bits, mut kind) = integer::evaluate(op, width, a.bits, b.bits);
                if !promises.is_empty()
                    && kind.is_none()
                    && !integer::keeps(promises, op, width, [a.bits, b.bits, bits])
                {
                    kind = Some(FlawKind::BrokenPromise);
                }
                let mut flaw = a.flaw.max(b.flaw);
                if kind.is_some() || !flaw.is_none() {
                    flaw = self.integer_flaw(op, kind, [a, b], site())?;
                }
                (to, Cell::flawed(bits, flaw))
            }
            Op::Resize { width, new_width, to, from } => {
                let from = get(from);
                let bits = sign_extend(from.bits, width).cast_unsigned() & mask(new_width);
                (to, Cell::flawed(bits, from.flaw))
            }
            Op::Float { op, format, freedom, to, operands: [a, b, c] } => {
                let (a, b, c) = (get(a), get(b), get(c));
                let values = [a.bits, b.bits, c.bits].map(|bits| float::to_f64(format, bits));
                let result = float::evaluate(
                    op,
                    format,
                    op == FloatOp::MulAdd && self.chooser.fuses(),
                    values,
                );
                let cell = self.float_result(result, &values, format, freedom, &site);
                (to, cell.with(a.flaw.max(b.flaw).max(c.flaw)))
            }
            Op::Math { function, format, freedom, to, operands: [a, b] } => {
                let (a, b) = (get(a), get(b));
                let values = [a.bits, b.bits].map(|bits| float::to_f64(format, bits));
                let cell = self.float_result(
                    function(values[0], values[1]),
                    &values,
                    format,
                    freedom,
                    &site,
                );
                (to, cell.with(a.flaw.max(b.flaw)))
            }
            Op::FloatCompare { relations, format, freedom, to, operands: [a, b] } => {
                let (a, b) = (get(a), get(b));
                let (x, y) = (float::to_f64(format, a.bits), float::to_f64(format, b.bits));
                let mut cell = Cell::flawed(
                    relations.contains(float::relation(x, y)).into(),
                    a.flaw.max(b.flaw),
                );
                if is_ruled_out(x, freedom) || is_ruled_out(y, freedom) {
                    cell = cell.with(Flaw::new(FlawKind::BrokenPromise, site()));
                }
                (to, cell)
            }
            Op::FloatClass { classes, format, to, from } => {
                let from = get(from);
                (
                    to,
                    Cell::flawed(
                        classes.contains(float::class(format, from.bits)).into(),
                        from.flaw,
                    ),
                )
            }
            Op::Convert { conversion, to, from } => {
                let source = get(from);
                let Some(bits) = convert::quickly(conversion, source.bits) else {
                    self.convert(conversion, registers, [to, from], site())?;
                    return Ok(true);
                };
                (to, Cell::flawed(bits, source.flaw))
            }
            Op::Select { to, condition, a, b } => {
                let condition = get(condition);
                (to, get(if condition.bits != 0 { a } else { b }).with(condition.flaw))
            }
            Op::Taint { kind, to, from, condition } => {
                let condition = get(condition);
                let flaw = if condition.bits != 0 { Flaw::new(kind, site()) } else { Flaw::NONE };
                // A flaw of the condition is the cause, and this one only its effect.
                (to, get(from).with(if condition.flaw.is_none() { flaw } else { condition.flaw }))
            }
            Op::Offset { index_width, is_in_bounds, to, pointer, index, stride } => {
                let (pointer, index) = (get(pointer), get(index));
                let (address, is_wild) = self.offset(
                    pointer.bits,
                    sign_extend(index.bits, index_width),
                    stride,
                    is_in_bounds,
                );
                let flaw =
                    if is_wild { Flaw::new(FlawKind::WildAddress, site()) } else { Flaw::NONE };
                (to, Cell::flawed(address, flaw.max(pointer.flaw).max(index.flaw)))
            }
            Op::Load { access, to, pointer, offset } => {
                let address = self.address(get(pointer), offset, access, site())?;
                let cell = self.memory.load(address, access, self.input, site())?;
                self.check_race(site())?;
                (to, cell)
            }
            Op::Store { access, from, pointer, offset } => {
                let address = self.address(get(pointer), offset, access, site())?;
                let cell = Cell {
                    event: self.record.trace.note_write(address, access.scalar, get(from)),
                    ..get(from)
                };
                self.memory.store(address, access, cell, self.input)?;
                self.check_race(site())?;
                return Ok(true);
            }
            _ => return Ok(false),
        };
        registers[to as usize] = cell;
        Ok(true)
    }

    #[cold]
    fn integer_flaw(
        &mut self,
        op: IntOp,
        kind: Option<FlawKind>,
        [a, b]: [Cell; 2],
        site: SiteId,
    ) -> Result<Flaw, Cause> {
        let inherited = a.flaw.max(b.flaw);
        let own = kind.map_or(Flaw::NONE, |kind| Flaw::new(kind, site));
        let flaw = if inherited.is_none() { own } else { inherited };
        let divides = matches!(op, IntOp::UDiv | IntOp::SDiv | IntOp::URem | IntOp::SRem);
        match self.program.side {
            Side::Ir if divides && !b.flaw.is_none() => self.depend_on(b.flaw, site)?,
            Side::Ir if kind == Some(FlawKind::Division) => self.depend_on(own, site)?,
            // SPIR-V has no poison: whatever the other operand is, the result is zero.
            Side::Spirv if matches!(op, IntOp::And | IntOp::Mul) => {
                let is_zero = |cell: Cell| cell.bits == 0 && cell.flaw.is_none();
                if is_zero(a) || is_zero(b) {
                    return Ok(Flaw::NONE);
                }
            }
            _ => {}
        }
        Ok(flaw)
    }

    #[inline(always)]
    fn float_result(
        &mut self,
        result: f64,
        operands: &[f64],
        format: Format,
        freedom: Freedom,
        site: &impl Fn() -> SiteId,
    ) -> Cell {
        let mut bits = float::from_f64(format, result);
        if self.chooser.varies() {
            bits = self.chooser.other_float(bits, format, freedom);
        }
        let is_broken = freedom.intersects(Freedom::NO_NANS | Freedom::NO_INFINITIES)
            && (is_ruled_out(float::to_f64(format, bits), freedom)
                || operands.iter().any(|&operand| is_ruled_out(operand, freedom)));
        Cell::flawed(
            bits,
            if is_broken { Flaw::new(FlawKind::BrokenPromise, site()) } else { Flaw::NONE },
        )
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
        let (mut words, kind) = convert::convert(conversion, &words);
        if conversion.to == Scalar::Pointer(32) {
            words[0] = self.memory.lengthen(words[0]);
        }
        let own = kind.map_or(Flaw::NONE, |kind| Flaw::new(kind, site));
        set_words(registers, to, &words, if flaw.is_none() { own } else { flaw });
        self.spend(10 * words.len() as u64)
    }

    /// The new address, and whether it has left its object further than it may.
    #[inline]
    fn offset(&mut self, address: u64, index: i64, stride: i64, is_in_bounds: bool) -> (u64, bool) {
        let Pointer { object, offset } = Pointer::from_address(address);
        let (bytes, overflows) = index.overflowing_mul(stride);
        let mut offset = offset.wrapping_add(bytes);
        let is_too_far = overflows || !(-Pointer::REACH..Pointer::REACH).contains(&offset);
        let mut is_wild = is_too_far && object != ObjectId::NULL;
        if self.program.pointer_bits == 32 && !is_in_bounds {
            (offset, is_wild) = (sign_extend(offset.cast_unsigned(), 32), false);
        }
        if is_in_bounds && bytes != 0 {
            let size = self.memory.object(object, self.input).map(|object| object.size);
            is_wild |= !size.is_ok_and(|size| offset.cast_unsigned() <= size);
        }
        (Pointer { object, offset }.address(), is_wild)
    }

    #[inline]
    fn address(
        &mut self,
        pointer: Cell,
        offset: u32,
        access: Access,
        site: SiteId,
    ) -> Result<u64, Cause> {
        let address = self.defined(pointer, site)?.wrapping_add(offset.into());
        if address & u64::from(access.alignment - 1) != 0 {
            self.misbehave(Cause::Misaligned, site)?;
        }
        Ok(address)
    }

    /// The bits of an address or a size.
    #[inline]
    fn defined(&mut self, cell: Cell, site: SiteId) -> Result<u64, Cause> {
        if !cell.flaw.is_none() {
            self.depend_on(cell.flaw, site)?;
        }
        Ok(cell.bits)
    }

    #[inline]
    fn check_race(&mut self, site: SiteId) -> Result<(), Cause> {
        if !self.memory.has_raced {
            return Ok(());
        }
        self.memory.has_raced = false;
        self.misbehave(Cause::Race, site)
    }

    /// The operations that are too rare for the inner loop, or need the whole thread.
    fn run_thread_op(&mut self, op: &Op, thread: &mut Thread, site: SiteId) -> Result<(), Cause> {
        match *op {
            Op::Wide { op, width, promises, to, a, b } => {
                self.wide(op, width, promises, thread, [to, a, b], site)?
            }
            Op::Freeze { width, to, from } => {
                let mut cell = *thread.register(from);
                if !cell.flaw.is_none() {
                    self.record.has_frozen = true;
                    cell = Cell::new(self.chooser.frozen(cell.bits, width));
                }
                *thread.register(to) = cell;
            }
            Op::Assume { condition } => {
                if self.defined(*thread.register(condition), site)? == 0 {
                    self.misbehave(Cause::FalseAssumption, site)?;
                }
            }
            Op::Address { to, global } => {
                let (id, is_new) = self.global(thread, global, site)?;
                *thread.register(to) = Cell::new(id.address());
                if is_new {
                    self.initialize(thread, global, id)?;
                }
            }
            Op::Resource { to, resource, element } => {
                let element = self.defined(*thread.register(element), site)?;
                let key = self.program.tables.resources[resource as usize].at(element as u32);
                let buffer = self.input.buffer_index(&key).ok_or_else(too_many_buffers)?;
                *thread.register(to) = Cell::new(ObjectId::of_buffer(buffer).address());
            }
            Op::IsInSpace { space, to, pointer } => {
                let pointer = Pointer::from_address(self.defined(*thread.register(pointer), site)?);
                let is_inside = self.space_of(pointer.object)? == Some(space);
                *thread.register(to) = Cell::new(is_inside.into());
            }
            Op::SizeOf { to, pointer } => {
                let pointer = Pointer::from_address(self.defined(*thread.register(pointer), site)?);
                let buffer = pointer.object.buffer().ok_or(Cause::NoObject)?;
                let size = self.input.apparent_size(buffer).ok_or(Cause::NoObject)?;
                *thread.register(to) = Cell::new(size.saturating_add_signed(-pointer.offset));
            }
            Op::Allocate { to, size } => {
                let size = self.defined(*thread.register(size), site)?;
                self.spend(8)?;
                let id = self.memory.allocate(size, site, false)?;
                thread.allocations.push(id);
                *thread.register(to) = Cell::new(id.address());
            }
            Op::Copy { target, source, size, may_overlap } => {
                let operands = [target, source, size].map(|register| *thread.register(register));
                self.copy(operands, may_overlap, site)?;
            }
            Op::Fill { target, byte, size } => {
                self.fill([target, byte, size].map(|register| *thread.register(register)), site)?;
            }
            Op::Mark(id) => self.record.trace.add(id, self.program.site(id), thread),
            Op::Reconverge(_) => thread.status = Status::Waiting(Scope::Subgroup),
            Op::Collective(ref collective) => thread.status = Status::Waiting(collective.scope),
            Op::Call(ref call) => {
                let arguments: Vec<Cell> =
                    call.arguments.iter().map(|&from| *thread.register(from)).collect();
                self.enter(thread, call.function, &arguments)?;
            }
            Op::Return(ref result) => self.return_to_caller(thread, result)?,
            Op::Exit => {
                while !thread.frames.is_empty() {
                    self.leave(thread)?;
                }
            }
            Op::Unreachable => return Err(Cause::Unreachable),
            Op::Unmodelled(ref what) => return Err(Cause::Unmodelled(what.clone())),
            Op::Builtin { builtin, to, dimension } => {
                let dimension = *thread.register(dimension);
                *thread.register(to) =
                    Cell::flawed(self.builtin(builtin, dimension.bits, thread), dimension.flaw);
            }
            Op::Print(ref print) => self.print(print, thread, site)?,
            _ => unreachable!("the inner loop runs {op:?}"),
        }
        Ok(())
    }

    fn wide(
        &mut self,
        op: IntOp,
        width: u16,
        promises: Promises,
        thread: &mut Thread,
        [to, a, b]: [Register; 3],
        site: SiteId,
    ) -> Result<(), Cause> {
        let count = Scalar::Int(width).registers();
        self.spend(u64::from(count) * u64::from(count.max(10)))?;
        let base = thread.frames.last().map_or(0, |frame| frame.base);
        let registers = &mut thread.registers[base..];
        let ((a, a_flaw), (b, b_flaw)) = (words(registers, a, count), words(registers, b, count));
        let (result, kind) = wide::evaluate(op, width, promises, &a, &b);
        let flaw =
            self.integer_flaw(op, kind, [Cell::flawed(1, a_flaw), Cell::flawed(1, b_flaw)], site)?;
        set_words(
            registers,
            to,
            &wide::to_words(&result, if op.is_comparison() { 1 } else { width }),
            flaw,
        );
        Ok(())
    }

    fn copy(
        &mut self,
        [target, source, size]: [Cell; 3],
        may_overlap: bool,
        site: SiteId,
    ) -> Result<(), Cause> {
        let size = self.defined(size, site)?;
        if size == 0 {
            return Ok(());
        }
        let (target, source) = (self.defined(target, site)?, self.defined(source, site)?);
        self.spend(size)?;
        if !may_overlap && target != source && target.abs_diff(source) < size {
            self.misbehave(Cause::OverlappingCopy, site)?;
        }
        let bytes = self.memory.read_bytes(source, size, self.input)?;
        self.record.trace.note_reads(bytes.iter().map(|byte| byte.event));
        let event = self.record.trace.note_range(
            target,
            bytes.iter().map(|byte| Cell::flawed(byte.value.into(), byte.flaw)),
        );
        self.memory.write_bytes(target, size, self.input, |index| Byte { event, ..bytes[index] })
    }

    fn fill(&mut self, [target, byte, size]: [Cell; 3], site: SiteId) -> Result<(), Cause> {
        let size = self.defined(size, site)?;
        if size == 0 {
            return Ok(());
        }
        let target = self.defined(target, site)?;
        self.spend(size)?;
        let value = byte.bits as u8;
        let event = self.record.trace.note_range(target, std::iter::repeat_n(byte, size as usize));
        let byte = Byte { value, flaw: byte.flaw, event, ..Byte::UNREAD };
        self.memory.write_bytes(target, size, self.input, |_| byte)
    }

    fn return_to_caller(&mut self, thread: &mut Thread, result: &[Register]) -> Result<(), Cause> {
        let result: Vec<Cell> = result.iter().map(|&register| *thread.register(register)).collect();
        let is_initializer = thread.frames.last().is_some_and(|frame| frame.initializes.is_some());
        self.leave(thread)?;
        if is_initializer {
            return Ok(());
        }
        let Some(caller) = thread.frames.last() else {
            thread.result = result;
            return Ok(());
        };
        let code = &self.program.functions[caller.function as usize];
        match &code.ops[caller.next as usize - 1] {
            Op::Call(call) if call.results.len() == result.len() => {
                for (&to, cell) in call.results.iter().zip(result) {
                    *thread.register(to) = cell;
                }
                Ok(())
            }
            _ => Err(Cause::Unmodelled("a call with the wrong result".into())),
        }
    }
}

#[inline]
fn is_ruled_out(value: f64, freedom: Freedom) -> bool {
    !value.is_finite()
        && freedom.contains(if value.is_nan() { Freedom::NO_NANS } else { Freedom::NO_INFINITIES })
}

fn words(registers: &[Cell], first: Register, count: u32) -> (Vec<u64>, Flaw) {
    let cells = &registers[first as usize..][..count as usize];
    let flaw = cells.iter().map(|cell| cell.flaw).max().unwrap_or_default();
    (cells.iter().map(|cell| cell.bits).collect(), flaw)
}

fn set_words(registers: &mut [Cell], first: Register, words: &[u64], flaw: Flaw) {
    for (register, &word) in registers[first as usize..].iter_mut().zip(words) {
        *register = Cell::flawed(word, flaw);
    }
}
