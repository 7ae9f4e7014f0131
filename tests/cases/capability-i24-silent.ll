target triple = "spirv64-unknown-unknown"

define spir_kernel void @paint(ptr addrspace(1) %alpha, ptr addrspace(1) %rgb, ptr addrspace(1) %depth) {
entry:
  store i8 127, ptr addrspace(1) %alpha, align 1
  store i24 66051, ptr addrspace(1) %rgb, align 1 ; fault
  store i16 300, ptr addrspace(1) %depth, align 2
  %next = getelementptr i16, ptr addrspace(1) %depth, i64 1
  store i16 301, ptr addrspace(1) %next, align 2
  ret void
}
