//! The built-in tier for assembly, worked out again only where an edit can have changed it.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::SpirvVersion;
use spirv_lens_rules::Finding;
use spirv_lens_rules::asm::{self as rules, Context, Declared, Summary};
use spirv_lens_spirv::Op;
use spirv_lens_spirv::asm::{Assembly, ChunkId, Inst, Key, Section};

use crate::change::Change;

/// What the rules depend on besides the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    pub version: SpirvVersion,
    pub is_vulkan: bool,
    pub device: Option<Vec<String>>,
}

#[derive(Debug)]
pub(crate) struct Checked {
    module: Assembly,
    setting: Setting,
    header: Arc<Header>,
    /// By chunk.
    summaries: Vec<Arc<Summary>>,
    /// Of the chunks that have any.
    by_chunk: Vec<(ChunkId, Vec<Finding>)>,
    of_module: Vec<Finding>,
    pub(super) findings: Vec<Finding>,
    pub(super) chunks_checked: usize,
}

/// What stays true while only the bodies of functions change.
#[derive(Debug)]
struct Header {
    declared: Declared,
    /// The places of the names and decorations of each id.
    annotations: OnceLock<FxHashMap<Key, Vec<(ChunkId, u32)>>>,
}

/// Fewer chunks than this are not worth waking other threads for.
const CHUNKS_PER_TASK: usize = 16;
/// A change that still spreads after this many passes over the module is taken to affect all of it.
const MOST_PASSES: usize = 8;

impl Checked {
    /// `earlier` may be for any text: it only saves work.
    pub(super) fn new(module: &Assembly, setting: Setting, earlier: Option<&Self>) -> Self {
        let earlier = earlier.filter(|earlier| {
            earlier.setting == setting && earlier.module.has_raw_words() == module.has_raw_words()
        });
        let carried = earlier
            .map(|earlier| (earlier, Change::between(earlier.module.pieces(), module.pieces())));
        let local =
            carried.as_ref().filter(|(earlier, change)| is_local(change, &earlier.module, module));
        let fresh_header =
            || Arc::new(Header { declared: Declared::new(module), annotations: OnceLock::new() });
        let header = local.map_or_else(fresh_header, |(earlier, _)| earlier.header.clone());
        let carried = carried.as_ref().filter(|(earlier, _)| {
            local.is_some() || earlier.header.declared.agrees_with(&header.declared)
        });
        let (summaries, by_chunk, of_module, findings, chunks_checked) = Default::default();
        let mut this = Self {
            module: module.clone(),
            setting,
            header,
            summaries,
            by_chunk,
            of_module,
            findings,
            chunks_checked,
        };
        let stale = match carried {
            Some((earlier, change)) => this.carry(earlier, change, local.is_some()),
            None => {
                this.summaries = vec![Arc::default(); module.chunk_ids().count()];
                module.chunk_ids().collect()
            }
        };
        let context = this.context();
        let check = |&chunk: &ChunkId| {
            (chunk, Summary::new(&context, chunk), rules::check_chunk(&context, chunk))
        };
        let mut summaries_changed = false;
        for (chunk, summary, findings) in
            stale.par_iter().with_min_len(CHUNKS_PER_TASK).map(check).collect::<Vec<_>>()
        {
            summaries_changed |= *this.summaries[chunk.0 as usize] != summary;
            this.summaries[chunk.0 as usize] = Arc::new(summary);
            this.by_chunk.extend((!findings.is_empty()).then_some((chunk, findings)));
        }
        this.by_chunk.sort_by_key(|&(chunk, _)| chunk);
        let kept = local
            .filter(|_| !summaries_changed)
            .and_then(|(earlier, change)| change.follow_findings(&earlier.of_module));
        this.of_module = kept.unwrap_or_else(|| {
            rules::check_module(
                &this.context(),
                &this.summaries.iter().map(|each| &**each).collect::<Vec<_>>(),
            )
        });
        let all = this.by_chunk.iter().flat_map(|(_, findings)| findings).chain(&this.of_module);
        Self {
            findings: rules::settle(all.cloned().collect()),
            chunks_checked: stale.len(),
            ..this
        }
    }

    pub(super) fn context(&self) -> Context<'_> {
        let Setting { version, is_vulkan, device } = &self.setting;
        Context {
            module: &self.module,
            declared: &self.header.declared,
            version: *version,
            is_vulkan: *is_vulkan,
            device: device.as_deref(),
        }
    }

    /// The names and decorations whose target is `id`.
    pub(super) fn annotations(&self, id: Key) -> impl Iterator<Item = Inst<'_>> {
        let all = self.header.annotations.get_or_init(|| {
            let mut all: FxHashMap<Key, Vec<_>> = FxHashMap::default();
            for each in self.module.header().filter(|each| {
                matches!(each.section(), Some(Section::Names | Section::Annotations))
            }) {
                each.operands().first().and_then(|target| target.id()).inspect(|&target| {
                    all.entry(target).or_default().push((each.chunk, each.index))
                });
            }
            all
        });
        all.get(&id)
            .into_iter()
            .flatten()
            .map(|&(chunk, index)| self.module.instruction(chunk, index))
    }

    /// Takes over what still holds, and gives the chunks that need checking.
    fn carry(&mut self, earlier: &Self, change: &Change, is_local: bool) -> Vec<ChunkId> {
        let module = &self.module;
        let mut stale = affected(change, &earlier.module, module);
        // An instruction outside functions is judged with its neighbours.
        let neighbours = change
            .added()
            .chain(change.removed())
            .filter(|_| !is_local)
            .flat_map(|index| index.saturating_sub(1)..=index + 1);
        stale.extend(
            neighbours.filter(|&index| (index as usize) < module.pieces().0.len()).map(ChunkId),
        );
        for (chunk, findings) in earlier
            .by_chunk
            .iter()
            .filter_map(|(chunk, findings)| Some((ChunkId(change.follow(chunk.0)?), findings)))
        {
            // A fix or a suggestion can depend on an id that the chunk does not mention.
            match change.follow_findings(findings).filter(|_| is_local && !stale.contains(&chunk)) {
                Some(moved) => self.by_chunk.push((chunk, moved)),
                None => drop(stale.insert(chunk)),
            }
        }
        let summary = |chunk: ChunkId| {
            change
                .origin(chunk.0)
                .map_or_else(Arc::default, |origin| earlier.summaries[origin as usize].clone())
        };
        self.summaries = if is_local {
            earlier.summaries.clone()
        } else {
            module.chunk_ids().map(summary).collect()
        };
        stale.into_iter().collect()
    }
}

/// Whether nothing has changed but the bodies of functions, and the comments at the end.
fn is_local(change: &Change, old: &Assembly, new: &Assembly) -> bool {
    let is_same_function = |chunk: ChunkId| {
        let [before, after] = [old, new].map(|module| {
            module.instructions_of(chunk).next().map(|first| (first.in_function(), first.text()))
        });
        before == after && before.is_none_or(|(is_function, _)| is_function)
    };
    change.is_in_place() && change.added().map(ChunkId).all(is_same_function)
}

/// The new chunks, and each that mentions an id whose definition has changed, directly or through
/// others.
fn affected(change: &Change, old: &Assembly, new: &Assembly) -> FxHashSet<ChunkId> {
    fn definitions(
        module: &Assembly,
        chunks: impl Iterator<Item = u32>,
    ) -> FxHashSet<(Key, &str, bool)> {
        let all = chunks.flat_map(|chunk| module.instructions_of(ChunkId(chunk)));
        all.filter_map(|each| Some((each.key()?, each.text(), each.in_function()))).collect()
    }
    let (before, after) = (definitions(old, change.removed()), definitions(new, change.added()));
    let is_unchanged = |definition: &&(Key, &str, bool)| {
        change.is_contiguous() && before.contains(definition) && after.contains(definition)
    };
    let mut ids: FxHashSet<Key> = before
        .union(&after)
        .filter(|definition| !is_unchanged(definition))
        .map(|definition| definition.0)
        .collect();
    let mut affected: FxHashSet<ChunkId> = change.added().map(ChunkId).collect();
    for _ in 0..MOST_PASSES {
        let count = ids.len();
        for chunk in new.chunk_ids() {
            if !new[chunk].mentions_any(&ids) {
                continue;
            }
            affected.insert(chunk);
            for shared in new
                .instructions_of(chunk)
                .take_while(|each| !each.in_function() || each.is(Op::Function))
            {
                if shared
                    .arguments()
                    .iter()
                    .filter_map(|word| word.id())
                    .any(|id| ids.contains(&id))
                {
                    ids.extend(shared.key());
                }
            }
        }
        if ids.len() == count {
            return affected;
        }
    }
    new.chunk_ids().collect()
}
