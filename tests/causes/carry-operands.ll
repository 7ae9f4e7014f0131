target triple = "spirv64-unknown-unknown"

%pair = type { i32, i32 }

define spir_kernel void @kernel(i32 %x, i64 %y) {
  %r = alloca %pair
  call spir_func void @__spirv_IAddCarry(ptr sret(%pair) %r, i32 %x, i64 %y) ; fault
  ret void
}

declare spir_func void @__spirv_IAddCarry(ptr, i32, i64)
