target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global i64 zeroinitializer
@out = internal addrspace(10) global i64 zeroinitializer

define void @main() #0 {
  %x = load i64, ptr addrspace(10) @x
  %r = call i64 @llvm.ctpop.i64(i64 %x) ; fault
  store i64 %r, ptr addrspace(10) @out
  ret void
}

declare i64 @llvm.ctpop.i64(i64)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
