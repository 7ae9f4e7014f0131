//! The page of each diagnostic code: what it means, why it matters and how to fix it.

pub struct Page {
    pub code: &'static str,
    /// Markdown.
    pub text: &'static str,
}

impl Page {
    pub fn find(code: &str) -> Option<&'static Self> {
        PAGES.iter().find(|page| page.code == code)
    }

    /// The line under the title.
    pub fn summary(&self) -> &'static str {
        self.text.lines().nth(2).unwrap_or_default()
    }
}

macro_rules! pages {
    ($($code:literal,)*) => { &[$(Page { code: $code, text: include_str!(concat!("../pages/", $code, ".md")) }),*] };
}

pub static PAGES: &[Page] = pages![
    "access-chain/byte-offset",
    "access-chain/dynamic-offset",
    "access-chain/first-index",
    "access-chain/partial-copy",
    "access-chain/source-type",
    "access-chain/untyped",
    "access-chain/wrong-offset",
    "backend/broken-ir",
    "backend/cannot-legalize",
    "backend/cannot-select",
    "backend/crash",
    "backend/error",
    "backend/invalid-output",
    "backend/missing-extension",
    "backend/old-validator",
    "backend/other-target",
    "backend/out-of-memory",
    "backend/output-limit",
    "backend/requirements",
    "backend/run-line",
    "backend/setup",
    "backend/timeout",
    "backend/unfinished",
    "builtin/arguments",
    "builtin/load-shape",
    "builtin/mangled-name",
    "builtin/misaligned-offset",
    "builtin/store",
    "builtin/variable-type",
    "call/kernel",
    "call/signature",
    "call/spec-constant-composite",
    "call/variadic",
    "capability/bfloat",
    "capability/device",
    "capability/extension-builtin",
    "capability/float-atomic",
    "capability/function-pointer",
    "capability/inline-assembly",
    "capability/integer-width",
    "capability/printf",
    "capability/storage-class",
    "capability/variable-length-array",
    "capability/variable-pointer",
    "cast/address-space",
    "cast/between-named-spaces",
    "cast/constant-to-generic",
    "cast/in-shader",
    "cast/initializer-pointee",
    "cast/pointer-integer",
    "cast/punned-access",
    "control-flow/irreducible",
    "control-flow/recursion",
    "global/address-in-aggregate",
    "global/circular-initializer",
    "global/default-address-space",
    "global/generic",
    "global/used-list",
    "memory/atomic-ordering",
    "memory/read-only",
    "memory/widened-store",
    "syntax/duplicate-name",
    "syntax/parse",
    "syntax/undefined-name",
    "syntax/verifier",
    "type/float-width",
    "type/operand-mismatch",
    "type/runtime-array",
    "type/vector-size",
];
