; RUN: llc -O0 --spirv-ext=+SPV_INTEL_inline_assembly %s -o - -filetype=obj | spirv-val --target-env spv1.6
target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel() {
  callbr void asm "", "!i"() to label %a [label %b] ; fault
a:
  ret void
b:
  ret void
}
