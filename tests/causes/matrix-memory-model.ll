; RUN: llc -O0 --spirv-ext=+SPV_KHR_cooperative_matrix %s -o - -filetype=obj | spirv-val --target-env vulkan1.3
target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  %a = alloca target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 0) ; fault
  %v = load volatile target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 0), ptr %a
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
