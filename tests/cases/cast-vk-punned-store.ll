target triple = "spirv1.6-unknown-vulkan1.3-compute"

%Stats = type { i32, i32 }
@stats = internal addrspace(10) global %Stats zeroinitializer
@gain = internal addrspace(10) global float 1.5
@ticks = internal addrspace(10) global i32 0

define void @main() #0 {
entry:
  %g = load float, ptr addrspace(10) @gain
  %h = fmul float %g, 2.0
  %bits = bitcast float %h to i32
  store i32 %bits, ptr addrspace(10) @ticks
  store float %h, ptr addrspace(10) @stats ; fault
  store float %h, ptr addrspace(10) @gain
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
