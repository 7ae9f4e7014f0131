//! What hover and completion say of an opcode, in either language.

use spirv_lens_base::{Span, SpirvVersion};
use spirv_lens_llvm as llvm;
use spirv_lens_spirv::grammar::{Kind, Needs, Opcode, Slot};

use crate::Hover;

const SPECIFICATION: &str = "https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html";
const LANGUAGE_REFERENCE: &str = "https://llvm.org/docs/LangRef.html";

/// The sentence for a SPIR-V opcode with its `Op`, or for a keyword of IR.
pub(crate) fn opcode_sentence(name: &str) -> Option<&'static str> {
    super::look_up(include_str!("opcodes.tsv"), name)
}

pub(crate) fn opcode_hover(opcode: &Opcode, span: Span) -> Hover {
    let name = format!("Op{}", opcode.name);
    let facts = opcode_sentence(&name)
        .map(str::to_owned)
        .into_iter()
        .chain(describe_needs(&opcode.needs, false))
        .collect();
    Hover {
        span,
        signature: signature(opcode).0,
        facts,
        link: Some(("Specification", format!("{SPECIFICATION}#{name}"))),
        ..Hover::default()
    }
}

pub(crate) fn ir_opcode_hover(opcode: llvm::Opcode, span: Span) -> Hover {
    let keyword = opcode.keyword();
    let anchor = format!(
        "{}{}-instruction",
        keyword.replace('_', "-"),
        if opcode.is_cast() { "-to" } else { "" }
    );
    let link = Some(("Language reference", format!("{LANGUAGE_REFERENCE}#{anchor}")));
    Hover {
        span,
        signature: keyword.to_owned(),
        facts: Vec::from_iter(opcode_sentence(keyword).map(str::to_owned)),
        link,
        ..Hover::default()
    }
}

/// The opcode with its operands, and where in that text each is, from the result's type on.
pub(crate) fn signature(opcode: &Opcode) -> (String, Vec<Span>) {
    let mut text =
        format!("{}Op{}", if opcode.has_result() { "%result = " } else { "" }, opcode.name);
    let mut add = |slot: &Slot| {
        let start = text.len() + 1;
        text = format!("{text} {}", slot_label(slot));
        Span::from(start..text.len())
    };
    let spans =
        opcode.operands.iter().filter(|slot| slot.kind != Kind::Result).map(&mut add).collect();
    (text, spans)
}

fn slot_label(slot: &Slot) -> String {
    let name = match slot.kind {
        Kind::ResultType => "ResultType",
        Kind::Enumeration(name) if slot.name.is_empty() => name,
        _ => slot.name.split(',').next().filter(|name| !name.is_empty()).unwrap_or("Operand"),
    };
    let name = name.replace(' ', "");
    let word = match slot.kind {
        Kind::ResultType | Kind::Id | Kind::IdOf(_) | Kind::IdAndId | Kind::IdAndInteger => {
            format!("%{name}")
        }
        Kind::String => format!("\"{name}\""),
        _ => name,
    };
    match (slot.repeats, slot.is_optional) {
        (true, _) => format!("{word}…"),
        (_, true) => format!("[{word}]"),
        _ => word,
    }
}

/// For a capability, its own capabilities are the ones that it implies.
pub(crate) fn describe_needs(needs: &Needs, is_capability: bool) -> Vec<String> {
    let capabilities = (!needs.capabilities.is_empty()).then(|| match is_capability {
        true => format!("Implies {}.", needs.capabilities.join(" and ")),
        false => format!("Needs the capability {}.", needs.capabilities.join(" or ")),
    });
    let version = needs
        .since
        .filter(|&since| since > SpirvVersion(1, 0))
        .map(|since| format!("SPIR-V {since}"));
    let ways: Vec<String> = version
        .into_iter()
        .chain(needs.extensions.iter().map(|name| format!("`{name}`")))
        .collect();
    let core = (!ways.is_empty()).then(|| format!("Needs {}.", ways.join(" or ")));
    capabilities
        .into_iter()
        .chain(core)
        .chain(needs.until.map(|until| format!("Removed after SPIR-V {until}.")))
        .collect()
}
