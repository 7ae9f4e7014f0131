; Accesses whose fixes have to mind what is attached to them.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@grid = internal addrspace(10) global [4 x [4 x float]] zeroinitializer
@real = internal addrspace(10) global float 1.0
@word = internal addrspace(10) global i32 0
@byte = internal addrspace(10) global i8 0

define void @main() #0 {
  %1 = load i32, ptr addrspace(10) @real, align 4, !range !0
  %2 = load atomic i32, ptr addrspace(10) @word acquire, align 4, !range !0, !invariant.group !1
  %3 = getelementptr inbounds float, ptr addrspace(10) @grid, i32 9
  store i32 %1, ptr addrspace(10) %3
  %4 = getelementptr float, ptr addrspace(10) @grid, i32 %2
  store float 1.0, ptr addrspace(10) %4
  store float 2.0, ptr addrspace(10) getelementptr (i8, ptr addrspace(10) @grid, i32 20)
  store i1 true, ptr addrspace(10) @byte
  %5 = addrspacecast ptr addrspace(10) @word to ptr addrspace(4)
  store atomic i32 %2, ptr addrspace(4) %5 release, align 4
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }

!0 = !{i32 0, i32 100}
!1 = !{}
