target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(float %x, ptr addrspace(1) %out) {
  %r = call { float, i32 } @llvm.frexp.f32.i32(float %x) ; fault
  %a = extractvalue { float, i32 } %r, 1
  store i32 %a, ptr addrspace(1) %out
  ret void
}

declare { float, i32 } @llvm.frexp.f32.i32(float)
