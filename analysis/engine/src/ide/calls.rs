//! The call hierarchy.

use std::collections::BTreeMap;

use spirv_lens_base::Span;

use super::answers::Entry;
use super::either::{calls_in, definition, function_at, occurrences};
use crate::check::File;

pub(crate) fn function_named_at(file: &File, offset: u32) -> Option<Entry> {
    if let Some(name_span) = definition(file, offset)
        && let Some(function) = function_at(file, name_span.start)
        && function.name_span == name_span
    {
        return Some(function);
    }
    function_at(file, offset)
}

pub(crate) fn callers(file: &File, offset: u32) -> Vec<(Entry, Vec<Span>)> {
    let mut callers: Vec<(Entry, Vec<Span>)> = Vec::new();
    for occurrence in occurrences(file, offset) {
        if occurrence.is_definition {
            continue;
        }
        let call = occurrence.span;
        if let Some((caller, calls)) = callers.last_mut()
            && caller.span.covers(call)
        {
            calls.push(call);
        } else if let Some(caller) = function_at(file, call.start) {
            callers.push((caller, vec![call]));
        }
    }
    callers
}

pub(crate) fn callees(file: &File, offset: u32) -> Vec<(Entry, Vec<Span>)> {
    let mut calls_by_callee: BTreeMap<Span, Vec<Span>> = BTreeMap::new();
    for call in calls_in(file, offset) {
        if let Some(callee) = definition(file, call.start) {
            calls_by_callee.entry(callee).or_default().push(call);
        }
    }
    calls_by_callee
        .into_iter()
        .filter_map(|(callee, calls)| Some((function_at(file, callee.start)?, calls)))
        .collect()
}
