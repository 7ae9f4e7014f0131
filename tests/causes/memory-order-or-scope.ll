target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel() {
  call spir_func void @_Z18work_group_barrierj12memory_scope(i32 1, i32 9) ; fault
  ret void
}

declare spir_func void @_Z18work_group_barrierj12memory_scope(i32, i32)
