target triple = "spirv1.6-unknown-vulkan1.3-compute"

@pc = internal addrspace(10) global i32 0

define void @main() #0 {
entry:
  %start = load i32, ptr addrspace(10) @pc
  %idle = icmp eq i32 %start, 0
  br i1 %idle, label %halt, label %resume
resume:
  %warm = icmp ugt i32 %start, 8
  br i1 %warm, label %decode, label %fetch ; fault
fetch:
  %a = load i32, ptr addrspace(10) @pc
  %b = add i32 %a, 3
  store i32 %b, ptr addrspace(10) @pc
  br label %decode
decode:
  %c = load i32, ptr addrspace(10) @pc
  %more = icmp ult i32 %c, 100
  br i1 %more, label %fetch, label %halt
halt:
  ret void
}

attributes #0 = { "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" }
