//! A short way to declare regular expressions.

/// Declares each `NAME = "pattern";` as a static regex, which is compiled at its first use.
macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)+) => {
        $(
            $(#[$doc])*
            static $name: std::sync::LazyLock<regex::Regex> =
                std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("valid pattern"));
        )+
    };
}

pub(crate) use patterns;
