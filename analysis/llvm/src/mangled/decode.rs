//! Reads the part of the Itanium C++ mangling that builtins use.

use spirv_lens_base::AddressSpace;

use super::{Builtin, CType, Qualifiers, SCALARS, result_suffix};

/// No builtin comes near this, and it bounds the depth and the size of what substitutions can
/// build.
const LONGEST_PARAMETER_LIST: usize = 400;

/// The codes of constructors, destructors and the operators `()`, `[]` and `=`.
const SPECIAL_MEMBERS: [&str; 8] = ["C1", "C2", "D0", "D1", "D2", "cl", "ix", "aS"];

impl Builtin {
    /// `None` for a symbol that the backend would not look up as a builtin.
    pub fn decode(symbol: &str) -> Option<Self> {
        let Some(rest) = symbol.strip_prefix("_Z") else {
            let is_builtin = symbol.starts_with("__spirv_") || symbol == "printf";
            return is_builtin.then(|| Self::named(symbol));
        };
        let mut decoder = Decoder::new(rest);
        let mut builtin = Self::named(decoder.identifier()?);
        if decoder.rest.len() <= LONGEST_PARAMETER_LIST
            && let Some((parameters, result)) = decoder.signature()
        {
            builtin.parameters = Some(parameters);
            builtin.result = result.or(builtin.result);
        }
        Some(builtin)
    }

    /// The same for a member of a class or a namespace too.
    pub fn decode_any(symbol: &str) -> Option<Self> {
        match symbol.strip_prefix("_ZN") {
            Some(rest) if rest.len() <= LONGEST_PARAMETER_LIST => Self::decode_member(rest),
            _ => Self::decode(symbol),
        }
    }

    /// Reads what follows `_ZN`.
    fn decode_member(rest: &str) -> Option<Self> {
        let without_qualifiers = rest.trim_start_matches(['V', 'K']);
        let mut decoder = Decoder::new(without_qualifiers);
        let name = decoder.nested_name()?.to_string();
        // The function's own name is no candidate for substitution.
        decoder.seen.pop();
        let (parameters, result) = decoder.signature()?;
        Some(Self { name, parameters: Some(parameters), result })
    }

    /// What the name alone says.
    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), parameters: None, result: result_in_name(name) }
    }
}

/// The type that a suffix such as `_Rfloat4_rtz` names, if it is a scalar or a vector.
fn result_in_name(name: &str) -> Option<CType> {
    let written = result_suffix(name)?.strip_prefix("_R")?.split('_').next()?;
    let element = written.trim_end_matches(|last: char| last.is_ascii_digit());
    let scalar = CType::scalar(element)?;
    match written[element.len()..].parse() {
        Ok(length) => Some(CType::Vector(length, Box::new(scalar))),
        Err(_) => Some(scalar),
    }
}

struct Decoder<'a> {
    rest: &'a str,
    /// What `S_`, `S0_` and so on stand for.
    seen: Vec<(Qualifiers, CType)>,
    /// What `T_`, `T0_` and so on stand for.
    template: Vec<CType>,
}

impl<'a> Decoder<'a> {
    fn new(rest: &'a str) -> Self {
        Self { rest, seen: Vec::new(), template: Vec::new() }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    fn number(&mut self) -> Option<u64> {
        let length = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.rest.split_at(length);
        self.rest = rest;
        digits.parse().ok()
    }

    /// A length and then that many bytes, as in `4sqrt`.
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

    /// The parameters, and the result if it is given.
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
        parameters.retain(|parameter| !parameter.is_scalar("void"));
        Some((parameters, result))
    }

    fn template_arguments(&mut self) -> Option<Vec<CType>> {
        let mut arguments = Vec::new();
        while !self.eat("E") {
            let is_literal = self.eat("L");
            arguments.push(self.ty()?);
            if is_literal {
                let (_value, rest) = self.rest.split_once('E')?;
                self.rest = rest;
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
        let length_before = self.rest.len();
        let qualifiers = self.qualifiers()?;
        let has_qualifiers = self.rest.len() < length_before;
        if has_qualifiers {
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

    /// An address space such as `U3AS1`, then `restrict`, `volatile` and `const`. Each may be
    /// left out.
    fn qualifiers(&mut self) -> Option<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        let has_space = self.rest.get(2..4) == Some("AS");
        if has_space && self.eat("U") {
            let number = self.identifier()?.get("AS".len()..)?;
            qualifiers.space = AddressSpace(number.parse().ok()?);
        }
        self.eat("r");
        qualifiers.is_volatile = self.eat("V");
        qualifiers.is_const = self.eat("K");
        Some(qualifiers)
    }

    fn unqualified(&mut self) -> Option<CType> {
        if let Some(scalar) = SCALARS.iter().find(|scalar| self.eat(scalar.code)) {
            return Some(CType::Scalar(scalar));
        }
        let ty = if self.eat("P") {
            let (qualifiers, pointee) = self.qualified()?;
            CType::Pointer(qualifiers, Box::new(pointee))
        } else if self.eat("R") {
            let (qualifiers, pointee) = self.qualified()?;
            CType::Reference(qualifiers, Box::new(pointee))
        } else if self.eat("Dv") {
            let length = self.number()?;
            if !self.eat("_") {
                return None;
            }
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

    /// A path such as `__spv::Scope::Flag`. Each of its prefixes is a candidate for substitution.
    fn nested_name(&mut self) -> Option<CType> {
        let mut path = String::new();
        if self.rest.starts_with('S') {
            path = self.ty()?.to_string();
        }
        while !self.eat("E") {
            if self.eat("I") {
                self.template_arguments()?;
            } else if SPECIAL_MEMBERS.iter().any(|code| self.eat(code)) {
                path += "::operator";
            } else {
                if !path.is_empty() {
                    path += "::";
                }
                path += self.identifier()?;
            }
            self.remember(CType::Named(path.clone()));
        }
        Some(CType::Named(path))
    }
}
