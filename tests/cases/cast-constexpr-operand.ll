target triple = "spirv64-unknown-unknown"

@bias = addrspace(1) global i32 3, align 4
@limit = addrspace(2) constant i32 90, align 4
@scale = addrspace(1) global i32 7, align 4

define spir_kernel void @adjust(ptr addrspace(1) %out) {
entry:
  %b = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @bias to ptr addrspace(4)), align 4
  %l = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(2) @limit to ptr addrspace(4)), align 4 ; fault
  %s = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @scale to ptr addrspace(4)), align 4
  %t = mul i32 %b, %s
  %r = sub i32 %l, %t
  store i32 %r, ptr addrspace(1) %out, align 4
  ret void
}
