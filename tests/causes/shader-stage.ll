target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() "hlsl.shader"="geometry" { ; fault
  ret void
}
