target triple = "spirv64-unknown-unknown"

@step = addrspace(2) constant i32 3, align 4
@launches = global i32 0, align 4 ; fault
@last = addrspace(1) global i32 0, align 4

define internal spir_func void @record(i32 %n) {
  store i32 %n, ptr @launches, align 4
  ret void
}

define spir_kernel void @launch() {
entry:
  %s = load i32, ptr addrspace(2) @step, align 4
  call spir_func void @record(i32 %s)
  %n = load i32, ptr @launches, align 4
  store i32 %n, ptr addrspace(1) @last, align 4
  ret void
}
