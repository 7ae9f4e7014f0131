target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global double zeroinitializer
@out = internal addrspace(10) global double zeroinitializer

define void @main() #0 {
  %x = load double, ptr addrspace(10) @x
  %r = call double @llvm.sin.f64(double %x) ; fault
  store double %r, ptr addrspace(10) @out
  ret void
}

declare double @llvm.sin.f64(double)

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
