; ctlz of an odd width counts the added bits.
; llc -O0. Input: a = i32 1.
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %pa, ptr addrspace(1) %pb, ptr addrspace(1) %pc, ptr addrspace(1) %out) {
entry:
  %a = load i32, ptr addrspace(1) %pa
  %m = and i32 %a, 16777215
  %x = trunc i32 %m to i24
  %z = call i24 @llvm.ctlz.i24(i24 %x, i1 false) ; fault
  %r = zext i24 %z to i32
  store i32 %r, ptr addrspace(1) %out
  ret void
}
