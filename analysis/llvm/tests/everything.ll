; One of each thing that the language reference describes. llvm-as accepts it.
source_filename = "everything.c"
target datalayout = "e-i64:64"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"

%pair = type { i32, %"quoted name" }
%"quoted name" = type <{ i8, [2 x <4 x half>] }>
%hidden = type opaque
$group = comdat any

@0 = private unnamed_addr addrspace(2) constant [3 x i8] c"a\0A\00", align 1
@table = dso_local thread_local(initialexec) global { ptr, i64 } { ptr @all, i64 ptrtoint (ptr @all to i64) }, section "data", comdat($group), !note !0
@outside = external global %hidden
@inside = global ptr addrspace(2) getelementptr inbounds ([3 x i8], ptr addrspace(2) @0, i64 0, i64 1)
@ones = global <4 x i32> splat (i32 1)
@floats = global { float, double, half, bfloat, fp128 } { float 1.5e0, double 0x7FF0000000000000, half 0xH3C00, bfloat 0xR3F80, fp128 0xL00000000000000000000000000000000 }
@other = alias { ptr, i64 }, ptr @table

declare i32 @printf(ptr noalias captures(none), ...) nounwind
declare void @image(target("spirv.Image", float, 1, 0, 0, 0, 0, 0, 0), ptr byval(%pair) align 4)
declare i32 @personality(...)

define i32 @typed(i32 addrspace(1)* %old, i8** %0) {
  %2 = load i32, i32 addrspace(1)* %old
  ret i32 %2
}

define internal fastcc range(i32 0, 9) i32 @all(i32 %a, ptr %p, <4 x float> %v, %pair %s) #0 personality ptr @personality !dbg !3 {
entry:
  %slot = alloca inalloca %pair, i32 2, align 8
    #dbg_value(i32 %a, !5, !DIExpression(DW_OP_deref), !6)
  %sum = add nuw nsw i32 %a, -1, !dbg !6
  %less = icmp samesign ult i32 %sum, 4
  %lanes = fcmp fast olt <4 x float> %v, zeroinitializer
  %neg = fneg <4 x float> %v
  %wide = zext nneg i32 %a to i64
  %frozen = freeze i32 poison
  %member = getelementptr inbounds nuw %pair, ptr %p,
                                       i64 %wide, i32 1
  %many = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 1>
  %seen = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  store i32 %seen, ptr %p, align 4, !nontemporal !0
  fence seq_cst
  %both = cmpxchg weak ptr %p, i32 0, i32 1 acq_rel monotonic, align 4
  %old = atomicrmw usub_sat ptr %p, i32 1 monotonic
  %lane = extractelement <4 x float> %v, i32 0
  %more = insertelement <4 x float> %v, float %lane, i64 1
  %half = shufflevector <4 x float> %v, <4 x float> poison, <2 x i32> <i32 0, i32 poison>
  %deep = extractvalue %pair %s, 1, 1, 0
  %same = insertvalue %pair %s, i32 1, 0
  %pick = select i1 %less, ptr %p, ptr null
  %next = va_arg ptr %p, double
  %count = tail call i32 (ptr, ...) @printf(ptr noundef %p, i32 1) #0 [ "bundle"(i32 %a) ]
  call void asm sideeffect "nop", "~{memory}"()
  switch i32 %a, label %"the end" [
    i32 0, label %try
    i32 1, label %jump
  ]
jump:
  indirectbr ptr blockaddress(@all, %try), [label %try]
try:
  %got = invoke i32 (ptr, ...) @printf(ptr %p)
          to label %"the end" unwind label %catch
catch:
  %thrown = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %thrown
"the end":
  %result = phi i32 [ 0, %entry ], [ %got, %try ]
  ret i32 %result
}

attributes #0 = { nounwind memory(argmem: readwrite) "key"="value" }

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!7}
!0 = !{i32 1}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "everything.c", directory: "/")
!3 = distinct !DISubprogram(name: "all", unit: !1, type: !4, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "a", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
!7 = !{i32 2, !"Debug Info Version", i32 3}
