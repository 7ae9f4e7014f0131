use expect_test::expect;

use crate::support::check;

// control-flow/block

#[test]
fn a_block_ends_before_the_next_label() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %sum = OpFAdd %f32 %x %x
        ;^^^^^^^^^^^^^^^^^^^^^^^ error[control-flow/block]: the block `%entry` ends here without a terminator, such as `OpBranch` or `OpReturn`
        %next = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_block_ends_before_the_function_does() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        ;^^^^^^^^^^^^^^^ error[control-flow/block]: the block `%entry` ends here without a terminator, such as `OpBranch` or `OpReturn`
        OpFunctionEnd
    "#]]);
}

#[test]
fn code_after_a_terminator_needs_a_label() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpUnreachable
        %sum = OpFAdd %f32 %x %x
        ;      ^^^^^^ error[control-flow/block]: the block before has ended, so this needs an `OpLabel` before it
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_function_needs_its_end() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpReturn
        ;^^^^^^^ error[control-flow/block]: the function ends here without `OpFunctionEnd`
    "#]]);
}

#[test]
fn a_misspelled_terminator_is_only_an_unknown_word() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpRetrun
        ;^^^^^^^ warning[syntax/unknown-word]: `OpRetrun` is no opcode that is known here; did you mean `OpReturn`?
        ;= guess: Change to OpReturn
        ;=   - OpRetrun
        ;=   + OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_line_marker_may_follow_a_terminator() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranch %next
        OpNoLine
        %next = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}

// control-flow/dominance

#[test]
fn a_value_of_another_function_cannot_be_used() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %other = OpFunction %void None %fn
        %start = OpLabel
        %sum = OpFAdd %f32 %x %x
        ;--- related: defined here
        OpReturn
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFNegate %f32 %sum
        ;                   ^^^^ error[control-flow/dominance]: `%sum` belongs to another function
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_value_is_defined_before_its_use() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFNegate %f32 %sum
        ;                   ^^^^ error[control-flow/dominance]: `%sum` is used before its definition
        %sum = OpFAdd %f32 %x %x
        ;--- related: defined here
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_value_is_defined_on_every_path_to_its_use() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %flag = OpUndef %bool
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranchConditional %flag %then %join
        %then = OpLabel
        %sum = OpFAdd %f32 %x %x
        ;--- related: defined here
        OpBranch %join
        %join = OpLabel
        %r = OpFNegate %f32 %sum
        ;                   ^^^^ error[control-flow/dominance]: `%sum` is defined in `%then`, which does not run on every path to here
        ;                   = note: join the values of the paths with an `OpPhi`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_phi_joins_the_values_of_the_paths() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %flag = OpUndef %bool
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranchConditional %flag %then %join
        %then = OpLabel
        %sum = OpFAdd %f32 %x %x
        OpBranch %join
        %join = OpLabel
        %r = OpPhi %f32 %sum %then %x %entry
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_phi_takes_each_value_from_a_block_that_has_it() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %flag = OpUndef %bool
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranchConditional %flag %then %join
        %then = OpLabel
        %sum = OpFAdd %f32 %x %x
        ;--- related: defined here
        OpBranch %join
        %join = OpLabel
        %r = OpPhi %f32 %x %then %sum %entry
        ;                        ^^^^ error[control-flow/dominance]: `%sum` is defined in `%then`, which does not run on every path to here
        ;                        = note: join the values of the paths with an `OpPhi`
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_phi_may_name_a_later_value() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %bool = OpTypeBool
        %f32 = OpTypeFloat 32
        %flag = OpUndef %bool
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranch %loop
        %loop = OpLabel
        %r = OpPhi %f32 %x %entry %next %loop
        %next = OpFNegate %f32 %r
        OpBranchConditional %flag %loop %done
        %done = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_block_that_never_runs_may_use_any_earlier_value() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %sum = OpFAdd %f32 %x %x
        OpReturn
        %dead = OpLabel
        %r = OpFNegate %f32 %sum
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn debug_information_may_name_a_later_value() {
    check(expect![[r#"
        %notes = OpExtInstImport "NonSemantic.Notes"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %note = OpExtInst %void %notes 1 %sum
        %sum = OpFAdd %f32 %x %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_broken_branch_silences_the_rule() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f32 = OpTypeFloat 32
        %x = OpUndef %f32
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranch
        ;       ^ error[syntax/parse]: expected an id for Target Label before the end of the instruction
        %next = OpLabel
        %r = OpFNegate %f32 %sum
        %sum = OpFAdd %f32 %x %x
        OpReturn
        OpFunctionEnd
    "#]]);
}

// control-flow/recursion

#[test]
fn vulkan_forbids_a_function_to_call_itself() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.3
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFunctionCall %void %main
        ;                         ^^^^^ error[control-flow/recursion]: this call makes `%main` recursive (`%main` → `%main`), which Vulkan forbids
        ;                         = note: rewrite it as a loop
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn the_call_that_closes_a_cycle_is_blamed() {
    check(expect![[r#"
        ; RUN: spirv-val --target-env vulkan1.3
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %helper = OpFunction %void None %fn
        %start = OpLabel
        %there = OpFunctionCall %void %main
        OpReturn
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %back = OpFunctionCall %void %helper
        ;                            ^^^^^^^ error[control-flow/recursion]: this call makes `%helper` recursive (`%helper` → `%main` → `%helper`), which Vulkan forbids
        ;                            = note: rewrite it as a loop
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn recursion_is_quiet_outside_vulkan() {
    check(expect![[r#"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        %r = OpFunctionCall %void %main
        OpReturn
        OpFunctionEnd
    "#]]);
}

#[test]
fn a_branch_that_leaves_a_loop_needs_no_merge() {
    check(expect![[r#"
        OpCapability Shader
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %u32 = OpTypeInt 32 0
        %bool = OpTypeBool
        %c = OpUndef %bool
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpBranch %head
        %head = OpLabel
        OpLoopMerge %done %next None
        OpBranch %body
        %body = OpLabel
        OpBranchConditional %c %done %next
        %next = OpLabel
        OpBranch %head
        %done = OpLabel
        OpReturn
        OpFunctionEnd
    "#]]);
}
