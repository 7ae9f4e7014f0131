target triple = "spirv64-unknown-unknown"

define spir_kernel void @tally(ptr addrspace(1) %count, ptr addrspace(1) %sum, ptr addrspace(1) %peak, float %x) {
entry:
  %n = atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  %y = fadd float %x, 1.0
  %s = atomicrmw fadd ptr addrspace(1) %sum, float %y monotonic ; fault
  %m = atomicrmw umax ptr addrspace(1) %peak, i32 %n monotonic
  ret void
}
