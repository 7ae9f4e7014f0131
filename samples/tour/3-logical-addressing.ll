; A shader's pointers have no addresses. They can only select members.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Light = type { i32, float }
@lights = internal addrspace(10) global [4 x %Light] zeroinitializer

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %power = getelementptr [4 x %Light], ptr addrspace(10) @lights, i32 0, i32 2, i32 1
  store float 1.0, ptr addrspace(10) %power, align 4
  %inside = getelementptr i8, ptr addrspace(10) @lights, i32 22 ; fault
  store i16 1, ptr addrspace(10) %inside, align 2
  ret void
}
