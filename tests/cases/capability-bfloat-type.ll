target triple = "spirv64-unknown-unknown"

define spir_kernel void @narrow(ptr addrspace(1) %h, ptr addrspace(1) %b, ptr addrspace(1) %f, float %x, double %d) {
entry:
  %as_half = fptrunc float %x to half
  %as_brain = fptrunc float %x to bfloat ; fault
  %as_float = fptrunc double %d to float
  store half %as_half, ptr addrspace(1) %h, align 2
  store bfloat %as_brain, ptr addrspace(1) %b, align 2
  store float %as_float, ptr addrspace(1) %f, align 4
  ret void
}
