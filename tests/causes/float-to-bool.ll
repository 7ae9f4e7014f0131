target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %r = fptoui float %x to i1 ; fault
  %z = zext i1 %r to i32
  store i32 %z, ptr addrspace(1) %out
  ret void
}
