target triple = "spirv64-unknown-unknown"

define spir_func i32 @negate(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define spir_func i32 @apply(ptr %op, i32 %x) {
entry:
  %a = call spir_func i32 @negate(i32 %x)
  %b = call spir_func i32 %op(i32 %a) ; fault
  %c = call spir_func i32 @negate(i32 %b)
  ret i32 %c
}
