target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel() {
  %s = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 14) ; fault
  ret void
}

declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)
