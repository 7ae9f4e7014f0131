target triple = "spirv64-unknown-unknown"

declare spir_func <2 x float> @_Z6vload2mPU3AS1Kf(i64, ptr addrspace(1))
declare spir_func <4 x float> @_Z6vload4mPU3AS1Kc(i64, ptr addrspace(1))
declare spir_func <4 x i32> @_Z6vload4mPU3AS1Ki(i64, ptr addrspace(1))

define spir_kernel void @gather(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, ptr addrspace(1) %out) {
entry:
  %uv = call spir_func <2 x float> @_Z6vload2mPU3AS1Kf(i64 0, ptr addrspace(1) %a)
  %pos = call spir_func <4 x float> @_Z6vload4mPU3AS1Kc(i64 0, ptr addrspace(1) %b) ; fault
  %ids = call spir_func <4 x i32> @_Z6vload4mPU3AS1Ki(i64 0, ptr addrspace(1) %c)
  %u = extractelement <2 x float> %uv, i32 0
  %k = extractelement <4 x i32> %ids, i32 0
  %r = insertelement <4 x float> %pos, float %u, i32 %k
  store <4 x float> %r, ptr addrspace(1) %out, align 16
  ret void
}
