use spirv_lens_base::{LineIndex, MAX_NESTING, Span};
use spirv_lens_llvm::{DataLayout, Definition, Layout, Module, Name, Type};

const EVERYTHING: &str = include_str!("everything.ll");

fn error_lines(text: &str) -> Vec<u32> {
    Module::parse(text).errors().map(|error| LineIndex::new(text).line(error.span.start)).collect()
}

#[test]
fn the_whole_language_parses_and_every_name_resolves() {
    let module = Module::parse(EVERYTHING);
    assert_eq!(module.errors().collect::<Vec<_>>(), []);
    assert_eq!(module.text(), EVERYTHING);
    for (_, item) in module.items() {
        assert!(
            item.references.iter().all(|each| module.definition_of(each).is_some()),
            "{item:?}"
        );
        let mut locals = item.function().into_iter().flat_map(|function| &function.locals);
        assert!(locals.all(|local| local.definition != Definition::Missing), "{item:?}");
    }
}

#[test]
fn each_value_has_its_type() {
    let module = Module::parse(EVERYTHING);
    let type_of = |function: &str, name: &str| {
        let function =
            module[module.find_global(&Name::text(function)).unwrap()].function().unwrap();
        let local =
            function.local_ids().find(|&id| function.local(id).name == Name::parse(name)).unwrap();
        module.local_type(function, local).to_string()
    };
    let names = ["lanes", "many", "both", "half", "deep", "next", "count", "\"the end\""];
    let types = [
        "<4 x i1>",
        "<2 x ptr>",
        "{ i32, i1 }",
        "<2 x float>",
        "<4 x half>",
        "double",
        "i32",
        "label",
    ];
    assert_eq!(names.map(|name| type_of("all", name)), types);
    assert_eq!([type_of("typed", "old"), type_of("typed", "1")], ["ptr addrspace(1)", "label"]);
}

#[test]
fn a_half_typed_line_spoils_that_line_only() {
    let lines = [
        "%b = add i32 %a,",
        "%b = ad",
        "%b =",
        "store i32 1, ptr",
        "call void @g(i32",
        "%b = load [2 x",
        "\"open",
    ];
    for line in lines {
        let text = format!(
            "define i32 @f(i32 %a) {{\n  {line}\n  %c = mul i32 %a, 2\n  ret i32 %c\n}}\n\
             @g = global i8 0"
        );
        assert_eq!(error_lines(&text), [2], "{line}");
        assert!(Module::parse(&text).find_global(&Name::text("g")).is_some());
    }
}

#[test]
fn a_missing_brace_spoils_that_function_only() {
    assert_eq!(
        error_lines("define void @f() {\n  ret void\n\ndefine void @g() {\n  ret void\n}"),
        [2]
    );
}

#[test]
fn every_truncation_keeps_its_text_and_its_spans() {
    for end in 0..EVERYTHING.len() {
        let module = Module::parse(&EVERYTHING[..end]);
        assert_eq!(module.text(), EVERYTHING[..end]);
        assert!(module.errors().all(|error| error.span.end as usize <= end));
    }
}

#[test]
fn an_edit_gives_what_a_fresh_parse_gives() {
    let pieces = [
        "", "\n", "}", "{", "\"", "/*", "*/", ";", "é", "define ", "@x = ", "%y = ", "(", ", ",
        "!0 = ", "ret void", "\r", "\"\n", "\n\"",
    ];
    let mut dice = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut text = EVERYTHING.to_owned();
        let mut module = Module::parse(EVERYTHING);
        for _ in 0..10 {
            let start = text.floor_char_boundary(dice.usize(..=text.len()));
            let range = start..text.floor_char_boundary(start + dice.usize(..12));
            let piece = pieces[dice.usize(..pieces.len())];
            text.replace_range(range.clone(), piece);
            module = module.edited(Span::from(range), piece);
            assert!(module == Module::parse(&text), "{text}");
        }
    }
}

#[test]
fn an_edit_of_a_long_function_with_errors_gives_what_a_fresh_parse_gives() {
    let lines = [
        "  %a = add i32 %n, 1, !tag !0\n",
        "  %1 = phi i32 [ %a, %next ], [ 0, %0 ]\n",
        "  add i32 %a, %1\n",
        "  %v = store i32 0, ptr @g\n",
        "  call void @f(metadata i32 %a)\n",
        "  %half = fmul flo\n",
        "  br label %next\n",
        "next:\n",
        ", align 4\n",
    ];
    let mut dice = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let body: String = (0..40).map(|_| lines[dice.usize(..lines.len())]).collect();
        let mut text = format!("define void @f(i32 %n) {{\n{body}}}\n");
        let mut module = Module::parse(&text);
        for _ in 0..10 {
            let start = dice.usize(..text.len());
            let range = start..text.len().min(start + dice.usize(..4));
            let piece = if dice.bool() { lines[dice.usize(..lines.len())] } else { " " };
            text.replace_range(range.clone(), piece);
            module = module.edited(Span::from(range), piece);
            assert!(module == Module::parse(&text), "{text}");
        }
    }
}

#[test]
fn an_edit_shares_the_items_far_from_it() {
    let before = Module::parse(EVERYTHING);
    let at = EVERYTHING.find("freeze").unwrap() as u32;
    let after = before.edited(Span::at(at), " ");
    let parsed_again = before
        .items()
        .zip(after.items())
        .filter(|((_, old), (_, new))| !std::sync::Arc::ptr_eq(old, new));
    assert_eq!(parsed_again.count(), 1);
}

#[test]
fn layout() {
    let module = Module::parse(
        "%a = type { i8, <3 x float>, i24, ptr }\n%p = type <{ i8, i64 }>\n%loop = type { %loop }",
    );
    let named = |name: &str| Type::named(Name::text(name));
    let size = |bits: u32, name: &str| DataLayout::spirv(bits).size(&module, &named(name));
    assert_eq!([size(64, "a"), size(64, "p"), size(64, "loop")], [Some(48), Some(9), None]);
    let a = named("a");
    let Type::Struct(members) = module.resolve(&a) else { panic!() };
    assert_eq!(DataLayout::spirv(64).member_offsets(&module, members).unwrap(), [0, 16, 32, 40]);
    assert_eq!(DataLayout::spirv(32).member_offsets(&module, members).unwrap(), [0, 16, 32, 36]);
    assert_eq!(DataLayout::spirv(64).store_size(&module, &Type::Integer(24)), Some(3));
}

#[test]
fn a_size_follows_an_edit_of_a_type_inside() {
    let text = "%inner = type { i32 }\n%outer = type [2 x %inner]\n";
    let size =
        |module: &Module| DataLayout::spirv(64).size(module, &Type::named(Name::text("outer")));
    let module = Module::parse(text);
    assert_eq!(size(&module), Some(8));

    let width = text.find("32").unwrap();
    let edited = module.edited(Span::from(width..width + 2), "64");
    assert_eq!([size(&edited), size(&module)], [Some(16), Some(8)]);
}

#[test]
fn what_is_too_deep_to_measure_does_not_depend_on_what_was_measured_before() {
    let mut text = "%0 = type { i8 }\n".to_owned();
    for level in 1..=MAX_NESTING {
        text += &format!("%{level} = type {{ %{} }}\n", level - 1);
    }
    let expected = [(MAX_NESTING, None), (MAX_NESTING - 1, Some(1)), (7, Some(1))];
    for order in [[0, 1, 2], [2, 1, 0], [2, 0, 1]] {
        let module = Module::parse(&text);
        for (level, size) in order.map(|index| expected[index]) {
            let ty = Type::named(Name::Number(level));
            assert_eq!(DataLayout::spirv(64).size(&module, &ty), size, "{level} in {order:?}");
        }
    }
}

#[test]
fn a_vector_with_one_index_in_each_lane_is_a_constant_index() {
    for index in ["splat (i32 1)", "<i32 1, i32 1>"] {
        let module = Module::parse(&format!(
            "define void @f(ptr %p) {{
  getelementptr {{ i8, i32 }}, ptr %p, <2 x i32> zeroinitializer, <2 x i32> {index}
}}"
        ));
        let (_, function) = module.definitions().next().unwrap();
        let layout = Layout { module: &module, data: &DataLayout::spirv(64) };
        let offset = layout.offset(&function.instructions()[0].operation).unwrap();
        assert_eq!((offset.constant, offset.scaled.len()), (4, 0), "{index}");
    }
}

#[test]
fn an_open_string_does_not_end_at_the_start_of_another() {
    let text = "@a = global [1 x i8] c\"a\n@b = global [1 x i8] c\"b\"\n@c = global [1 x i8] c\"c";
    assert_eq!(error_lines(text), [1, 3]);
}

#[test]
fn an_edit_of_the_layout_reaches_symbolic_address_spaces() {
    let text = format!(
        "target datalayout = \"G3\"\n{}@g = addrspace(\"G\") global i8 0",
        "declare void @f()\n".repeat(50)
    );
    let digit = text.find('3').unwrap();
    let edited = Module::parse(&text).edited(Span::from(digit..digit + 1), "7");
    let global = edited[edited.find_global(&Name::text("g")).unwrap()].global().unwrap();
    assert_eq!(global.address_space.0, 7);
}

#[test]
fn an_array_may_be_empty_but_no_vector() {
    let text = "%a = type [0 x i1]\n%v = type <0 x i1>\n%s = type <vscale x 0 x i1>\n";
    assert_eq!(error_lines(text), [2, 3]);
}
