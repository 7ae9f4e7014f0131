target triple = "spirv1.6-unknown-vulkan1.3-compute"

%S = type { i32, i32 }

define void @main() #0 {
  %a = alloca target("spirv.Layout", %S, 8, 0, 4) ; fault
  %v = load volatile target("spirv.Layout", %S, 8, 0, 4), ptr %a
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
