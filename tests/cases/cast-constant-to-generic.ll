target triple = "spirv64-unknown-unknown"

define spir_kernel void @weigh(ptr addrspace(1) %out, ptr addrspace(3) %scratch, ptr addrspace(2) %weights) {
entry:
  %o = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %w = addrspacecast ptr addrspace(2) %weights to ptr addrspace(4) ; fault
  %s = addrspacecast ptr addrspace(3) %scratch to ptr addrspace(4)
  %a = load float, ptr addrspace(4) %w, align 4
  %b = load float, ptr addrspace(4) %s, align 4
  %m = fmul float %a, %b
  store float %m, ptr addrspace(4) %o, align 4
  ret void
}
