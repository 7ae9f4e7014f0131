; Every kind of name, in every place where one can be written.
target triple = "spirv64-unknown-unknown"

$k = comdat any
$"a table" = comdat any
$group = comdat largest

%0 = type { i32, %1 }
%1 = type { float }
%Pair = type { i32, ptr }
%"class.a::b" = type { %Pair }
%same = type { i8 }

@0 = private constant i32 1
@1 = private constant ptr @0
@"a table" = global [2 x ptr] [ptr blockaddress(@jumps, %2), ptr blockaddress(@jumps, %"last one")], comdat
@member = global %"class.a::b" zeroinitializer, comdat($group), !associated !0
@other = alias %"class.a::b", ptr @member
@llvm.compiler.used = appending global [1 x ptr] [ptr @member], section "llvm.metadata"

declare void @takes(ptr byval(%Pair) %0, ptr sret(%0), i32 %named) #1
declare i32 @llvm.ctlz.i32(i32, i1 immarg)

define weak_odr spir_kernel void @k(ptr %same, i32) #0 comdat !dbg !4 {
  %2 = load %same, ptr %same, !dbg !7
    #dbg_value(ptr %same, !6, !DIExpression(), !7)
    #dbg_value(!DIArgList(i32 %0), !6, !DIExpression(DW_OP_LLVM_arg, 0), !7)
  call i32 @llvm.ctlz.i32(i32 %0, i1 false), !dbg !7
  %4 = call i32 @llvm.cttz.i32(i32 %3, i1 false) #7, !dbg !7
  %"x y" = getelementptr %0, ptr @1, i32 %4, i32 1
  ret void
}

define i32 @jumps(ptr %to, i32 %0) {
  indirectbr ptr %to, [label %2, label %"last one"]
2:
  %3 = phi i32 [ %0, %1 ], [ %5, %4 ]
  br label %4
  add i32 %3, 1
  switch i32 %5, label %2 [ i32 0, label %"last one" ]
"last one":
  ret i32 %0
}

@twice = global %Pair zeroinitializer
define i32 @ordered(i32 %x) {
entry:
  %a = load i32, ptr @twice
  %b = load i32, ptr @twice
  %c = add i32 %x, %a
  %d = add i32 %x, %b
  br label %exit
again:
  br label %exit
exit:
  ret i32 %d
  uselistorder i32 %x, { 1, 0 }
}
uselistorder ptr @twice, { 1, 0 }
uselistorder_bb @ordered, %exit, { 1, 0 }

attributes #0 = { nounwind }
attributes #1 = { cold }

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!3}
!notes = !{!0, !8}

!0 = !{ptr @0}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "k", file: !2, type: !5, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DISubroutineType(types: !{null})
!6 = !DILocalVariable(name: "v", scope: !4)
!7 = !DILocation(line: 1, scope: !4)
!8 = distinct !{!8, %Pair zeroinitializer}
