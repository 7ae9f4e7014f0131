target triple = "spirv64-unknown-unknown"

@__spirv_BuiltInNumWorkgroups = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>, align 32

define spir_kernel void @extent(ptr addrspace(1) %out, ptr addrspace(1) %pad) {
entry:
  %groups = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInNumWorkgroups, align 32
  %size = load <6 x i32>, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize, align 32 ; fault
  %extra = load <4 x i32>, ptr addrspace(1) %pad, align 16
  %gy = extractelement <3 x i64> %groups, i32 1
  %sy = extractelement <6 x i32> %size, i32 2
  %ey = extractelement <4 x i32> %extra, i32 1
  %n = add i32 %sy, %ey
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %gy
  store i32 %n, ptr addrspace(1) %p, align 4
  ret void
}
