target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(10) global i32 zeroinitializer
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %a = load i32, ptr addrspace(10) @a
  %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false) ; fault
  store i32 %r, ptr addrspace(10) @out
  ret void
}

declare i32 @llvm.ctlz.i32(i32, i1)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
