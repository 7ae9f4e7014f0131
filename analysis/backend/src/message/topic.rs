//! Sorts the messages of spirv-val into the families of our diagnostic codes.

use serde::Deserialize;

/// What a tool's message is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Topic {
    AccessChain,
    Builtin,
    Call,
    Capability,
    Cast,
    ControlFlow,
    Global,
    Memory,
    Syntax,
    Type,
}

/// Words that tell the topic, whatever the instruction is. The first row with a match counts. Some
/// words lack their first letter, so that they match a capital too.
const TELLING_WORDS: [(Topic, &[&str]); 6] = [
    (Topic::Capability, &["apabilit", "extension", "SPIR-V version", "not allowed by"]),
    (Topic::Builtin, &["BuiltIn"]),
    (
        Topic::Syntax,
        &[
            "not been defined",
            "more than once",
            " section",
            "End of input",
            "Invalid opcode",
            " operand: ",
        ],
    ),
    (Topic::Call, &["OpFunctionCall"]),
    (
        Topic::ControlFlow,
        &[
            "dominate",
            "construct",
            "structured",
            "call graph",
            "merge block",
            "predecessor",
            "Back-edge",
        ],
    ),
    (Topic::Global, &["nterface", "EntryPoint", "ntry point", "execution mode"]),
];

impl Topic {
    /// `None` if the words alone do not tell.
    pub(super) fn of_words(text: &str) -> Option<Self> {
        for (topic, words) in TELLING_WORDS {
            if words.iter().any(|word| text.contains(word)) {
                return Some(topic);
            }
        }
        None
    }
}
