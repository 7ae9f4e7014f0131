; RUN: llc -O0 --spirv-ext=+SPV_KHR_bfloat16 %s -o - -filetype=obj | spirv-val --target-env vulkan1.3
target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@a = external hidden addrspace(7) global bfloat, !spirv.Decorations !0 ; fault

define void @main() #0 {
  %a = load volatile bfloat, ptr addrspace(7) @a
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }

!0 = !{!1}
!1 = !{i32 30, i32 0}
