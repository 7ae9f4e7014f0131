//! Whole shaders, as IR and as SPIR-V.

use spirv_lens_execute::{Key, Launch};

use crate::support::case::Case;
use crate::support::{ours, tools};
use crate::vulkan::{self, Kind, Resource};

#[test]
fn shaders() {
    let names = [
        "bitonic_shared",
        "kmeans_assign",
        "skin_vertices",
        "softmax_rows",
        "wave_hailstone",
        "wave_totals",
    ];
    for name in names {
        let (source, case) = Case::read(&format!("lavapipe/programs/{name}.hlsl"));
        let subgroup_size = vulkan::subgroup_size();
        let launch = Launch { groups: case.groups, subgroup_size, ..Launch::default() };
        let buffers = case.buffers(|place| {
            let (set, binding) = place.split_once(':').unwrap();
            Key::Binding {
                set: set.parse().unwrap(),
                binding: binding.parse().unwrap(),
                element: 0,
            }
        });
        let module = tools::clang_hlsl(&source);
        let binary = tools::llc(&module);

        let mut resources = Vec::new();
        for (key, bytes) in buffers.iter().cloned() {
            let Key::Binding { set, binding, .. } = key else { unreachable!() };
            let is_uniform = case.uniform.contains(&key.to_string());
            let kind = if is_uniform { Kind::Uniform } else { Kind::Storage };
            resources.push(Resource { set, binding, kind, bytes });
        }
        vulkan::dispatch(&binary, "main", case.groups, &mut resources, &[]);
        let device: Vec<_> = resources.into_iter().map(|resource| resource.bytes).collect();

        let ir = ours::lower_ir(&module, tools::SHADER_TRIPLE, "main");
        for program in [ir, ours::lower_spirv(&binary, "main")] {
            case.assert_same(name, &program, launch, &buffers, &device);
        }
    }
}
