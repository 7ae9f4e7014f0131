; `ptr` says nothing of what it points to, and every SPIR-V pointer has to.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @bits(ptr addrspace(1) %data, ptr addrspace(1) %unused) {
entry:
  %x = load float, ptr addrspace(1) %data, align 4
  %n = fptosi float %x to i32
  store i32 %n, ptr addrspace(1) %data, align 4
  ret void
}
