//! Valid modules of any size.

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Ir,
    Assembly,
}

impl Form {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Ir => "ll",
            Self::Assembly => "spvasm",
        }
    }

    /// What an editor calls it.
    pub fn language_id(self) -> &'static str {
        match self {
            Self::Ir => "llvm",
            Self::Assembly => "spvasm",
        }
    }
}

const IR_HEADER: &str = r#"target triple = "spirv64-unknown-unknown"
%Particle = type { <4 x float>, float }
declare spir_func float @_Z4sqrtf(float)
define spir_func float @twice(float %x) {
  %y = fadd float %x, %x
  ret float %y
}
"#;

/// Kernels of about `lines` lines each, with a branch, a builtin, a call and a GEP in each ten.
pub fn ir(functions: usize, lines: usize) -> String {
    let blocks = lines / 10 - 1;
    let body: String = (0..blocks).map(ir_block).collect();
    let mut text = IR_HEADER.to_owned();
    for number in 0..functions {
        text += &format!(
            "define spir_kernel void @k{number}(ptr addrspace(1) %data, float %scale) {{
{body}b{blocks}:
  br label %done

done:
  %last = getelementptr %Particle, ptr addrspace(1) %data, i64 {number}, i32 1
  store float %scale, ptr addrspace(1) %last, align 4
  ret void
}}

"
        );
    }
    text
}

fn ir_block(n: usize) -> String {
    let next = n + 1;
    format!(
        "b{n}:
  %p{n} = getelementptr inbounds %Particle, ptr addrspace(1) %data, i64 {n}, i32 1
  %v{n} = load float, ptr addrspace(1) %p{n}, align 4
  %r{n} = call spir_func float @_Z4sqrtf(float %v{n})
  %t{n} = call spir_func float @twice(float %r{n})
  %m{n} = fmul float %t{n}, %scale
  store float %m{n}, ptr addrspace(1) %p{n}, align 4
  %c{n} = fcmp olt float %m{n}, 1.0
  br i1 %c{n}, label %b{next}, label %done

"
    )
}

const ASSEMBLY_HEADER: &str = r#"OpCapability Kernel
OpCapability Addresses
OpCapability Linkage
%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
%void = OpTypeVoid
%f32 = OpTypeFloat 32
%u32 = OpTypeInt 32 0
%zero = OpConstant %u32 0
%pointer = OpTypePointer CrossWorkgroup %f32
%signature = OpTypeFunction %void %pointer
"#;

/// Functions of about `lines` lines each, with a load, a builtin and a store in each five.
pub fn assembly(functions: usize, lines: usize) -> String {
    let mut text = ASSEMBLY_HEADER.to_owned();
    for function in 0..functions {
        let body: String = (1..lines / 5).map(|step| assembly_step(function, step)).collect();
        text += &format!(
            "%k{function} = OpFunction %void None %signature
%data{function} = OpFunctionParameter %pointer
%entry{function} = OpLabel
{body}  OpReturn
OpFunctionEnd
"
        );
    }
    text
}

fn assembly_step(function: usize, step: usize) -> String {
    // Ids are unique in the whole module.
    let n = format!("{function}_{step}");
    format!(
        "  %p{n} = OpInBoundsPtrAccessChain %pointer %data{function} %zero
  %v{n} = OpLoad %f32 %p{n} Aligned 4
  %r{n} = OpExtInst %f32 %std sqrt %v{n}
  %m{n} = OpFMul %f32 %r{n} %v{n}
  OpStore %p{n} %m{n}
"
    )
}
