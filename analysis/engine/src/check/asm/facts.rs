//! What the rules for assembly need to know: what the module declares, and a summary of each chunk.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use spirv_lens_base::{Environment, SpirvVersion};
use spirv_lens_rules::Finding;
use spirv_lens_rules::asm::{self as rules, Context, Declared, Summary};
use spirv_lens_spirv::asm::{Assembly, ChunkId, Inst, Key, Section};
use spirv_lens_spirv::{Op, ReadInst};

use super::affected;
use crate::check::incremental::{Facts, Reach, in_parallel};
use crate::document::Change;

#[derive(Debug)]
pub(crate) struct AsmFacts {
    module: Assembly,
    setting: Setting,
    header: Arc<Header>,
    /// By chunk.
    summaries: Vec<Arc<Summary>>,
}

/// What the rules depend on besides the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setting {
    pub version: SpirvVersion,
    pub environment: Environment,
    pub validator_flags: Vec<String>,
    /// The capabilities of the user's device, if they are listed.
    pub device: Option<Vec<String>>,
}

/// What stays true while only the bodies of functions change.
#[derive(Debug)]
struct Header {
    declared: Declared,
    annotations: OnceLock<AnnotationIndex>,
}

/// Where the names and decorations are.
#[derive(Debug, Default)]
struct AnnotationIndex {
    by_id: FxHashMap<Key, Places>,
    /// `None` is for the id itself.
    by_member: FxHashMap<(Key, Option<u64>), Places>,
}

/// Of each instruction, the chunk and the index in it.
type Places = Vec<(ChunkId, u32)>;

impl Facts for AsmFacts {
    type Module = Assembly;
    type Setting = Setting;

    const MODULE_FINDINGS_READ_BODIES: bool = false;

    fn new(module: &Assembly, setting: Setting) -> Self {
        let declared =
            Declared::new(module).validated_for(&setting.environment, &setting.validator_flags);
        let header = Header { declared, annotations: OnceLock::new() };
        Self {
            module: module.clone(),
            setting,
            header: Arc::new(header),
            summaries: vec![Arc::default(); module.chunk_ids().count()],
        }
    }

    fn piece_count(&self) -> u32 {
        self.summaries.len() as u32
    }

    fn change_to<'a>(&'a self, module: &'a Assembly) -> Change<'a> {
        Change::between(self.module.pieces(), module.pieces())
    }

    fn reach(&self, change: &Change, module: &Assembly) -> Reach {
        affected::reach(change, &self.module, module)
    }

    fn carried_to(
        &self,
        change: &Change,
        reach: Reach,
        module: &Assembly,
        setting: &Setting,
    ) -> Option<Self> {
        if self.setting != *setting || self.module.has_raw_words() != module.has_raw_words() {
            return None;
        }
        if reach == Reach::Bodies {
            return Some(Self {
                module: module.clone(),
                setting: setting.clone(),
                header: self.header.clone(),
                summaries: self.summaries.clone(),
            });
        }
        let mut carried = Self::new(module, setting.clone());
        if !self.header.declared.agrees_with(&carried.header.declared) {
            return None;
        }
        for (chunk, summary) in carried.summaries.iter_mut().enumerate() {
            if let Some(origin) = change.origin(chunk as u32) {
                summary.clone_from(&self.summaries[origin as usize]);
            }
        }
        Some(carried)
    }

    fn affected(&self, change: &Change, reach: Reach, module: &Assembly) -> BTreeSet<u32> {
        let mut chunks = affected::chunks(change, &self.module, module);
        if reach == Reach::Declarations {
            chunks.extend(affected::neighbours(change, module));
        }
        chunks
    }

    fn summarise(&mut self, stale: &mut BTreeSet<u32>, _: Reach) -> bool {
        let context = self.context();
        let fresh = in_parallel(stale, |chunk| Some(Summary::new(&context, ChunkId(chunk))));
        let mut summaries_changed = false;
        for (chunk, summary) in fresh {
            let slot = &mut self.summaries[chunk as usize];
            summaries_changed |= **slot != summary;
            *slot = Arc::new(summary);
        }
        summaries_changed
    }

    fn check_piece(&self, chunk: u32) -> Vec<Finding> {
        rules::check_chunk(&self.context(), ChunkId(chunk))
    }

    fn check_module(&self) -> Vec<Finding> {
        rules::check_module(&self.context(), &self.summaries())
    }

    fn deduplicate(&self, findings: Vec<Finding>) -> Vec<Finding> {
        rules::deduplicate(findings)
    }
}

impl AsmFacts {
    pub fn context(&self) -> Context<'_> {
        Context {
            module: &self.module,
            declared: &self.header.declared,
            version: self.setting.version,
            is_vulkan: self.setting.environment.is_vulkan(),
            device: self.setting.device.as_deref(),
        }
    }

    pub fn summaries(&self) -> Vec<&Summary> {
        self.summaries.iter().map(Arc::as_ref).collect()
    }

    /// The names and decorations whose target is `id`.
    pub fn annotations(&self, id: Key) -> Vec<Inst<'_>> {
        self.instructions_at(self.annotation_index().by_id.get(&id))
    }

    /// Only those of one `member`, or else only those that are of no member.
    pub fn annotations_of(&self, id: Key, member: Option<u64>) -> Vec<Inst<'_>> {
        self.instructions_at(self.annotation_index().by_member.get(&(id, member)))
    }

    fn annotation_index(&self) -> &AnnotationIndex {
        self.header.annotations.get_or_init(|| index_annotations(&self.module))
    }

    fn instructions_at(&self, places: Option<&Places>) -> Vec<Inst<'_>> {
        let Some(places) = places else { return Vec::new() };
        places.iter().map(|&(chunk, index)| self.module.instruction(chunk, index)).collect()
    }
}

fn index_annotations(module: &Assembly) -> AnnotationIndex {
    let mut index = AnnotationIndex::default();
    for instruction in module.header() {
        if matches!(instruction.section(), Some(Section::Names | Section::Annotations))
            && let Some(target) = instruction.operands().first().and_then(|first| first.id())
        {
            let place = (instruction.chunk, instruction.index);
            let is_of_member = instruction.is(Op::MemberName) || instruction.is_member_decoration();
            let member = if is_of_member { instruction.integer(1) } else { None };
            index.by_id.entry(target).or_default().push(place);
            index.by_member.entry((target, member)).or_default().push(place);
        }
    }
    index
}
