use spirv_lens_spirv::{Binary, Op, grammar};

use crate::ir::{Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { output: Some(check), ..Rule::new("capability/device") };

/// The capabilities that `binary` declares and the device does not have, with the indices of their
/// declarations.
pub fn missing(
    binary: &Binary,
    device: Option<&[String]>,
) -> impl Iterator<Item = (usize, &'static str)> {
    let available =
        device.map(|device| grammar::implied_capabilities(device.iter().map(String::as_str)));
    let declarations =
        binary.instructions.iter().enumerate().take_while(|(_, each)| each.is(Op::Capability));
    let declared = declarations.filter_map(|(index, each)| Some((index, each.enumerant(0)?)));
    declared.filter(move |(_, name)| {
        available.as_ref().is_some_and(|available| !available.contains(name))
    })
}

fn check(output: &Output) -> Vec<Finding> {
    let module = output.context.module;
    let report = |(index, name): (usize, &str)| {
        let source = output.sources[index];
        let what = if source.is_some() { "this" } else { "the module" };
        let span =
            source.or_else(|| Some(output.context.whole(module.triple()?.0))).unwrap_or_default();
        let finding = RULE.finding(
            Claim::Invalid,
            span,
            format!("{what} needs the capability {name}, which the device does not have"),
        );
        finding.note("`capabilities` in spirv-lens.toml lists what the device has")
    };
    missing(output.binary, output.device).map(report).collect()
}
