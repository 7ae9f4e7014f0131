use spirv_lens_base::Symptom;
use spirv_lens_spirv::asm::Inst;
use spirv_lens_spirv::{Op, grammar};

use crate::Finding;
use crate::asm::edits::{add_extension, delete};
use crate::asm::{Context, Rule};

pub static RULE: Rule = Rule { instruction: Some(check), ..Rule::new("capability/environment") };

/// The capabilities of SPIR-V 1.0 and 1.1 that no version of Vulkan has.
const NOT_IN_VULKAN: &str = "Addresses Linkage Kernel Vector16 Float16Buffer ImageBasic \
    ImageReadWrite ImageMipmap Pipes Groups DeviceEnqueue LiteralSampler AtomicStorage ImageRect \
    SampledRect GenericPointer SubgroupDispatch NamedBarrier PipeStorage";

/// Each version of OpenCL, with the capabilities that came with it.
const IN_OPENCL: [(&str, &str); 3] = [
    (
        "1.2",
        "Addresses Float16Buffer Int16 Int8 Int64 Kernel Linkage Vector16 ImageBasic Float64 \
         Float16 LiteralSampler Sampled1D Image1D SampledBuffer ImageBuffer",
    ),
    ("2.0", "DeviceEnqueue GenericPointer Groups Pipes ImageReadWrite"),
    ("2.2", "SubgroupDispatch PipeStorage"),
];

fn check(context: &Context, declaration: Inst) -> Option<Finding> {
    let name = declaration.enumerant(0).filter(|_| declaration.is(Op::Capability))?;
    let environment = &context.declared.environment;
    let extensions = &grammar::capabilities().named(name)?.needs.extensions;
    let is_brought = extensions.iter().any(|&each| context.declared.extensions.contains(each));
    if is_brought || allows(environment, name) {
        return None;
    }
    let message = format!("the environment {environment} does not have the capability {name}");
    let finding = RULE
        .error_on(declaration, declaration.operands().first()?, message)
        .with_symptom(Symptom::Capability(name.to_owned()));
    Some(match extensions.first() {
        Some(extension) => finding.guess(
            format!("Add OpExtension \"{extension}\""),
            add_extension(context.module, extension),
        ),
        None => finding.guess("Remove it", vec![delete(declaration)]),
    })
}

fn allows(environment: &str, capability: &str) -> bool {
    let is_in = |list: &str| list.split(' ').any(|name| name == capability);
    // spirv-val does not look at the capabilities for these.
    if matches!(environment, "vulkan1.1spv1.4" | "opencl3.0") {
        return true;
    }
    if environment.starts_with("vulkan") {
        return !is_in(NOT_IN_VULKAN);
    }
    let Some(version) = environment.strip_prefix("opencl") else { return true };
    if version.ends_with("embedded") && capability == "Int64" {
        return false;
    }
    // What comes with an extension is left to `capability/missing-extension`.
    let has_extension =
        grammar::capabilities().named(capability).is_none_or(|it| !it.needs.extensions.is_empty());
    has_extension || IN_OPENCL.iter().any(|&(since, list)| since <= version && is_in(list))
}
