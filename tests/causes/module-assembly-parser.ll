target triple = "spirv64-unknown-unknown"

module asm "nop" ; fault

define spir_kernel void @kernel() {
  ret void
}
