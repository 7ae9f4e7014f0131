target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@a = internal addrspace(3) global i32 undef

define void @main() #0 {
  store i32 1, ptr addrspace(3) @a ; fault
  ret void
}

attributes #0 = { "hlsl.shader"="pixel" }
