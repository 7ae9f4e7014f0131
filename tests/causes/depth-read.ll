; RUN: llc -O0 %s -o - -filetype=obj | spirv-val --target-env opencl2.2
target triple = "spirv64v1.2-unknown-unknown"

define spir_kernel void @kernel(target("spirv.Image", void, 1, 1, 0, 0, 0, 0, 0) %i, ptr addrspace(1) %out) {
  %r = call spir_func <4 x float> @_Z11read_imagef20ocl_image2d_depth_roDv2_i(target("spirv.Image", void, 1, 1, 0, 0, 0, 0, 0) %i, <2 x i32> zeroinitializer) ; fault
  store <4 x float> %r, ptr addrspace(1) %out
  ret void
}

declare spir_func <4 x float> @_Z11read_imagef20ocl_image2d_depth_roDv2_i(target("spirv.Image", void, 1, 1, 0, 0, 0, 0, 0), <2 x i32>)
