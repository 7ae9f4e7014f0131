target triple = "spirv64-unknown-unknown"

define spir_kernel void @step(ptr addrspace(1) %out, i32 %a, i32 %b) {
entry:
  %up = icmp ult i32 %a, %b
  br i1 %up, label %grow, label %join
grow:
  %sum = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  br label %join
join:
  %base = phi i32 [ %a, %entry ], [ %b, %grow ]
  %res = phi { i32, i1 } [ zeroinitializer, %entry ], [ %sum, %grow ] ; fault
  %bias = phi i32 [ 1, %entry ], [ 2, %grow ]
  %v = extractvalue { i32, i1 } %res, 0
  %w = add i32 %v, %base
  %x = mul i32 %w, %bias
  store i32 %x, ptr addrspace(1) %out, align 4
  ret void
}
