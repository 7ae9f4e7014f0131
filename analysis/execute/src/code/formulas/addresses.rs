//! Operations that make or compute an address.

use crate::arithmetic::sign_extend;
use crate::code::{Builder, IntOp, Key, Lane, Op, Scalar};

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
}
