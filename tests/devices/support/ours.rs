//! Runs a module in our own interpreters.

use spirv_lens_base::{Cancel, Triple};
use spirv_lens_execute::{Input, IrModule, Key, Launch, Limits, Program, Run, SpirvModule};
use spirv_lens_llvm::deduce::Pointees;
use spirv_lens_llvm::{DataLayout, Module, Name};
use spirv_lens_spirv::Binary;

use super::tools::{LLVM, SHADER_TRIPLE};

/// The bytes of a buffer after a run, and whether each is defined.
pub type Bytes = Vec<(u8, bool)>;

pub fn lower_ir(text: &str, triple: &str, function: &str) -> Program {
    let module = Module::parse(text);
    assert_eq!(module.errors().count(), 0);
    let layout = DataLayout::of_backend(&triple.parse::<Triple>().unwrap(), LLVM);
    let id = module.find_global(&Name::text(function)).unwrap();
    let is_shader = triple == SHADER_TRIPLE;
    IrModule::new(&module, layout, 64, is_shader, None).lower(id, &Pointees::default(), false)
}

pub fn lower_spirv(binary: &[u8], function: &str) -> Program {
    SpirvModule::new(&Binary::decode(binary).unwrap()).lower(function, None, false).unwrap()
}

/// What is in each of these buffers after a run, which must not stop.
pub fn run(program: &Program, launch: Launch, buffers: &[(Key, Vec<u8>)]) -> Vec<Bytes> {
    let mut input = Input::new(launch);
    for (key, bytes) in buffers {
        input.give(key, bytes.clone());
    }
    let limits = Limits { steps: 1 << 32, memory: 1 << 30 };
    let run = Run::alone(program, input, limits, &Cancel::default());
    let contents = run.ir.or(run.spirv).unwrap();
    assert_eq!(contents.stop, None, "{}", program.side);
    contents.buffers.into_iter().take(buffers.len()).map(Option::unwrap).collect()
}
