target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(<8 x i32> %x, ptr addrspace(1) %out) {
  %c = icmp eq <8 x i32> %x, zeroinitializer
  %r = bitcast <8 x i1> %c to i8 ; fault
  store i8 %r, ptr addrspace(1) %out
  ret void
}
