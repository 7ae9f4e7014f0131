//! The builder's operations on scalars and on memory, each as an expression.

use super::builder::{Builder, Lane, Lowered, Unmodelled, Value};
use super::flaw::FlawKind;
use super::key::Key;
use super::op::*;
use super::scalar::{Field, Scalar};
use crate::arithmetic::{float, sign_extend};

/// Integers.
impl Builder<'_> {
    pub fn int(&self, op: IntOp, a: Lane, b: Lane) -> Lane {
        self.int_promising(op, Promises::empty(), a, b)
    }

    pub fn int_promising(&self, op: IntOp, promises: Promises, a: Lane, b: Lane) -> Lane {
        let scalar = if op.is_comparison() { Scalar::BOOL } else { a.scalar };
        let (Scalar::Int(width), true) = (a.scalar, a.scalar == b.scalar) else {
            return self.mistake(scalar);
        };
        let result = self.fresh(scalar);
        let (to, a, b) = (result.register, a.register, b.register);
        self.emit(match width {
            ..=64 => Op::Int { op, width: width as u8, promises, to, a, b },
            _ => Op::Wide { op, width, promises, to, a, b },
        });
        result
    }

    /// With a constant as the second operand.
    pub fn int_with(&self, op: IntOp, a: Lane, b: i64) -> Lane {
        self.int(op, a, self.number(a.scalar, b))
    }

    /// One of the operations that have one operand.
    pub fn int_of(&self, op: IntOp, a: Lane) -> Lane {
        self.int(op, a, a)
    }

    /// An integer of any width, or the float with that value.
    pub fn number(&self, scalar: Scalar, value: i64) -> Lane {
        if scalar.is_float() {
            return self.real(scalar, value as f64);
        }
        let mut words = vec![(value >> 63).cast_unsigned(); scalar.registers() as usize];
        words[0] = value.cast_unsigned();
        self.wide_constant(scalar, &words)
    }

    pub fn not(&self, a: Lane) -> Lane {
        self.int_with(IntOp::Xor, a, -1)
    }

    pub fn is_negative(&self, a: Lane) -> Lane {
        self.int_with(IntOp::SLess, a, 0)
    }

    pub fn is_zero(&self, a: Lane) -> Lane {
        self.int_with(IntOp::Equal, a, 0)
    }

    pub fn is_nonzero(&self, a: Lane) -> Lane {
        self.int_with(IntOp::NotEqual, a, 0)
    }

    /// Truncates or extends an integer.
    pub fn resize(&self, a: Lane, scalar: Scalar, is_signed: bool) -> Lane {
        let (Scalar::Int(width), Scalar::Int(new_width)) = (a.scalar, scalar) else {
            return self.mistake(scalar);
        };
        if width == new_width {
            return a;
        }
        if width.max(new_width) > 64 {
            return self.convert(a, scalar, is_signed);
        }
        if new_width > width && !is_signed {
            return a.seen_as(scalar);
        }
        let result = self.fresh(scalar);
        let (width, new_width) = (width as u8, new_width as u8);
        self.emit(Op::Resize { width, new_width, to: result.register, from: a.register });
        result
    }

    pub fn unsigned(&self, a: Lane, scalar: Scalar) -> Lane {
        self.resize(a, scalar, false)
    }
}

/// Floats.
impl Builder<'_> {
    pub fn real(&self, scalar: Scalar, value: f64) -> Lane {
        let Scalar::Float(format) = scalar else { return self.mistake(scalar) };
        self.constant(scalar, float::from_f64(format, value))
    }

    pub fn float(&self, op: FloatOp, a: Lane, b: Lane) -> Lane {
        self.float3(op, [a, b, b])
    }

    pub fn float3(&self, op: FloatOp, operands: [Lane; 3]) -> Lane {
        let scalar = operands[0].scalar;
        let is_uniform = operands.iter().all(|operand| operand.scalar == scalar);
        let (Scalar::Float(format), true) = (scalar, is_uniform) else {
            return self.mistake(scalar);
        };
        let mut freedom = self.freedom.get();
        match op {
            FloatOp::MulAdd => self.tables().may_fuse = true,
            FloatOp::Fma => self.tables().fuses = true,
            // They pick an operand, and either of two zeros.
            FloatOp::MinNumber | FloatOp::MaxNumber => {
                freedom = (freedom - Freedom::INEXACT) | Freedom::ZERO_SIGN
            }
            FloatOp::Minimum | FloatOp::Maximum => freedom -= Freedom::INEXACT,
            _ => {}
        }
        let result = self.fresh(scalar);
        let operands = operands.map(|operand| operand.register);
        self.emit(Op::Float { op, format, freedom, to: result.register, operands });
        result
    }

    /// With a constant as the second operand.
    pub fn float_with(&self, op: FloatOp, a: Lane, b: f64) -> Lane {
        self.float(op, a, self.real(a.scalar, b))
    }

    /// A function that has one right result, such as `floor`.
    pub fn exact(&self, function: Math, a: Lane, b: Lane) -> Lane {
        self.math(function, self.freedom.get() - Freedom::INEXACT, a, b)
    }

    /// A function that an implementation may approximate, such as `sin`.
    pub fn inexact(&self, function: Math, a: Lane, b: Lane) -> Lane {
        self.math(function, self.freedom.get() | Freedom::INEXACT, a, b)
    }

    fn math(&self, function: Math, freedom: Freedom, a: Lane, b: Lane) -> Lane {
        let (Scalar::Float(format), true) = (a.scalar, a.scalar == b.scalar) else {
            return self.mistake(a.scalar);
        };
        let result = self.fresh(a.scalar);
        let operands = [a.register, b.register];
        self.emit(Op::Math { function, format, freedom, to: result.register, operands });
        result
    }

    /// Writes a formula that an implementation may compute in another way.
    pub fn loosely<T>(&self, formula: impl FnOnce() -> T) -> T {
        let before = self.freedom.get();
        self.freedom.set(before | Freedom::INEXACT | Freedom::ZERO_SIGN);
        let result = formula();
        self.freedom.set(before);
        result
    }

    pub fn compare(&self, relations: Relations, a: Lane, b: Lane) -> Lane {
        let (Scalar::Float(format), true) = (a.scalar, a.scalar == b.scalar) else {
            return self.mistake(Scalar::BOOL);
        };
        let result = self.fresh(Scalar::BOOL);
        let (freedom, operands) = (self.freedom.get(), [a.register, b.register]);
        self.emit(Op::FloatCompare { relations, format, freedom, to: result.register, operands });
        result
    }

    pub fn compare_with(&self, relations: Relations, a: Lane, b: f64) -> Lane {
        self.compare(relations, a, self.real(a.scalar, b))
    }

    pub fn is_in(&self, classes: Classes, a: Lane) -> Lane {
        let Scalar::Float(format) = a.scalar else { return self.mistake(Scalar::BOOL) };
        let result = self.fresh(Scalar::BOOL);
        self.emit(Op::FloatClass { classes, format, to: result.register, from: a.register });
        result
    }
}

/// Any scalar.
impl Builder<'_> {
    /// By its value: to the nearest float, or toward zero to an integer.
    pub fn convert(&self, a: Lane, to: Scalar, is_signed: bool) -> Lane {
        let rounding = if to.is_float() { Rounding::NearestEven } else { Rounding::TowardZero };
        self.convert_by(a, Conversion { from: a.scalar, to, is_signed, rounding, saturates: false })
    }

    pub fn convert_by(&self, a: Lane, conversion: Conversion) -> Lane {
        let result = self.fresh(conversion.to);
        self.emit(Op::Convert { conversion, to: result.register, from: a.register });
        result
    }

    /// The integer with the same bits.
    pub fn bits_of(&self, a: Lane) -> Lane {
        let integer = Scalar::Int(a.bits());
        if a.scalar.is_pointer() { self.convert(a, integer, false) } else { a.seen_as(integer) }
    }

    /// The opposite of [`Self::bits_of`].
    pub fn with_bits(&self, bits: Lane, scalar: Scalar) -> Lane {
        match scalar {
            _ if bits.scalar != Scalar::Int(scalar.bits()) => self.mistake(scalar),
            Scalar::Pointer(_) => self.convert(bits, scalar, false),
            _ => bits.seen_as(scalar),
        }
    }

    pub fn select(&self, condition: Lane, a: Lane, b: Lane) -> Lane {
        if a.scalar != b.scalar || condition.scalar != Scalar::BOOL {
            return self.mistake(a.scalar);
        }
        let result = self.fresh(a.scalar);
        for ((to, a), b) in result.registers().zip(a.registers()).zip(b.registers()) {
            self.emit(Op::Select { to, condition: condition.register, a, b });
        }
        result
    }

    /// `a`, with a flaw where the condition holds.
    pub fn flawed_if(&self, condition: Lane, kind: FlawKind, a: Lane) -> Lane {
        let result = self.fresh(a.scalar);
        for (to, from) in result.registers().zip(a.registers()) {
            self.emit(Op::Taint { kind, to, from, condition: condition.register });
        }
        result
    }

    pub fn freeze(&self, a: Lane) -> Lane {
        let result = self.fresh(a.scalar);
        for (word, to) in self.words_of(a).into_iter().zip(result.registers()) {
            self.emit(Op::Freeze { width: word.bits() as u8, to, from: word.register });
        }
        result
    }

    /// The lane itself, or the parts of an integer of over 64 bits, low ones first.
    fn words_of(&self, a: Lane) -> Vec<Lane> {
        if a.bits() <= 64 {
            return vec![a];
        }
        let mut words = Vec::new();
        for (index, register) in (0..).zip(a.registers()) {
            words.push(Lane { register, scalar: Scalar::Int((a.bits() - 64 * index).min(64)) });
        }
        words
    }

    /// In the type `scalar`, which is an integer.
    pub fn builtin(&self, builtin: Builtin, dimension: Lane, scalar: Scalar) -> Lane {
        let result = self.fresh(Scalar::I64);
        self.emit(Op::Builtin { builtin, to: result.register, dimension: dimension.register });
        self.tables().uses_builtins = true;
        self.unsigned(result, scalar)
    }

    /// One that has no dimensions.
    pub fn plain_builtin(&self, builtin: Builtin, scalar: Scalar) -> Lane {
        self.builtin(builtin, self.constant(Scalar::I32, 0), scalar)
    }

    pub fn collective(&self, scope: Scope, kind: CollectiveKind) {
        let mut tables = self.tables();
        tables.uses_builtins = true;
        tables.uses_subgroups |= scope == Scope::Subgroup;
        self.emit(Op::Collective(Box::new(Collective { scope, kind })));
    }
}

/// Memory.
impl Builder<'_> {
    /// `pointer` plus `index` times `stride`. The index has a sign.
    pub fn offset(&self, pointer: Lane, index: Lane, stride: u64, is_in_bounds: bool) -> Lane {
        let (Scalar::Pointer(pointer_bits), Scalar::Int(_)) = (pointer.scalar, index.scalar) else {
            return self.mistake(self.pointer);
        };
        if self.known(index) == Some(0) {
            return pointer;
        }
        let mut index = index;
        if index.bits() > pointer_bits {
            index = self.resize(index, Scalar::Int(pointer_bits), true);
        }
        let result = self.fresh(pointer.scalar);
        self.emit(Op::Offset {
            index_width: index.bits() as u8,
            is_in_bounds,
            to: result.register,
            pointer: pointer.register,
            index: index.register,
            stride: sign_extend(stride, 64),
        });
        result
    }

    pub fn advance(&self, pointer: Lane, bytes: u64) -> Lane {
        self.offset(pointer, self.constant(Scalar::I32, u64::from(bytes != 0)), bytes, false)
    }

    pub fn allocate(&self, size: Lane) -> Lane {
        let result = self.fresh(self.pointer);
        self.emit(Op::Allocate { to: result.register, size: size.register });
        result
    }

    pub fn address(&self, global: u32) -> Lane {
        let result = self.fresh(self.pointer);
        self.emit(Op::Address { to: result.register, global });
        result
    }

    /// The address of a resource, or of that element of an array of them.
    pub fn resource(&self, key: Key, element: Lane) -> Lane {
        let result = self.fresh(self.pointer);
        let mut tables = self.tables();
        let resource = tables.resources.len() as u32;
        tables.resources.push(key);
        self.emit(Op::Resource { to: result.register, resource, element: element.register });
        result
    }

    /// How many elements fit between the pointer and the end of its buffer.
    pub fn elements_left(&self, pointer: Lane, element_size: Lane, scalar: Scalar) -> Lane {
        let bytes = self.fresh(Scalar::I64);
        self.emit(Op::SizeOf { to: bytes.register, pointer: pointer.register });
        self.unsigned(self.int(IntOp::UDiv, bytes, element_size), scalar)
    }

    /// `alignment` is what the instruction promises of the pointer.
    pub fn load(&self, pointer: Lane, fields: &[Field], alignment: u64) -> Lowered<Value> {
        let value: Value = fields.iter().map(|field| self.fresh(field.scalar)).collect();
        for (word, offset, access) in self.accesses(fields, &value, alignment)? {
            self.emit(Op::Load { access, to: word, pointer: pointer.register, offset });
        }
        Ok(value)
    }

    pub fn store(
        &self,
        pointer: Lane,
        fields: &[Field],
        value: &[Lane],
        alignment: u64,
    ) -> Lowered<()> {
        for (word, offset, access) in self.accesses(fields, value, alignment)? {
            self.emit(Op::Store { access, from: word, pointer: pointer.register, offset });
        }
        Ok(())
    }

    /// Stores scalars side by side.
    pub fn store_packed(&self, pointer: Lane, value: &[Lane]) -> Lowered<()> {
        let scalars: Vec<Scalar> = value.iter().map(|lane| lane.scalar).collect();
        self.store(pointer, &packed(&scalars), value, 1)
    }

    pub fn load_packed(&self, pointer: Lane, scalars: &[Scalar]) -> Lowered<Value> {
        self.load(pointer, &packed(scalars), 1)
    }

    fn accesses(
        &self,
        fields: &[Field],
        value: &[Lane],
        alignment: u64,
    ) -> Lowered<Vec<(Register, u32, Access)>> {
        if !fields.iter().map(|field| field.scalar).eq(value.iter().map(|lane| lane.scalar)) {
            return Err(Unmodelled::malformed());
        }
        let mut accesses = Vec::with_capacity(fields.len());
        for (field, &lane) in fields.iter().zip(value) {
            for (index, word) in (0..).zip(self.words_of(lane)) {
                let offset = u32::try_from(field.offset.saturating_add(8 * index));
                let offset = offset.map_err(|_| Unmodelled("a value of over 4 GiB".to_owned()))?;
                // Front ends promise more for a vector than they keep, and no device minds.
                let needed = alignment.clamp(1, word.scalar.bytes().next_power_of_two());
                let alignment = if offset == 0 { needed as u8 } else { 1 };
                let access = Access { scalar: word.scalar, alignment, is_atomic: false };
                accesses.push((word.register, offset, access));
            }
        }
        Ok(accesses)
    }

    pub fn atomic_load(&self, pointer: Lane, scalar: Scalar) -> Lane {
        let result = self.fresh(scalar);
        for (offset, word) in (0..).step_by(8).zip(self.words_of(result)) {
            let access = Access { scalar: word.scalar, alignment: 1, is_atomic: true };
            self.emit(Op::Load { access, to: word.register, pointer: pointer.register, offset });
        }
        result
    }

    pub fn atomic_store(&self, pointer: Lane, value: Lane) {
        for (offset, word) in (0..).step_by(8).zip(self.words_of(value)) {
            let access = Access { scalar: word.scalar, alignment: 1, is_atomic: true };
            self.emit(Op::Store { access, from: word.register, pointer: pointer.register, offset });
        }
    }

    /// Stores what `change` makes of the old value, and gives that old value. No other invocation
    /// runs between two operations, so this is atomic.
    pub fn atomically(
        &self,
        pointer: Lane,
        scalar: Scalar,
        change: impl FnOnce(Lane) -> Lane,
    ) -> Lane {
        let old = self.atomic_load(pointer, scalar);
        self.atomic_store(pointer, change(old));
        old
    }

    pub fn copy(&self, target: Lane, source: Lane, size: Lane, may_overlap: bool) {
        let [target, source, size] = [target, source, size].map(|lane| lane.register);
        self.emit(Op::Copy { target, source, size, may_overlap });
    }

    pub fn fill(&self, target: Lane, byte: Lane, size: Lane) {
        let [target, byte, size] = [target, byte, size].map(|lane| lane.register);
        self.emit(Op::Fill { target, byte, size });
    }

    pub fn size(&self, bytes: u64) -> Lane {
        self.constant(Scalar::I64, bytes)
    }
}

fn packed(scalars: &[Scalar]) -> Vec<Field> {
    let mut fields = Vec::new();
    let mut offset = 0;
    for &scalar in scalars {
        fields.push(Field { offset, scalar });
        offset += scalar.bytes();
    }
    fields
}
