target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInGlobalLinearId = external addrspace(7) constant i64, align 8

define spir_kernel void @label(ptr addrspace(1) %base, ptr addrspace(1) %out) {
entry:
  %gb = addrspacecast ptr addrspace(1) %base to ptr addrspace(4)
  %gi = addrspacecast ptr addrspace(7) @__spirv_BuiltInGlobalLinearId to ptr addrspace(4) ; fault
  %go = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %b = load i64, ptr addrspace(4) %gb, align 8
  %i = load i64, ptr addrspace(4) %gi, align 8
  %s = add i64 %b, %i
  store i64 %s, ptr addrspace(4) %go, align 8
  ret void
}
