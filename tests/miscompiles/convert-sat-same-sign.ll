; convert_T_sat between integers of the same signedness uses the opcode that changes it (int to short: OpSatConvertUToS).
; llc -O0. Input: a = i32 -5.
target triple = "spirv64-unknown-unknown"

declare spir_func i16 @_Z17convert_short_sati(i32)

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr addrspace(1) %pa
  %r = call spir_func i16 @_Z17convert_short_sati(i32 %a) ; fault
  store i16 %r, ptr addrspace(1) %out
  ret void
}
