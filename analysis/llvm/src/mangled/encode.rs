use super::{Builtin, CType, Qualifiers};

impl Builtin {
    /// The mangled name, with no suffix for the result. `None` if the parameters are not known.
    pub fn encode(&self) -> Option<String> {
        let mut encoder = Encoder::default();
        let parameters: String =
            self.parameters.as_ref()?.iter().map(|each| encoder.ty(each)).collect();
        Some(format!(
            "_Z{}{}{}",
            self.name.len(),
            self.name,
            if parameters.is_empty() { "v" } else { &parameters }
        ))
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
    seen: Vec<(Qualifiers, &'a CType)>,
}

impl<'a> Encoder<'a> {
    fn ty(&mut self, ty: &'a CType) -> String {
        self.qualified(Qualifiers::default(), ty)
    }

    fn qualified(&mut self, qualifiers: Qualifiers, ty: &'a CType) -> String {
        if let Some(index) = self.seen.iter().position(|&seen| seen == (qualifiers, ty)) {
            return format!("S{}_", index.checked_sub(1).map(base_36).unwrap_or_default());
        }
        let text = match ty {
            _ if qualifiers != Qualifiers::default() => {
                let space = format!("AS{}", qualifiers.space.0);
                let space = if qualifiers.space.0 == 0 {
                    String::new()
                } else {
                    format!("U{}{space}", space.len())
                };
                let letter = |is_set: bool, letter: &'static str| if is_set { letter } else { "" };
                [
                    &space,
                    letter(qualifiers.is_volatile, "V"),
                    letter(qualifiers.is_const, "K"),
                    &self.ty(ty),
                ]
                .concat()
            }
            CType::Scalar(scalar) => return scalar.code.to_owned(),
            CType::Vector(length, element) => format!("Dv{length}_{}", self.ty(element)),
            CType::Pointer(qualifiers, pointee) => {
                format!("P{}", self.qualified(*qualifiers, pointee))
            }
            CType::Reference(qualifiers, pointee) => {
                format!("R{}", self.qualified(*qualifiers, pointee))
            }
            CType::Atomic(inner) => format!("U7_Atomic{}", self.ty(inner)),
            CType::Named(name) => format!("{}{name}", name.len()),
        };
        self.seen.push((qualifiers, ty));
        text
    }
}

fn base_36(number: usize) -> String {
    let high = if number >= 36 { base_36(number / 36) } else { String::new() };
    high.chars().chain(char::from_digit(number as u32 % 36, 36)).collect::<String>().to_uppercase()
}
