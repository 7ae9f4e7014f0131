//! Tries what would make spirv-val accept assembly: a declaration, a flag, a newer environment, or
//! doing without a decoration.

use spirv_lens_base::{Edit, Environment, Symptom, Target};
use spirv_lens_spirv::asm::Assembly;
use spirv_lens_spirv::{Op, ReadInst};

use super::further::missing_capability;
use super::{Input, Validator};
use crate::error::Error;
use crate::fault::Fault;
use crate::remedy::{Change, Remedy, VALIDATOR_FLAGS};

impl Validator {
    /// What removes the first of the `faults`, and leaves none but the others.
    #[doc(hidden)]
    pub fn remedies(
        &self,
        module: &Assembly,
        input: Input,
        faults: &[Fault],
    ) -> Result<Vec<Remedy>, Error> {
        let Some((fault, others)) = faults.split_first() else { return Ok(Vec::new()) };
        let helps =
            |validator: &Self, module: &Assembly, input: Input| match validator
                .check(module, input)
                .map(|validation| validation.fault)
            {
                Ok(None) => Ok(true),
                Ok(Some(next)) => Ok(next.words != fault.words
                    && others.iter().any(|other| other.words == next.words)),
                Err(Error::Options(_)) => Ok(false),
                Err(error) => Err(error),
            };

        let mut remedies = Vec::new();
        if let Input::Assembled { .. } = input {
            for change in changes(module, fault) {
                let mut text = module.text();
                for edit in change.edits.iter().rev() {
                    text.replace_range(edit.span.range(), &edit.text);
                }
                if helps(self, &Assembly::parse(&text), input.clone())? {
                    remedies.push(Remedy::Change(change));
                    break;
                }
            }
        }
        for (flag, condition) in VALIDATOR_FLAGS {
            let mut relaxed = self.clone();
            relaxed.target.validator_flags.push(flag.to_owned());
            if helps(&relaxed, module, input.clone())? {
                remedies.push(Remedy::valid_with(flag, condition));
                break;
            }
        }
        if let Some(environment) = newest_of_its_kind(&self.target.environment) {
            let target = Target { environment: environment.clone(), ..self.target.clone() };
            let input = match input.clone() {
                Input::Assembled { assembler, .. } => {
                    Input::Assembled { assembler, environment: &environment }
                }
                binary => binary,
            };
            if helps(&Self { target, ..self.clone() }, module, input)? {
                let clause = format!("it is valid with --target-env {environment}");
                remedies.push(Remedy::Setting(clause));
            }
        }
        Ok(remedies)
    }
}

fn newest_of_its_kind(environment: &Environment) -> Option<Environment> {
    let name = environment.for_tools();
    let newest = ["vulkan1.4", "spv1.6", "opencl2.2"]
        .into_iter()
        .find(|newest| name.starts_with(&newest[..3]) && name != *newest)?;
    newest.parse().ok()
}

fn changes(module: &Assembly, fault: &Fault) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut declarations =
        Vec::from_iter(missing_capability(fault).map(|name| format!("OpCapability {name}")));
    for symptom in fault.symptoms() {
        if let Symptom::Extension(name) = symptom {
            declarations.push(format!("OpExtension \"{name}\""));
        }
    }
    // Capabilities come first and extensions next, so there both are in their section.
    if let Some(next) = module.instructions().find(|each| !each.is(Op::Capability)) {
        for declaration in declarations {
            let edit =
                Edit::insert(next.span().start, format!("{declaration}\n{}", next.indentation()));
            let what = format!("add `{declaration}`");
            changes.push(Change { what, edits: vec![edit], is_meant_to_be_exact: false });
        }
    }
    if let Some(guilty) = module.instruction_before(fault.diagnostic.span.start)
        && (guilty.is_decoration() || guilty.is(Op::ExecutionMode) || guilty.is(Op::Capability))
    {
        let what = format!("remove this `{}`", guilty.opcode_text());
        changes.push(Change {
            what,
            edits: vec![Edit::delete(guilty.span())],
            is_meant_to_be_exact: false,
        });
    }
    changes
}
