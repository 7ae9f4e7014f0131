target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@a = external hidden addrspace(7) global float ; fault

define void @main() #0 {
  %a = load volatile float, ptr addrspace(7) @a
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }
