//! Each accessor, with exact values. Those of constants are what LLVM 22 and 23 print back.

use spirv_lens_base::Span;
use spirv_lens_llvm::view::*;
use spirv_lens_llvm::{ItemId, LocalId, Module, Name, Opcode, Ordering, Type};

const EVERYTHING: &str = include_str!("everything.ll");

fn parse(text: &str) -> Module {
    let module = Module::parse(text);
    assert_eq!(module.errors().collect::<Vec<_>>(), [], "{text}");
    module
}

fn global<'a>(module: &'a Module, name: &str) -> ItemView<'a> {
    module.view(module.find_global(&Name::parse(name)).unwrap())
}

/// The instruction of `@all` that has `text` in it.
fn instruction<'a>(module: &'a Module, text: &str) -> OperationView<'a> {
    let view = global(module, "all");
    let mut instructions = view.item.function().unwrap().instructions().iter();
    view.instruction(instructions.find(|each| view.item.text[each.span].contains(text)).unwrap())
}

/// What `read` makes of a statement that stands alone in a function.
fn of_statement<T>(statement: &str, read: impl Fn(OperationView) -> T) -> T {
    let module = parse(&format!("define void @all() {{\n  {statement}\n  ret void\n}}"));
    read(instruction(&module, ""))
}

/// What `read` makes of a constant, which is written with its type.
fn of_constant<T>(constant: &str, read: impl Fn(Option<Constant>) -> T) -> T {
    let module = parse(&format!("@g = global {constant}\n%int = type i16"));
    let view = global(&module, "g");
    read(view.constant(view.item.global().unwrap().initializer.as_ref().unwrap()))
}

fn integer(constant: &str) -> Integer {
    of_constant(constant, |decoded| match decoded {
        Some(Constant::Integer(integer)) => integer,
        _ => panic!("{constant}"),
    })
}

fn float_bits(constant: &str) -> Option<u128> {
    of_constant(constant, |decoded| match decoded {
        Some(Constant::Float(float)) => Some(float.bits),
        _ => None,
    })
}

fn text_at(view: OperationView, span: Option<Span>) -> String {
    view.item.item.text[span.unwrap()].to_owned()
}

#[test]
fn flags() {
    use OperationFlags as F;
    for (statement, expected) in [
        ("add i8 1, 2", F::empty()),
        ("%x = add nuw nsw i8 1, 2", F::NO_UNSIGNED_WRAP | F::NO_SIGNED_WRAP),
        ("%nsw = sdiv exact i8 1, 2", F::EXACT),
        ("or ; nuw\n disjoint i8 1, 2", F::DISJOINT),
        ("zext nneg i8 1 to i16", F::NON_NEGATIVE),
        ("icmp samesign eq i8 1, 2", F::SAME_SIGN),
        ("getelementptr nusw i8, ptr null", F::NO_UNSIGNED_SIGNED_WRAP),
        ("getelementptr inbounds i8, ptr null", F::INBOUNDS | F::NO_UNSIGNED_SIGNED_WRAP),
        ("load atomic volatile i8, ptr null acquire, align 1", F::ATOMIC | F::VOLATILE),
        ("cmpxchg weak ptr null, i8 0, i8 1 acquire acquire", F::WEAK),
        ("alloca inalloca i8", F::IN_ALLOCA),
        ("fneg nnan float 1.0", F::NO_NANS),
        ("fneg ninf float 1.0", F::NO_INFINITIES),
        ("fneg nsz float 1.0", F::NO_SIGNED_ZEROS),
        ("fneg arcp float 1.0", F::ALLOW_RECIPROCAL),
        ("fneg contract float 1.0", F::ALLOW_CONTRACTION),
        ("fneg afn float 1.0", F::APPROXIMATE_FUNCTIONS),
        ("fneg reassoc float 1.0", F::ALLOW_REASSOCIATION),
        ("fneg nnan ninf nsz arcp contract afn reassoc float 1.0", F::FAST),
        ("%x = tail call fast float @f()", F::FAST),
    ] {
        assert_eq!(of_statement(statement, |view| view.flags()), expected, "{statement}");
    }
}

#[test]
fn predicates() {
    let both = |view: OperationView| (view.integer_predicate(), view.float_predicate());
    let module = parse(EVERYTHING);
    assert_eq!(both(instruction(&module, "icmp")), (Some(IntegerPredicate::UnsignedLess), None));
    assert_eq!(both(instruction(&module, "fcmp")), (None, Some(FloatPredicate::OrderedLess)));
    let unordered = of_statement("fcmp ult float 1.0, 2.0", both);
    assert_eq!(unordered, (None, Some(FloatPredicate::UnorderedLess)));
}

#[test]
fn atomics() {
    let module = parse(EVERYTHING);
    let atomicity = |text| instruction(&module, text).atomicity();
    let expected =
        |scope, ordering, failure_ordering| Some(Atomicity { scope, ordering, failure_ordering });
    let agent = SyncScope::Target("agent".into());
    assert_eq!(atomicity("load atomic"), expected(agent, Ordering::Acquire, None));
    assert_eq!(
        atomicity("cmpxchg"),
        expected(SyncScope::System, Ordering::AcquireRelease, Some(Ordering::Monotonic))
    );
    assert_eq!(atomicity("store"), None);
    assert_eq!(
        of_statement("fence syncscope(\"singlethread\") release", |view| view.atomicity()),
        expected(SyncScope::SingleThread, Ordering::Release, None)
    );
    let operation = |text| instruction(&module, text).atomic_operation();
    assert_eq!(operation("atomicrmw"), Some(AtomicOperation::USubSat));
    assert_eq!(operation("add nuw"), None);
}

#[test]
fn alignments() {
    let module = parse(EVERYTHING);
    let alignments = ["alloca", "load", "store", "cmpxchg", "atomicrmw"]
        .map(|text| instruction(&module, text).alignment());
    assert_eq!(alignments, [Some(8), Some(4), Some(4), Some(4), None]);
    assert_eq!(of_statement("alloca i8\n  alloca i8, align 2", |view| view.alignment()), None);
}

#[test]
fn operands_by_role() {
    let module = parse(EVERYTHING);
    let function = global(&module, "all").item.function().unwrap();
    let name = |block: LocalId| function.local(block).name.bare();
    let operation = |text| instruction(&module, text).operation;
    assert_eq!(operation("extractvalue").aggregate_indices().unwrap(), [1, 1, 0]);
    let switch = operation("switch");
    assert_eq!(name(switch.switch_default().unwrap()), "the end");
    let cases: Vec<_> =
        switch.switch_cases().map(|(case, to)| (case.integer(), name(to))).collect();
    assert_eq!(cases, [(Some(0), "try".into()), (Some(1), "jump".into())]);
    let inputs: Vec<_> =
        operation("phi").phi_inputs().map(|(value, from)| (value.integer(), name(from))).collect();
    assert_eq!(inputs, [(Some(0), "entry".into()), (None, "try".into())]);
}

#[test]
fn shuffle_masks() {
    for (mask, expected) in [
        ("<i32 3, i32 poison>", [Some(3), None]),
        ("zeroinitializer", [Some(0), Some(0)]),
        ("splat (i32 1)", [Some(1), Some(1)]),
        ("undef", [None, None]),
    ] {
        let statement = format!("shufflevector <2 x i8> undef, <2 x i8> undef, <2 x i32> {mask}");
        let lanes: Vec<_> =
            of_statement(&statement, |view| view.operation.shuffle_mask().unwrap().collect());
        assert_eq!(lanes, expected);
    }
}

#[test]
fn integers() {
    for (constant, expected) in [
        ("i1 true", -1),
        ("i1 false", 0),
        ("i8 300", 44),
        ("i8 -128", -128),
        ("%int 65535", -1),
        ("i32 u0xFF", 255),
        ("i32 s0x0FF", -1),
        ("i32 s0x5", -3),
        ("i32 s0x0", 0),
        ("i128 18446744073709551615", u64::MAX.into()),
        ("i128 -170141183460469231731687303715884105728", i128::MIN),
    ] {
        assert_eq!(integer(constant).signed(), Some(expected), "{constant}");
    }
    assert_eq!(integer("i7 -1").unsigned(), Some(127));
    assert_eq!(integer("i130 -2").words(), [u64::MAX - 1, u64::MAX, 3]);
    assert_eq!(integer("i192 340282366920938463463374607431768211457").words(), [1, 0, 1]);
    assert_eq!(integer("i192 s0x20000000000000001").words(), [1, u64::MAX - 1, u64::MAX]);
    assert_eq!(integer("i129 0").signed(), None);
}

#[test]
fn floats() {
    for (constant, expected) in [
        ("float 1.5e0", 0x3FC0_0000),
        ("float -0.0", 0x8000_0000),
        ("float 0.e1", 0),
        ("half 1.5", 0x3E00),
        ("bfloat +1.0", 0x3F80),
        ("double 0.1", 0x3FB9_9999_9999_999A),
        ("double 0x1", 1),
        ("half 0x3FF8000000000000", 0x3E00),
        ("float 0x36A0000000000000", 1),
        ("float 0xFFF0000000000000", 0xFF80_0000),
        ("float 0x7FF8000020000000", 0x7FC0_0001),
        ("float 0xFFF0000020000000", 0xFF80_0001),
        ("half 0x7FF4000000000000", 0x7D00),
        ("half 0xH3C00", 0x3C00),
        ("bfloat 0xR3F80", 0x3F80),
        ("x86_fp80 0xK3FFF8000000000000000", 0x3FFF_8000_0000_0000_0000),
        ("fp128 0xL00000000000000013FFF000000000000", 0x3FFF << 112 | 1),
        ("ppc_fp128 0xM3FF00000000000000000000000000001", 1 << 64 | 0x3FF0 << 48),
    ] {
        assert_eq!(float_bits(constant), Some(expected), "{constant}");
    }
}

#[test]
fn floats_as_llvm_23_spells_them() {
    for (constant, expected) in [
        ("float 0.1", 0x3DCC_CCCD),
        ("half 0.1", 0x2E66),
        ("fp128 0.1", 0x3FFB_9999_9999_9999_9999_9999_9999_999A),
        ("ppc_fp128 0.1", 0xBC59_9999_9999_999A_3FB9_9999_9999_999A),
        ("x86_fp80 -1.0", 0xBFFF_8000_0000_0000_0000),
        ("float f0x3F800001", 0x3F80_0001),
        ("float 0x1.0p-32", 0x2F80_0000),
        ("float -0xfff.fffp5", 0xC7FF_FFFF),
        ("double -inf", 0xFFF0 << 48),
        ("half -qnan", 0xFE00),
        ("float +nan(0x5)", 0x7FC0_0005),
        ("float +snan(0x1)", 0x7F80_0001),
    ] {
        assert_eq!(float_bits(constant), Some(expected), "{constant}");
    }
}

#[test]
fn a_literal_of_another_type_has_no_value() {
    for constant in
        ["float 0xH3C00", "half 0xH13C00", "float 1", "float c\"a\"", "i32 1.5", "ptr 1", "i8 0x1"]
    {
        assert!(of_constant(constant, |decoded| decoded.is_none()), "{constant}");
    }
}

#[test]
fn other_constants() {
    macro_rules! assert_decodes {
        ($text:expr, $pattern:pat $(if $guard:expr)?) => {
            assert!(of_constant($text, |decoded| matches!(decoded, Some($pattern) $(if $guard)?)))
        };
    }
    assert_decodes!("i8 undef", Constant::Undef);
    assert_decodes!("i8 poison", Constant::Poison);
    assert_decodes!("ptr null", Constant::Null);
    assert_decodes!("token none", Constant::NoToken);
    assert_decodes!("ptr zeroinitializer", Constant::Zero);
    assert_decodes!(r#"[5 x i8] c"a\FF\\\z""#, Constant::Bytes(bytes) if bytes == b"a\xFF\\\\z");
    assert_decodes!("<2 x i8> splat (i8 3)", Constant::Splat(lane) if lane.integer() == Some(3));
    assert_decodes!("[2 x i8] [i8 1, i8 2]", Constant::Aggregate([_, _]));
    assert_decodes!("ptr @g", Constant::Global(name) if *name == Name::text("g"));
    assert_decodes!("ptr no_cfi @g", Constant::NoCfi(_));
    assert_decodes!("ptr dso_local_equivalent @g", Constant::DsoLocalEquivalent(_));
    assert_decodes!("ptr ptrauth (ptr @g, i32 0)", Constant::PtrAuth([_, _]));
    assert_decodes!("ptr blockaddress(@f, %1)", Constant::BlockAddress(address)
        if address.block == Name::Number(1));
}

#[test]
fn constant_expressions() {
    of_constant("ptr getelementptr nuw inrange(-8, 16) ([2 x i8], ptr @g, i64 1)", |decoded| {
        let Some(Constant::Expression(view)) = decoded else { panic!() };
        assert_eq!(view.flags(), OperationFlags::NO_UNSIGNED_WRAP);
        assert_eq!(view.in_range(), Some(-8..16));
        assert_eq!(text_at(view, view.element_type_span()), "[2 x i8]");
    });
}

#[test]
fn inline_assembly() {
    let read = |view: OperationView| view.item.inline_assembly(&view.operation.operands[0]);
    let expected = InlineAssembly {
        text: "a\nb".into(),
        constraints: "r".into(),
        has_side_effects: true,
        can_unwind: true,
        ..InlineAssembly::default()
    };
    let assembly = of_statement(r#"call void asm sideeffect unwind "a\0Ab", "r"(i8 1)"#, read);
    assert_eq!(assembly, Some(expected));
    let barrier = of_statement(r#"call void asm "","~{memory}"()"#, read);
    assert!(barrier.unwrap().is_compiler_barrier());
    assert_eq!(of_statement("call void @asm()", read), None);
}

#[test]
fn attributes_of_a_function() {
    let module = parse(EVERYTHING);
    let all = global(&module, "all").function_attributes().unwrap();
    assert_eq!(all.function.linkage(), Linkage::Internal);
    assert_eq!(all.function.calling_convention(), CallingConvention::Fast);
    assert_eq!(all.function.text("key"), Some("value"));
    assert!(all.function.has("nounwind") && all.function.has("personality"));
    let memory = LabelledWord { label: Some("argmem".into()), word: "readwrite".into() };
    assert_eq!(all.function.argument("memory"), Some(&Argument::Words(vec![memory])));
    let range = all.result.range().unwrap();
    assert_eq!([range.start.signed(), range.end.signed()], [Some(0), Some(9)]);

    let image = global(&module, "image").function_attributes().unwrap();
    assert_eq!(image.function.linkage(), Linkage::External);
    assert_eq!(image.parameters[0], Attributes::default());
    assert_eq!(image.parameters[1].ty("byval"), Some(&Type::named(Name::text("pair"))));
    assert_eq!(image.parameters[1].alignment(), Some(4));
}

#[test]
fn calling_conventions() {
    for (written, expected) in [
        ("", CallingConvention::C),
        ("spir_func", CallingConvention::SpirFunction),
        ("cc 76", CallingConvention::SpirKernel),
        ("cc10", CallingConvention::Numbered(10)),
        ("amdgpu_kernel", CallingConvention::Named("amdgpu_kernel".into())),
    ] {
        let module = parse(&format!("declare !a !0 {written} align 2 ptr @f() align 8"));
        let attributes = global(&module, "f").function_attributes().unwrap();
        assert_eq!(attributes.function.calling_convention(), expected);
        assert_eq!(attributes.function.alignment(), Some(8));
        assert_eq!(attributes.result.alignment(), Some(2));
    }
}

#[test]
fn attributes_of_a_call() {
    let statement = "%x = musttail call nnan spir_func nofpclass(nan inf) float @f(ptr \
                     dereferenceable(8) initializes((0, 4), (6, 8)) null, metadata i8 1) cold #9";
    of_statement(statement, |view| {
        assert_eq!(view.tail_call(), Some(TailCall::MustTail));
        let call = view.call_attributes().unwrap();
        assert_eq!(call.function.calling_convention(), CallingConvention::SpirFunction);
        assert!(call.function.has("cold"));
        let words = ["nan", "inf"].map(|word| LabelledWord { label: None, word: word.into() });
        assert_eq!(call.result.argument("nofpclass"), Some(&Argument::Words(words.into())));
        assert_eq!(call.parameters[0].integer("dereferenceable"), Some(8));
        let initialized = Argument::ByteRanges(vec![0..4, 6..8]);
        assert_eq!(call.parameters[0].argument("initializes"), Some(&initialized));
    });
    let module = parse(EVERYTHING);
    let view = instruction(&module, "tail call");
    assert_eq!(view.call_attributes().unwrap().function.text("key"), Some("value"));
    let bundle = Bundle { tag: "bundle".into(), operands: &view.operation.operands[3..] };
    assert_eq!(view.bundles().unwrap(), [bundle]);
}

#[test]
fn attributes_of_a_variable() {
    let module = parse(EVERYTHING);
    let attributes = |name| global(&module, name).global_attributes().unwrap();
    assert_eq!(attributes("0").linkage(), Linkage::Private);
    assert_eq!(attributes("0").alignment(), Some(1));
    assert_eq!(attributes("outside").alignment(), None);
    assert_eq!(attributes("other").linkage(), Linkage::External);
    let table = attributes("table");
    assert_eq!(table.argument("section"), Some(&Argument::Text("data".into())));
    assert_eq!(table.argument("comdat"), Some(&Argument::Comdat(Name::text("group"))));
}

#[test]
fn debug_info() {
    let module = parse(EVERYTHING);
    let view = global(&module, "all");
    let function = view.item.function().unwrap();
    let attached = view.attachment(&function.attachments[0]).unwrap();
    let subprogram = view.debug_node(&attached).unwrap();
    assert_eq!(subprogram.kind, DebugKind::Subprogram);
    assert_eq!(subprogram.text("name"), Some("all"));
    assert_eq!(subprogram.keyword("spFlags"), Some("DISPFlagDefinition"));
    let flags = ["DIFlagPrototyped", "DIFlagArtificial"].map(|flag| Node::Keyword(flag.into()));
    assert_eq!(subprogram.field("flags"), Some(&Node::Flags(flags.into())));
    let ty = view.debug_node(subprogram.field("type").unwrap()).unwrap();
    assert_eq!(ty.field("types"), Some(&Node::Tuple(vec![Node::Null])));
    let units = module.named_metadata("llvm.dbg.cu").unwrap().metadata();
    assert_eq!(units, Some(Node::Tuple(vec![Node::Reference(1)])));
}

#[test]
fn debug_records_and_metadata_arguments_know_their_locals() {
    let module = parse(
        "define void @all(i8 %a, i8 %b) {
           #dbg_value(!DIArgList(i8 %b), !1, !DIExpression(DW_OP_plus_uconst, 4), !2)
           call void @f(metadata i8 %b)
           ret void
         }",
    );
    let view = global(&module, "all");
    let body = view.item.function().unwrap().body.as_ref().unwrap();
    let is_b = |node: &Node| matches!(node, Node::Value(b) if b.local() == Some(LocalId(1)));
    let (kind, operands) = view.debug_record(&body.debug_records[0]).unwrap();
    assert_eq!(kind, DebugRecordKind::Value);
    assert!(matches!(&operands[0], Node::Tuple(values) if is_b(&values[0])));
    let expression = view.debug_node(&operands[2]).unwrap();
    assert_eq!(expression.operands, [Node::Keyword("DW_OP_plus_uconst".into()), Node::Integer(4)]);
    let argument = &body.instructions[0].operation.arguments()[0];
    assert!(is_b(&view.metadata_argument(argument).unwrap()));
}

#[test]
fn a_source_location_takes_its_file_from_its_scopes() {
    let module = parse(
        r#"define void @all() {
             fence acquire, !dbg !0
             ret void, !dbg !DILocation(line: 9, scope: !4)
           }
           !0 = !DILocation(line: 3, column: 7, scope: !1)
           !1 = distinct !DILexicalBlock(scope: !2)
           !2 = distinct !DISubprogram(file: !3)
           !3 = !DIFile(filename: "a.cl", directory: "/src")
           !4 = distinct !DILexicalBlock(scope: !4)"#,
    );
    let view = global(&module, "all");
    let location = |index: usize| {
        let instruction = &view.item.function().unwrap().instructions()[index];
        let at = &view.source_locations(&instruction.attachments)[0];
        format!("{}/{}:{}:{}", at.file.directory, at.file.filename, at.line, at.column)
    };
    assert_eq!([location(0), location(1)], ["/src/a.cl:3:7", "/:9:0"]);
}

#[test]
fn spans_in_an_instruction() {
    of_statement("%call = tail call i8 @f(ptr addrspace(1) align(4) null, ...) #0", |view| {
        assert_eq!(text_at(view, view.opcode_span()), "call");
        assert_eq!(text_at(view, view.argument_list()), "ptr addrspace(1) align(4) null, ...");
        let argument = &view.operation.arguments()[0];
        assert_eq!(text_at(view, view.item.type_span(argument)), "ptr addrspace(1)");
    });
    assert_eq!(of_statement("call void @f()", |view| text_at(view, view.argument_list())), "");
    let loaded = |view: OperationView| text_at(view, view.element_type_span());
    assert_eq!(of_statement("load volatile {i8}, ptr null", loaded), "{i8}");
}

#[test]
fn questions_about_an_item() {
    let module = parse(EVERYTHING);
    let all = global(&module, "all").item;
    let [address] = &all.block_addresses()[..] else { panic!() };
    assert_eq!(address.function, Name::text("all"));
    assert_eq!(&all.text[address.block_span], "%try");
    assert!(all.text[all.heading()].ends_with("!dbg !3 "));
    let has_gep = |name| global(&module, name).item.has_opcode(Opcode::GetElementPtr);
    assert_eq!(["all", "inside", "typed"].map(has_gep), [true, true, false]);
    assert_eq!(global(&module, "table").item.implied_comdat(), None);
    let implied = parse("@g = global i8 0, comdat");
    assert_eq!(implied[ItemId(0)].implied_comdat(), Some(Span::new(18, 24)));
}

#[test]
fn the_attributes_of_a_group() {
    let module = parse("attributes #3 = { alignstack=8 \"a\"=\"b\" }\n@g = global i8 0 #3");
    let group = module.view(ItemId(0)).group_attributes().unwrap();
    assert_eq!(group.integer("alignstack"), Some(8));
    assert_eq!(group.text("a"), Some("b"));
    assert_eq!(global(&module, "g").global_attributes(), Some(group));
    assert_eq!(global(&module, "g").group_attributes(), None);
}

#[test]
fn the_numbers_of_an_attachment() {
    let module = parse(
        "define void @all() {
           load i128, ptr null, !range !0, !align !{i64 4}, !noundef !{}, !text !{!\"a\"}, !lost !9
           ret void
         }
         !0 = !{i128 -1, i128 18446744073709551616}",
    );
    let view = global(&module, "all");
    let attachments = &view.item.function().unwrap().instructions()[0].attachments;
    let numbers = |name| -> Option<Vec<i128>> {
        let integers = view.integers(&view.attached(attachments, name)?)?;
        integers.iter().map(Integer::signed).collect()
    };
    assert_eq!(numbers("range"), Some(vec![-1, 1 << 64]));
    assert_eq!(numbers("align"), Some(vec![4]));
    assert_eq!(numbers("noundef"), Some(vec![]));
    assert_eq!(["text", "lost", "absent"].map(numbers), [None, None, None]);
}

#[test]
fn a_value_in_metadata_is_decoded_in_the_item_that_has_it() {
    let module = parse("@g = global i8 0, !fpmath !0\n!0 = !{float 2.5}");
    let view = global(&module, "g");
    let attached = view.attached(&view.item.global().unwrap().attachments, "fpmath").unwrap();
    let Some((owner, Node::Tuple(elements))) = view.resolve(&attached) else { panic!() };
    let [Node::Value(operand)] = &elements[..] else { panic!() };
    let Some(Constant::Float(float)) = owner.constant(operand) else { panic!() };
    assert_eq!(float.bits, 2.5f32.to_bits().into());
}

#[test]
fn workgroup_sizes() {
    for (written, expected) in [
        ("", None),
        ("#0", Some([8, 4, 2])),
        (r#""hlsl.numthreads"="8,x,1""#, None),
        ("!reqd_work_group_size !0", Some([16, 2, 1])),
        ("!reqd_work_group_size !{i64 32}", Some([32, 1, 1])),
        ("!reqd_work_group_size !{}", None),
    ] {
        let module = parse(&format!(
            r#"define void @f() {written} {{ ret void }}
               attributes #0 = {{ "hlsl.numthreads"="8,4,2" }}
               !0 = !{{i32 16, i32 2, i32 1}}"#
        ));
        assert_eq!(global(&module, "f").workgroup_size(), expected, "{written}");
    }
}
