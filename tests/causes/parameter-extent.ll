target triple = "spirv1.6-unknown-vulkan1.3-compute"

define internal spir_func void @set(ptr dereferenceable(4) %p) { ; fault
  store i32 1, ptr %p
  ret void
}

define void @main() #0 {
  %a = alloca i32
  call spir_func void @set(ptr %a)
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
