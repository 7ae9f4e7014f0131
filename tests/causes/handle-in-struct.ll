target triple = "spirv1.6-unknown-vulkan1.3-compute"

%S = type { target("spirv.Sampler") }

define void @main() #0 {
  %a = alloca %S ; fault
  %v = load volatile %S, ptr %a
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
