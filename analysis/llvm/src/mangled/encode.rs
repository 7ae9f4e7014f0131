//! Mangles a name as clang would.

use super::{Builtin, CType, Qualifiers};

impl Builtin {
    /// The mangled name, with no suffix for the result. `None` if the parameters are not known.
    pub fn encode(&self) -> Option<String> {
        let parameters = self.parameters.as_ref()?;
        let mut symbol = format!("_Z{}", identifier(&self.name));
        let mut encoder = Encoder::default();
        for parameter in parameters {
            symbol += &encoder.ty(parameter);
        }
        if parameters.is_empty() {
            symbol.push('v');
        }
        Some(symbol)
    }
}

impl CType {
    /// The type alone, as it stands after `_R`.
    pub fn encode(&self) -> String {
        Encoder::default().ty(self)
    }
}

#[derive(Default)]
struct Encoder<'a> {
    /// What `S_`, `S0_` and so on stand for.
    seen: Vec<(Qualifiers, &'a CType)>,
}

impl<'a> Encoder<'a> {
    fn ty(&mut self, ty: &'a CType) -> String {
        self.qualified(Qualifiers::default(), ty)
    }

    fn qualified(&mut self, qualifiers: Qualifiers, ty: &'a CType) -> String {
        if let Some(index) = self.seen.iter().position(|&seen| seen == (qualifiers, ty)) {
            return substitution(index);
        }
        let text = match ty {
            _ if qualifiers != Qualifiers::default() => qualifier_codes(qualifiers) + &self.ty(ty),
            CType::Scalar(scalar) => return scalar.code.to_owned(),
            CType::Vector(length, element) => format!("Dv{length}_{}", self.ty(element)),
            CType::Pointer(qualifiers, pointee) => {
                format!("P{}", self.qualified(*qualifiers, pointee))
            }
            CType::Reference(qualifiers, pointee) => {
                format!("R{}", self.qualified(*qualifiers, pointee))
            }
            CType::Atomic(inner) => format!("U7_Atomic{}", self.ty(inner)),
            CType::Named(name) => identifier(name),
        };
        self.seen.push((qualifiers, ty));
        text
    }
}

fn identifier(name: &str) -> String {
    format!("{}{name}", name.len())
}

/// As in `U3AS1VK`.
fn qualifier_codes(qualifiers: Qualifiers) -> String {
    let mut codes = String::new();
    if qualifiers.space.0 != 0 {
        codes.push('U');
        codes += &identifier(&format!("AS{}", qualifiers.space.0));
    }
    if qualifiers.is_volatile {
        codes.push('V');
    }
    if qualifiers.is_const {
        codes.push('K');
    }
    codes
}

/// `S_` for the first type seen, then `S0_`, `S1_` and so on.
fn substitution(index: usize) -> String {
    match index {
        0 => "S_".to_owned(),
        _ => format!("S{}_", base_36(index - 1)),
    }
}

fn base_36(number: usize) -> String {
    const DIGITS: &[u8; 36] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let mut text = if number >= 36 { base_36(number / 36) } else { String::new() };
    text.push(DIGITS[number % 36].into());
    text
}
