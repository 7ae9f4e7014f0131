//! Reads what a tool's message is about, so that the engine can pair it with a rule's finding.

use spirv_lens_base::Symptom;
use spirv_lens_spirv::grammar;

use crate::patterns::patterns;

/// The words by which llc and spirv-val give each symptom away.
const PHRASES: [(&str, Symptom); 17] = [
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
    (" layout rules", Symptom::BlockLayout),
    ("StandaloneSpirv-Flat-", Symptom::Interpolation),
    ("callgraph contains function", Symptom::WrongStage),
    ("LocalSize", Symptom::WorkgroupSize),
    ("Local Size", Symptom::WorkgroupSize),
    ("According to the Vulkan spec BuiltIn", Symptom::VulkanBuiltIn),
];

patterns! {
    BUILTIN = "BuiltIn ([A-Z][a-zA-Z0-9]*)";
    EXTENSION = "SPV_[A-Z]+_[a-zA-Z0-9_]+";
}

/// All the symptoms in `text` but the ids, whose names only the user's file can tell.
pub(super) fn read(text: &str) -> Vec<Symptom> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_names_in_a_message() {
        let symptoms = read("Operand 3 requires the capability Int64Atomics or SPV_KHR_a_b.");
        assert!(symptoms.contains(&Symptom::Capability("Int64Atomics".to_owned())));
        assert!(symptoms.contains(&Symptom::Extension("SPV_KHR_a_b".to_owned())));
        assert!(!symptoms.contains(&Symptom::Capability("Linkage".to_owned())));
    }

    #[test]
    fn a_message_can_have_several_symptoms() {
        let symptoms = read("According to the Vulkan spec BuiltIn FragCoord needs to be a vector");
        assert_eq!(symptoms, [Symptom::VulkanBuiltIn, Symptom::BuiltIn("FragCoord".to_owned())]);
    }
}
