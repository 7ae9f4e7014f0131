target triple = "spirv64-unknown-unknown"

define spir_kernel void @mix(ptr addrspace(1) %out, i16 %lane, i32 %salt, i64 %state) {
entry:
  %l = zext i16 %lane to i64
  %w = zext i64 %state to i128 ; fault
  %s = zext i32 %salt to i64
  %sq = mul i128 %w, %w
  %lo = trunc i128 %sq to i64
  %a = add i64 %lo, %l
  %b = xor i64 %a, %s
  store i64 %b, ptr addrspace(1) %out, align 8
  ret void
}
