; llc dies of a segmentation fault.
target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Counters = type { i32, i32 }

@counters = internal addrspace(10) global %Counters zeroinitializer
@weight = internal addrspace(10) global float 0.25

define void @main() #0 {
entry:
  %w = load float, ptr addrspace(10) @weight
  store float %w, ptr addrspace(10) @counters ; fault
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
