target triple = "spirv1.6-unknown-vulkan1.3-compute"

@shared = internal addrspace(3) global i32 poison
@seed = internal addrspace(10) global i32 2

define internal spir_func i32 @twice(ptr %self) noinline {
  %v = load i32, ptr %self
  %r = shl i32 %v, 1
  ret i32 %r
}

define void @main() #0 {
entry:
  %local = alloca i32
  %s = load i32, ptr addrspace(10) @seed
  store i32 %s, ptr %local
  %a = call spir_func i32 @twice(ptr %local)
  %b = call spir_func i32 @twice(ptr addrspacecast (ptr addrspace(3) @shared to ptr)) ; fault
  store i32 %b, ptr %local
  %c = call spir_func i32 @twice(ptr %local)
  %sum = add i32 %a, %c
  store i32 %sum, ptr addrspace(3) @shared
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
