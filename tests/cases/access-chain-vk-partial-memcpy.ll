target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(10) global [4 x i32] zeroinitializer
@b = internal addrspace(10) global [4 x i32] zeroinitializer
@c = internal addrspace(10) global [4 x i32] zeroinitializer
@d = internal addrspace(10) global [4 x i32] zeroinitializer

define void @main() #0 {
entry:
  call void @llvm.memcpy.p10.p10.i32(ptr addrspace(10) @b, ptr addrspace(10) @a, i32 16, i1 false)
  call void @llvm.memcpy.p10.p10.i32(ptr addrspace(10) @c, ptr addrspace(10) @b, i32 8, i1 false) ; fault
  call void @llvm.memcpy.p10.p10.i32(ptr addrspace(10) @d, ptr addrspace(10) @c, i32 16, i1 false)
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
