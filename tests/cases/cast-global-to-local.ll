target triple = "spirv64-unknown-unknown"

@tile = internal addrspace(3) global [16 x i32] undef, align 4

define spir_kernel void @stage(ptr addrspace(1) %src, ptr addrspace(1) %dst) {
entry:
  %gdst = addrspacecast ptr addrspace(1) %dst to ptr addrspace(4)
  %gtile = addrspacecast ptr addrspace(3) @tile to ptr addrspace(4)
  %view = addrspacecast ptr addrspace(1) %src to ptr addrspace(3) ; fault
  %back = addrspacecast ptr addrspace(4) %gdst to ptr addrspace(1)
  %v = load i32, ptr addrspace(3) %view, align 4
  store i32 %v, ptr addrspace(4) %gtile, align 4
  store i32 %v, ptr addrspace(1) %back, align 4
  ret void
}
