use rustc_hash::FxHashMap;
use spirv_lens_base::{AddressSpace, Edit, Symptom};
use spirv_lens_llvm::{Global, ItemId, Metadata, Type};

use crate::ir::address_spaces::OUTPUT;
use crate::ir::shader::Decorations;
use crate::ir::{ACCESSES, At, Check, Context, Rule};
use crate::stages::{self, Direction, Stage, is_not_interpolated};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    item: Some(check_item),
    module: Some(check_locations),
    opcodes: ACCESSES,
    operation: Some(check_builtin_use),
    ..Rule::new("global/stage-variable")
};

struct Variable<'a> {
    id: ItemId,
    ty: &'a Type,
    stage: Stage,
    direction: Direction,
    decorations: Decorations<'a>,
}

impl<'a> Variable<'a> {
    fn of(context: &Context<'a>, id: ItemId) -> Option<Self> {
        let global: &Global = context.module[id].global()?;
        let direction = match global.address_space {
            AddressSpace::INPUT => Direction::Input,
            OUTPUT => Direction::Output,
            _ => return None,
        };
        let (stage, decorations) =
            (context.sole_stage()?, Decorations::of(context.module, global)?);
        // Such a variable is a built-in by its name.
        if context.module[id].name()?.as_text()?.starts_with("__spirv_BuiltIn") {
            return None;
        }
        Some(Self { id, ty: &global.ty, stage, direction, decorations })
    }

    fn error(&self, context: &Context, predicate: &str) -> Finding {
        let message = format!("{} {predicate}", context.name_of(self.id));
        RULE.finding(Claim::Invalid, context.head(self.id), message)
            .covering([context.whole(self.id)])
    }
}

fn check_item(check: &Check) -> Vec<Finding> {
    let Some(variable) = Variable::of(check, check.id) else { return Vec::new() };
    Vec::from_iter(check_variable(check, &variable))
}

fn check_variable(check: &Check, variable: &Variable) -> Option<Finding> {
    let &Variable { ty, stage, direction, ref decorations, .. } = variable;
    let error = |predicate: &str| variable.error(check, predicate);
    if let Some(builtin) = decorations.builtin() {
        if decorations.has("Location") {
            return Some(error(&format!(
                "is the built-in {builtin}, so it cannot have a Location"
            )));
        }
    } else if *ty.scalar() == Type::I1 {
        return Some(
            error(&format!("is {direction}, which cannot be a boolean"))
                .note("pass it as an `i32`"),
        );
    } else if stage != Stage::Compute && !decorations.has("Location") {
        let finding = error(&format!("is {direction} of a {stage} shader, and has no Location"));
        return Some(
            finding.note("give it one in its `!spirv.Decorations`, as in `!{i32 30, i32 0}`"),
        );
    }

    let is_flat = decorations.has("Flat");
    if is_flat && is_not_interpolated(stage, direction) {
        let finding = error(&format!("is {direction} of a {stage} shader, which cannot be Flat"));
        return Some(
            finding
                .note("remove the `!{i32 14}` from its decorations")
                .with_symptom(Symptom::Interpolation),
        );
    }
    let is_exact = match ty.scalar() {
        Type::Integer(bits) => *bits > 1,
        // spirv-val lets a vector of doubles pass.
        Type::Float(kind) => kind.bits() == 64 && ty.is_float(),
        _ => false,
    };
    if !is_flat && is_exact && (stage, direction) == (Stage::Pixel, Direction::Input) {
        let predicate =
            format!("is {}, so as an input of a pixel shader it has to be Flat", code(ty));
        let finding = error(&predicate).with_symptom(Symptom::Interpolation);
        return Some(finding.fix("Decorate it as Flat", add_flat(check, decorations)));
    }
    None
}

/// Other variables may share the list, so this one gets a list of its own.
fn add_flat(check: &Check, decorations: &Decorations) -> Option<Vec<Edit>> {
    let attachment = decorations.attachment?;
    let Metadata::Tuple(list) = check.module.resolve_metadata(&attachment.node) else {
        return None;
    };
    let mut entries = String::new();
    for entry in list {
        let Metadata::Reference(node) = entry else { return None };
        entries += &format!("!{node}, ");
    }
    let text = format!("!spirv.Decorations !{{{entries}!{{i32 14}}}}");
    Some(vec![Edit::replace(check.span(attachment.span), text)])
}

/// A built-in has to fit its stage only if it is used.
fn check_builtin_use(check: &Check, at: &At) -> Option<Finding> {
    let (pointer, _) = at.access()?;
    if !matches!(pointer.ty.address_space()?, AddressSpace::INPUT | OUTPUT) {
        return None;
    }
    let (id, _) = check.module.variable(pointer.root(check.function))?;
    let variable = Variable::of(check, id)?;
    let builtin = variable.decorations.builtin()?;
    let (stage, direction, ty) = stages::builtin(builtin)?;
    let predicate = if (stage, direction) != (variable.stage, variable.direction) {
        format!(
            "is {} of a {} shader, but {builtin} is {direction} of a {stage} shader",
            variable.direction, variable.stage
        )
    } else if stage != Stage::Compute && variable.ty.to_string() != ty {
        format!("is {}, but {builtin} has to be `{ty}`", code(variable.ty))
    } else {
        return None;
    };
    let finding = variable.error(check, &predicate).related(at.span, "it is used here");
    Some(finding.with_symptom(Symptom::BuiltIn(builtin.to_owned())).once_for(check.name_of(id)))
}

fn check_locations(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !matches!(context.sole_stage(), Some(Stage::Vertex | Stage::Pixel)) {
        return findings;
    }
    let mut taken = FxHashMap::default();
    for (id, _) in context.module.items() {
        let Some(variable) = Variable::of(context, id) else { continue };
        let Some(location) = variable.decorations.operand("Location") else { continue };
        let [component, index] =
            ["Component", "Index"].map(|name| variable.decorations.operand(name).unwrap_or(0));
        let place = (variable.direction == Direction::Input, location, component, index);
        let first = *taken.entry(place).or_insert(id);
        if first != id {
            let predicate =
                format!("has the Location {location}, and so has {}", context.name_of(first));
            findings.push(
                variable
                    .error(context, &predicate)
                    .related(context.head(first), "it is taken here"),
            );
        }
    }
    findings
}
