target triple = "spirv64-unknown-unknown"

@busy = addrspace(1) global i8 0, align 1
@abi_tag = addrspace(2) constant i8 3, align 1
@build_tag = addrspace(2) constant i8 22, align 1
@busy_ref = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @busy to ptr addrspace(4)), align 8
@llvm.compiler.used = appending addrspace(1) global [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(2) @abi_tag to ptr addrspace(4))], section "llvm.metadata"
@llvm.used = appending addrspace(1) global [1 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr addrspace(2) @build_tag to ptr addrspace(4))], section "llvm.metadata" ; fault

define spir_kernel void @reset() {
entry:
  store i8 0, ptr addrspace(1) @busy, align 1
  ret void
}
