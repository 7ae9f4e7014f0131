//! What the machine does where no device can tell: with races, faults and divergent invocations.

mod memory;
mod printing;
mod races;
mod scheduling;

use spirv_lens_base::Cancel;
use spirv_lens_execute::{Cause, Contents, Input, IrModule, Key, Launch, Limits, Run};
use spirv_lens_llvm::deduce::Pointees;
use spirv_lens_llvm::{DataLayout, Module, Name};

/// How many `i32` the buffer `%out` has. They start as zeros.
const WORDS: usize = 20;

/// What a run has left in `%out`, with `None` for what is undefined.
#[derive(Debug, PartialEq)]
struct Ran {
    out: Vec<Option<i32>>,
    printed: String,
    stop: Option<Cause>,
}

/// Runs a kernel that has `%id`, its global id, and `%own`, the address of that element of `%out`.
/// A subgroup has four invocations.
fn run(groups: u32, group_size: u32, body: &str, other_items: &str) -> Ran {
    let module = Module::parse(&format!(
        "define spir_kernel void @kernel(ptr %out) {{
         entry:
           %long_id = call i64 @_Z13get_global_idj(i32 0)
           %id = trunc i64 %long_id to i32
           %own = getelementptr i32, ptr %out, i32 %id
           {body}
           ret void
         }}
         declare i64 @_Z13get_global_idj(i32)
         declare i32 @_Z20sub_group_reduce_addi(i32)
         declare void @_Z7barrierj(i32)
         declare i32 @printf(ptr, ...)
         {other_items}"
    ));
    assert_eq!(Vec::from_iter(module.errors()), []);
    let kernel = module.find_global(&Name::text("kernel")).unwrap();
    let layout = DataLayout::of_backend(&"spirv64".parse().unwrap(), 22);
    let lowerable = IrModule::new(&module, layout, 64, false, None);

    let launch = Launch {
        groups: [groups, 1, 1],
        group_size: [group_size, 1, 1],
        subgroup_size: 4,
        ..Launch::default()
    };
    let mut input = Input::new(launch);
    input.give(&Key::Argument(0), vec![0; 4 * WORDS]);
    let limits = Limits { steps: 1 << 20, memory: 1 << 16 };
    // A traced run takes none of the short cuts for variables and stores.
    let [plain, traced] = [false, true].map(|is_traced| {
        let program = lowerable.lower(kernel, &Pointees::default(), is_traced);
        Ran::of(Run::alone(&program, input.clone(), limits, &Cancel::default()).ir.unwrap())
    });
    assert_eq!(plain, traced);
    plain
}

impl Ran {
    fn of(contents: Contents) -> Self {
        let mut out = Vec::new();
        for word in contents.buffers[0].as_ref().unwrap().chunks(4) {
            let value = i32::from_le_bytes(std::array::from_fn(|index| word[index].0));
            out.push(word.iter().all(|&(_, is_defined)| is_defined).then_some(value));
        }
        Self { out, printed: contents.printed, stop: contents.stop.map(|stop| stop.cause) }
    }

    #[track_caller]
    fn assert_starts_with(&self, expected: &[i32]) {
        assert_eq!(self.stop, None);
        assert_eq!(self.out[..expected.len()], Vec::from_iter(expected.iter().copied().map(Some)));
    }
}
