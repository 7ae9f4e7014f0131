target triple = "spirv1.6-unknown-vulkan1.3-compute"

@a = internal addrspace(10) global float zeroinitializer
@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %a = load float, ptr addrspace(10) @a
  %r = call i32 @llvm.fptosi.sat.i32.f32(float %a) ; fault
  store i32 %r, ptr addrspace(10) @out
  ret void
}

declare i32 @llvm.fptosi.sat.i32.f32(float)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
