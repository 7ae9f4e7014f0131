//! Reads what a tool's message is about, so that the engine can pair it with a rule's finding.

use std::sync::LazyLock;

use regex::Regex;
use spirv_lens_base::Symptom;
use spirv_lens_spirv::grammar;

/// The words by which llc and spirv-val give each symptom away.
const PHRASES: [(&str, Symptom); 12] = [
    ("call graph with cycles", Symptom::Recursion),
    ("graph reducible", Symptom::IrreducibleControlFlow),
    ("both an OpEntryPoint", Symptom::CalledEntryPoint),
    ("Invalid use of function type", Symptom::FunctionAsValue),
    // Without its first letter, to match "function", "Function" and "OpFunctionEnd" alike.
    ("unction", Symptom::FunctionStructure),
    (" OpFunctionParameters", Symptom::ParameterCount),
    ("llvm.stack", Symptom::StackIntrinsic),
    ("Initializer type must match", Symptom::InitializerType),
    ("not listed as an interface", Symptom::UnlistedInterface),
    ("defined more than once", Symptom::DuplicateId),
    (" section", Symptom::SectionOrder),
    ("According to the Vulkan spec BuiltIn", Symptom::VulkanBuiltIn),
];

static BUILTIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("BuiltIn ([A-Z][a-zA-Z0-9]*)").expect("valid pattern"));
static EXTENSION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("SPV_[A-Z]+_[a-zA-Z0-9_]+").expect("valid pattern"));

/// All the symptoms in `text` but the ids, whose names only the user's file can tell.
pub(crate) fn read(text: &str) -> Vec<Symptom> {
    let mut symptoms = Vec::new();
    for (phrase, symptom) in PHRASES {
        if text.contains(phrase) {
            symptoms.push(symptom);
        }
    }
    for found in BUILTIN.captures_iter(text) {
        symptoms.push(Symptom::BuiltIn(found[1].to_owned()));
    }
    for found in EXTENSION.find_iter(text) {
        symptoms.push(Symptom::Extension(found.as_str().to_owned()));
    }
    // A part of a word counts: a message about `Int64Atomics` is about `Int64` too.
    for capability in &grammar::capabilities().enumerants {
        if text.contains(capability.name) {
            symptoms.push(Symptom::Capability(capability.name.to_owned()));
        }
    }
    symptoms
}
