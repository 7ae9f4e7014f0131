; llc says only: cannot select: %8:pid(p0) = G_ADDRSPACE_CAST %1:pid(p0)
target triple = "spirv64-unknown-unknown"

define spir_kernel void @copy(ptr addrspace(1) %to, ptr addrspace(2) %table) {
entry:
  %from = addrspacecast ptr addrspace(2) %table to ptr addrspace(4) ; fault
  %value = load float, ptr addrspace(4) %from, align 4
  store float %value, ptr addrspace(1) %to, align 4
  ret void
}
