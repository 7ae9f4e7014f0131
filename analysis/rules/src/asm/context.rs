//! What a rule has at hand.

use std::sync::{Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::{Edit, Span, SpirvVersion};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Assembly, ChunkId, Inst, Key};
use spirv_lens_spirv::grammar::{self, Needs};

use super::needs_of;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Assembly,
    pub declared: &'a Declared,
    pub version: SpirvVersion,
    pub is_vulkan: bool,
    /// The capabilities of the user's device, if they are listed.
    pub device: Option<&'a [String]>,
}

/// What the instructions outside the functions declare for the whole module.
#[derive(Debug, Default)]
pub struct Declared {
    /// With those that they imply.
    pub(super) capabilities: FxHashSet<&'static str>,
    /// It is a shader that may keep 8- or 16-bit values in memory.
    pub(super) has_narrow_storage: bool,
    pub(super) extensions: FxHashSet<String>,
    pub(super) addressing: Option<&'static str>,
    pub(super) entry_points: FxHashSet<Key>,
    pub(super) forward_pointers: FxHashSet<Key>,
    /// Some instruction is not understood, so more may be declared than is known here.
    pub(super) is_uncertain: bool,
    pointer_types: OnceLock<FxHashMap<(&'static str, Key), String>>,
    /// The id outside the functions that each undefined one is closest to.
    pub(super) suggestions: Mutex<FxHashMap<Key, Option<String>>>,
}

impl Declared {
    pub fn new(module: &Assembly) -> Self {
        let (mut declared, mut capabilities) =
            (Self { is_uncertain: module.has_raw_words(), ..Self::default() }, Vec::new());
        for instruction in module.header() {
            let id = |index: usize| instruction.operands().get(index)?.id();
            match instruction.op() {
                Some(Op::Capability) => {
                    declared.is_uncertain |= !instruction.is_sound();
                    capabilities.extend(instruction.enumerant(0));
                }
                Some(Op::Extension) => {
                    declared.extensions.extend(instruction.string(0).map(str::to_owned))
                }
                Some(Op::MemoryModel) => declared.addressing = instruction.enumerant(0),
                Some(Op::EntryPoint) => declared.entry_points.extend(id(1)),
                Some(Op::TypeForwardPointer) => declared.forward_pointers.extend(id(0)),
                _ => {}
            }
        }
        let capabilities = grammar::implied_capabilities(capabilities);
        let is_narrow = |name: &&str| {
            name.starts_with("Storage") && (name.contains("16") || name.contains('8'))
        };
        Self {
            has_narrow_storage: capabilities.contains("Shader")
                && capabilities.iter().any(is_narrow),
            capabilities,
            ..declared
        }
    }

    /// Whether every pointer has an address, as in a kernel.
    pub fn is_physical(&self) -> bool {
        matches!(self.addressing, Some("Physical32" | "Physical64"))
    }

    /// Whether every rule would come to the same result under both.
    pub fn agrees_with(&self, other: &Self) -> bool {
        (&self.capabilities, &self.extensions, self.addressing, self.is_uncertain)
            == (&other.capabilities, &other.extensions, other.addressing, other.is_uncertain)
            && (&self.entry_points, &self.forward_pointers)
                == (&other.entry_points, &other.forward_pointers)
    }
}

/// All that the rules for the whole module need to know of a chunk.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub(super) needs: Vec<&'static Needs>,
    /// Its own id, if it is a function.
    pub(super) function: Option<Key>,
    pub(super) calls: Vec<Key>,
    /// The variables outside functions that it uses.
    pub(super) variables: Vec<Key>,
}

impl Summary {
    pub fn new(context: &Context, chunk: ChunkId) -> Self {
        let module = context.module;
        let mut summary = Self::default();
        for instruction in module.instructions_of(chunk) {
            needs_of(context, instruction, &mut |needs, _| {
                if !summary.needs.iter().any(|known| std::ptr::eq(*known, needs)) {
                    summary.needs.push(needs);
                }
            });
            match instruction.op() {
                Some(Op::Function) => summary.function = instruction.key(),
                Some(Op::FunctionCall) => summary
                    .calls
                    .extend(instruction.operands().first().and_then(|callee| callee.id())),
                _ => {}
            }
        }
        summary.calls.sort_unstable();
        summary.calls.dedup();
        let is_variable = |each: Inst| {
            (each.is(Op::Variable) || each.is(Op::UntypedVariableKHR)) && !each.in_function()
        };
        let imports = module[chunk].imports().iter().filter(|_| module[chunk].is_function);
        summary.variables =
            imports.copied().filter(|&id| module.definition(id).is_some_and(is_variable)).collect();
        summary
    }
}

impl<'a> Context<'a> {
    /// Whether pointers into `class` have no address.
    pub(super) fn is_logical(&self, class: &str) -> bool {
        match self.declared.addressing {
            Some("Logical") => true,
            Some("PhysicalStorageBuffer64") => class != "PhysicalStorageBuffer",
            _ => false,
        }
    }

    /// The name of the type that points to `pointee` in `class`.
    pub(super) fn pointer_type(&self, class: &'static str, pointee: Inst) -> Option<&'a str> {
        // The name of a second definition stands for the first.
        let is_meant = |ty: &Inst| {
            ty.is_sound() && ty.key().and_then(|id| self.module.definition(id)) == Some(*ty)
        };
        let entry =
            |ty: Inst| Some(((ty.storage_class()?, ty.pointee()?.key()?), ty.name().to_owned()));
        let all = self.declared.pointer_types.get_or_init(|| {
            self.module.header().rev().filter(is_meant).filter_map(entry).collect()
        });
        all.get(&(class, pointee.key()?)).map(String::as_str)
    }

    /// Adds `text` as an instruction after the last of these opcodes, or else before all others.
    pub(super) fn declaration(&self, after: &[Op], text: &str) -> Option<Vec<Edit>> {
        let preamble = self
            .module
            .instructions()
            .take_while(|each| matches!(each.op(), Some(Op::Capability | Op::Extension)));
        Some(vec![match preamble
            .filter(|each| each.op().is_some_and(|op| after.contains(&op)))
            .last()
        {
            Some(last) => insert_after(last, text),
            None => {
                let first = self.module.instructions().next()?;
                Edit::insert(first.span().start, format!("{text}\n{}", first.indentation()))
            }
        }])
    }
}

/// Puts `text` on a line of its own after the instruction and its comment, with its opcode in the
/// same column.
pub(super) fn insert_after(instruction: Inst, text: &str) -> Edit {
    let opcode_column = instruction.indentation().len()
        + (instruction.opcode_span().start - instruction.span().start) as usize;
    let own = instruction.indentation();
    let width = if own.is_empty() {
        0
    } else {
        opcode_column.saturating_sub(
            text.find(" Op").filter(|_| text.starts_with('%')).map_or(0, |at| at + 1),
        )
    };
    Edit::insert(instruction.line_end(), format!("\n{:width$}{text}", &own[..width.min(own.len())]))
}

/// Deletes the instruction, with its line if it is alone there.
pub(super) fn deletion(instruction: Inst) -> Edit {
    let span = instruction.span();
    Edit::delete(
        instruction
            .line_start()
            .filter(|_| instruction.line_end() == span.end)
            .map_or(span, |start| Span::new(start, span.end)),
    )
}
