; Each address space is a storage class. Three of them can be cast to Generic.
target triple = "spirv64-unknown-unknown"

@tile = internal addrspace(3) global i32 poison

define spir_func void @clear(ptr addrspace(4) %any) {
entry:
  store i32 0, ptr addrspace(4) %any, align 4
  ret void
}

define spir_kernel void @both(ptr addrspace(1) %buffer) {
entry:
  %global = addrspacecast ptr addrspace(1) %buffer to ptr addrspace(4)
  call spir_func void @clear(ptr addrspace(4) %global)
  %local = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  call spir_func void @clear(ptr addrspace(4) %local)
  ret void
}
