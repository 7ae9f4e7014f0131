//! The variables outside the functions: who shares each, and what it holds at first.

use spirv_lens_spirv::{Op, ReadInst};

use super::function::Scope;
use super::{Inst, Job, Lowering, input, pointee_of};
use crate::code::{
    Field, Function, Global, Home, Key, Lane, Lowered, Place, Port, Role, Scalar, Shape, StageSlot,
    Unmodelled,
};
use crate::library::{builtin_variable, channels_of_format, follows_from_launch};

impl<'a> Scope<'_, 'a> {
    /// Its address. That of an image is the image's handle.
    pub(super) fn variable(&self, variable: Inst<'a>) -> Lowered<Lane> {
        if self.lowering.module.binding(variable).is_some() {
            return self.resource(variable, self.code.size(0));
        }
        Ok(self.code.address(self.lowering.global(variable)?))
    }

    /// Whether a variable is an array whose elements are each a resource of their own.
    pub(super) fn is_array_of_resources(&self, variable: Inst<'a>) -> bool {
        let is_array = pointee_of(variable)
            .is_ok_and(|ty| ty.is(Op::TypeArray) || ty.is(Op::TypeRuntimeArray));
        is_array && variable.is(Op::Variable) && self.lowering.module.binding(variable).is_some()
    }

    pub(super) fn resource(&self, variable: Inst<'a>, element: Lane) -> Lowered<Lane> {
        let Self { lowering, code, .. } = *self;
        let key = lowering.module.binding(variable).ok_or_else(Unmodelled::malformed)?;
        let name = lowering.module.name(variable);
        let mut ty = pointee_of(variable)?;
        if self.is_array_of_resources(variable) {
            ty = input(ty, 0)?;
        }
        let buffer = code.resource(key.clone(), element);
        if ty.is(Op::TypeStruct) {
            lowering.add_port(key, name, ty, false);
            return Ok(buffer);
        }
        let channel = self.channel_of(ty)?;
        let (_, format) = ty.enumerant_value(6).ok_or_else(Unmodelled::malformed)?;
        let in_the_ir = lowering
            .original
            .and_then(|original| original.port(&key))
            .map(|port| port.element.fields.len().min(4) as u64);
        let channels = channels_of_format(format, channel)?.or(in_the_ir).unwrap_or(4);
        let fields = (0..channels)
            .map(|index| Field { offset: index * channel.bytes(), scalar: channel })
            .collect();
        let element = Shape { fields, size: channels * channel.bytes() };
        let type_name = format!("[{channels} x {channel}]");
        code.tables().add_port(Port {
            outline: None,
            key,
            name: name.map(str::to_owned),
            type_name,
            element,
            is_array: true,
        });
        Ok(code.texel_handle(buffer, channels))
    }

    /// The type of the channels of an image, which has to be a typed buffer.
    pub(super) fn channel_of(&self, image: Inst<'a>) -> Lowered<Scalar> {
        if !image.is(Op::TypeImage) || image.enumerant(1) != Some("Buffer") {
            return Err(Unmodelled("an image or a sampler".to_owned()));
        }
        self.lowering.types.scalar(input(image, 0)?)
    }
}

impl<'a> Lowering<'a> {
    /// The index of the variable among the program's globals.
    pub(super) fn global(&self, variable: Inst<'a>) -> Lowered<u32> {
        let known = self.globals.borrow().get(&variable.index()).cloned();
        let index = known.unwrap_or_else(|| self.declare(variable));
        self.globals.borrow_mut().insert(variable.index(), index.clone());
        index
    }

    fn declare(&self, variable: Inst<'a>) -> Lowered<u32> {
        let (home, ty) = (self.home(variable)?, pointee_of(variable)?);
        if let Home::Buffer(key) | Home::Program { key: Some(key), is_output: true } = &home {
            self.add_port(key.clone(), self.module.name(variable), ty, false);
        }
        let is_input = matches!(home, Home::Buffer(_));
        let is_constant = variable.enumerant(0) == Some("UniformConstant");
        let size = self.types.layout(ty)?.size;
        let place = Some(Place::Spirv(variable.index()));
        let mut global = Global { place, home, size, initializer: None, is_constant };
        if !is_input {
            global.initializer = Some(self.queue.function(Job::Initializer(variable.index())));
        }
        let globals = &mut self.tables.borrow_mut().globals;
        globals.push(global);
        Ok(globals.len() as u32 - 1)
    }

    fn home(&self, variable: Inst<'a>) -> Lowered<Home> {
        let module = self.module;
        let slot = match self.builtin_name(variable) {
            Some(name) if module.is_shader() && !follows_from_launch(name) => {
                Some(StageSlot::BuiltIn(name.into()))
            }
            Some(_) => return Ok(Home::Invocation),
            None => module.number(variable, "Location").map(|at| StageSlot::Location(at as u32)),
        };
        let key = module.name(variable).map(|name| Key::Global(name.into()));
        let is_imported = module
            .decoration(variable, "LinkageAttributes")
            .is_some_and(|linkage| linkage.enumerant(1) == Some("Import"));
        let class = variable.enumerant(0).unwrap_or_default();
        Ok(match (class, slot, key) {
            ("Workgroup", ..) => Home::Group,
            ("Private", ..) => Home::Invocation,
            ("Input", Some(slot), _) => Home::Buffer(Key::Input(slot)),
            ("Output", Some(slot), _) => Home::Buffer(Key::Output(slot)),
            ("PushConstant", ..) => Home::Buffer(Key::PushConstants),
            ("CrossWorkgroup" | "UniformConstant", _, Some(key)) if is_imported => {
                Home::Buffer(key)
            }
            ("CrossWorkgroup" | "UniformConstant", _, key) => {
                let is_wanted = self.original.is_none_or(|original| {
                    original.output_globals().any(|name| Some(name) == module.name(variable))
                });
                Home::Program {
                    is_output: class == "CrossWorkgroup" && key.is_some() && is_wanted,
                    key,
                }
            }
            _ => return Err(Unmodelled(format!("a variable in the storage class {class}"))),
        })
    }

    fn builtin_name(&self, variable: Inst<'a>) -> Option<&'a str> {
        let decorated = self
            .module
            .decoration(variable, "BuiltIn")
            .and_then(|decoration| decoration.enumerant(0));
        decorated.or_else(|| self.module.name(variable)?.strip_prefix("__spirv_BuiltIn"))
    }
}

pub(super) fn lower_initializer<'a>(lowering: &Lowering<'a>, variable: Inst<'a>) -> Function {
    let code = lowering.builder();
    code.begin(Place::Spirv(variable.index()), Role::Plain);
    let pointer = code.fresh(code.pointer);
    match initialize(&Scope::new(lowering, &code), variable, pointer) {
        Ok(()) => {
            code.mark(&[], &[]);
            code.leave(&[]);
        }
        Err(what) => code.refuse(what),
    }
    code.finish(&[pointer])
}

fn initialize<'a>(scope: &Scope<'_, 'a>, variable: Inst<'a>, pointer: Lane) -> Lowered<()> {
    let (code, types) = (scope.code, &scope.lowering.types);
    if let Some(name) = scope.lowering.builtin_name(variable) {
        let flat = types.flat(pointee_of(variable)?)?;
        return code.store(
            pointer,
            &flat.shape.fields,
            &builtin_variable(code, name, &flat.scalars)?,
            1,
        );
    }
    if let Some(initializer) = variable.input(1) {
        return scope.store_constant(pointer, initializer);
    }
    // OpenCL C has such a variable start as zero, and drivers keep to that.
    if variable.enumerant(0) == Some("CrossWorkgroup") {
        code.fill(
            pointer,
            code.constant(Scalar::I8, 0),
            code.size(types.layout(pointee_of(variable)?)?.size),
        );
    }
    Ok(())
}
