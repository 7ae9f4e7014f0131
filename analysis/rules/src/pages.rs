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
    ($($code:literal,)*) => {
        &[$(Page { code: $code, text: include_str!(concat!("../pages/", $code, ".md")) }),*]
    };
}

pub static PAGES: &[Page] = pages![
    "access-chain/alignment",
    "access-chain/byte-offset",
    "access-chain/dynamic-offset",
    "access-chain/first-index",
    "access-chain/index",
    "access-chain/partial-copy",
    "access-chain/result-type",
    "access-chain/source-type",
    "access-chain/untyped",
    "access-chain/validator",
    "access-chain/wrong-offset",
    "backend/broken-ir",
    "backend/cannot-legalize",
    "backend/cannot-select",
    "backend/crash",
    "backend/error",
    "backend/invalid-output",
    "backend/link",
    "backend/missing-extension",
    "backend/old-validator",
    "backend/other-target",
    "backend/out-of-memory",
    "backend/output-limit",
    "backend/requirements",
    "backend/run-line",
    "backend/setup",
    "backend/timeout",
    "backend/too-old",
    "backend/unfinished",
    "builtin/arguments",
    "builtin/load-shape",
    "builtin/mangled-name",
    "builtin/misaligned-offset",
    "builtin/round-trip",
    "builtin/store",
    "builtin/untyped-pointee",
    "builtin/validator",
    "builtin/variable-type",
    "call/kernel",
    "call/mismatched-import",
    "call/signature",
    "call/spec-constant-composite",
    "call/unresolved-import",
    "call/validator",
    "call/variadic",
    "capability/bfloat",
    "capability/device",
    "capability/extension-builtin",
    "capability/float-atomic",
    "capability/function-pointer",
    "capability/inline-assembly",
    "capability/integer-width",
    "capability/missing",
    "capability/missing-extension",
    "capability/printf",
    "capability/storage-class",
    "capability/unused",
    "capability/validator",
    "capability/variable-length-array",
    "capability/variable-pointer",
    "capability/version",
    "cast/address-space",
    "cast/between-named-spaces",
    "cast/bitcast",
    "cast/constant-to-generic",
    "cast/conversion",
    "cast/in-shader",
    "cast/initializer-pointee",
    "cast/pointer-integer",
    "cast/punned-access",
    "cast/validator",
    "control-flow/block",
    "control-flow/dominance",
    "control-flow/irreducible",
    "control-flow/recursion",
    "control-flow/validator",
    "global/address-in-aggregate",
    "global/circular-initializer",
    "global/default-address-space",
    "global/generic",
    "global/interface",
    "global/lost-symbol",
    "global/used-list",
    "global/validator",
    "memory/atomic-ordering",
    "memory/read-only",
    "memory/validator",
    "memory/widened-store",
    "syntax/duplicate-name",
    "syntax/forward-reference",
    "syntax/parse",
    "syntax/section-order",
    "syntax/undefined-name",
    "syntax/unknown-word",
    "syntax/validator",
    "syntax/verifier",
    "type/composite",
    "type/float-width",
    "type/operand-mismatch",
    "type/runtime-array",
    "type/validator",
    "type/vector-size",
];
