//! Whole kernels, as IR before and after optimization, and as SPIR-V.

use spirv_lens_execute::{Key, Launch, Parameter};

use crate::opencl::{self, Argument};
use crate::support::case::Case;
use crate::support::{ours, tools};

#[test]
fn kernels() {
    for name in
        ["blend_layers", "crc_table", "fft_radix2", "kepler_newton", "median_filter", "nbody"]
    {
        let (source, case) = Case::read(&format!("pocl/programs/{name}.cl"));
        let group_size = case.group_size.unwrap();
        let launch = Launch { groups: case.groups, group_size, ..Launch::default() };
        let buffers = case.buffers(|position| Key::Argument(position.parse::<u32>().unwrap() - 1));
        let module = tools::clang_opencl(&source, "-O0");
        let ir = ours::lower_ir(&module, tools::KERNEL_TRIPLE, name);

        let mut arguments = Vec::new();
        for ((_, bytes), parameter) in buffers.iter().cloned().zip(&ir.parameters) {
            let is_buffer = *parameter == Parameter::Buffer;
            arguments.push(if is_buffer {
                Argument::Buffer(bytes)
            } else {
                Argument::Value(bytes)
            });
        }
        opencl::enqueue(&source, name, launch, &mut arguments);
        let bytes_of = |(Argument::Buffer(bytes) | Argument::Value(bytes))| bytes;
        let device: Vec<_> = arguments.into_iter().map(bytes_of).collect();

        let optimized = tools::clang_opencl(&source, "-O2");
        let optimized = ours::lower_ir(&optimized, tools::KERNEL_TRIPLE, name);
        for program in [ir, optimized, ours::lower_spirv(&tools::llc(&module), name)] {
            case.assert_same(name, &program, launch, &buffers, &device);
        }
    }
}
