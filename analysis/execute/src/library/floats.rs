//! Functions of floats that are made of several operations.

use std::f64::consts::PI;

use crate::code::FloatOp::*;
use crate::code::{
    Builder, Classes, FlawKind, FloatOp, IntOp, Lane, Math, Relations, Scalar, Value,
};

/// A function that all libraries have, by its name in C or OpenCL.
#[derive(Clone, Copy)]
pub(crate) struct Elementary {
    pub function: Math,
    pub has_two_operands: bool,
    pub is_exact: bool,
}

pub(crate) fn elementary(name: &str) -> Option<Elementary> {
    let exact = |function| Elementary { function, has_two_operands: false, is_exact: true };
    let exact2 = |function| Elementary { has_two_operands: true, ..exact(function) };
    let inexact = |function| Elementary { is_exact: false, ..exact(function) };
    let inexact2 = |function| Elementary { is_exact: false, ..exact2(function) };
    Some(match name {
        "ceil" => exact(|x, _| x.ceil()),
        "floor" => exact(|x, _| x.floor()),
        "trunc" => exact(|x, _| x.trunc()),
        "round" => exact(|x, _| x.round()),
        "rint" => exact(|x, _| x.round_ties_even()),
        "logb" => exact(|x, _| {
            if x == 0.0 || !x.is_finite() { libm::log2(x.abs()) } else { libm::ilogb(x).into() }
        }),
        "fmod" => exact2(libm::fmod),
        "remainder" => exact2(libm::remainder),
        "fdim" => exact2(libm::fdim),
        "sqrt" => inexact(|x, _| x.sqrt()),
        "rsqrt" => inexact(|x, _| 1.0 / x.sqrt()),
        "cbrt" => inexact(|x, _| libm::cbrt(x)),
        "sin" => inexact(|x, _| libm::sin(x)),
        "cos" => inexact(|x, _| libm::cos(x)),
        "tan" => inexact(|x, _| libm::tan(x)),
        "asin" => inexact(|x, _| libm::asin(x)),
        "acos" => inexact(|x, _| libm::acos(x)),
        "atan" => inexact(|x, _| libm::atan(x)),
        "sinh" => inexact(|x, _| libm::sinh(x)),
        "cosh" => inexact(|x, _| libm::cosh(x)),
        "tanh" => inexact(|x, _| libm::tanh(x)),
        "asinh" => inexact(|x, _| libm::asinh(x)),
        "acosh" => inexact(|x, _| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
        "atanh" => inexact(|x, _| libm::atanh(x)),
        "sinpi" => inexact(|x, _| sin_pi(x)),
        "cospi" => inexact(|x, _| cos_pi(x)),
        "tanpi" => inexact(|x, _| sin_pi(x) / cos_pi(x)),
        "asinpi" => inexact(|x, _| libm::asin(x) / PI),
        "acospi" => inexact(|x, _| libm::acos(x) / PI),
        "atanpi" => inexact(|x, _| libm::atan(x) / PI),
        "exp" => inexact(|x, _| libm::exp(x)),
        "exp2" => inexact(|x, _| libm::exp2(x)),
        "exp10" => inexact(|x, _| libm::exp10(x)),
        "expm1" => inexact(|x, _| libm::expm1(x)),
        "log" => inexact(|x, _| libm::log(x)),
        "log2" => inexact(|x, _| libm::log2(x)),
        "log10" => inexact(|x, _| libm::log10(x)),
        "log1p" => inexact(|x, _| libm::log1p(x)),
        "erf" => inexact(|x, _| libm::erf(x)),
        "erfc" => inexact(|x, _| libm::erfc(x)),
        "tgamma" => inexact(|x, _| libm::tgamma(x)),
        "lgamma" => inexact(|x, _| libm::lgamma(x)),
        "degrees" => inexact(|x, _| x.to_degrees()),
        "radians" => inexact(|x, _| x.to_radians()),
        "atan2" => inexact2(libm::atan2),
        "atan2pi" => inexact2(|y, x| libm::atan2(y, x) / PI),
        "hypot" => inexact2(libm::hypot),
        "pow" => inexact2(libm::pow),
        "powr" => inexact2(|x, y| {
            let is_ordinary = x > 0.0 && x != 1.0 && x.is_finite();
            if is_ordinary { libm::pow(x, y) } else { libm::exp(y * libm::log(x)) }
        }),
        _ => return None,
    })
}

/// It is exactly zero at the integers.
fn sin_pi(x: f64) -> f64 {
    let turn = libm::remainder(x, 2.0);
    let folded = if turn.abs() > 0.5 { 1.0_f64.copysign(turn) - turn } else { turn };
    libm::sin(folded * PI)
}

fn cos_pi(x: f64) -> f64 {
    sin_pi(0.5 - libm::remainder(x, 2.0).abs())
}

/// Of a number that has no sign.
fn nth_root(x: f64, n: f64) -> f64 {
    // The error of `1 / n` grows with the exponent, so whole powers of the root are taken out.
    let exponent = (f64::from(libm::frexp(x).1) / n).trunc();
    let rest = libm::ldexp(x, -(exponent * n) as i32);
    libm::ldexp(libm::pow(rest, 1.0 / n), exponent as i32)
}

impl Builder<'_> {
    /// `y` is ignored by a function of one operand.
    pub fn apply(&self, elementary: Elementary, x: Lane, y: Lane) -> Lane {
        if elementary.is_exact {
            return self.exact(elementary.function, x, y);
        }
        // An implementation may scale the argument first, as in `exp2(x * log2(e))`.
        let x = self.loosely(|| self.float(Same, x, x));
        self.inexact(elementary.function, x, y)
    }

    pub fn floor(&self, x: Lane) -> Lane {
        self.exact(|x, _| x.floor(), x, x)
    }

    pub fn sqrt(&self, x: Lane) -> Lane {
        self.inexact(|x, _| x.sqrt(), x, x)
    }

    /// The integer of the width of `x` that has only the sign bit set.
    fn sign_bit(&self, x: Lane) -> Lane {
        self.constant(Scalar::Int(x.bits()), 1 << (x.bits().min(64) - 1))
    }

    /// Changes only the sign bit, also of a NaN.
    pub fn float_negated(&self, x: Lane) -> Lane {
        self.with_bits(self.int(IntOp::Xor, self.bits_of(x), self.sign_bit(x)), x.scalar)
    }

    pub fn float_abs(&self, x: Lane) -> Lane {
        let others = self.not(self.sign_bit(x));
        self.with_bits(self.int(IntOp::And, self.bits_of(x), others), x.scalar)
    }

    pub fn has_sign_bit(&self, x: Lane) -> Lane {
        self.is_negative(self.bits_of(x))
    }

    pub fn copy_sign(&self, x: Lane, sign: Lane) -> Lane {
        let magnitude = self.float_abs(x);
        self.select(self.has_sign_bit(sign), self.float_negated(magnitude), magnitude)
    }

    /// -1, 0 or 1, in any type. That of a NaN is 0.
    pub fn float_sign(&self, x: Lane, scalar: Scalar) -> Lane {
        let unless_positive = self.select(
            self.compare_with(Relations::LESS, x, 0.0),
            self.number(scalar, -1),
            self.number(scalar, 0),
        );
        self.select(
            self.compare_with(Relations::GREATER, x, 0.0),
            self.number(scalar, 1),
            unless_positive,
        )
    }

    /// It is undefined if the bounds are the wrong way round.
    pub fn float_clamp(&self, [x, low, high]: [Lane; 3]) -> Lane {
        let clamped = self.float(MinNumber, self.float(MaxNumber, x, low), high);
        self.flawed_if(
            self.compare(Relations::GREATER, low, high),
            FlawKind::OutsideDomain,
            clamped,
        )
    }

    pub fn clamp_between(&self, x: Lane, low: f64, high: f64) -> Lane {
        self.float_with(MinNumber, self.float_with(MaxNumber, x, low), high)
    }

    pub fn mix(&self, [x, y, share]: [Lane; 3]) -> Lane {
        self.loosely(|| self.float(Add, x, self.float(Mul, self.float(Sub, y, x), share)))
    }

    pub fn step(&self, edge: Lane, x: Lane) -> Lane {
        self.select(
            self.compare(Relations::LESS, x, edge),
            self.real(x.scalar, 0.0),
            self.real(x.scalar, 1.0),
        )
    }

    /// It is undefined unless the first edge is below the second.
    pub fn smooth_step(&self, [low, high, x]: [Lane; 3]) -> Lane {
        let result = self.loosely(|| {
            let t = self.clamp_between(
                self.float(Div, self.float(Sub, x, low), self.float(Sub, high, low)),
                0.0,
                1.0,
            );
            let rest = self.float(Sub, self.real(t.scalar, 3.0), self.float_with(Mul, t, 2.0));
            self.float(Mul, self.float(Mul, t, t), rest)
        });
        self.flawed_if(
            self.not(self.compare(Relations::LESS, low, high)),
            FlawKind::OutsideDomain,
            result,
        )
    }

    /// A function of a float and a signed integer.
    fn with_integer(&self, function: Math, x: Lane, integer: Lane) -> Lane {
        let (wide, integer) =
            (self.convert(x, Scalar::F64, true), self.convert(integer, Scalar::F64, true));
        self.convert(self.exact(function, wide, integer), x.scalar, true)
    }

    pub fn ldexp(&self, x: Lane, exponent: Lane) -> Lane {
        self.with_integer(|x, exponent| libm::ldexp(x, exponent as i32), x, exponent)
    }

    /// `x` to the power of an integer, or of its reciprocal.
    pub fn integer_power(&self, x: Lane, n: Lane, is_root: bool) -> Lane {
        let root: Math = |x, n| match n % 2.0 {
            _ if n == 0.0 => f64::NAN,
            0.0 if x < 0.0 => f64::NAN,
            0.0 => nth_root(x.abs(), n),
            _ => nth_root(x.abs(), n).copysign(x),
        };
        self.loosely(|| {
            let result = self.with_integer(
                if is_root { root } else { libm::pow },
                self.float(Same, x, x),
                n,
            );
            self.float(Same, result, result)
        })
    }

    /// The significand, from a half to one, and the exponent. That of a NaN or an infinity is open.
    pub fn frexp(&self, x: Lane, exponent_type: Scalar) -> (Lane, Lane) {
        let exponent = self.exact(|x, _| libm::frexp(x).1.into(), x, x);
        let exponent = self.convert(exponent, exponent_type, true);
        let is_open = self.is_in(Classes::NOT_FINITE, x);
        (
            self.exact(|x, _| libm::frexp(x).0, x, x),
            self.flawed_if(is_open, FlawKind::NotFinite, exponent),
        )
    }

    /// The fraction and the whole part, both with the sign of `x`.
    pub fn modf(&self, x: Lane) -> (Lane, Lane) {
        (self.exact(|x, _| libm::modf(x).0, x, x), self.exact(|x, _| x.trunc(), x, x))
    }

    pub fn pairwise(&self, op: FloatOp, x: &[Lane], y: &[Lane]) -> Value {
        x.iter().zip(y).map(|(&x, &y)| self.float(op, x, y)).collect()
    }

    pub fn scaled(&self, x: &[Lane], factor: Lane) -> Value {
        x.iter().map(|&x| self.float(Mul, x, factor)).collect()
    }

    /// Neither may be empty.
    pub fn dot(&self, x: &[Lane], y: &[Lane]) -> Lane {
        self.loosely(|| {
            let products = self.pairwise(Mul, x, y);
            products[1..].iter().fold(products[0], |sum, &product| self.float(Add, sum, product))
        })
    }

    /// The squares are summed as doubles, so that those of floats do not overflow.
    pub fn length(&self, x: &[Lane]) -> Lane {
        let wide: Value = x.iter().map(|&x| self.convert(x, Scalar::F64, true)).collect();
        let length = self.convert(self.sqrt(self.dot(&wide, &wide)), x[0].scalar, true);
        self.loosely(|| self.float(Same, length, length))
    }

    pub fn distance(&self, x: &[Lane], y: &[Lane]) -> Lane {
        self.loosely(|| self.length(&self.pairwise(Sub, x, y)))
    }

    pub fn normalized(&self, x: &[Lane]) -> Value {
        let length = self.length(x);
        self.loosely(|| x.iter().map(|&x| self.float(Div, x, length)).collect())
    }

    /// A fourth lane is zero.
    pub fn cross(&self, x: &[Lane], y: &[Lane]) -> Value {
        if x.len() < 3 || y.len() < 3 {
            return Vec::new();
        }
        let minor = |i: usize, j: usize| {
            self.float(Sub, self.float(Mul, x[i], y[j]), self.float(Mul, x[j], y[i]))
        };
        let mut product = self.loosely(|| vec![minor(1, 2), minor(2, 0), minor(0, 1)]);
        product.resize(x.len(), self.real(x[0].scalar, 0.0));
        product
    }
}
