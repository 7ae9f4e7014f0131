target triple = "spirv64-unknown-unknown"

@armed = addrspace(1) global i8 1, align 1
@level = addrspace(1) global i32 40, align 4
@fired = addrspace(1) global i8 0, align 1
@armed_ref = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @armed to ptr addrspace(4)), align 8
@level_ref = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @level to ptr addrspace(4)), align 8 ; fault
@fired_ref = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @fired to ptr addrspace(4)), align 8

define spir_kernel void @trigger() {
entry:
  %a = load i8, ptr addrspace(1) @armed, align 1
  store i8 %a, ptr addrspace(1) @fired, align 1
  ret void
}
