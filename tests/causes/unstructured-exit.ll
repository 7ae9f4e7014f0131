target triple = "spirv1.6-unknown-vulkan1.3-compute"

@x = internal addrspace(10) global i32 zeroinitializer
@out = internal addrspace(10) global i32 0

define void @main() #0 {
  %x = load i32, ptr addrspace(10) @x
  %is0 = icmp eq i32 %x, 0
  %is1 = icmp eq i32 %x, 1
  %is2 = icmp eq i32 %x, 2
  br i1 %is0, label %case0, label %test1
test1:
  br i1 %is1, label %case1, label %test2
test2:
  br i1 %is2, label %case2, label %end ; fault
case0:
  store i32 0, ptr addrspace(10) @out
  br label %case1
case1:
  store i32 1, ptr addrspace(10) @out
  br label %case2
case2:
  store i32 2, ptr addrspace(10) @out
  br label %end
end:
  ret void
}

attributes #0 = { "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" }
