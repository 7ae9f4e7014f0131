target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(10) global i32 zeroinitializer
@b = internal addrspace(10) global i32 zeroinitializer
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %a = load i32, ptr addrspace(10) @a
  %b = load i32, ptr addrspace(10) @b
  %r = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b) ; fault
  %first = extractvalue { i32, i1 } %r, 0
  store i32 %first, ptr addrspace(10) @out
  ret void
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
