target triple = "spirv64-unknown-unknown"

@g = addrspace(1) global i32 0
@s = private addrspace(1) constant [2 x i8] c"a\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) }] [{ ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) } { ptr addrspace(1) @g, ptr addrspace(1) @s, ptr addrspace(1) @s, i32 1, ptr addrspace(1) null }], section "llvm.metadata" ; fault

define spir_kernel void @kernel() {
  ret void
}
