target triple = "spirv1.6-unknown-vulkan1.3-pixel"

@out = internal addrspace(10) global i32 zeroinitializer

define void @main() #0 {
  %r = call i32 @llvm.spv.subgroup.local.invocation.id() ; fault
  store i32 %r, ptr addrspace(10) @out
  ret void
}

declare i32 @llvm.spv.subgroup.local.invocation.id()

attributes #0 = { "hlsl.shader"="pixel" }
