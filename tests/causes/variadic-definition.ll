target triple = "spirv64-unknown-unknown"

define spir_func void @f(i32 %x, ...) { ; fault
  ret void
}

define spir_kernel void @kernel() {
  ret void
}
