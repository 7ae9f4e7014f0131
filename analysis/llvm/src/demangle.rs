//! The C++ names behind symbols, for people to read.
//!
//! cpp_demangle can be wrong about a parameter in an address space, so nothing may be deduced from
//! what it says. `mangled` is for that.

use cpp_demangle::{DemangleOptions, Symbol};

/// SYCL calls a kernel as C++ calls the name of a type.
const KERNEL_NAME: &str = "typeinfo name for ";
/// Substitutions let a short symbol stand for a very long name.
const LONGEST_NAME: usize = 4000;

/// `blur::apply<float>` for `_ZN4blur5applyIfEEvPT_`. `None` for a symbol that is no C++ name.
pub fn demangled(symbol: &str) -> Option<String> {
    demangle(symbol, DemangleOptions::new().no_params().no_return_type())
}

/// The same with the types of the parameters, which tell overloads apart.
pub fn demangled_with_parameters(symbol: &str) -> Option<String> {
    demangle(symbol, DemangleOptions::new().no_return_type())
}

fn demangle(symbol: &str, options: DemangleOptions) -> Option<String> {
    // Without the prefix, `f` would be read as the type `float`.
    if !symbol.starts_with("_Z") || symbol.len() > LONGEST_NAME {
        return None;
    }
    let mut name = Bounded(String::new());
    Symbol::new(symbol).ok()?.structured_demangle(&mut name, &options).ok()?;
    Some(name.0.strip_prefix(KERNEL_NAME).unwrap_or(&name.0).to_owned())
}

/// A text that refuses to grow past [`LONGEST_NAME`].
struct Bounded(String);

impl std::fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST_NAME { Err(std::fmt::Error) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_its_scopes_and_template_arguments() {
        let symbol = "_ZN4blur5applyIfEEvPT_";
        assert_eq!(demangled(symbol).unwrap(), "blur::apply<float>");
        assert_eq!(demangled_with_parameters(symbol).unwrap(), "blur::apply<float>(float*)");
        assert_eq!(demangled("_ZTSZ4mainE6vecadd").unwrap(), "main::vecadd");
    }

    #[test]
    fn other_symbols_have_none() {
        for symbol in ["f", "main", "_Z", "_Z9short", ""] {
            assert_eq!(demangled(symbol), None, "{symbol}");
        }
    }
}
