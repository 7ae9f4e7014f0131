//! Follows a name in one item to what another item defines.

use rustc_hash::FxHashSet;
use spirv_lens_base::{MAX_NESTING, Triple};

use crate::{
    Attribute, Definition, Detail, Function, Global, ItemId, ItemKind, LocalId, Metadata, Module,
    Name, Namespace, Opcode, Operand, Operation, Type,
};

impl Module {
    /// The variable that `operand` names.
    pub fn variable(&self, operand: &Operand) -> Option<(ItemId, &Global)> {
        let id = self.find_global(operand.global()?)?;
        Some((id, self[id].global()?))
    }

    /// What a named type stands for. Any other type, and an opaque or undefined one, is itself.
    pub fn resolve<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        // Bounded, since `%a = type %a` parses.
        for _ in 0..MAX_NESTING {
            let Type::Named(name) = ty else { break };
            match self.kind_of(Namespace::Type, name) {
                Some(ItemKind::Type(Some(body))) => ty = body,
                _ => break,
            }
        }
        ty
    }

    /// The `pending` types and all that is inside them, also through named types: once each, outer
    /// ones first.
    pub fn types_within<'a>(&'a self, pending: Vec<&'a Type>) -> Vec<&'a Type> {
        self.types_within_opened(pending, |_| true)
    }

    /// The same, but it looks only into the named types that `opens`.
    #[doc(hidden)]
    pub fn types_within_opened<'a>(
        &'a self,
        mut pending: Vec<&'a Type>,
        opens: impl Fn(&Type) -> bool,
    ) -> Vec<&'a Type> {
        let mut types = Vec::new();
        let mut seen = FxHashSet::default();
        while let Some(next) = pending.pop() {
            next.walk(&mut |ty| {
                if !seen.insert(ty) {
                    return;
                }
                types.push(ty);
                if matches!(ty, Type::Named(_)) && opens(ty) {
                    pending.push(self.resolve(ty));
                }
            });
        }
        types
    }

    /// The definition of the named type, within `outer`, that has `inner` written in it.
    pub fn definition_holding(&self, outer: &Type, inner: &Type) -> Option<ItemId> {
        for ty in self.types_within(vec![outer]) {
            let Type::Named(name) = ty else { continue };
            let mut holds_inner = false;
            self.resolve(ty).walk(&mut |part| holds_inner |= part == inner);
            if holds_inner && let Some(id) = self.find(Namespace::Type, name) {
                return Some(id);
            }
        }
        None
    }

    /// The type of a parameter, a result or a block.
    pub fn local_type<'a>(&'a self, function: &'a Function, local: LocalId) -> &'a Type {
        match function.local(local).definition {
            Definition::Parameter(index) => &function.parameters[index as usize].ty,
            Definition::Block(_) => &Type::Label,
            Definition::Missing => &Type::Unknown,
            Definition::Instruction(index) => {
                self.result_type(&function.instructions()[index as usize].operation)
            }
        }
    }

    /// The parser cannot tell what an `extractvalue` takes out of a named type.
    fn result_type<'a>(&'a self, operation: &'a Operation) -> &'a Type {
        let (Opcode::ExtractValue, Detail::Indices(indices)) =
            (operation.opcode, &operation.detail)
        else {
            return &operation.ty;
        };
        let mut ty = &operation.operands[0].ty;
        for &index in indices {
            ty = self.resolve(ty).member(index.into()).unwrap_or(&Type::Unknown);
        }
        ty
    }

    /// The node that `metadata` refers to, or itself if it is written in place.
    pub fn resolve_metadata<'a>(&'a self, metadata: &'a Metadata) -> &'a Metadata {
        let Metadata::Reference(number) = metadata else { return metadata };
        match self.kind_of(Namespace::Metadata, &Name::Number(*number)) {
            Some(ItemKind::Metadata(node)) => node,
            _ => metadata,
        }
    }

    /// The value of a function's `"key"="value"` attribute, written on it or in one of its groups.
    pub fn text_attribute<'a>(&'a self, function: &'a Function, key: &str) -> Option<&'a str> {
        let mut attributes = function.attributes.iter().flat_map(|each| self.expand_group(each));
        attributes.find_map(|attribute| match attribute {
            Attribute::Text(name, value) if name == key => Some(value.as_str()),
            _ => None,
        })
    }

    /// What `#0` holds. Any other attribute stands for itself.
    fn expand_group<'a>(&'a self, attribute: &'a Attribute) -> &'a [Attribute] {
        let Attribute::Group(number) = attribute else { return std::slice::from_ref(attribute) };
        match self.kind_of(Namespace::Attributes, &Name::Number(*number)) {
            Some(ItemKind::Attributes(group)) => group,
            _ => &[],
        }
    }

    /// Whether the function is an OpenCL kernel or a shader's main function.
    pub fn is_entry_point(&self, function: &Function) -> bool {
        function.has_keyword("spir_kernel")
            || self.text_attribute(function, "hlsl.shader").is_some()
    }

    /// Whether the backend makes a shader of the module. Where the triple leaves that open, a
    /// shader's main function decides.
    #[doc(hidden)]
    pub fn is_shader(&self, triple: &Triple) -> bool {
        if triple.is_vulkan() {
            return true;
        }
        let mut functions = self.items().filter_map(|(_, item)| item.function());
        !triple.is_for_kernels_only()
            && functions.any(|function| self.text_attribute(function, "hlsl.shader").is_some())
    }

    fn kind_of(&self, namespace: Namespace, name: &Name) -> Option<&ItemKind> {
        let id = self.find(namespace, name)?;
        Some(&self[id].kind)
    }
}
