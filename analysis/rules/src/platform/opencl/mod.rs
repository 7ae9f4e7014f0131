//! The rules of OpenCL 3.0, from the OpenCL SPIR-V Environment Specification.
//!
//! spirv-val has the rules of the earlier versions. It does not know this one, in which much that
//! OpenCL 2 requires is optional.

mod declared;
mod images;
mod recursion;
mod scopes;

use rustc_hash::FxHashSet;
use spirv_lens_spirv::ReadModule;

use super::declarations;
use super::shortfall::{Place, Shortfall};

const FORBIDDEN: &str = "capability/opencl";
const OPTIONAL: &str = "capability/opencl-optional";

pub(super) fn check<Module: ReadModule>(module: &Module) -> Vec<Shortfall<Module::Inst<'_>>> {
    // All else that a shader has would only repeat this.
    let declaration_of = |wanted| declarations(module).find(|&(_, name)| name == wanted);
    if let Some((declaration, name)) = declaration_of("Shader")
        && declaration_of("Kernel").is_none()
    {
        return Vec::from_iter(declared::capability(declaration, name));
    }
    let mut shortfalls = declared::capabilities(module);
    for instruction in module.header() {
        shortfalls.extend(declared::addressing(instruction));
        shortfalls.extend(images::check_type(instruction));
    }
    shortfalls.extend(declared::extensions(module));
    for instruction in module.instructions() {
        shortfalls.extend(images::check_operands(instruction));
        shortfalls.extend(scopes::check(instruction));
    }
    shortfalls.extend(recursion::check(module));

    // One query tells whether a device has something, however often it is used.
    let mut seen = FxHashSet::default();
    shortfalls.retain(|each| each.code == FORBIDDEN || seen.insert(each.predicate.clone()));
    shortfalls
}

/// `what` is something that no device has.
fn forbidden<Inst>(at: Inst, what: &str) -> Shortfall<Inst> {
    let predicate = format!("has {what}, which OpenCL 3.0 does not allow");
    Shortfall::error(FORBIDDEN, Place::Instruction(at), predicate)
}

/// A device has `what` if `condition` holds.
fn optional<Inst>(place: Place<Inst>, what: &str, condition: &str) -> Shortfall<Inst> {
    let predicate = format!("needs {what}, which is optional in OpenCL 3.0");
    Shortfall::warning(OPTIONAL, place, predicate).note(format!("a device has it if {condition}"))
}
