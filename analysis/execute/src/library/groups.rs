//! What the invocations of a group or a subgroup compute together.

use spirv_lens_spirv::Op;

use super::Call;
use crate::code::IntOp::*;
use crate::code::{
    Builder, Builtin, CollectiveKind, Combiner, FloatOp, IntOp, Lane, Lowered, Participants,
    Relations, Scalar, Scope, Unmodelled, Value,
};

/// How the values of several invocations are combined.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reduction {
    Int(IntOp),
    Float(FloatOp),
}

impl Reduction {
    /// A bit for each lane of the largest subgroup.
    pub const BALLOT: Scalar = Scalar::Int(128);

    /// What an invocation gets that has none before it.
    fn identity(self, code: &Builder, scalar: Scalar) -> Lane {
        let sign = 1 << (scalar.bits().min(64) - 1);
        match self {
            Self::Int(Mul) | Self::Float(FloatOp::Mul) => code.number(scalar, 1),
            Self::Int(And | UMin) => code.number(scalar, -1),
            Self::Int(SMin) => code.constant(scalar, sign - 1),
            Self::Int(SMax) => code.constant(scalar, sign),
            Self::Float(FloatOp::MinNumber) => code.real(scalar, f64::INFINITY),
            Self::Float(FloatOp::MaxNumber) => code.real(scalar, f64::NEG_INFINITY),
            _ => code.number(scalar, 0),
        }
    }

    /// By the end of an opcode's name, as the `IAdd` of `OpGroupNonUniformIAdd`.
    fn named(name: &str) -> Option<Self> {
        Some(match name.trim_end_matches("KHR") {
            "IAdd" => Self::Int(Add),
            "IMul" => Self::Int(Mul),
            "SMin" => Self::Int(SMin),
            "UMin" => Self::Int(UMin),
            "SMax" => Self::Int(SMax),
            "UMax" => Self::Int(UMax),
            "BitwiseAnd" | "LogicalAnd" => Self::Int(And),
            "BitwiseOr" | "LogicalOr" => Self::Int(Or),
            "BitwiseXor" | "LogicalXor" => Self::Int(Xor),
            "FAdd" => Self::Float(FloatOp::Add),
            "FMul" => Self::Float(FloatOp::Mul),
            "FMin" => Self::Float(FloatOp::MinNumber),
            "FMax" => Self::Float(FloatOp::MaxNumber),
            _ => return None,
        })
    }
}

impl Scope {
    /// By its number in SPIR-V.
    pub fn numbered(number: u64) -> Lowered<Self> {
        match number {
            2 => Ok(Self::Group),
            3 => Ok(Self::Subgroup),
            _ => Err(Unmodelled(
                "an operation whose scope is neither a group nor a subgroup".to_owned(),
            )),
        }
    }
}

impl Builder<'_> {
    pub fn combine(
        &self,
        scope: Scope,
        reduction: Reduction,
        range: Participants,
        x: Lane,
    ) -> Lane {
        let with = match (reduction, x.scalar) {
            (Reduction::Int(op), Scalar::Int(width @ ..=64)) => Combiner::Int(op, width as u8),
            (Reduction::Float(op), Scalar::Float(format)) => Combiner::Float(op, format),
            _ => return self.mistake(x.scalar),
        };
        let result = self.fresh(x.scalar);
        let identity = reduction.identity(self, x.scalar).register;
        self.collective(
            scope,
            CollectiveKind::Combine {
                with,
                range,
                to: result.register,
                value: x.register,
                identity,
            },
        );
        result
    }

    pub fn of_all(&self, scope: Scope, op: IntOp, x: Lane) -> Lane {
        self.combine(scope, Reduction::Int(op), Participants::All, x)
    }

    /// The `x` of the invocation with that index.
    pub fn read_from(&self, scope: Scope, x: Lane, source: Lane) -> Lane {
        let result = self.fresh(x.scalar);
        for (to, value) in result.registers().zip(x.registers()) {
            self.collective(scope, CollectiveKind::Read { to, value, source: source.register });
        }
        result
    }

    pub fn lane_index(&self) -> Lane {
        self.plain_builtin(Builtin::LaneIndex, Scalar::I32)
    }

    /// The lowest index of an active invocation.
    pub fn first_lane(&self) -> Lane {
        self.of_all(Scope::Subgroup, UMin, self.lane_index())
    }

    pub fn is_first_lane(&self) -> Lane {
        self.int(Equal, self.first_lane(), self.lane_index())
    }

    pub fn is_same_in_all(&self, x: Lane) -> Lane {
        let first = self.read_from(Scope::Subgroup, x, self.first_lane());
        let is_same = if x.scalar.is_float() {
            self.compare(Relations::EQUAL, x, first)
        } else {
            self.int(Equal, x, first)
        };
        self.of_all(Scope::Subgroup, And, is_same)
    }

    /// Four words, with a bit for each active invocation whose condition holds.
    pub fn ballot(&self, condition: Lane) -> Value {
        let lane = self.lane_index();
        let bit =
            self.int(Shl, self.unsigned(condition, Scalar::I32), self.int_with(And, lane, 31));
        let word = self.int_with(LShr, lane, 5);
        let own = |index: i64| {
            self.select(self.int_with(Equal, word, index), bit, self.number(Scalar::I32, 0))
        };
        (0..4).map(|index| self.of_all(Scope::Subgroup, Or, own(index))).collect()
    }

    /// The index in the group that an id of one to three dimensions stands for.
    pub fn flattened(&self, id: &[Lane]) -> Lane {
        let mut index = self.number(Scalar::I64, 0);
        for (dimension, &coordinate) in id.iter().enumerate().rev() {
            let size = self.builtin(
                Builtin::GroupSize,
                self.constant(Scalar::I32, dimension as u64),
                Scalar::I64,
            );
            index =
                self.int(Add, self.int(Mul, index, size), self.unsigned(coordinate, Scalar::I64));
        }
        index
    }

    /// Has the group copy `count` elements. Only its first invocation does the work. The strides,
    /// in elements, are those of the target and of the source.
    pub fn group_copy(&self, [target, source, count]: [Lane; 3], strides: [Lane; 2], size: u64) {
        let [count, target_stride, source_stride] =
            [count, strides[0], strides[1]].map(|lane| self.unsigned(lane, Scalar::I64));
        self.collective(Scope::Group, CollectiveKind::Barrier);
        self.when(self.is_zero(self.plain_builtin(Builtin::LocalIndex, Scalar::I32)), || {
            self.repeat(count, |index| {
                let target = self.offset(target, self.int(Mul, index, target_stride), size, false);
                let source = self.offset(source, self.int(Mul, index, source_stride), size, false);
                self.copy(target, source, self.size(size), false);
            });
        });
        self.collective(Scope::Group, CollectiveKind::Barrier);
    }

    /// Runs what `body` writes for each index below `count`.
    fn repeat(&self, count: Lane, body: impl FnOnce(Lane)) {
        let (index, start) = (self.fresh(count.scalar), self.label());
        self.assign(&[index], &[self.number(count.scalar, 0)]);
        self.place(start);
        self.when(self.int(ULess, index, count), || {
            body(index);
            self.assign(&[index], &[self.int_with(Add, index, 1)]);
            self.emit(crate::code::Op::Jump(start));
        });
    }
}

impl Call<'_> {
    /// The value of the invocation that is so many places on, around its cluster or its subgroup.
    /// The arguments are the value, the distance and, if any, the size of a cluster.
    pub fn rotated(self) -> Lowered<Value> {
        let code = self.code;
        let [distance] = self.skip(1).scalars()?;
        let size = match self.skip(2).scalars() {
            Ok([cluster]) => code.unsigned(cluster, Scalar::I32),
            Err(_) => code.plain_builtin(Builtin::SubgroupMaxSize, Scalar::I32),
        };
        let own = code.lane_index();
        let moved = code.int(Add, own, code.unsigned(distance, Scalar::I32));
        let source = code.bit_select(own, moved, code.int_with(Sub, size, 1));
        self.each(|[x]| code.read_from(Scope::Subgroup, x, source))
    }
}

/// `name` is the opcode's, without its `Op`.
pub(super) fn group_instruction(op: Op, name: &str, call: Call) -> Lowered<Value> {
    let code = call.code;
    let has_scope = name.starts_with("Group");
    let scope = if has_scope { Scope::numbered(call.constant(0)?)? } else { Scope::Subgroup };
    let call = call.skip(has_scope.into());
    let shuffle = |source: &dyn Fn(Lane, Lane) -> Lane| {
        let [operand] = call.skip(1).scalars()?;
        let source = source(code.lane_index(), code.unsigned(operand, Scalar::I32));
        call.each(|[x]| code.read_from(scope, x, source))
    };
    match op {
        Op::GroupAll | Op::GroupNonUniformAll | Op::SubgroupAllKHR => {
            call.each(|[x]| code.of_all(scope, And, x))
        }
        Op::GroupAny | Op::GroupNonUniformAny | Op::SubgroupAnyKHR => {
            call.each(|[x]| code.of_all(scope, Or, x))
        }
        Op::GroupBroadcast if scope == Scope::Group => {
            let [_, id] = call.values()?;
            let source = code.flattened(id);
            call.each(|[x]| code.read_from(scope, x, source))
        }
        Op::GroupWaitEvents => Ok(Vec::new()),
        _ if let Some(reduction) =
            Reduction::named(name.trim_start_matches("Group").trim_start_matches("NonUniform")) =>
        {
            let range = participants(call)?;
            call.skip(1).each(|[x]| code.combine(scope, reduction, range, x))
        }
        _ if scope == Scope::Group => call.unknown(),

        Op::GroupNonUniformElect => Ok(vec![code.is_first_lane()]),
        Op::GroupNonUniformAllEqual | Op::SubgroupAllEqualKHR => {
            Ok(vec![code.reduce(And, &call.each(|[x]| code.is_same_in_all(x))?)])
        }
        Op::GroupNonUniformBroadcastFirst | Op::SubgroupFirstInvocationKHR => {
            let first = code.first_lane();
            call.each(|[x]| code.read_from(scope, x, first))
        }
        Op::GroupBroadcast
        | Op::GroupNonUniformBroadcast
        | Op::GroupNonUniformShuffle
        | Op::SubgroupReadInvocationKHR
        | Op::SubgroupShuffleINTEL => shuffle(&|_, index| index),
        Op::GroupNonUniformShuffleXor | Op::SubgroupShuffleXorINTEL => {
            shuffle(&|own, mask| code.int(Xor, own, mask))
        }
        Op::GroupNonUniformShuffleUp => shuffle(&|own, delta| code.int(Sub, own, delta)),
        Op::GroupNonUniformShuffleDown => shuffle(&|own, delta| code.int(Add, own, delta)),
        Op::GroupNonUniformRotateKHR => call.rotated(),
        Op::GroupNonUniformQuadBroadcast => {
            shuffle(&|own, index| code.int(Or, code.int_with(And, own, !3), index))
        }
        Op::GroupNonUniformQuadSwap => {
            shuffle(&|own, direction| code.int(Xor, own, code.int_with(Add, direction, 1)))
        }
        Op::GroupNonUniformBallot | Op::SubgroupBallotKHR => {
            let [condition] = call.scalars()?;
            Ok(code.ballot(condition))
        }
        _ => on_a_ballot(op, call),
    }
}

/// By the group operation, which is the first argument.
fn participants(call: Call) -> Lowered<Participants> {
    match call.constant(0)? {
        0 => Ok(Participants::All),
        1 => Ok(Participants::Inclusive),
        2 => Ok(Participants::Exclusive),
        3 => {
            let [size] = call.skip(2).scalars()?;
            Ok(Participants::Cluster(size.register))
        }
        _ => call.unknown(),
    }
}

fn on_a_ballot(op: Op, call: Call) -> Lowered<Value> {
    let code = call.code;
    let result = match op {
        Op::GroupNonUniformInverseBallot => call.ballot_bit(code.lane_index())?,
        Op::GroupNonUniformBallotBitExtract => call.ballot_bit(call.skip(1).scalar_argument()?)?,
        Op::GroupNonUniformBallotFindLSB => {
            code.lowest_bit(call.ballot(Participants::All)?, call.scalar()?)
        }
        Op::GroupNonUniformBallotFindMSB => {
            code.highest_bit(false, call.ballot(Participants::All)?, call.scalar()?)
        }
        Op::GroupNonUniformBallotBitCount => call.skip(1).ballot_count(participants(call)?)?,
        _ => return call.unknown(),
    };
    Ok(vec![result])
}

/// The first argument of these is a ballot.
impl Call<'_> {
    /// Its bits for these invocations of the subgroup, as one integer.
    pub fn ballot(self, range: Participants) -> Lowered<Lane> {
        let code = self.code;
        let end = match range {
            Participants::Inclusive => code.int_with(Add, code.lane_index(), 1),
            Participants::Exclusive => code.lane_index(),
            _ => code.plain_builtin(Builtin::SubgroupSize, Scalar::I32),
        };
        let mask = code.reinterpret(self.argument()?, &[Reduction::BALLOT])?[0];
        Ok(code.int(And, mask, code.low_bits(end, Reduction::BALLOT)))
    }

    /// In the type of the result.
    pub fn ballot_bit(self, index: Lane) -> Lowered<Lane> {
        let code = self.code;
        let shifted = code.shift(LShr, self.ballot(Participants::All)?, index);
        Ok(code.unsigned(code.unsigned(shifted, Scalar::BOOL), self.scalar()?))
    }

    pub fn ballot_count(self, range: Participants) -> Lowered<Lane> {
        Ok(self.code.unsigned(self.code.int_of(CountOnes, self.ballot(range)?), self.scalar()?))
    }
}
