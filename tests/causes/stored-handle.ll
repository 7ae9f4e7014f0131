target triple = "spirv1.6-unknown-vulkan1.3-compute"

@h = internal addrspace(10) global target("spirv.Sampler") poison
@name = private constant [2 x i8] c"B\00"

define void @main() #0 {
  %b = call target("spirv.Sampler") @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  store volatile target("spirv.Sampler") %b, ptr addrspace(10) @h ; fault
  ret void
}

declare target("spirv.Sampler") @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
