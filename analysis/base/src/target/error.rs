/// A value that is refused, with its text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error(
        "`{0}` is not a SPIR-V triple; try spirv64, spirv32 or spirv1.6-unknown-vulkan1.3-compute"
    )]
    Triple(String),
    #[error("`{0}` is not an optimisation level; use 0, 1, 2 or 3")]
    OptLevel(String),
    #[error(
        "`{0}` is not an extension; write +SPV_KHR_name to enable one, \
         -SPV_KHR_name to disable it, or all"
    )]
    Extension(String),
    #[error("`{0}` is not a target environment; try spv1.6, vulkan1.3, opencl2.2 or opencl3.0")]
    Environment(String),
}
