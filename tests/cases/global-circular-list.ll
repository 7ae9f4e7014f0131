target triple = "spirv64-unknown-unknown"

%Node = type { ptr addrspace(1), i32 }
@tail = addrspace(1) global %Node { ptr addrspace(1) null, i32 1 }, align 8
@ring = addrspace(1) global %Node { ptr addrspace(1) @ring, i32 2 }, align 8 ; fault
@spare = addrspace(1) global %Node { ptr addrspace(1) null, i32 3 }, align 8

define spir_kernel void @weight(ptr addrspace(1) %out) {
entry:
  %p = getelementptr %Node, ptr addrspace(1) @ring, i64 0, i32 1
  %v = load i32, ptr addrspace(1) %p, align 8
  store i32 %v, ptr addrspace(1) %out, align 4
  ret void
}
