//! Lowers SPIR-V, by its specification and those of its environments.

mod constants;
mod function;
mod instructions;
mod memory;
mod outline;
mod signature;
mod types;
mod variables;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use spirv_lens_spirv::{Binary, BinaryInst, Decoration, Id, Op, ReadInst, ReadModule};

use self::types::Types;
use crate::code::{Builder, Key, Lowered, Program, Queue, Side, Tables, Unmodelled};

type Inst<'a> = BinaryInst<'a>;

/// The execution modes under which a float operation has another result than IEEE 754's default.
const FLOAT_MODES: [&str; 5] = [
    "RoundingModeRTZ",
    "RoundingModeRTPINTEL",
    "RoundingModeRTNINTEL",
    "DenormFlushToZero",
    "FloatingPointModeALTINTEL",
];

/// A binary, indexed so that its functions can be lowered.
pub struct SpirvModule<'a> {
    binary: &'a Binary,
    /// What the assembly calls each instruction, if there is any.
    ids: Vec<&'a str>,
    is_shader: bool,
    is_logical: bool,
    pointer_bits: u16,
    /// By the index of what they decorate.
    decorations: FxHashMap<usize, Vec<Decoration<Inst<'a>>>>,
    /// By the index of the struct, and that of the member in it.
    member_names: FxHashMap<(usize, u64), &'a str>,
    /// The names and the functions of the entry points, in their order.
    entry_points: Vec<(&'a str, Inst<'a>)>,
    /// Each function that has a body, by its name. An entry point has the name that the host uses.
    functions: FxHashMap<&'a str, Inst<'a>>,
    /// The variables outside the functions, by their names.
    variables: FxHashMap<&'a str, Inst<'a>>,
    /// By the index of the function.
    group_sizes: FxHashMap<usize, [u32; 3]>,
    /// The execution modes that change how floats are computed, by the index of the function.
    float_modes: FxHashMap<usize, &'static str>,
    /// The functions that a pointer can point to.
    addressed: Vec<Inst<'a>>,
}

/// What a function of the program is made from, by its index in the binary.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Function(usize),
    Initializer(usize),
}

/// The state of lowering one program.
struct Lowering<'a> {
    module: &'a SpirvModule<'a>,
    /// The IR's program, which tells what the host provides.
    original: Option<&'a Program>,
    types: Types<'a>,
    tables: RefCell<Tables>,
    queue: Queue<Job>,
    globals: RefCell<FxHashMap<usize, Lowered<u32>>>,
    /// An execution mode of the entry point that changes how floats are computed.
    float_mode: Option<&'static str>,
    is_traced: bool,
}

impl<'a> SpirvModule<'a> {
    pub fn new(binary: &'a Binary) -> Self {
        Self::with_ids(binary, Vec::new())
    }

    /// What has no `OpName` is called by the entry of `ids` that has the index of its instruction.
    pub fn with_ids(binary: &'a Binary, ids: Vec<&'a str>) -> Self {
        let mut module = Self {
            binary,
            ids,
            is_shader: false,
            is_logical: false,
            pointer_bits: 64,
            decorations: FxHashMap::default(),
            member_names: FxHashMap::default(),
            entry_points: Vec::new(),
            functions: FxHashMap::default(),
            variables: FxHashMap::default(),
            group_sizes: FxHashMap::default(),
            float_modes: FxHashMap::default(),
            addressed: Vec::new(),
        };
        for inst in binary.header() {
            module.learn(inst);
        }
        for variable in binary.header().filter(|inst| inst.is(Op::Variable)) {
            module.variables.extend(module.name(variable).map(|name| (name, variable)));
        }
        for function in binary.function_starts().filter(|&function| has_body(function)) {
            module.functions.extend(module.name(function).map(|name| (name, function)));
        }
        module.functions.extend(module.entry_points.iter().copied());
        module
    }

    fn learn(&mut self, inst: Inst<'a>) {
        if let Some(decoration) = Decoration::read(inst) {
            self.decorations.entry(decoration.target.index()).or_default().push(decoration);
            return;
        }
        match inst.op() {
            Some(Op::MemoryModel) => {
                self.is_logical = !matches!(inst.enumerant(0), Some("Physical32" | "Physical64"));
                self.pointer_bits = if inst.enumerant(0) == Some("Physical32") { 32 } else { 64 };
                self.is_shader = inst.enumerant(1) != Some("OpenCL");
            }
            Some(Op::EntryPoint) => {
                self.entry_points.extend(inst.decoded().string(2).zip(inst.input(1)))
            }
            Some(Op::ExecutionMode | Op::ExecutionModeId) => self.learn_execution_mode(inst),
            Some(Op::MemberName) => {
                let member = inst.input(0).map(|ty| ty.index()).zip(inst.integer(1));
                self.member_names.extend(member.zip(inst.decoded().string(2)));
            }
            Some(Op::ConstantFunctionPointerINTEL) => self.addressed.extend(inst.input(0)),
            Some(Op::GroupDecorate) => {
                let Some(group) = inst.input(0) else { return };
                let of_group = self.decorations_of(group).to_vec();
                for target in (1..inst.operand_count()).filter_map(|index| inst.input(index)) {
                    self.decorations.entry(target.index()).or_default().extend(&of_group);
                }
            }
            _ => {}
        }
    }

    fn learn_execution_mode(&mut self, inst: Inst<'a>) {
        let (Some(function), Some(mode)) = (inst.input(0), inst.enumerant(1)) else { return };
        if matches!(mode, "LocalSize" | "LocalSizeId") {
            let size = |index: usize| {
                let written = inst.integer(index).or_else(|| inst.input(index)?.integer(0));
                written.map_or(1, |size| (size as u32).max(1))
            };
            self.group_sizes.insert(function.index(), [size(2), size(3), size(4)]);
        } else if let Some(mode) = FLOAT_MODES.into_iter().find(|&known| known == mode) {
            self.float_modes.insert(function.index(), mode);
        }
    }

    pub fn is_shader(&self) -> bool {
        self.is_shader
    }

    /// The names of the entry points, or of all functions if it has none.
    pub fn roots(&self) -> Vec<&'a str> {
        if !self.entry_points.is_empty() {
            return self.entry_points.iter().map(|&(name, _)| name).collect();
        }
        let mut functions = Vec::from_iter(&self.functions);
        functions.sort_by_key(|(_, function)| function.index());
        functions.into_iter().map(|(&name, _)| name).collect()
    }

    /// Where each resource is bound.
    pub(crate) fn bindings_by_name(&self) -> FxHashMap<String, Key> {
        self.variables
            .iter()
            .filter_map(|(&name, &variable)| Some((name.to_owned(), self.binding(variable)?)))
            .collect()
    }

    /// `None` if no function with a body has that name. `original` is the same function in the IR.
    pub fn lower(
        &self,
        name: &str,
        original: Option<&Program>,
        is_traced: bool,
    ) -> Option<Program> {
        let &root = self.functions.get(name)?;
        let lowering = Lowering {
            module: self,
            original,
            types: Types::new(self),
            tables: RefCell::default(),
            queue: Queue::starting_with(Job::Function(root.index())),
            globals: RefCell::default(),
            float_mode: self.float_modes.get(&root.index()).copied(),
            is_traced,
        };
        // A store that the backend has lost may have been the only use of a global.
        for name in original.iter().flat_map(|original| original.output_globals()) {
            if let Some(&variable) = self.variables.get(name) {
                // One that has no model is named by the instruction that uses it.
                let _ = lowering.global(variable);
            }
        }
        let is_entry_point = self.entry_points.iter().any(|&(_, function)| function == root);
        let (parameters, result) = signature::describe(&lowering, root, is_entry_point);
        let functions = lowering.queue.drain(|job| match job {
            Job::Function(index) => function::lower(&lowering, self.at(index)),
            Job::Initializer(index) => variables::lower_initializer(&lowering, self.at(index)),
        });
        Some(Program {
            side: Side::Spirv,
            is_shader: self.is_shader,
            is_entry_point,
            is_traced,
            pointer_bits: self.pointer_bits,
            group_size: self.group_sizes.get(&root.index()).copied(),
            parameters,
            result,
            functions,
            tables: lowering.tables.into_inner(),
        })
    }

    fn at(&self, index: usize) -> Inst<'a> {
        self.binary.at(index).expect("a job has the index of an instruction")
    }

    /// The name that it is linked by, or else its `OpName`.
    fn name(&self, inst: Inst<'a>) -> Option<&'a str> {
        let linked = self
            .decoration(inst, "LinkageAttributes")
            .and_then(|linkage| linkage.instruction.decoded().string(2));
        let id: Id = inst.result_id()?;
        let names = [linked, self.binary.name(id), self.ids.get(inst.index()).copied()];
        names.into_iter().flatten().find(|name| !name.is_empty())
    }

    fn decorations_of(&self, inst: Inst<'a>) -> &[Decoration<Inst<'a>>] {
        self.decorations.get(&inst.index()).map_or(&[], Vec::as_slice)
    }

    fn decoration(&self, inst: Inst<'a>, name: &str) -> Option<Decoration<Inst<'a>>> {
        self.decorations_of(inst)
            .iter()
            .find(|each| each.name == name && each.member.is_none())
            .copied()
    }

    /// The operand of a decoration such as `Binding`.
    fn number(&self, inst: Inst<'a>, name: &str) -> Option<u64> {
        self.decoration(inst, name)?.integer(0)
    }

    fn binding(&self, variable: Inst<'a>) -> Option<Key> {
        let set = self.number(variable, "DescriptorSet").unwrap_or(0) as u32;
        Some(Key::Binding { set, binding: self.number(variable, "Binding")? as u32, element: 0 })
    }
}

impl Lowering<'_> {
    fn builder(&self) -> Builder<'_> {
        Builder::new(&self.tables, self.module.pointer_bits, self.module.is_shader, self.is_traced)
    }
}

fn has_body(function: Inst) -> bool {
    function.rest_of_function().any(|inst| inst.is(Op::Label))
}

/// The definition of an operand that has to be an id.
fn input(inst: Inst<'_>, index: usize) -> Lowered<Inst<'_>> {
    inst.input(index).ok_or_else(Unmodelled::malformed)
}

fn type_of(inst: Inst<'_>) -> Lowered<Inst<'_>> {
    inst.ty().ok_or_else(Unmodelled::malformed)
}

/// The type that a value of a pointer type points to.
fn pointee_of(pointer: Inst<'_>) -> Lowered<Inst<'_>> {
    type_of(pointer)?.pointee().ok_or_else(Unmodelled::malformed)
}

fn unknown(inst: Inst) -> Unmodelled {
    Unmodelled(format!("`{}`", inst.decoded().opcode_name()))
}
