use spirv_lens_base::AddressSpace;

use super::{Builtin, CType, Qualifiers, SCALARS};

/// No builtin comes near this, and it bounds the depth and the size of what substitutions can
/// build.
const LONGEST_PARAMETER_LIST: usize = 400;

impl Builtin {
    /// The same for a member of a class or a namespace too.
    pub fn decode_any(symbol: &str) -> Option<Self> {
        let Some(rest) =
            symbol.strip_prefix("_ZN").filter(|rest| rest.len() <= LONGEST_PARAMETER_LIST)
        else {
            return Self::decode(symbol);
        };
        let mut decoder = Decoder {
            rest: rest.trim_start_matches(['V', 'K']),
            seen: Vec::new(),
            template: Vec::new(),
        };

        let name = decoder.nested_name()?.to_string();
        // The function's own name is no candidate for substitution.
        decoder.seen.pop();
        let (parameters, result) = decoder.signature()?;
        Some(Self { name, parameters: Some(parameters), result })
    }

    /// `None` for a symbol that the backend would not look up as a builtin.
    pub fn decode(symbol: &str) -> Option<Self> {
        let named = |name: &str| Self {
            name: name.to_owned(),
            parameters: None,
            result: result_suffix(name).and_then(|(_, result)| result),
        };
        let Some(rest) = symbol.strip_prefix("_Z") else {
            return (symbol.starts_with("__spirv_") || symbol == "printf").then(|| named(symbol));
        };
        let mut decoder = Decoder { rest, seen: Vec::new(), template: Vec::new() };
        let mut builtin = named(decoder.identifier()?);
        if decoder.rest.len() <= LONGEST_PARAMETER_LIST
            && let Some((parameters, result)) = decoder.signature()
        {
            (builtin.parameters, builtin.result) = (Some(parameters), result.or(builtin.result));
        }
        Some(builtin)
    }
}

/// The `_Rfloat4` of a `__spirv_` name, with all that follows it, and the type if it is a scalar or
/// a vector.
pub(super) fn result_suffix(name: &str) -> Option<(&str, Option<CType>)> {
    let stem = name.strip_prefix("__spirv_")?;
    let suffix = &stem[stem.find("_R")?..];
    let written = suffix[2..].split('_').next()?;
    let element = written.trim_end_matches(|last: char| last.is_ascii_digit());
    let ty = CType::scalar(element).map(|scalar| match written[element.len()..].parse() {
        Ok(length) => CType::Vector(length, Box::new(scalar)),
        Err(_) => scalar,
    });
    Some((suffix, ty))
}

struct Decoder<'a> {
    rest: &'a str,
    /// What `S_`, `S0_` and so on stand for.
    seen: Vec<(Qualifiers, CType)>,
    /// What `T_`, `T0_` and so on stand for.
    template: Vec<CType>,
}

impl<'a> Decoder<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<u64> {
        let (digits, rest) =
            self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        self.rest = rest;
        digits.parse().ok()
    }

    fn identifier(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        let (identifier, rest) = self.rest.split_at_checked(length.try_into().ok()?)?;
        self.rest = rest;
        Some(identifier)
    }

    /// The number in `S3_` or `T_`, after its letter.
    fn index(&mut self) -> Option<usize> {
        let (digits, rest) = self.rest.split_once('_')?;
        self.rest = rest;
        if digits.is_empty() {
            Some(0)
        } else {
            usize::from_str_radix(digits, 36).ok()?.checked_add(1)
        }
    }

    fn signature(&mut self) -> Option<(Vec<CType>, Option<CType>)> {
        let mut result = None;
        if self.eat("I") {
            // The template's own name takes a number.
            self.remember(CType::Named(String::new()));
            self.template = self.template_arguments()?;
            result = Some(self.ty()?);
        }
        let mut parameters = Vec::new();
        while !self.rest.is_empty() {
            if self.eat("_R") {
                result = Some(self.ty()?);
            } else {
                parameters.push(self.ty()?);
            }
        }
        parameters.retain(|each| Some(each) != CType::scalar("void").as_ref());
        Some((parameters, result))
    }

    fn template_arguments(&mut self) -> Option<Vec<CType>> {
        let mut arguments = Vec::new();
        while !self.eat("E") {
            let is_literal = self.eat("L");
            arguments.push(self.ty()?);
            if is_literal {
                self.rest = self.rest.split_once('E')?.1;
            }
        }
        Some(arguments)
    }

    fn remember(&mut self, ty: CType) -> CType {
        self.seen.push((Qualifiers::default(), ty.clone()));
        ty
    }

    fn ty(&mut self) -> Option<CType> {
        self.qualified().map(|(_, ty)| ty)
    }

    /// A type with all its qualifiers is one candidate for substitution.
    fn qualified(&mut self) -> Option<(Qualifiers, CType)> {
        let (before, mut qualifiers) = (self.rest.len(), Qualifiers::default());
        if self.rest.starts_with('U') && self.rest.get(2..4) == Some("AS") && self.eat("U") {
            qualifiers.space = AddressSpace(self.identifier()?.get(2..)?.parse().ok()?);
        }
        self.eat("r");
        (qualifiers.is_volatile, qualifiers.is_const) = (self.eat("V"), self.eat("K"));
        if self.rest.len() < before {
            let qualified = (qualifiers, self.ty()?);
            self.seen.push(qualified.clone());
            return Some(qualified);
        }
        if self.eat("S") {
            let index = self.index()?;
            return self.seen.get(index).cloned();
        }
        Some((qualifiers, self.unqualified()?))
    }

    fn unqualified(&mut self) -> Option<CType> {
        if let Some(scalar) = SCALARS.iter().find(|scalar| self.eat(scalar.code)) {
            return Some(CType::Scalar(scalar));
        }
        let ty = if self.eat("P") {
            self.qualified()
                .map(|(qualifiers, pointee)| CType::Pointer(qualifiers, Box::new(pointee)))?
        } else if self.eat("R") {
            self.qualified()
                .map(|(qualifiers, pointee)| CType::Reference(qualifiers, Box::new(pointee)))?
        } else if self.eat("Dv") {
            let length = self.number().filter(|_| self.eat("_"))?;
            CType::Vector(length, Box::new(self.ty()?))
        } else if self.eat("U7_Atomic") {
            CType::Atomic(Box::new(self.ty()?))
        } else if self.eat("T") {
            let index = self.index()?;
            self.template.get(index)?.clone()
        } else if self.eat("N") {
            return self.nested_name();
        } else {
            CType::Named(self.identifier()?.to_owned())
        };
        Some(self.remember(ty))
    }

    fn nested_name(&mut self) -> Option<CType> {
        let mut path =
            if self.rest.starts_with('S') { self.ty()?.to_string() } else { String::new() };
        while !self.eat("E") {
            if self.eat("I") {
                self.template_arguments()?;
            } else if ["C1", "C2", "D0", "D1", "D2", "cl", "ix", "aS"]
                .iter()
                .any(|special| self.eat(special))
            {
                path += "::operator";
            } else {
                path = [path.as_str(), if path.is_empty() { "" } else { "::" }, self.identifier()?]
                    .concat();
            }
            self.remember(CType::Named(path.clone()));
        }
        Some(CType::Named(path))
    }
}
