target triple = "spirv64-unknown-unknown"

%Size = type { i32, i32 }
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare %Size @_Z29__spirv_SpecConstantCompositeii(i32, i32)

define spir_kernel void @tune(ptr addrspace(1) %size, ptr addrspace(1) %step, ptr addrspace(1) %flip) {
entry:
  %w = call i32 @_Z20__spirv_SpecConstantii(i32 0, i32 640)
  %h = call i32 @_Z20__spirv_SpecConstantii(i32 1, i32 480)
  %s = call %Size @_Z29__spirv_SpecConstantCompositeii(i32 %w, i32 %h)
  %v = call <2 x i32> @_Z29__spirv_SpecConstantCompositeii(i32 %w, i32 %w) ; fault
  %f = call %Size @_Z29__spirv_SpecConstantCompositeii(i32 %h, i32 %w)
  store %Size %s, ptr addrspace(1) %size, align 4
  store <2 x i32> %v, ptr addrspace(1) %step, align 8
  store %Size %f, ptr addrspace(1) %flip, align 4
  ret void
}
