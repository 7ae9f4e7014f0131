//! The module under check, and what it is checked for.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use spirv_lens_base::{Dictionary, Span, Target};
use spirv_lens_llvm::deduce::{Scope, Signatures};
use spirv_lens_llvm::{
    Builtin, DataLayout, Function, ItemId, Layout, MemberNames, Module, Name, Namespace, Selection,
    Type, ValueNames,
};

use super::shader::stage_of;
use super::type_search::TypeSearch;
use super::walk::FaultyPart;
use crate::stages::Stage;
use crate::wording::code;

/// A module, and what it is checked for.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    /// `None` for a module that is not for SPIR-V.
    pub target: Option<&'a Target>,
    pub signatures: &'a Signatures,
    pub shared: &'a Shared,
}

/// What stays true while only the bodies of functions change.
#[derive(Debug)]
pub struct Shared {
    layout: DataLayout,
    is_shader: bool,
    /// Those of its entry points, each once.
    pub(super) stages: Vec<Stage>,
    /// What the names say of the functions that have no body.
    pub(super) builtins: FxHashMap<Name, Builtin>,
    members: OnceLock<MemberNames>,
    /// The names of each namespace in which one is undefined.
    pub(super) dictionaries: Mutex<FxHashMap<Namespace, Arc<Dictionary>>>,
    pub(super) faulty_parts: TypeSearch<FaultyPart>,
    target_types: TypeSearch<()>,
}

impl Shared {
    pub fn new(module: &Module, target: Option<&Target>) -> Self {
        let layout = match target {
            Some(Target { triple, .. }) => DataLayout::meant_by(module, triple)
                .unwrap_or_else(|| DataLayout::spirv(triple.pointer_bits())),
            None => module.data_layout(),
        };
        let mut stages = Vec::new();
        for stage in module.definitions().filter_map(|(_, function)| stage_of(module, function)) {
            if !stages.contains(&stage) {
                stages.push(stage);
            }
        }
        Self {
            layout,
            stages,
            is_shader: target.is_some_and(|target| module.is_shader(&target.triple)),
            builtins: declared_builtins(module),
            members: OnceLock::new(),
            dictionaries: Mutex::default(),
            faulty_parts: TypeSearch::new(),
            target_types: TypeSearch::new(),
        }
    }

    /// Whether both are for the same kind of module. One function's attribute can change that, and
    /// with it the findings of all others.
    #[doc(hidden)]
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.is_shader == other.is_shader && self.stages == other.stages
    }
}

fn declared_builtins(module: &Module) -> FxHashMap<Name, Builtin> {
    let mut builtins = FxHashMap::default();
    for (id, item) in
        module.items().filter(|(_, item)| item.function().is_some() && !item.is_definition())
    {
        if let Some(name) = item.name()
            && module.find_global(name) == Some(id)
            && let Some(builtin) = name.as_text().and_then(Builtin::decode)
        {
            builtins.insert(name.clone(), builtin);
        }
    }
    builtins
}

impl<'a> Context<'a> {
    pub fn layout(&self) -> Layout<'a> {
        Layout { module: self.module, data: &self.shared.layout }
    }

    pub fn scope(&self) -> Scope<'a> {
        Scope { layout: self.layout(), is_logical: self.is_shader(), signatures: self.signatures }
    }

    /// Whether the module is a shader, and so has logical addressing.
    pub fn is_shader(&self) -> bool {
        self.shared.is_shader
    }

    /// As in `.lights[2].colour`.
    pub fn spell(&self, function: Option<&Function>, path: &[Selection]) -> String {
        self.spell_with(function, &ValueNames::default(), path)
    }

    /// The same, for many paths in one function.
    #[doc(hidden)]
    pub fn spell_with(
        &self,
        function: Option<&Function>,
        in_values: &ValueNames,
        path: &[Selection],
    ) -> String {
        let members = self.shared.members.get_or_init(|| MemberNames::new(self.module));
        members.spell_with(self.layout(), function, in_values, path)
    }

    pub(super) fn has_extension(&self, extension: &str) -> bool {
        self.target.is_some_and(|target| target.enables(extension))
    }

    /// Whether `ty` is or contains a `target(...)` type, such as a handle or explicit padding.
    pub(super) fn contains_target_type(&self, ty: &Type) -> bool {
        let is_target = |inner: &Type| matches!(inner, Type::Target(_)).then_some(());
        !self.shared.target_types.find(self.module, ty, is_target).is_empty()
    }

    /// The name of an item, as a span of the file.
    pub(super) fn head(&self, id: ItemId) -> Span {
        self.module.absolute(id, self.module[id].head())
    }

    /// All of an item, as a span of the file.
    pub(super) fn whole(&self, id: ItemId) -> Span {
        self.module.absolute(id, self.module[id].span)
    }

    /// The name of an item, in backticks.
    pub(super) fn name_of(&self, id: ItemId) -> String {
        match &self.module[id].symbol {
            Some(symbol) => code(symbol),
            None => code(""),
        }
    }
}
