//! Global variables: who shares each, and what it holds at first.

use spirv_lens_base::AddressSpace;
use spirv_lens_llvm::view::{Constant, Linkage};
use spirv_lens_llvm::{self as llvm, ItemId, ItemKind, Name};
use spirv_lens_spirv::grammar;

use super::decorations::Decorations;
use super::function::Scope;
use super::{Job, Lowering};
use crate::code::{Function, Global, Home, Key, Lane, Lowered, Place, Role, StageSlot, Unmodelled};
use crate::library::{builtin_variable, follows_from_launch};

const OUTPUT: AddressSpace = AddressSpace(8);
const PUSH_CONSTANT: AddressSpace = AddressSpace(13);
/// In a module that is not valid, an alias can stand for itself.
const MOST_ALIASES: u32 = 8;

impl Scope<'_> {
    pub(super) fn address_of(&self, name: &Name) -> Lowered<Lane> {
        let Self { lowering, code, .. } = *self;
        let id = lowering.module.find_global(name).ok_or_else(Unmodelled::malformed)?;
        let variable = match &lowering.module[id].kind {
            ItemKind::Global(variable) => variable,
            ItemKind::Function(_) => return code.function_address(name.as_text()),
            _ => return self.address_of_alias(id),
        };
        if let Some(member) = self.constant_buffer_member(id) {
            return member;
        }
        let known = lowering.globals.borrow().get(&id).cloned();
        let index = known.unwrap_or_else(|| declare(lowering, id, name, variable));
        lowering.globals.borrow_mut().insert(id, index.clone());
        Ok(code.address(index?))
    }

    fn address_of_alias(&self, id: ItemId) -> Lowered<Lane> {
        let depth = &self.lowering.alias_depth;
        if depth.get() >= MOST_ALIASES {
            return Err(Unmodelled(format!("a chain of over {MOST_ALIASES} aliases")));
        }
        let scope = Scope::new(self.lowering, self.code, id);
        let Some(aliasee) = scope.view.aliasee() else {
            return Err(Unmodelled("an `ifunc`".to_owned()));
        };
        depth.set(depth.get() + 1);
        let address = scope.lane(aliasee);
        depth.set(depth.get() - 1);
        address
    }
}

fn declare(lowering: &Lowering, id: ItemId, name: &Name, variable: &llvm::Global) -> Lowered<u32> {
    let home = home(lowering, id, name, variable)?;
    let has_contents = variable.initializer.is_some() || builtin_name(lowering, id).is_some();
    if let Home::Buffer(key) | Home::Program { key: Some(key), is_output: true } = &home {
        lowering.add_port(key.clone(), Some(name.bare()), &variable.ty, false);
    }
    let is_input = matches!(home, Home::Buffer(_));
    let size = lowering.types.size(&variable.ty)?;
    let (place, is_constant) = (Some(Place::Item(id)), variable.is_constant);
    let mut global = Global { place, home, size, initializer: None, is_constant };
    if has_contents && !is_input {
        global.initializer = Some(lowering.queue.function(Job::Initializer(id)));
    }
    let globals = &mut lowering.tables.borrow_mut().globals;
    globals.push(global);
    Ok(globals.len() as u32 - 1)
}

fn home(lowering: &Lowering, id: ItemId, name: &Name, variable: &llvm::Global) -> Lowered<Home> {
    let slot = match builtin_name(lowering, id) {
        Some(name) if lowering.source.is_shader && !follows_from_launch(name) => {
            Some(StageSlot::BuiltIn(name.into()))
        }
        Some(_) => return Ok(Home::Invocation),
        None => decoration(lowering, id, "Location").map(StageSlot::Location),
    };
    let attributes = lowering.module.view(id).global_attributes().unwrap_or_default();
    let is_defined =
        variable.initializer.is_some() && attributes.linkage() != Linkage::AvailableExternally;
    let key = name.as_text().map(|name| Key::Global(name.into()));
    Ok(match (variable.address_space, slot, key) {
        (AddressSpace::WORKGROUP, ..) => Home::Group,
        (AddressSpace::INPUT, Some(slot), _) => Home::Buffer(Key::Input(slot)),
        (OUTPUT, Some(slot), _) => Home::Buffer(Key::Output(slot)),
        (PUSH_CONSTANT, ..) => Home::Buffer(Key::PushConstants),
        (AddressSpace::FUNCTION | AddressSpace::PRIVATE, ..) if is_defined => Home::Invocation,
        (AddressSpace::CROSS_WORKGROUP | AddressSpace::CONSTANT, _, key) if is_defined => {
            let is_writable =
                !variable.is_constant && variable.address_space == AddressSpace::CROSS_WORKGROUP;
            Home::Program { is_output: is_writable && key.is_some(), key }
        }
        (AddressSpace::CROSS_WORKGROUP | AddressSpace::CONSTANT, _, Some(key))
            if variable.initializer.is_none() =>
        {
            Home::Buffer(key)
        }
        (space, ..) => return Err(Unmodelled(format!("the variable `@{name}` in {space}"))),
    })
}

/// What SPIR-V calls the variable, if it is a built-in one.
fn builtin_name<'a>(lowering: &Lowering<'a>, id: ItemId) -> Option<&'a str> {
    let module = lowering.module;
    if let Some(number) = decoration(lowering, id, "BuiltIn") {
        return Some(grammar::enumeration("BuiltIn")?.get(number)?.name);
    }
    module[id].name()?.as_text()?.strip_prefix("__spirv_BuiltIn")
}

/// The operand of one of the variable's `!spirv.Decorations`.
fn decoration(lowering: &Lowering, id: ItemId, name: &str) -> Option<u32> {
    let view = lowering.module.view(id);
    Decorations::among(view, &view.item.global()?.attachments).operand(name)
}

pub(super) fn lower_initializer(lowering: &Lowering, id: ItemId) -> Function {
    let code = lowering.builder();
    code.begin(Place::Item(id), Role::Plain);
    let pointer = code.fresh(code.pointer);
    match initialize(&Scope::new(lowering, &code, id), id, pointer) {
        Ok(()) => {
            code.mark(&[], &[]);
            code.leave(&[]);
        }
        Err(what) => code.refuse(what),
    }
    code.finish(&[pointer])
}

fn initialize(scope: &Scope, id: ItemId, pointer: Lane) -> Lowered<()> {
    let variable = scope.view.item.global().ok_or_else(Unmodelled::malformed)?;
    if let Some(name) = builtin_name(scope.lowering, id) {
        let value =
            builtin_variable(scope.code, name, &scope.lowering.types.flat(&variable.ty)?.scalars)?;
        return scope.store(pointer, &variable.ty, &value, 1);
    }
    let Some(initializer) = &variable.initializer else { return Ok(()) };
    match scope.view.constant(initializer) {
        Some(Constant::Undef | Constant::Poison) => Ok(()),
        // clang gives `groupshared` variables a zero that HLSL does not promise.
        Some(Constant::Zero)
            if scope.code.is_shader && variable.address_space == AddressSpace::WORKGROUP =>
        {
            Ok(())
        }
        _ => scope.store_constant(pointer, initializer),
    }
}
