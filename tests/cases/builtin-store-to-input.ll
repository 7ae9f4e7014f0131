target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInGlobalOffset = external addrspace(7) global <3 x i64>, align 32
@saved = addrspace(1) global <3 x i64> zeroinitializer, align 32
@shifted = addrspace(1) global <3 x i64> zeroinitializer, align 32

define spir_kernel void @rebase(ptr addrspace(1) %out) {
entry:
  %o = load <3 x i64>, ptr addrspace(7) @__spirv_BuiltInGlobalOffset, align 32
  %n = add <3 x i64> %o, <i64 16, i64 0, i64 0>
  store <3 x i64> %o, ptr addrspace(1) @saved, align 32
  store <3 x i64> %n, ptr addrspace(7) @__spirv_BuiltInGlobalOffset, align 32 ; fault
  store <3 x i64> %n, ptr addrspace(1) %out, align 32
  ret void
}
