target triple = "spirv1.6-unknown-vulkan1.3-compute"

define void @main() #0 {
  %a = alloca i32
  %r = atomicrmw add ptr %a, i32 1 syncscope("device") monotonic ; fault
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
