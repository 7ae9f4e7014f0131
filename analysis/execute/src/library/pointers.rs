//! Pointers to functions, and generic pointers.

use crate::code::{
    Builder, Global, Home, IntOp, Key, Lane, Lowered, Op, Scalar, Space, Unmodelled, Value,
};

/// A function that a call through a pointer may reach.
pub(crate) struct Callee {
    pub address: Lane,
    pub function: u32,
}

impl Builder<'_> {
    /// A function has an object without contents, whose address is the same on both sides.
    pub fn function_address(&self, name: Option<&str>) -> Lowered<Lane> {
        let Some(name) = name else {
            return Err(Unmodelled("the address of a function without a name".to_owned()));
        };
        let home = Home::Program { key: Some(Key::Global(name.into())), is_output: false };
        let known = self.tables().globals.iter().position(|global| global.home == home);
        let index = known.unwrap_or_else(|| {
            let globals = &mut self.tables().globals;
            globals.push(Global {
                place: None,
                home,
                size: 0,
                initializer: None,
                is_constant: true,
            });
            globals.len() - 1
        });
        Ok(self.address(index as u32))
    }

    /// Calls the one of `callees` that the pointer points to.
    pub fn call_through(
        &self,
        pointer: Lane,
        callees: &[Callee],
        arguments: &[Value],
        result: &[Scalar],
    ) -> Value {
        let (value, end) = (self.fresh_value(result), self.label());
        for callee in callees {
            self.when(self.is_same_pointer(pointer, callee.address), || {
                self.assign(&value, &self.call(callee.function, arguments, result));
                self.emit(Op::Jump(end));
            });
        }
        self.refuse(Unmodelled("a call through a pointer to an unknown function".to_owned()));
        self.place(end);
        value
    }

    pub fn is_same_pointer(&self, x: Lane, y: Lane) -> Lane {
        self.int(IntOp::Equal, self.bits_of(x), self.bits_of(y))
    }

    /// The generic pointer if it points into that space, and else null.
    pub fn pointer_into(&self, space: Space, pointer: Lane) -> Lane {
        let is_inside = self.fresh(Scalar::BOOL);
        self.emit(Op::IsInSpace { space, to: is_inside.register, pointer: pointer.register });
        self.select(is_inside, pointer, self.constant(pointer.scalar, 0))
    }
}

impl Space {
    /// By the number of its storage class in SPIR-V.
    pub fn numbered(number: u64) -> Lowered<Self> {
        match number {
            4 => Ok(Self::Local),
            5 => Ok(Self::Global),
            7 => Ok(Self::Private),
            _ => Err(Unmodelled::malformed()),
        }
    }
}
