//! The names that messages give to the members of structs.

use spirv_lens_llvm::{DataLayout, Layout, MemberNames, Module, Name, Type};

const TYPES: &str = "%struct.Light = type { i32, [4 x float] }\n";

/// The path to `offset` in `%struct.Light`, as the first function of `text` would call it.
fn spell(text: &str, offset: i64) -> String {
    let module = Module::parse(&format!("{TYPES}{text}"));
    assert_eq!(module.errors().count(), 0);
    let layout = Layout { module: &module, data: &DataLayout::spirv(64) };
    let path = layout.path_to(&Type::named(Name::text("struct.Light")), offset).unwrap();
    let function = module.definitions().next().map(|(_, function)| function);
    MemberNames::new(&module).spell(layout, function, &path)
}

#[test]
fn a_member_with_no_name_has_its_number() {
    assert_eq!(spell("", 12), ".1[2]");
}

#[test]
fn debug_info_names_members() {
    let text = r#"!0 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Light")
                  !1 = !DIDerivedType(tag: DW_TAG_member, name: "kind", scope: !0)
                  !2 = !DIDerivedType(tag: DW_TAG_member, name: "colour", scope: !0, offset: 32)
                  !3 = !DIDerivedType(tag: DW_TAG_member, name: "moving", scope: !0, offset: !1)
                  !4 = !DIDerivedType(tag: DW_TAG_typedef, name: "DW_TAG_member", scope: !0)"#;
    assert_eq!(spell(text, 0), ".kind");
    assert_eq!(spell(text, 12), ".colour[2]");
}

#[test]
fn the_name_of_an_address_names_its_member() {
    let text = "define void @f(ptr %p) {
                  %colour7.i = getelementptr %struct.Light, ptr %p, i32 0, i32 1
                  ret void
                }";
    assert_eq!(spell(text, 12), ".colour[2]");
    assert_eq!(spell(text, 0), ".0");
}
