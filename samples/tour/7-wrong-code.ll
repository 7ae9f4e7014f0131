; Valid SPIR-V can still compute the wrong thing. clang makes this of `*out = (float)-(a < b)`.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @mask(ptr addrspace(1) %out, i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  %mask = sitofp i1 %less to float ; fault
  store float %mask, ptr addrspace(1) %out, align 4
  ret void
}
