//! A binary and its assembly give the same answers through the shared accessors.
//!
//! After a change to the assembly, make the binary again:
//! `spirv-as --target-env spv1.6 accessors.spvasm -o accessors.spv`.

use spirv_lens_base::SpirvVersion;
use spirv_lens_spirv::asm::{Assembly, SlotRole, expected_slots};
use spirv_lens_spirv::{Binary, Number, Op, ReadInst, ReadModule};

fn assembly() -> Assembly {
    Assembly::parse(include_str!("accessors.spvasm"))
}

fn binary() -> Binary {
    Binary::decode(include_bytes!("accessors.spv")).unwrap()
}

/// All that the accessors say about each instruction. An instruction is named by its position.
fn answers(module: &impl ReadModule) -> Vec<String> {
    let all: Vec<_> = module.instructions().collect();
    let position = |wanted| all.iter().position(|&each| Some(each) == wanted);
    let mut answers = Vec::new();
    for &each in &all {
        let mut say = |answer: String| answers.push(format!("{}: {answer}", each.mnemonic()));
        say(format!("type {:?}, name {:?}", position(each.ty()), module.debug_name(each)));
        say(format!("constant {:?}, next {:?}", each.constant(), position(each.next())));
        say(format!("{:?} {:?}", each.extended(), each.spec_constant_op()));
        say(format!("in the header: {}", module.header().any(|other| other == each)));
        for index in 0..each.operand_count() {
            say(format!("{:?} {:?}", position(each.input(index)), each.number(index)));
            say(format!("{:?} {:?}", each.string_value(index), each.enumerant(index)));
        }
        for decoration in module.decorations_of(each) {
            say(format!("decorated {} on {:?}", decoration.name, decoration.member));
        }
        if each.is_type() {
            say(format!("{} is {} in IR", each.spelled(), each.spelled_as_ir()));
        }
    }
    answers
}

#[test]
fn both_forms_give_the_same_answers() {
    let from_assembly = answers(&assembly());
    let from_binary = answers(&binary());
    for (assembly, binary) in from_assembly.iter().zip(&from_binary) {
        assert_eq!(assembly, binary);
    }
    assert_eq!(from_assembly.len(), from_binary.len());
}

#[test]
fn the_disassembly_gives_them_too() {
    let binary = binary();
    assert_eq!(answers(&Assembly::parse(&binary.disassemble())), answers(&binary));
}

#[test]
fn the_answers_are_right() {
    check_answers(&assembly());
    check_answers(&binary());
}

fn check_answers(module: &impl ReadModule) {
    let first = |op: Op| module.instructions().find(|each| each.is(op)).unwrap();
    let function = module.function_starts().next().unwrap();
    assert_eq!(module.debug_name(function).unwrap(), r#"a "b\c"#);
    assert_eq!(function.rest_of_function().count(), 9);

    let linkage = module.decorations_of(function).next().unwrap();
    assert_eq!(linkage.string(0).unwrap(), r#"a "b\c"#);
    assert_eq!(linkage.enumerant(1), Some("Export"));

    let node = first(Op::TypeStruct);
    assert_eq!(node.spelled(), "{ ptr<CrossWorkgroup, %node>, [%size x <4 x f32>] }");
    assert_eq!(node.spelled_as_ir(), "{ ptr addrspace(1), [%size x <4 x float>] }");
    let offset = module.decorations_of(node).next().unwrap();
    assert_eq!((offset.name, offset.member, offset.integer(0)), ("Offset", Some(1), Some(16)));
    assert!(offset.instruction.is_member_decoration());

    let chain = first(Op::PtrAccessChain).chain_operands().unwrap();
    assert_eq!((chain.base, chain.element, chain.indices), (0, Some(1), 2..5));
    assert_eq!(chain.container, Some(node));

    assert!(first(Op::Load).has_flag(1, "Aligned"));
    assert!(!first(Op::Load).has_flag(1, "Nontemporal"));
    assert!(first(Op::AtomicExchange).is_atomic());
    assert_eq!(first(Op::Switch).number(2), Some(Number::Unsigned(1 << 32)));
}

#[test]
fn assembly_tells_how_it_is_written() {
    assert_eq!(assembly().header_version(), Some(SpirvVersion(1, 6)));

    let module = Assembly::parse("OpLod\nOpUnknown(4711, 1)\nOpStore %p !7\nOpBranch %next");
    let all: Vec<_> = module.instructions().collect();
    let unknown: Vec<bool> = all.iter().map(|each| each.has_unknown_opcode()).collect();
    assert_eq!(unknown, [true, false, false, false]);
    let raw: Vec<bool> = all.iter().map(|each| each.has_raw_operand()).collect();
    assert_eq!(raw, [false, false, true, false]);

    let branch = all[3];
    let target = expected_slots(branch.opcode().unwrap(), &[]).next().unwrap();
    assert_eq!(branch.role_of(target), SlotRole::Label);
}
