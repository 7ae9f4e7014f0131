; In a shader, each branch has to say where its arms meet again.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@level = internal addrspace(10) global i32 0

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %old = load i32, ptr addrspace(10) @level, align 4
  %high = icmp ugt i32 %old, 9
  br i1 %high, label %halve, label %done

halve:
  %half = lshr i32 %old, 1
  br label %done

done:
  %new = phi i32 [ %old, %entry ], [ %half, %halve ]
  store i32 %new, ptr addrspace(10) @level, align 4
  ret void
}
