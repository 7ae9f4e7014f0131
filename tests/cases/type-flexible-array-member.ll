target triple = "spirv64-unknown-unknown"

%Header = type { i32, [2 x i16] }
%Packet = type { i32, [0 x i32] } ; fault
%Footer = type { [4 x i8], i32 }

define spir_kernel void @unpack(ptr addrspace(1) %h, ptr addrspace(1) %p, ptr addrspace(1) %f, i64 %i) {
entry:
  %hp = getelementptr %Header, ptr addrspace(1) %h, i64 0, i32 1, i64 1
  %pp = getelementptr %Packet, ptr addrspace(1) %p, i64 0, i32 1, i64 %i
  %fp = getelementptr %Footer, ptr addrspace(1) %f, i64 0, i32 1
  %v = load i32, ptr addrspace(1) %pp, align 4
  store i16 0, ptr addrspace(1) %hp, align 2
  store i32 %v, ptr addrspace(1) %fp, align 4
  ret void
}
