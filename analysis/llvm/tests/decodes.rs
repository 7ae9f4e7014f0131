//! Runs each accessor over whole modules.

use spirv_lens_llvm::view::ItemView;
use spirv_lens_llvm::{
    Attachment, Detail, Instruction, ItemKind, Module, Opcode, Operand, Type, Value,
};

const EVERYTHING: &str = include_str!("everything.ll");

#[test]
fn the_whole_language_decodes() {
    assert_eq!(undecoded(&Module::parse(EVERYTHING)), [""; 0]);
}

#[test]
fn no_accessor_panics_on_broken_text() {
    let pieces = ["", "\n", "}", "(", ")", "\"", "é", ",", "#0", "!", "0x", "-", ".", " align "];
    let mut dice = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut text = EVERYTHING.to_owned();
        for _ in 0..10 {
            let start = text.floor_char_boundary(dice.usize(..=text.len()));
            let end = text.floor_char_boundary(start + dice.usize(..6));
            text.replace_range(start..end, pieces[dice.usize(..pieces.len())]);
        }
        undecoded(&Module::parse(&text));
    }
}

/// The text of each item in which an accessor has no answer where it should have one.
fn undecoded(module: &Module) -> Vec<&str> {
    let failed = module.items().filter(|&(id, _)| decode_item(module.view(id)).is_none());
    failed.map(|(_, item)| &item.text[item.span]).collect()
}

fn decode_item(view: ItemView) -> Option<()> {
    view.item.block_addresses();
    view.item.implied_comdat();
    view.workgroup_size();
    match &view.item.kind {
        ItemKind::Function(function) => {
            view.function_attributes()?;
            decode_attachments(view, &function.attachments)?;
            for instruction in function.instructions() {
                decode_instruction(view, instruction)?;
            }
            for record in function.body.iter().flat_map(|body| &body.debug_records) {
                view.debug_record(record)?;
            }
        }
        ItemKind::Global(global) => {
            view.global_attributes()?;
            decode_attachments(view, &global.attachments)?;
            if let Some(initializer) = &global.initializer {
                decode_operand(view, initializer)?;
            }
        }
        ItemKind::Alias(aliasee) => {
            view.global_attributes()?;
            decode_operand(view, aliasee)?;
        }
        ItemKind::Metadata(_) | ItemKind::NamedMetadata => {
            view.metadata()?;
        }
        ItemKind::Attributes(_) => {
            view.group_attributes()?;
        }
        _ => {}
    }
    Some(())
}

fn decode_instruction(item: ItemView, instruction: &Instruction) -> Option<()> {
    let view = item.instruction(instruction);
    let operation = view.operation;
    view.flags();
    view.alignment();
    view.opcode_span()?;
    item.source_locations(&instruction.attachments);
    decode_attachments(item, &instruction.attachments)?;
    for operand in &operation.operands {
        decode_operand(item, operand)?;
    }
    let has_keywords = match operation.opcode {
        Opcode::ICmp => view.integer_predicate().is_some(),
        Opcode::FCmp => view.float_predicate().is_some(),
        Opcode::AtomicRmw => view.atomic_operation().is_some(),
        Opcode::ShuffleVector => {
            operation.shuffle_mask().is_some() || matches!(operation.ty, Type::ScalableVector(_))
        }
        Opcode::Load | Opcode::Alloca | Opcode::GetElementPtr => view.element_type_span().is_some(),
        _ => true,
    };
    let has_details = match &operation.detail {
        Detail::Call(_) => view.call_attributes().is_some() && view.bundles().is_some(),
        Detail::Memory(memory) => view.atomicity().is_some() == memory.ordering.is_some(),
        _ => true,
    };
    (has_keywords && has_details).then_some(())
}

fn decode_operand(view: ItemView, operand: &Operand) -> Option<()> {
    let mut all_decode = true;
    operand.walk(&mut |inner| {
        view.type_span(inner);
        all_decode &= match inner.value {
            Value::Local(_) => true,
            Value::Metadata(_) => view.metadata_argument(inner).is_some(),
            _ => view.constant(inner).is_some(),
        };
    });
    all_decode.then_some(())
}

fn decode_attachments(view: ItemView, attachments: &[Attachment]) -> Option<()> {
    for attachment in attachments {
        view.attachment(attachment)?;
    }
    Some(())
}
