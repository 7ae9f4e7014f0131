//! Vulkan's buffers: where each is bound, and the `llvm.spv.resource` intrinsics.

use rustc_hash::FxHashMap;
use spirv_lens_llvm::view::{Constant, Node, OperationView};
use spirv_lens_llvm::{Function, ItemId, Module, Opcode, Operand, Operation, TargetType, Type};

use super::function::Scope;
use super::intrinsics::without_types;
use super::types::{is_padding, unknown_type};
use crate::code::{IntOp, Key, Lane, Lowered, Scalar, Unmodelled, Value};
use crate::library::{Call, channels_of_format};
use crate::spirv::SpirvModule;

const PREFIX: &str = "llvm.spv.resource.";
/// The `Dim` of an image that is a typed buffer.
const BUFFER: u32 = 5;

/// What only the whole module tells about its resources.
#[derive(Default)]
pub(super) struct Resources {
    /// Where the backend has put those that have no binding of their own, by their names.
    chosen: FxHashMap<String, Key>,
    /// The most lanes that an access to a typed buffer has.
    channels: FxHashMap<Key, u64>,
    /// The resource whose handle is stored in a global, as clang does for a `cbuffer`.
    stored: FxHashMap<ItemId, Resource>,
    /// For each member of a `cbuffer`, the global with its handle, and its index.
    members: FxHashMap<ItemId, (ItemId, usize)>,
}

#[derive(Clone)]
struct Resource {
    key: Key,
    name: Option<String>,
}

impl Resources {
    pub fn find(module: &Module, compiled: Option<&SpirvModule>) -> Self {
        let chosen = compiled.map(SpirvModule::bindings_by_name).unwrap_or_default();
        let mut resources =
            Self { chosen, members: constant_buffer_members(module), ..Self::default() };
        for (_, function) in module.definitions() {
            for instruction in function.instructions() {
                resources.learn(module, function, &instruction.operation);
            }
        }
        resources
    }

    fn learn(&mut self, module: &Module, function: &Function, operation: &Operation) {
        let resource_of =
            |handle: &Operand| self.made_by(module, function, definition(function, handle)?);
        let (access, texel) = match (operation.opcode, &*operation.operands) {
            (Opcode::Store, [handle, global]) if let Some((id, _)) = module.variable(global) => {
                if let Some(resource) = resource_of(handle) {
                    self.stored.insert(id, resource);
                }
                return;
            }
            (Opcode::Load, [pointer]) => (definition(function, pointer), &operation.ty),
            (Opcode::Store, [value, pointer]) => (definition(function, pointer), &value.ty),
            (Opcode::Call, [_, _, _, value, ..]) => (Some(operation), &value.ty),
            _ => (Some(operation), &operation.ty),
        };
        if let Some(access) = access
            && access.calls(PREFIX)
            && let Some(resource) = access.arguments().first().and_then(resource_of)
        {
            let lanes = if let Type::Vector(vector) = texel { vector.length.min(4) } else { 1 };
            let most = self.channels.entry(resource.key).or_default();
            *most = lanes.max(*most);
        }
    }

    /// The resource whose handle this call makes.
    fn made_by(&self, module: &Module, function: &Function, call: &Operation) -> Option<Resource> {
        let number = |operand: &Operand| u32::try_from(operand.integer()?).ok();
        let explicit = |set: &Operand, binding: &Operand| {
            Some(Key::Binding { set: number(set)?, binding: number(binding)?, element: 0 })
        };
        let implicit = |order: &Operand, set: &Operand, name: &Option<String>| {
            let chosen = name.as_ref().and_then(|name| self.chosen.get(name)).cloned();
            // With no SPIR-V to tell, any number will do that no other resource has.
            chosen.or(Some(Key::Binding {
                set: number(set)?,
                binding: u32::MAX - number(order)?,
                element: 0,
            }))
        };
        let counter_name = |owner: &Operand| {
            let owner = definition(function, owner)
                .filter(|owner| owner.calls("llvm.spv.resource.handle"))?;
            Some(format!("{}.counter", self.made_by(module, function, owner)?.name?))
        };
        let own_name = || string(module, call.arguments().last()?);
        let (key, name) = match (
            without_types(call.callee()?.as_text()?.strip_prefix(PREFIX)?),
            call.arguments(),
        ) {
            ("handlefrombinding", [set, binding, ..]) => (explicit(set, binding)?, own_name()),
            ("handlefromimplicitbinding", [order, set, ..]) => {
                (implicit(order, set, &own_name())?, own_name())
            }
            ("counterhandlefrombinding", [owner, set, binding]) => {
                (explicit(set, binding)?, counter_name(owner))
            }
            ("counterhandlefromimplicitbinding", [owner, order, set]) => {
                (implicit(order, set, &counter_name(owner))?, counter_name(owner))
            }
            _ => return None,
        };
        Some(Resource { key, name })
    }
}

fn definition<'a>(function: &'a Function, operand: &Operand) -> Option<&'a Operation> {
    Some(&function.instructions()[function.defining_instruction(operand.local()?)?].operation)
}

/// The text in the global that the operand names.
fn string(module: &Module, operand: &Operand) -> Option<String> {
    let (id, variable) = module.variable(operand)?;
    let Constant::Bytes(bytes) = module.view(id).constant(variable.initializer.as_ref()?)? else {
        return None;
    };
    Some(String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
}

/// `!hlsl.cbs` lists each `cbuffer` as its handle and then its members.
fn constant_buffer_members(module: &Module) -> FxHashMap<ItemId, (ItemId, usize)> {
    let mut members = FxHashMap::default();
    let Some(view) = module.named_metadata("hlsl.cbs") else { return members };
    let Some(Node::Tuple(buffers)) = view.metadata() else { return members };
    let variable = |node: &Node| match node {
        Node::Value(operand) => module.variable(operand).map(|(id, _)| id),
        _ => None,
    };
    for buffer in &buffers {
        if let Some((_, Node::Tuple(entries))) = view.resolve(buffer)
            && let Some(handle) = entries.first().and_then(variable)
        {
            for (index, entry) in entries[1..].iter().enumerate() {
                members.extend(variable(entry).map(|member| (member, (handle, index))));
            }
        }
    }
    members
}

/// What a handle stands for.
enum Kind<'t> {
    /// With the type of the whole contents.
    Buffer(&'t Type),
    Texels {
        channel: &'t Type,
        format: u32,
    },
}

fn kind(handle: &Type) -> Lowered<Kind<'_>> {
    let Type::Target(target) = handle else { return Err(Unmodelled::malformed()) };
    let TargetType { name, types, integers } = &**target;
    match (name.as_str(), &types[..], &integers[..]) {
        ("spirv.VulkanBuffer", [contents], _) => Ok(Kind::Buffer(contents)),
        ("spirv.Image" | "spirv.SignedImage", [channel], &[BUFFER, _, _, _, _, format, ..]) => {
            Ok(Kind::Texels { channel, format })
        }
        _ => Err(unknown_type(handle)),
    }
}

impl<'a> Scope<'a> {
    /// `name` is without its `llvm.spv.resource.`.
    pub(super) fn resource_intrinsic(
        &self,
        name: &str,
        view: OperationView<'a>,
        result: &[Scalar],
    ) -> Lowered<Value> {
        let (code, types, operands) = (self.code, &self.lowering.types, view.operation.arguments());
        let name = without_types(name);
        if name.contains("handlefrom") {
            return Ok(vec![self.new_handle(name, view.operation)?]);
        }
        let arguments = self.values(operands)?;
        let whole_name = format!("{PREFIX}{name}");
        let call = Call {
            code,
            name: &whole_name,
            result,
            arguments: &arguments,
            modifiers: Default::default(),
        };
        let [handle] = call.scalars()?;
        if name == "nonuniformindex" {
            return Ok(vec![handle]);
        }
        let index = || call.scalars().map(|[_, index]| index);
        let lane = match (name, kind(&operands[0].ty)?) {
            ("getpointer", Kind::Buffer(contents)) => {
                self.member_pointer(handle, contents, index()?)?
            }
            ("getbasepointer", Kind::Buffer(_)) => handle,
            ("getpointer", Kind::Texels { channel, .. }) => {
                code.texel_pointer(handle, index()?, types.scalar(channel)?)
            }
            ("load.typedbuffer", Kind::Texels { .. }) => {
                return code.read_texel(handle, index()?, result);
            }
            ("store.typedbuffer", Kind::Texels { .. }) => {
                code.write_texel(handle, index()?, call.skip(2).argument()?)?;
                return Ok(Vec::new());
            }
            ("getdimensions.x", Kind::Buffer(Type::Array(array))) => {
                code.elements_left(handle, code.size(types.stride(&array.element)?), call.scalar()?)
            }
            ("getdimensions.x", Kind::Texels { channel, .. }) => {
                code.texel_count(handle, types.scalar(channel)?, call.scalar()?)
            }
            // An increment gives the count before it, and a decrement the count after it.
            ("updatecounter", _) => {
                let step = code.resize(index()?, Scalar::I32, true);
                let old =
                    code.atomically(handle, Scalar::I32, |old| code.int(IntOp::Add, old, step));
                code.select(code.is_negative(step), code.int(IntOp::Add, old, step), old)
            }
            _ => return call.unknown(),
        };
        Ok(vec![lane])
    }

    fn new_handle(&self, name: &str, call: &'a Operation) -> Lowered<Lane> {
        let function = self.view.item.function().ok_or_else(Unmodelled::malformed)?;
        let resource = self.lowering.source.resources.made_by(self.lowering.module, function, call);
        let resource = resource
            .ok_or_else(|| Unmodelled("a resource whose binding is no constant".to_owned()))?;
        // A counter has the index of its buffer.
        let indexed = if name.starts_with("counter") {
            definition(function, &call.arguments()[0])
        } else {
            Some(call)
        };
        let index = indexed.and_then(|call| call.arguments().get(3));
        let index = index
            .ok_or_else(|| Unmodelled("the counter of a buffer that is not known".to_owned()))?;
        self.handle(resource, &call.ty, self.lane(index)?)
    }

    fn handle(&self, Resource { key, name }: Resource, ty: &Type, index: Lane) -> Lowered<Lane> {
        let buffer = self.code.resource(key.clone(), index);
        match kind(ty)? {
            Kind::Buffer(contents) => {
                self.lowering.add_buffer_port(key, name, contents);
                Ok(buffer)
            }
            Kind::Texels { channel, format } => {
                let accessed = self.lowering.source.resources.channels.get(&key).copied();
                let channels = channels_of_format(format, self.lowering.types.scalar(channel)?)?
                    .or(accessed)
                    .unwrap_or(4);
                self.lowering.add_port(key, name, &Type::array(channels, channel.clone()), true);
                Ok(self.code.texel_handle(buffer, channels))
            }
        }
    }

    fn member_pointer(&self, buffer: Lane, contents: &Type, index: Lane) -> Lowered<Lane> {
        let code = self.code;
        if let Type::Array(array) = self.lowering.module.resolve(contents) {
            return Ok(code.offset(
                buffer,
                code.unsigned(index, Scalar::I64),
                self.lowering.types.stride(&array.element)?,
                false,
            ));
        }
        let offsets = self.offsets_in_buffer(contents, false)?;
        let offset = code.known(index).and_then(|index| offsets.get(index as usize));
        Ok(code.advance(buffer, *offset.ok_or_else(Unmodelled::malformed)?))
    }

    fn offsets_in_buffer(&self, contents: &Type, skips_padding: bool) -> Lowered<Vec<u64>> {
        match self.lowering.module.resolve(contents) {
            // LLVM 21 has the size and then the offsets in the type.
            Type::Target(layout) if layout.name == "spirv.Layout" => {
                Ok(layout.integers.iter().skip(1).map(|&offset| offset.into()).collect())
            }
            Type::Struct(structure) => {
                let offsets = self.lowering.types.member_offsets(contents)?;
                let members = structure.members.iter().zip(offsets.iter().copied());
                Ok(members
                    .filter(|(member, _)| !(skips_padding && is_padding(member)))
                    .map(|(_, offset)| offset)
                    .collect())
            }
            _ => Err(unknown_type(contents)),
        }
    }

    /// The address of a global that stands for a member of a `cbuffer`.
    pub(super) fn constant_buffer_member(&self, id: ItemId) -> Option<Lowered<Lane>> {
        let resources = &self.lowering.source.resources;
        let &(handle, index) = resources.members.get(&id)?;
        let (resource, ty) =
            (resources.stored.get(&handle)?, &self.lowering.module[handle].global()?.ty);
        let address = || {
            let Kind::Buffer(contents) = kind(ty)? else { return Err(unknown_type(ty)) };
            let offset = *self
                .offsets_in_buffer(contents, true)?
                .get(index)
                .ok_or_else(Unmodelled::malformed)?;
            Ok(self.code.advance(self.handle(resource.clone(), ty, self.code.size(0))?, offset))
        };
        Some(address())
    }
}
