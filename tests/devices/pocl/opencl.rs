//! Runs a kernel on pocl, an OpenCL driver for the CPU. pocl compiles the OpenCL C itself.
#![allow(unsafe_code, reason = "OpenCL cannot check a kernel's arguments")]

use std::ptr;
use std::sync::LazyLock;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device};
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;
use spirv_lens_execute::Launch;

use crate::support::environment;

pub enum Argument {
    Buffer(Vec<u8>),
    Value(Vec<u8>),
}

static POCL: LazyLock<Context> = LazyLock::new(|| {
    environment::prepare();
    let platforms = opencl3::platform::get_platforms().expect("scripts/test installs pocl");
    let pocl = platforms
        .iter()
        .find(|platform| platform.name().unwrap() == "Portable Computing Language")
        .expect("scripts/test installs pocl");
    Context::from_device(&Device::new(pocl.get_devices(CL_DEVICE_TYPE_CPU).unwrap()[0])).unwrap()
});

/// Runs a kernel of `source`, and leaves the results in `arguments`.
pub fn enqueue(source: &str, name: &str, launch: Launch, arguments: &mut [Argument]) {
    let program = Program::create_and_build_from_source(&POCL, source, "-cl-std=CL3.0")
        .unwrap_or_else(|log| panic!("{log}"));
    let kernel = Kernel::create(&program, name).unwrap();
    let mut buffers = Vec::new();
    for (index, argument) in (0..).zip(arguments) {
        match argument {
            Argument::Value(bytes) => unsafe {
                set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast()).unwrap();
            },
            Argument::Buffer(bytes) => unsafe {
                let contents = bytes.as_mut_ptr().cast();
                let buffer: Buffer<u8> =
                    Buffer::create(&POCL, CL_MEM_COPY_HOST_PTR, bytes.len(), contents).unwrap();
                kernel.set_arg(index, &buffer).unwrap();
                buffers.push((buffer, bytes));
            },
        }
    }

    let local = launch.group_size.map(|size| size as usize);
    let global: [usize; 3] = std::array::from_fn(|axis| local[axis] * launch.groups[axis] as usize);
    let (global, local) = (global.as_ptr(), local.as_ptr());
    let queue = CommandQueue::create_default(&POCL, 0).unwrap();
    unsafe {
        queue.enqueue_nd_range_kernel(kernel.get(), 3, ptr::null(), global, local, &[]).unwrap();
        for (buffer, bytes) in buffers {
            queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, bytes, &[]).unwrap();
        }
    }
}
