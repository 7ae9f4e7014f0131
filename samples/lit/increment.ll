; RUN: llc -verify-machineinstrs -O0 -mtriple=spirv64 %s -o - | FileCheck %s
; RUN: %if spirv-tools %{ llc -O0 -mtriple=spirv64 %s -o - -filetype=obj | spirv-val %}

; CHECK-DAG: %[[#Word:]] = OpTypeInt 32 0
; CHECK-DAG: %[[#One:]] = OpConstant %[[#Word]] 1{{$}}

; CHECK: %[[#N:]] = OpFunctionParameter %[[#Word]]
; CHECK: %[[#Next:]] = OpIAdd %[[#Word]] %[[#N]] %[[#One]]
; CHECK-NEXT: OpStore %[[#]] %[[#Next]]
define spir_kernel void @increment(i32 %n, ptr addrspace(1) %out) {
  %next = add i32 %n, 1
  store i32 %next, ptr addrspace(1) %out
  ret void
}
