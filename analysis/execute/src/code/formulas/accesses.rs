//! Operations that read or write memory.

use crate::code::{Access, Builder, Field, Lane, Lowered, Op, Register, Scalar, Unmodelled, Value};

impl Builder<'_> {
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
