//! The operands of an instruction or a builtin, checked for their number and shape.

use crate::code::{Builder, Lane, Lowered, Promises, Rounding, Scalar, Unmodelled, Value};

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub code: &'a Builder<'a>,
    /// As the module spells it, for when it has no model.
    pub name: &'a str,
    pub result: &'a [Scalar],
    pub arguments: &'a [Value],
    pub modifiers: Modifiers,
}

/// What decorations, or the suffixes of a builtin's name, add to an instruction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Modifiers {
    pub saturates: bool,
    pub rounding: Option<Rounding>,
    pub promises: Promises,
}

impl<'a> Call<'a> {
    pub fn unknown<T>(self) -> Lowered<T> {
        Err(Unmodelled(format!("`{}`", self.name)))
    }

    fn with_other_types(self) -> Unmodelled {
        Unmodelled(format!("`{}` with these types", self.name))
    }

    /// Only conversions can be rounded otherwise than to the nearest.
    pub fn check_rounding(self) -> Lowered<()> {
        match self.modifiers.rounding {
            None | Some(Rounding::NearestEven) => Ok(()),
            Some(_) => Err(Unmodelled(format!("`{}` with a rounding mode", self.name))),
        }
    }

    /// The same without its first arguments.
    pub fn skip(self, count: usize) -> Self {
        Self { arguments: self.arguments.get(count..).unwrap_or_default(), ..self }
    }

    /// The type of the result, or of its first lane.
    pub fn scalar(self) -> Lowered<Scalar> {
        self.result.first().copied().ok_or_else(|| self.with_other_types())
    }

    /// The first `N` arguments. None of them is empty.
    pub fn values<const N: usize>(self) -> Lowered<[&'a [Lane]; N]> {
        match self.arguments.first_chunk::<N>() {
            Some(first) if !first.iter().any(Vec::is_empty) => {
                Ok(first.each_ref().map(Vec::as_slice))
            }
            _ => Err(self.with_other_types()),
        }
    }

    /// The first argument, which is not empty.
    pub fn argument(self) -> Lowered<&'a [Lane]> {
        let [value] = self.values()?;
        Ok(value)
    }

    /// The first argument, which is a scalar.
    pub fn scalar_argument(self) -> Lowered<Lane> {
        let [lane] = self.scalars()?;
        Ok(lane)
    }

    /// The first `N` arguments, which are scalars.
    pub fn scalars<const N: usize>(self) -> Lowered<[Lane; N]> {
        let values = self.values::<N>()?;
        if values.iter().any(|value| value.len() != 1) {
            return Err(self.with_other_types());
        }
        Ok(values.map(|value| value[0]))
    }

    /// The first `N` arguments, lane by lane. A scalar goes with each lane of a vector.
    pub fn lanes<const N: usize>(self) -> Lowered<Vec<[Lane; N]>> {
        let values = self.values::<N>()?;
        let count = values.iter().map(|value| value.len()).max().unwrap_or(0);
        if values.iter().any(|value| value.len() != count && value.len() != 1) {
            return Err(self.with_other_types());
        }
        Ok((0..count).map(|lane| values.map(|value| value[lane % value.len()])).collect())
    }

    pub fn each<const N: usize>(self, formula: impl FnMut([Lane; N]) -> Lane) -> Lowered<Value> {
        Ok(self.lanes()?.into_iter().map(formula).collect())
    }

    /// The same for a formula that gives two values for each lane.
    pub fn each_pair<const N: usize>(
        self,
        formula: impl FnMut([Lane; N]) -> (Lane, Lane),
    ) -> Lowered<(Value, Value)> {
        Ok(self.lanes()?.into_iter().map(formula).unzip())
    }

    /// The two values as the members of a struct.
    pub fn each_struct<const N: usize>(
        self,
        formula: impl FnMut([Lane; N]) -> (Lane, Lane),
    ) -> Lowered<Value> {
        let (first, second) = self.each_pair(formula)?;
        Ok([first, second].concat())
    }

    /// Gives the first value, and stores the second through the argument after the `N`.
    pub fn each_storing<const N: usize>(
        self,
        formula: impl FnMut([Lane; N]) -> (Lane, Lane),
    ) -> Lowered<Value> {
        let (first, second) = self.each_pair(formula)?;
        let [pointer] = self.skip(N).scalars()?;
        self.code.store_packed(pointer, &second)?;
        Ok(first)
    }

    /// An argument that has to be a constant.
    pub fn constant(self, index: usize) -> Lowered<u64> {
        let [lane] = self.skip(index).scalars()?;
        let refusal = || Unmodelled(format!("`{}` with an operand that is no constant", self.name));
        self.code.known(lane).ok_or_else(refusal)
    }
}
