target triple = "spirv1.6-unknown-vulkan1.3-compute"

@lo = internal addrspace(10) global i32 4096
@hi = internal addrspace(10) global i32 1

define void @main() #0 {
entry:
  %l = load i32, ptr addrspace(10) @lo
  %h = load i32, ptr addrspace(10) @hi
  %l64 = zext i32 %l to i64
  %h64 = zext i32 %h to i64
  %up = shl i64 %h64, 32
  %addr = or i64 %up, %l64
  %p = inttoptr i64 %addr to ptr addrspace(1) ; fault
  %tag = trunc i64 %addr to i32
  store i32 %tag, ptr addrspace(1) %p, align 4
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
