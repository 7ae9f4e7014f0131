target triple = "spirv64-unknown-unknown"

define spir_kernel void @taps(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c, ptr addrspace(1) %out) {
entry:
  %v3 = load <3 x float>, ptr addrspace(1) %a, align 16
  %v5 = load <5 x float>, ptr addrspace(1) %b, align 32 ; fault
  %v8 = load <8 x float>, ptr addrspace(1) %c, align 32
  %x = extractelement <3 x float> %v3, i32 2
  %y = extractelement <5 x float> %v5, i32 4
  %z = extractelement <8 x float> %v8, i32 7
  %s = fadd float %x, %y
  %t = fadd float %s, %z
  store float %t, ptr addrspace(1) %out, align 4
  ret void
}
