//! Syntax that an older LLVM cannot read.

use spirv_lens_llvm::tokenize;

/// The release that first reads each word. A word that ends in `*` stands for all that start so.
const INTRODUCED: [(u32, &[&str]); 4] = [
    (
        20,
        &[
            "captures",
            "samesign",
            "noext",
            "sanitize_realtime",
            "sanitize_type",
            "nodivergencesource",
            "usub_cond",
            "usub_sat",
        ],
    ),
    (21, &["errnomem:", "dead_on_return", "fmaximum", "fminimum", "atomGroup:", "atomRank:"]),
    (22, &["ptrtoaddr", "nocreateundeforpoison", "sanitize_alloc_token"]),
    (23, &["denormal_fpenv", "f0x*", "elementwise"]),
];

/// The first word of `line` that LLVM `major` does not know, with the release that does.
pub(super) fn newer_word(line: &str, major: u32) -> Option<(&str, u32)> {
    for token in tokenize(line) {
        let word = &line[token.span];
        for (release, patterns) in INTRODUCED {
            if release > major && patterns.iter().any(|pattern| matches_pattern(word, pattern)) {
                return Some((word, release));
            }
        }
    }
    None
}

fn matches_pattern(word: &str, pattern: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(start) => word.starts_with(start),
        None => word == pattern,
    }
}
