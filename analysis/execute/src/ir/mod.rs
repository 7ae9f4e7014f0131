//! Lowers LLVM IR, by its language reference.

mod attributes;
mod calls;
mod constants;
mod constrained;
mod decorations;
mod function;
mod globals;
mod instructions;
mod intrinsics;
mod memory;
mod resources;
mod signature;
mod target_intrinsics;
mod types;

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_llvm::deduce::Pointees;
use spirv_lens_llvm::{DataLayout, ItemId, Module, Namespace};

use self::resources::Resources;
use self::types::Types;
use crate::code::{Builder, Lowered, Program, Queue, Side, Tables};
use crate::spirv::SpirvModule;

/// A module of IR, ready to have its functions lowered.
pub struct IrModule<'a> {
    module: &'a Module,
    layout: DataLayout,
    pointer_bits: u16,
    is_shader: bool,
    resources: Resources,
    /// `None` stands for the newest.
    llvm_major: Option<u32>,
}

/// What a function of the program is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Function(ItemId),
    Initializer(ItemId),
}

/// The state of lowering one program.
struct Lowering<'a> {
    source: &'a IrModule<'a>,
    module: &'a Module,
    types: Types<'a>,
    tables: RefCell<Tables>,
    queue: Queue<Job>,
    globals: RefCell<FxHashMap<ItemId, Lowered<u32>>>,
    /// The functions that a pointer can point to.
    addressed: OnceCell<Vec<ItemId>>,
    /// How many aliases are being followed.
    alias_depth: Cell<u32>,
    is_traced: bool,
}

impl<'a> IrModule<'a> {
    /// `layout` is that of the backend, whatever the file declares. `compiled` tells only which
    /// bindings the backend has chosen, where the IR leaves that to it.
    pub fn new(
        module: &'a Module,
        layout: DataLayout,
        pointer_bits: u16,
        is_shader: bool,
        compiled: Option<&SpirvModule>,
    ) -> Self {
        let resources =
            if is_shader { Resources::find(module, compiled) } else { Resources::default() };
        Self { module, layout, pointer_bits, is_shader, resources, llvm_major: None }
    }

    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    /// Reads the target's intrinsics as that version of LLVM defines them.
    pub fn for_llvm(self, major: u32) -> Self {
        Self { llvm_major: Some(major), ..self }
    }

    /// The entry points, and each other function that none of them uses.
    pub fn roots(module: &Module) -> Vec<ItemId> {
        let entry_points =
            module.definitions().filter(|(_, function)| module.is_entry_point(function));
        let mut pending: Vec<ItemId> = entry_points.map(|(id, _)| id).collect();
        let mut used = FxHashSet::default();
        while let Some(id) = pending.pop() {
            for used_item in globals_used_by(module, id) {
                if used.insert(used_item) {
                    pending.push(used_item);
                }
            }
        }
        let roots = module
            .definitions()
            .filter(|(id, function)| module.is_entry_point(function) || !used.contains(id));
        roots.map(|(id, _)| id).collect()
    }

    /// The function to run if none is named: the only entry point, or else the only root.
    pub fn usual_root(module: &Module) -> Option<ItemId> {
        let roots = Self::roots(module);
        let mut entry_points = roots.clone();
        entry_points.retain(|&id| is_entry_point(module, id));
        match (&entry_points[..], &roots[..]) {
            (&[only], _) | (_, &[only]) => Some(only),
            _ => None,
        }
    }

    /// `pointees` gives the types in which the function's buffers are shown. What has no model
    /// becomes an operation that says so when a run reaches it.
    pub fn lower(&self, id: ItemId, pointees: &Pointees, is_traced: bool) -> Program {
        let lowering = Lowering {
            source: self,
            module: self.module,
            types: Types::new(self.module, &self.layout, self.pointer_bits),
            tables: RefCell::default(),
            queue: Queue::starting_with(Job::Function(id)),
            globals: RefCell::default(),
            addressed: OnceCell::new(),
            alias_depth: Cell::new(0),
            is_traced,
        };
        let (parameters, result) = signature::describe(&lowering, id, pointees);
        let functions = lowering.queue.drain(|job| match job {
            Job::Function(function) => function::lower(&lowering, function, function == id),
            Job::Initializer(global) => globals::lower_initializer(&lowering, global),
        });
        Program {
            side: Side::Ir,
            is_shader: self.is_shader,
            is_entry_point: is_entry_point(self.module, id),
            is_traced,
            pointer_bits: self.pointer_bits,
            group_size: self.module.view(id).workgroup_size().filter(|size| !size.contains(&0)),
            parameters,
            result,
            functions,
            tables: lowering.tables.into_inner(),
        }
    }
}

impl Lowering<'_> {
    fn builder(&self) -> Builder<'_> {
        Builder::new(&self.tables, self.source.pointer_bits, self.source.is_shader, self.is_traced)
    }
}

fn is_entry_point(module: &Module, id: ItemId) -> bool {
    module[id].function().is_some_and(|function| module.is_entry_point(function))
}

/// The functions, variables and aliases that an item names, each as often as it does.
fn globals_used_by(module: &Module, id: ItemId) -> impl Iterator<Item = ItemId> {
    let symbols = module[id].references.iter();
    let globals = symbols.filter(|symbol| symbol.namespace == Namespace::Global);
    globals.filter_map(|symbol| module.definition_of(symbol))
}
