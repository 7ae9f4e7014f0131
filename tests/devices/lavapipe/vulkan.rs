//! Runs a compute shader on lavapipe, Mesa's Vulkan driver for the CPU.
//!
//! A test process is short, so no object is ever destroyed.
#![allow(unsafe_code, reason = "all of Vulkan is unsafe")]

use std::ffi::CString;
use std::io::Cursor;
use std::slice;
use std::sync::{LazyLock, Mutex};

use ash::prelude::VkResult;
use ash::{Device, Entry, Instance, vk};

use crate::support::environment;

#[derive(Clone, Debug)]
pub struct Resource {
    pub set: u32,
    pub binding: u32,
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Storage,
    Uniform,
    StorageTexels(vk::Format),
    UniformTexels(vk::Format),
}

struct Lavapipe {
    /// Keeps the loader open.
    _entry: Entry,
    device: Device,
    queue: Mutex<vk::Queue>,
    subgroup_size: u32,
}

static LAVAPIPE: LazyLock<Lavapipe> = LazyLock::new(|| Lavapipe::open().unwrap());

/// Runs an entry point of a valid module, and leaves the results in `resources`.
pub fn dispatch(
    binary: &[u8],
    entry_point: &str,
    groups: [u32; 3],
    resources: &mut [Resource],
    push_constants: &[u8],
) {
    LAVAPIPE.dispatch(binary, entry_point, groups, resources, push_constants).unwrap();
}

/// It follows the width of the processor's vectors.
pub fn subgroup_size() -> u32 {
    LAVAPIPE.subgroup_size
}

impl Kind {
    fn descriptor_type(self) -> vk::DescriptorType {
        match self {
            Self::Storage => vk::DescriptorType::STORAGE_BUFFER,
            Self::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            Self::StorageTexels(_) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
            Self::UniformTexels(_) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        }
    }
}

/// lavapipe has one family of queues, and one type of memory, which the host sees coherently.
impl Lavapipe {
    fn open() -> VkResult<Self> {
        environment::prepare();
        let entry = match environment::installed("vulkan-loader/lib/libvulkan.so.1") {
            Some(path) => unsafe { Entry::load_from(path) },
            None => unsafe { Entry::load() },
        };
        let entry = entry.expect("scripts/test installs the Vulkan loader");
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance =
            unsafe { entry.create_instance(&info, None) }.expect("scripts/test installs lavapipe");
        for physical in unsafe { instance.enumerate_physical_devices()? } {
            let mut driver = vk::PhysicalDeviceDriverProperties::default();
            let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
            let mut properties = vk::PhysicalDeviceProperties2::default()
                .push_next(&mut driver)
                .push_next(&mut subgroups);
            unsafe { instance.get_physical_device_properties2(physical, &mut properties) };
            if driver.driver_id == vk::DriverId::MESA_LLVMPIPE {
                let device = with_all_features(&instance, physical)?;
                let queue = Mutex::new(unsafe { device.get_device_queue(0, 0) });
                let subgroup_size = subgroups.subgroup_size;
                return Ok(Self { _entry: entry, device, queue, subgroup_size });
            }
        }
        panic!("no lavapipe: scripts/test installs it")
    }

    fn dispatch(
        &self,
        binary: &[u8],
        entry_point: &str,
        [x, y, z]: [u32; 3],
        resources: &mut [Resource],
        push_constants: &[u8],
    ) -> VkResult<()> {
        const COMPUTE: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;
        let device = &self.device;
        let set_layouts = self.set_layouts(resources)?;
        let sets = self.sets(&set_layouts, resources)?;
        let mut mapped = Vec::new();
        for resource in &*resources {
            mapped.push(self.bind(resource, sets[resource.set as usize])?);
        }

        let stage = vk::ShaderStageFlags::COMPUTE;
        let ranges = [vk::PushConstantRange::default().stage_flags(stage).size(128)];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(&ranges);
        let layout = unsafe { device.create_pipeline_layout(&info, None)? };
        let pipeline = self.pipeline(binary, entry_point, layout)?;

        self.run(|commands| unsafe {
            device.cmd_bind_pipeline(commands, COMPUTE, pipeline);
            device.cmd_bind_descriptor_sets(commands, COMPUTE, layout, 0, &sets, &[]);
            if !push_constants.is_empty() {
                device.cmd_push_constants(commands, layout, stage, 0, push_constants);
            }
            device.cmd_dispatch(commands, x, y, z);
        })?;
        for (resource, memory) in resources.iter_mut().zip(mapped) {
            resource.bytes.copy_from_slice(unsafe { &*memory });
        }
        Ok(())
    }

    fn set_layouts(&self, resources: &[Resource]) -> VkResult<Vec<vk::DescriptorSetLayout>> {
        let last_set = resources.iter().map(|resource| resource.set).max().unwrap_or(0);
        let mut layouts = Vec::new();
        for set in 0..=last_set {
            let mut bindings = Vec::new();
            for resource in resources.iter().filter(|resource| resource.set == set) {
                let binding = vk::DescriptorSetLayoutBinding::default()
                    .binding(resource.binding)
                    .descriptor_type(resource.kind.descriptor_type())
                    .descriptor_count(1)
                    .stage_flags(vk::ShaderStageFlags::COMPUTE);
                bindings.push(binding);
            }
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            layouts.push(unsafe { self.device.create_descriptor_set_layout(&info, None)? });
        }
        Ok(layouts)
    }

    fn sets(
        &self,
        layouts: &[vk::DescriptorSetLayout],
        resources: &[Resource],
    ) -> VkResult<Vec<vk::DescriptorSet>> {
        let room_for = |resource: &Resource| vk::DescriptorPoolSize {
            ty: resource.kind.descriptor_type(),
            descriptor_count: 1,
        };
        let sizes: Vec<_> = resources.iter().map(room_for).collect();
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(layouts.len() as u32)
            .pool_sizes(&sizes);
        let pool = unsafe { self.device.create_descriptor_pool(&info, None)? };
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(layouts);
        unsafe { self.device.allocate_descriptor_sets(&info) }
    }

    /// Puts a buffer with the resource's bytes into the set, and gives its memory.
    fn bind(&self, resource: &Resource, set: vk::DescriptorSet) -> VkResult<*mut [u8]> {
        let (buffer, memory) = self.buffer(&resource.bytes)?;
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(resource.binding)
            .descriptor_type(resource.kind.descriptor_type());
        match resource.kind {
            Kind::Storage | Kind::Uniform => {
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                unsafe { self.device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]) };
            }
            Kind::StorageTexels(format) | Kind::UniformTexels(format) => {
                let info = vk::BufferViewCreateInfo::default()
                    .buffer(buffer)
                    .format(format)
                    .range(vk::WHOLE_SIZE);
                let view = [unsafe { self.device.create_buffer_view(&info, None)? }];
                let write = write.texel_buffer_view(&view);
                unsafe { self.device.update_descriptor_sets(&[write], &[]) };
            }
        }
        Ok(memory)
    }

    fn buffer(&self, bytes: &[u8]) -> VkResult<(vk::Buffer, *mut [u8])> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER
            | vk::BufferUsageFlags::UNIFORM_BUFFER
            | vk::BufferUsageFlags::STORAGE_TEXEL_BUFFER
            | vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        unsafe {
            let buffer = self.device.create_buffer(&info, None)?;
            let size = self.device.get_buffer_memory_requirements(buffer).size;
            let info = vk::MemoryAllocateInfo::default().allocation_size(size);
            let memory = self.device.allocate_memory(&info, None)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let start = self.device.map_memory(memory, 0, size, vk::MemoryMapFlags::empty())?;
            let mapped = slice::from_raw_parts_mut(start.cast(), bytes.len());
            mapped.copy_from_slice(bytes);
            Ok((buffer, mapped))
        }
    }

    fn pipeline(
        &self,
        binary: &[u8],
        entry_point: &str,
        layout: vk::PipelineLayout,
    ) -> VkResult<vk::Pipeline> {
        let words = ash::util::read_spv(&mut Cursor::new(binary)).unwrap();
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        let module = unsafe { self.device.create_shader_module(&info, None)? };
        let name = CString::new(entry_point).unwrap();
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(&name);
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
        let no_cache = vk::PipelineCache::null();
        match unsafe { self.device.create_compute_pipelines(no_cache, &info, None) } {
            Ok(pipelines) => Ok(pipelines[0]),
            Err((_, error)) => Err(error),
        }
    }

    /// Runs the commands that `record` writes, and waits for them.
    fn run(&self, record: impl FnOnce(vk::CommandBuffer)) -> VkResult<()> {
        let device = &self.device;
        unsafe {
            let pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?;
            device.begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())?;
            record(commands[0]);
            device.end_command_buffer(commands[0])?;
            let queue = self.queue.lock().unwrap();
            let submission = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(*queue, &[submission], vk::Fence::null())?;
            device.queue_wait_idle(*queue)
        }
    }
}

fn with_all_features(instance: &Instance, physical: vk::PhysicalDevice) -> VkResult<Device> {
    let mut of_1_1 = vk::PhysicalDeviceVulkan11Features::default();
    let mut of_1_2 = vk::PhysicalDeviceVulkan12Features::default();
    let mut of_1_3 = vk::PhysicalDeviceVulkan13Features::default();
    let mut features = vk::PhysicalDeviceFeatures2::default()
        .push_next(&mut of_1_1)
        .push_next(&mut of_1_2)
        .push_next(&mut of_1_3);
    unsafe { instance.get_physical_device_features2(physical, &mut features) };
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
    unsafe { instance.create_device(physical, &info, None) }
}
