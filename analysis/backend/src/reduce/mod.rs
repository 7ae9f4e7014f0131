//! Makes a failing module small, and keeps it valid, readable and failing at the same place.
//!
//! No operand is ever replaced by `null` or `poison`, which is how a reduction drifts to another
//! crash. A value that the guilty instruction needs becomes a parameter instead.

mod blocks;
mod cuts;

use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Definition, ItemId, Module, Name, Opcode, tokenize};

use self::cuts::{Cut, KINDS};
use crate::probe::Probe;
use crate::rewrite::{Derived, Rewritten, rename_locals, rewrite};
use crate::{Backend, Error, Fault};

/// A module, with where the guilty construct is in it.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub module: Module,
    /// Text that no cut may touch: of an instruction, its opcode. `None` if the module fails as a
    /// whole.
    pub anchor: Option<Span>,
}

/// Tells whether a candidate still has the fault.
pub type Judge<'a> = &'a dyn Fn(&Candidate) -> Result<bool, Error>;

impl Backend {
    /// A judge for a fault that the tools have reported in `module`.
    pub fn same_failure(
        &self,
        fault: &Fault,
    ) -> impl Fn(&Candidate) -> Result<bool, Error> + use<> {
        let probe = Probe::new(self, &fault.failure);
        move |candidate| probe.fails_on(&candidate.module.text())
    }
}

/// Calls `progress` with each smaller module that `judge` accepts. The last is the result.
pub fn reduce(
    module: &Module,
    guilty: Option<Span>,
    judge: Judge,
    progress: &mut dyn FnMut(&Candidate),
) -> Result<(), Error> {
    let best =
        Candidate { module: module.clone(), anchor: guilty.map(|span| anchor(module, span)) };
    let mut reducer = Reducer { best, judge, progress };
    reducer.attempt(rewrite(module, reducer.best.roots(), |_| Vec::new()))?;
    reducer.attempt(with_names(&reducer.best.module))?;
    loop {
        let mut has_shrunk = false;
        for kind in KINDS {
            has_shrunk |= reducer.shrink(kind)?;
        }
        if !has_shrunk {
            return Ok(());
        }
    }
}

struct Reducer<'a> {
    best: Candidate,
    judge: Judge<'a>,
    progress: &'a mut dyn FnMut(&Candidate),
}

impl Reducer<'_> {
    /// Tries all cuts of a kind at once, then halves of them, and so on.
    fn shrink(&mut self, kind: fn(&Candidate) -> Vec<Cut>) -> Result<bool, Error> {
        let (mut cuts, mut has_shrunk) = (kind(&self.best), false);
        let mut size = if cuts.first().is_some_and(Cut::stands_alone) { 1 } else { cuts.len() };
        while size > 0 {
            let mut start = 0;
            while start < cuts.len() {
                if self.attempt(cuts::apply(
                    &self.best.module,
                    &cuts[start..cuts.len().min(start + size)],
                ))? {
                    (cuts, has_shrunk) = (kind(&self.best), true);
                } else {
                    start += size;
                }
            }
            size = if size == 1 { 0 } else { size.min(cuts.len()).div_ceil(2) };
        }
        Ok(has_shrunk)
    }

    fn attempt(&mut self, rewritten: Rewritten) -> Result<bool, Error> {
        let derived = Derived::original(&self.best.module).then(rewritten);
        let anchor = self.best.anchor.map(|anchor| derived.follow(anchor));
        let candidate = Candidate { module: derived.module, anchor: anchor.flatten() };
        let (old, new) = (self.best.module.text(), candidate.module.text());
        let undefined = |text: &str| tokens(text).filter(|&word| word == "poison").count();
        let is_better = anchor != Some(None)
            && tokens(&new).ne(tokens(&old))
            && undefined(&new) <= undefined(&old)
            && (self.judge)(&candidate)?;
        if is_better {
            (self.progress)(&candidate);
            self.best = candidate;
        }
        Ok(is_better)
    }
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    tokenize(text).map(|token| &text[token.span])
}

impl Candidate {
    fn guilty_item(&self) -> Option<ItemId> {
        self.anchor.map(|anchor| self.module.item_at(anchor.start))
    }

    /// The guilty item, and for a shader an entry point.
    fn roots(&self) -> impl Iterator<Item = ItemId> {
        let is_shader = |id: &ItemId| cuts::is_shader(&self.module, &self.module[*id]);
        let entry = self
            .guilty_item()
            .into_iter()
            .chain(self.module.definitions().map(|(id, _)| id))
            .find(is_shader);
        self.guilty_item().into_iter().chain(entry)
    }

    /// The index of the guilty instruction, if that is in `function`.
    fn guilty_instruction(&self, function: ItemId) -> Option<usize> {
        let offset = self.anchor.filter(|_| self.guilty_item() == Some(function))?.start
            - self.module.start(function);
        self.module[function].function()?.instruction_at(offset)
    }

    /// The text, without the gaps that the cuts have left.
    pub fn tidy(&self) -> String {
        let (mut text, mut was_block) = (String::new(), false);
        for (_, item) in self.module.items().filter(|(_, item)| !item.span.is_empty()) {
            text += if std::mem::replace(&mut was_block, item.is_definition())
                || was_block && !text.is_empty()
            {
                "\n"
            } else {
                ""
            };
            for line in item.text[item.span].lines() {
                let spans: Vec<Span> = tokenize(line).map(|token| token.span).collect();
                let Some(first) = spans.first() else { continue };
                let is_outer = line[first.start as usize..].starts_with(['}', '@', '!'])
                    || line[*first].ends_with(':')
                    || item.text[item.span].starts_with(line);
                text += if is_outer { "" } else { "  " };
                text += &line[*first];
                for pair in spans.windows(2) {
                    text += if pair[0].end == pair[1].start
                        || matches!(&line[pair[1]], "," | ")")
                        || &line[pair[0]] == "("
                    {
                        ""
                    } else {
                        " "
                    };
                    text += &line[pair[1]];
                }
                text.push('\n');
            }
        }
        text
    }
}

/// For a place in an instruction, its opcode, since the names in it may change. Else the place's
/// first word.
fn anchor(module: &Module, span: Span) -> Span {
    let id = module.item_at(span.start);
    let (item, offset) = (&module[id], span.start - module.start(id));
    let instruction = item
        .function()
        .and_then(|function| Some(function.instructions()[function.instruction_at(offset)?].span));
    let from = instruction.map_or(offset, |span| span.start);
    let mut words = tokenize(&item.text[from as usize..]).map(|token| token.span.shifted(from));
    let word = words
        .find(|&word| instruction.is_none() || Opcode::from_keyword(&item.text[word]).is_some());
    word.map_or(span, |word| module.absolute(id, word))
}

fn with_names(module: &Module) -> Rewritten {
    let edits = |id: ItemId| -> Vec<Edit> {
        let name = |function: &spirv_lens_llvm::Function, local| match function.local(local) {
            spirv_lens_llvm::Local { name: Name::Number(number), definition, .. } => {
                Some(Name::text(&format!(
                    "{}.{number}",
                    if matches!(definition, Definition::Block(_)) { "bb" } else { "v" }
                )))
            }
            _ => None,
        };
        module[id]
            .function()
            .map(|function| rename_locals(function, |local| name(function, local)))
            .unwrap_or_default()
    };
    rewrite(module, module.items().map(|(id, _)| id), edits)
}
