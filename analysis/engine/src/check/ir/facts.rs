//! What the rules for IR need to know: above all, what each pointer points to.
//!
//! Each function is first deduced alone, which gives its summary. Linking the summaries tells what
//! callers and callees say of each signature, and the functions that this concerns are deduced again.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use spirv_lens_base::Target;
use spirv_lens_llvm::deduce::{self, Pointees, Signatures, Summary};
use spirv_lens_llvm::{ItemId, Module, Name, Selection, ValueNames};
use spirv_lens_rules::Finding;
use spirv_lens_rules::ir::{self as rules, Context, Shared};

use super::affected;
use crate::check::incremental::{Facts, Reach, in_parallel};
use crate::document::Change;

#[derive(Debug)]
pub(crate) struct IrFacts {
    module: Module,
    target: Option<Target>,
    shared: Arc<Shared>,
    signatures: Arc<Signatures>,
    /// By item. Only a function with a body has one.
    deductions: Vec<Option<Arc<Deduction>>>,
}

#[derive(Debug)]
struct Deduction {
    summary: Arc<Summary>,
    /// Where callers or callees have a say, they are deduced again when they are first asked for.
    pointees: OnceLock<Pointees>,
    value_names: ValueNames,
}

impl Facts for IrFacts {
    type Module = Module;
    /// `None` for a target other than SPIR-V.
    type Setting = Option<Target>;

    const MODULE_FINDINGS_READ_BODIES: bool = true;

    fn new(module: &Module, target: Option<Target>) -> Self {
        Self {
            module: module.clone(),
            shared: Arc::new(Shared::new(module, target.as_ref())),
            target,
            signatures: Arc::default(),
            deductions: vec![None; module.items().len()],
        }
    }

    fn piece_count(&self) -> u32 {
        self.deductions.len() as u32
    }

    fn change_to<'a>(&'a self, module: &'a Module) -> Change<'a> {
        Change::between(self.module.pieces(), module.pieces())
    }

    fn reach(&self, change: &Change, module: &Module) -> Reach {
        affected::reach(change, &self.module, module)
    }

    fn carried_to(
        &self,
        change: &Change,
        reach: Reach,
        module: &Module,
        target: &Option<Target>,
    ) -> Option<Self> {
        if self.target != *target {
            return None;
        }
        let signatures = self.signatures.clone();
        if reach == Reach::Bodies {
            return Some(Self {
                module: module.clone(),
                target: target.clone(),
                shared: self.shared.clone(),
                signatures,
                deductions: self.deductions.clone(),
            });
        }
        let mut carried = Self { signatures, ..Self::new(module, target.clone()) };
        if !carried.shared.agrees_with(&self.shared) {
            return None;
        }
        for (item, deduction) in carried.deductions.iter_mut().enumerate() {
            if let Some(origin) = change.origin(item as u32) {
                deduction.clone_from(&self.deductions[origin as usize]);
            }
        }
        Some(carried)
    }

    fn affected(&self, change: &Change, reach: Reach, module: &Module) -> BTreeSet<u32> {
        match reach {
            Reach::Bodies => change.added().collect(),
            Reach::Declarations => affected::items(change, &self.module, module),
        }
    }

    fn summarise(&mut self, stale: &mut BTreeSet<u32>, reach: Reach) -> bool {
        let summaries_changed = self.deduce_alone(stale);

        // What is known from across calls has just been lost in these.
        let mut linked = stale.clone();
        linked.retain(|&item| self.is_or_calls(item, |name| self.signatures.contains_key(name)));

        if summaries_changed || reach == Reach::Declarations {
            let changed = self.link();
            for (ItemId(item), _) in self.module.definitions() {
                if self.is_or_calls(item, |name| changed.contains(name)) {
                    linked.insert(item);
                    stale.insert(item);
                }
            }
        }
        self.forget_pointees(&linked);
        summaries_changed
    }

    fn check_piece(&self, item: u32) -> Vec<Finding> {
        let id = ItemId(item);
        // Few functions are ever hovered, so what only the rules have asked for is not kept.
        match self.deduction(id).and_then(|deduction| deduction.pointees.get()) {
            Some(pointees) => rules::check_item(self.context(), id, pointees),
            None => rules::check_item(self.context(), id, &self.deduce(id)),
        }
    }

    fn check_module(&self) -> Vec<Finding> {
        rules::check_module(self.context())
    }

    fn deduplicate(&self, findings: Vec<Finding>) -> Vec<Finding> {
        rules::deduplicate(&self.module, findings)
    }
}

impl IrFacts {
    pub fn context(&self) -> Context<'_> {
        Context {
            module: &self.module,
            target: self.target.as_ref(),
            signatures: &self.signatures,
            shared: &self.shared,
        }
    }

    pub fn pointees(&self, id: ItemId) -> &Pointees {
        static NONE: Pointees = Pointees::NONE;
        let Some(deduction) = self.deduction(id) else { return &NONE };
        deduction.pointees.get_or_init(|| self.deduce(id))
    }

    fn deduce(&self, id: ItemId) -> Pointees {
        let item = &self.module[id];
        match item.function() {
            Some(function) if item.is_definition() => {
                deduce::deduce(self.context().scope(), item.name(), function)
            }
            _ => Pointees::NONE,
        }
    }

    /// A path to a member, as in `.lights[2].colour`, in the names that an item has for it.
    pub fn spell(&self, id: ItemId, path: &[Selection]) -> String {
        match self.deduction(id) {
            Some(it) => {
                self.context().spell_with(self.module[id].function(), &it.value_names, path)
            }
            None => self.context().spell(None, path),
        }
    }

    fn deduction(&self, id: ItemId) -> Option<&Deduction> {
        self.deductions[id.0 as usize].as_deref()
    }

    /// Deduces each function as if it had no caller or callee. Tells whether a summary has changed.
    fn deduce_alone(&mut self, items: &BTreeSet<u32>) -> bool {
        let none = Signatures::default();
        let scope = Context { signatures: &none, ..self.context() }.scope();
        let fresh = in_parallel(items, |item| {
            let item = &self.module[ItemId(item)];
            if !item.is_definition() {
                return None;
            }
            let function = item.function()?;
            let pointees = deduce::deduce(scope, None, function);
            Some(Arc::new(Deduction {
                summary: Arc::new(Summary::new(scope, function, &pointees)),
                pointees: pointees.into(),
                value_names: ValueNames::default(),
            }))
        });
        let mut summaries_changed = false;
        for (item, deduction) in fresh {
            let slot = &mut self.deductions[item as usize];
            summaries_changed |= slot.as_ref().is_none_or(|old| old.summary != deduction.summary);
            *slot = Some(deduction);
        }
        summaries_changed
    }

    /// Has each function deduced again, with the signatures that linking has given.
    fn forget_pointees(&mut self, items: &BTreeSet<u32>) {
        for &item in items {
            let Some(deduction) = &mut self.deductions[item as usize] else { continue };
            let (summary, pointees) = (deduction.summary.clone(), OnceLock::new());
            *deduction =
                Arc::new(Deduction { summary, pointees, value_names: ValueNames::default() });
        }
    }

    /// Whether the item is a function whose name is `wanted`, or calls one.
    fn is_or_calls(&self, item: u32, wanted: impl Fn(&Name) -> bool) -> bool {
        let id = ItemId(item);
        let Some(deduction) = self.deduction(id) else { return false };
        self.module[id].name().is_some_and(&wanted) || deduction.summary.callees().any(wanted)
    }

    /// Links the summaries, and gives the functions whose signatures have changed.
    fn link(&mut self) -> FxHashSet<Name> {
        let mut summaries = Vec::new();
        for (id, _) in self.module.definitions() {
            if let Some(name) = self.module[id].name()
                && let Some(deduction) = self.deduction(id)
            {
                summaries.push((name, &*deduction.summary));
            }
        }
        let new = deduce::link(&summaries);
        let old = &self.signatures;
        let names = old.keys().chain(new.keys());
        let changed = names.filter(|name| old.get(name) != new.get(name)).cloned().collect();
        self.signatures = Arc::new(new);
        changed
    }
}
