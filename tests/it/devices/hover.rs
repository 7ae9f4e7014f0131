//! The features that hover names, with no device given.

use std::sync::Arc;

use expect_test::expect;
use spirv_lens_base::Cancel;
use spirv_lens_engine::{Analysis, DiffRequest, Document, Engine, Options};

use super::doubling;
use crate::support::llc;

fn analyze(text: &str) -> Analysis {
    let engine = Engine::new(Options { llc: Some(llc(22).path), ..Options::default() });
    engine.analyze(Arc::new(Document::read(None, text.as_bytes()).unwrap())).unwrap()
}

#[test]
fn a_line_of_ir_has_the_features_of_its_spirv() {
    let text = doubling("double");
    let analysis = analyze(&text);
    analysis.prefetch(0, &Cancel::default()).unwrap();
    let comments = |needle: &str| {
        let mut rows = analysis.hover(text.find(needle).unwrap() as u32 + 1).unwrap().spirv;
        rows.retain(|row| row.starts_with(';'));
        rows.join("\n")
    };
    expect!["; In Vulkan, Float64 needs the feature shaderFloat64."].assert_eq(&comments("fadd"));
    expect![[r#"
        ; In Vulkan, Int8 needs the feature shaderInt8.
        ; Int8 is there only through the backend, which keeps the name of each resource as a string that nothing reads."#]].assert_eq(&comments("@name"));
    assert_eq!(comments("ret"), "");
}

#[test]
fn each_capability_of_the_output_has_its_feature() {
    let diff = analyze(&doubling("half")).diff(DiffRequest::default(), &Cancel::default()).unwrap();
    let mut facts = Vec::new();
    for (index, row) in diff.rows.iter().enumerate() {
        if row.text.starts_with("OpCapability") {
            facts.extend(diff.opcode_hover(index).unwrap().facts.into_iter().skip(1));
        }
    }
    expect![[r#"
        In Vulkan, Float16 needs the feature `shaderFloat16` or the extension `VK_AMD_gpu_shader_half_float`.
        In Vulkan, Int8 needs the feature `shaderInt8`.
        Int8 is there only through the backend, which keeps the name of each resource as a string that nothing reads."#]].assert_eq(&facts.join("\n"));
}

#[test]
fn assembly_has_them_unless_it_is_a_kernel() {
    let text = "OpCapability Shader\nOpCapability Float64\nOpExtension \"SPV_KHR_8bit_storage\"\n\
                OpMemoryModel Logical GLSL450\n%real = OpTypeFloat 64\n";
    let vulkan_facts = |text: &str, needle: &str| {
        let hover = analyze(text).hover(text.find(needle).unwrap() as u32 + 1);
        let facts = hover.into_iter().flat_map(|hover| hover.facts);
        String::from_iter(facts.filter(|fact| fact.contains("Vulkan")))
    };
    let float_64 = "In Vulkan, Float64 needs the feature `shaderFloat64`.";
    assert_eq!(vulkan_facts(text, "Float64"), float_64);
    assert_eq!(vulkan_facts(text, "%real"), float_64);
    assert!(vulkan_facts(text, "SPV_KHR").contains("Vulkan 1.2 or the extension `VK_KHR_8bit"));
    assert_eq!(vulkan_facts(&text.replace("Shader", "Kernel"), "Float64"), "");
}
