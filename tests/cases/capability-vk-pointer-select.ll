target triple = "spirv1.6-unknown-vulkan1.3-compute"

@ring = internal addrspace(10) global [4 x i32] zeroinitializer
@turn = internal addrspace(10) global i32 0

define void @main() #0 {
entry:
  %t = load i32, ptr addrspace(10) @turn
  %odd = icmp ne i32 %t, 0
  %i = select i1 %odd, i32 1, i32 3
  %p = getelementptr [4 x i32], ptr addrspace(10) @ring, i32 0, i32 %i
  %q = getelementptr [4 x i32], ptr addrspace(10) @ring, i32 0, i32 %t
  %from = select i1 %odd, ptr addrspace(10) %p, ptr addrspace(10) %q ; fault
  %v = load i32, ptr addrspace(10) %from
  %w = select i1 %odd, i32 %v, i32 7
  store i32 %w, ptr addrspace(10) @turn
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
