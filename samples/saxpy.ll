; An OpenCL kernel: y[i] = a * x[i] + y[i].
target triple = "spirv64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @saxpy(float %a, ptr addrspace(1) %x, ptr addrspace(1) %y, i64 %n) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %body, label %done

body:
  %px = getelementptr inbounds float, ptr addrspace(1) %x, i64 %i
  %py = getelementptr inbounds float, ptr addrspace(1) %y, i64 %i
  %vx = load float, ptr addrspace(1) %px, align 4
  %vy = load float, ptr addrspace(1) %py, align 4
  %scaled = fmul float %a, %vx
  %sum = fadd float %scaled, %vy
  store float %sum, ptr addrspace(1) %py, align 4
  br label %done

done:
  ret void
}
