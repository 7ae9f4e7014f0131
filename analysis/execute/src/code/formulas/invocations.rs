//! Where an invocation is, and what it does together with others.

use crate::code::{Builder, Builtin, Collective, CollectiveKind, Lane, Op, Scalar, Scope};

impl Builder<'_> {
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
