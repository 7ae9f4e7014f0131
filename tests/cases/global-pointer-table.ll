target triple = "spirv64-unknown-unknown"

@even = addrspace(1) global i32 0, align 4
@odd = addrspace(1) global i32 1, align 4
@sizes = addrspace(1) global [2 x i32] [i32 4, i32 4], align 4
@banks = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @even, ptr addrspace(1) @odd], align 8 ; fault
@spares = addrspace(1) global [2 x ptr addrspace(1)] zeroinitializer, align 8
@active = addrspace(1) global ptr addrspace(1) @even, align 8

define spir_kernel void @swap() {
entry:
  %v = load i32, ptr addrspace(1) @even, align 4
  store i32 %v, ptr addrspace(1) @odd, align 4
  ret void
}
