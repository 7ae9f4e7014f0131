target triple = "spirv-unknown-vulkan1.3-compute"

define spir_kernel void @kernel() { ; fault
  ret void
}
