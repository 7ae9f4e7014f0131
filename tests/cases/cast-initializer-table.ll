target triple = "spirv64-unknown-unknown"

@low = addrspace(1) global i8 1, align 1
@high = addrspace(1) global i8 9, align 1
@fixed = addrspace(2) constant i8 4, align 1
@first = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @low to ptr addrspace(4)), align 8
@second = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(2) @fixed to ptr addrspace(4)), align 8 ; fault
@third = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @high to ptr addrspace(4)), align 8

define spir_kernel void @pick(ptr addrspace(1) %out) {
entry:
  %p = load ptr addrspace(4), ptr addrspace(1) @first, align 8
  %q = load ptr addrspace(4), ptr addrspace(1) @third, align 8
  %a = load i8, ptr addrspace(4) %p, align 1
  %b = load i8, ptr addrspace(4) %q, align 1
  %s = add i8 %a, %b
  store i8 %s, ptr addrspace(1) %out, align 1
  ret void
}
