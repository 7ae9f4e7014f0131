use spirv_lens_base::Span;
use spirv_lens_spirv::{Binary, Op, grammar};

use crate::ir::{Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { output: Some(check), ..Rule::new("capability/device") };

fn check(output: &Output) -> Vec<Finding> {
    let missing = missing(output.binary, output.device);
    missing.into_iter().map(|(index, name)| finding(output, index, name)).collect()
}

fn finding(output: &Output, declaration: usize, capability: &str) -> Finding {
    let context = output.context;
    let (what, span) = if let Some(source) = output.sources[declaration] {
        ("this", source)
    } else if let Some((triple, _)) = context.module.triple() {
        ("the module", context.whole(triple))
    } else {
        ("the module", Span::default())
    };
    let message =
        format!("{what} needs the capability {capability}, which the device does not have");
    let note = "`capabilities` in spirv-lens.toml lists what the device has";
    RULE.finding(Claim::Invalid, span, message).note(note)
}

/// The capabilities that `binary` declares and the device does not have, with the indices of their
/// declarations.
pub fn missing(binary: &Binary, device: Option<&[String]>) -> Vec<(usize, &'static str)> {
    let Some(device) = device else { return Vec::new() };
    let available = grammar::implied_capabilities(device.iter().map(String::as_str));
    let declarations = binary.instructions.iter().take_while(|each| each.is(Op::Capability));
    let mut missing = Vec::new();
    for (index, declaration) in declarations.enumerate() {
        if let Some(name) = declaration.enumerant(0)
            && !available.contains(&name)
        {
            missing.push((index, name));
        }
    }
    missing
}
