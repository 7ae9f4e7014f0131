target triple = "spirv1.6-unknown-vulkan1.3-compute"

@gid = external hidden addrspace(7) global <3 x i32>, !spirv.Decorations !0
@key = internal addrspace(10) global i32 0

define void @main() #0 {
entry:
  %py = getelementptr i8, ptr addrspace(7) @gid, i32 4
  %pm = getelementptr i8, ptr addrspace(7) @gid, i32 6 ; fault
  %pz = getelementptr i8, ptr addrspace(7) @gid, i32 8
  %y = load i32, ptr addrspace(7) %py, align 4
  %m = load i32, ptr addrspace(7) %pm, align 2
  %z = load i32, ptr addrspace(7) %pz, align 4
  %ym = add i32 %y, %m
  %all = add i32 %ym, %z
  store i32 %all, ptr addrspace(10) @key
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
!0 = !{!1}
!1 = !{i32 11, i32 28}
