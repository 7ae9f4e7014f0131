target triple = "spirv64-unknown-unknown"

define spir_kernel void @kernel(ptr addrspace(4) %p, ptr addrspace(1) %out) {
  %r = call ptr addrspace(2) @llvm.spv.generic.cast.to.ptr.explicit.p2(ptr addrspace(4) %p) ; fault
  %v = load i32, ptr addrspace(2) %r
  store i32 %v, ptr addrspace(1) %out
  ret void
}

declare ptr addrspace(2) @llvm.spv.generic.cast.to.ptr.explicit.p2(ptr addrspace(4))
