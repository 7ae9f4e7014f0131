target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Rec = type { i32, i32, i32, i32 }
@rec = internal addrspace(10) global %Rec { i32 1, i32 2, i32 3, i32 4 }
@total = internal addrspace(10) global i32 0

define void @main() #0 {
entry:
  %p8 = getelementptr i8, ptr addrspace(10) @rec, i32 8
  %pm = getelementptr i8, ptr addrspace(10) @rec, i32 6 ; fault
  %p12 = getelementptr i8, ptr addrspace(10) @rec, i32 12
  %a = load i32, ptr addrspace(10) %p8, align 4
  %b = load i32, ptr addrspace(10) %pm, align 2
  %c = load i32, ptr addrspace(10) %p12, align 4
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  store i32 %abc, ptr addrspace(10) @total
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
