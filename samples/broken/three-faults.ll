; llc stops at the first of these, and names no line.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @total(ptr addrspace(1) %sum, float %x) {
entry:
  %old = atomicrmw fadd ptr addrspace(1) %sum, float %x monotonic ; fault
  ret void
}

define spir_kernel void @mask(ptr addrspace(1) %bits, i32 %m) {
entry:
  %old = atomicrmw nand ptr addrspace(1) %bits, i32 %m monotonic ; fault
  ret void
}

define spir_kernel void @last(ptr addrspace(1) %taps, ptr addrspace(1) %out) {
entry:
  %all = load <5 x float>, ptr addrspace(1) %taps, align 32 ; fault
  %tap = extractelement <5 x float> %all, i32 4
  store float %tap, ptr addrspace(1) %out, align 4
  ret void
}
