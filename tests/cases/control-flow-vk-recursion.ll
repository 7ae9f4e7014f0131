target triple = "spirv1.6-unknown-vulkan1.3-compute"

@node = internal addrspace(10) global i32 9

define internal spir_func i32 @parent(i32 %n) {
  %r = lshr i32 %n, 1
  ret i32 %r
}

define internal spir_func i32 @depth(i32 %n) {
entry:
  %root = icmp eq i32 %n, 0
  br i1 %root, label %done, label %climb
climb:
  %p = call spir_func i32 @parent(i32 %n)
  %d = call spir_func i32 @depth(i32 %p) ; fault
  %e = add i32 %d, 1
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ %e, %climb ]
  ret i32 %r
}

define void @main() #0 {
  %n = load i32, ptr addrspace(10) @node
  %d = call spir_func i32 @depth(i32 %n)
  store i32 %d, ptr addrspace(10) @node
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
