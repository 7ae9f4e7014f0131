target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z12get_group_idj(i32)
declare spir_func i64 @_Z12get_local_idv()
declare spir_func i32 @_Z12get_work_dimv()

define spir_kernel void @where(ptr addrspace(1) %out) {
entry:
  %g = call spir_func i64 @_Z12get_group_idj(i32 0)
  %l = call spir_func i64 @_Z12get_local_idv() ; fault
  %d = call spir_func i32 @_Z12get_work_dimv()
  %i = add i64 %g, %l
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %d, ptr addrspace(1) %p, align 4
  ret void
}
