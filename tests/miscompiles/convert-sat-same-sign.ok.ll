; The twin of convert-sat-same-sign.ll: similar work, compiled correctly.
target triple = "spirv64-unknown-unknown"

declare spir_func i16 @_Z18convert_ushort_sati(i32)

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr addrspace(1) %pa
  %r = call spir_func i16 @_Z18convert_ushort_sati(i32 %a)
  store i16 %r, ptr addrspace(1) %out
  ret void
}
