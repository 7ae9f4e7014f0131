//! Valid modules of any size, and texts of extreme shapes.

/// Kernels of about `lines` lines each, with a branch, a builtin, a call and a GEP in each ten.
pub fn ir(functions: usize, lines: usize) -> String {
    let header = "target triple = \"spirv64-unknown-unknown\"\n%Particle = type { <4 x float>, float }\ndeclare spir_func float @_Z4sqrtf(float)\n\
                  define spir_func float @twice(float %x) {\n  %y = fadd float %x, %x\n  ret float %y\n}\n";
    let block = |n: usize| {
        format!(
            "b{n}:\n  %p{n} = getelementptr inbounds %Particle, ptr addrspace(1) %data, i64 {n}, i32 1\n  %v{n} = load float, ptr addrspace(1) %p{n}, align 4\n  \
             %r{n} = call spir_func float @_Z4sqrtf(float %v{n})\n  %t{n} = call spir_func float @twice(float %r{n})\n  %m{n} = fmul float %t{n}, %scale\n  \
             store float %m{n}, ptr addrspace(1) %p{n}, align 4\n  %c{n} = fcmp olt float %m{n}, 1.0\n  br i1 %c{n}, label %b{}, label %done\n\n",
            n + 1
        )
    };
    let blocks = lines / 10 - 1;
    let body: String = (0..blocks).map(block).collect();
    let kernel = |number: usize| {
        format!(
            "define spir_kernel void @k{number}(ptr addrspace(1) %data, float %scale) {{\n{body}b{blocks}:\n  br label %done\n\ndone:\n  \
             %last = getelementptr %Particle, ptr addrspace(1) %data, i64 {number}, i32 1\n  store float %scale, ptr addrspace(1) %last, align 4\n  ret void\n}}\n\n"
        )
    };
    [header.to_owned()].into_iter().chain((0..functions).map(kernel)).collect()
}

pub fn assembly(functions: usize, lines: usize) -> String {
    let header = "OpCapability Kernel\nOpCapability Addresses\nOpCapability Linkage\n%std = OpExtInstImport \"OpenCL.std\"\nOpMemoryModel Physical64 OpenCL\n\
                  %void = OpTypeVoid\n%f32 = OpTypeFloat 32\n%u32 = OpTypeInt 32 0\n%zero = OpConstant %u32 0\n%pointer = OpTypePointer CrossWorkgroup %f32\n\
                  %signature = OpTypeFunction %void %pointer\n";
    let function = |f: usize| {
        let step = |n: usize| {
            format!(
                "  %p{f}_{n} = OpInBoundsPtrAccessChain %pointer %data{f} %zero\n  %v{f}_{n} = OpLoad %f32 %p{f}_{n} Aligned 4\n  \
                 %r{f}_{n} = OpExtInst %f32 %std sqrt %v{f}_{n}\n  %m{f}_{n} = OpFMul %f32 %r{f}_{n} %v{f}_{n}\n  OpStore %p{f}_{n} %m{f}_{n}\n"
            )
        };
        let body: String = (1..lines / 5).map(step).collect();
        format!(
            "%k{f} = OpFunction %void None %signature\n%data{f} = OpFunctionParameter %pointer\n%entry{f} = OpLabel\n{body}  OpReturn\nOpFunctionEnd\n"
        )
    };
    [header.to_owned()].into_iter().chain((0..functions).map(function)).collect()
}

/// What it is at scale 1, the name of its file, and its text at a scale.
type Extreme = (&'static str, &'static str, fn(usize) -> String);

pub const EXTREMES: [Extreme; 8] = [
    ("100,000 lines", "a.ll", |scale| ir(1000 * scale, 100)),
    ("one function of 10,000 lines", "a.ll", |scale| ir(1, 10_000 * scale)),
    ("one line of 100,000 numbers", "a.ll", |scale| {
        format!(
            "@a = addrspace(1) global [{} x i32] [i32 0{}]",
            100_000 * scale + 1,
            ", i32 7".repeat(100_000 * scale)
        )
    }),
    ("1,000 undefined names", "a.ll", |scale| {
        ir(1, 10_000 * scale).replace("float %t", "float %missing")
    }),
    ("1,000 syntax errors", "a.ll", |scale| ir(110 * scale, 100).replace("fmul float", "fmul ,")),
    ("1,000 errors on one line", "a.ll", |scale| {
        ir(1, 10_000 * scale).replace("float %t", "float %missing").replace('\n', " ")
    }),
    ("assembly, one function of 10,000 lines", "a.spvasm", |scale| assembly(1, 10_000 * scale)),
    ("assembly, 1,000 undefined ids", "a.spvasm", |scale| {
        assembly(50 * scale, 100).replace("sqrt %v", "sqrt %missing")
    }),
];
