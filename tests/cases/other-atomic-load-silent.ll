target triple = "spirv64-unknown-unknown"

define spir_kernel void @consume(ptr addrspace(1) %cfg, ptr addrspace(1) %ready, ptr addrspace(1) %data, ptr addrspace(1) %out) {
entry:
  %k = load i32, ptr addrspace(1) %cfg, align 4
  %r = load atomic i32, ptr addrspace(1) %ready acquire, align 4 ; fault
  %v = load i32, ptr addrspace(1) %data, align 4
  %s = mul i32 %v, %r
  %t = add i32 %s, %k
  store i32 %t, ptr addrspace(1) %out, align 4
  ret void
}
