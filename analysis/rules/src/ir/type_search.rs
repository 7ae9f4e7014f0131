//! Looks inside types. Many functions use the same large struct, so each answer is remembered.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use spirv_lens_llvm::{Module, Type};

/// What one question has found in each type. It holds while the module's types stay the same.
#[derive(Debug)]
pub(super) struct TypeSearch<T>(RwLock<FxHashMap<Type, Arc<[T]>>>);

impl<T> TypeSearch<T> {
    pub fn new() -> Self {
        Self(RwLock::default())
    }

    /// What `question` gives for `ty` and for the types inside it, outer ones first. Whether it
    /// gives anything for a type must depend on that type alone.
    pub fn find(
        &self,
        module: &Module,
        ty: &Type,
        question: impl Fn(&Type) -> Option<T>,
    ) -> Arc<[T]> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known.get(ty) {
            return found.clone();
        }
        let may_have_any = |named: &Type| known.get(named).is_none_or(|found| !found.is_empty());
        let within = module.types_within_opened(vec![ty], may_have_any);
        drop(known);

        let found: Arc<[T]> = within.iter().filter_map(|inner| question(inner)).collect();
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if found.is_empty() {
            for named in within.into_iter().filter(|inner| matches!(inner, Type::Named(_))) {
                known.insert(named.clone(), found.clone());
            }
        }
        known.insert(ty.clone(), found.clone());
        found
    }
}
