//! Each kind of buffer, with a layout that has gaps.

use ash::vk::Format;

use super::run_both;
use crate::vulkan::{Kind, Resource};

#[test]
fn each_kind_of_buffer() {
    // They are floats from 1 to 2, so that a typed buffer of floats keeps their bits.
    let mut random = fastrand::Rng::with_seed(1);
    let mut words = |count: usize| -> Vec<u8> {
        (0..count).flat_map(|_| (1.0 + random.f32()).to_le_bytes()).collect()
    };
    let kinds_and_words = [
        (Kind::Storage, 4 + 12 * 9),
        (Kind::Uniform, 36),
        (Kind::UniformTexels(Format::R32G32_SFLOAT), 2 * 11),
        (Kind::StorageTexels(Format::R32G32B32A32_SFLOAT), 4 * 8),
        (Kind::StorageTexels(Format::R32G32_UINT), 2 * 13),
        (Kind::StorageTexels(Format::R32_UINT), 2),
    ];
    let mut resources = Vec::new();
    for (binding, (kind, count)) in (0..).zip(kinds_and_words) {
        resources.push(Resource { set: binding % 2, binding, kind, bytes: words(count) });
    }
    let text = include_str!("resources.spvasm");
    let ours = run_both(text, [2, 1, 1], &mut resources, &words(4));
    for (resource, ours) in resources.iter().zip(ours) {
        let defined: Vec<_> = resource.bytes.iter().map(|&byte| (byte, true)).collect();
        assert_eq!(ours, defined, "binding {}", resource.binding);
    }
}
