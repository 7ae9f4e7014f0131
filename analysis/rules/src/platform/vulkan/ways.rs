//! Words for the ways in which Vulkan enables something.

use spirv_lens_device::{Device, Way};

use super::DEVICE;
use crate::platform::shortfall::{Place, Shortfall};
use crate::wording::one_of;

/// The error for a `need`, such as "the capability Int8", when the device has none of its `ways`.
pub(super) fn lacking<Inst>(
    place: Place<Inst>,
    need: &str,
    ways: &[Way],
    device: &Device,
) -> Shortfall<Inst> {
    let predicate = format!("needs {need}, and for that the device lacks {}", any_of(ways));
    let mut shortfall = Shortfall::error(DEVICE, place, predicate).note(device_note(device));
    shortfall.notes.extend(ways.iter().find_map(|&way| how_to_enable(way)));
    shortfall
}

pub(super) fn device_note(device: &Device) -> String {
    format!("the device is `{}`, with Vulkan {}", device.name(), device.version())
}

/// As in "the feature `shaderFloat16` or the extension `VK_AMD_gpu_shader_half_float`".
pub(super) fn any_of(ways: &[Way]) -> String {
    let mut phrases = Vec::new();
    let mut previous_kind = "";
    for &way in ways {
        let (kind, name) = match way {
            Way::Version(version) => ("Vulkan", version.to_string()),
            Way::Extension(name) => ("the extension", format!("`{name}`")),
            Way::Feature { name, .. } => ("the feature", format!("`{name}`")),
            Way::Property(name) => ("the property", format!("`{name}`")),
            Way::SubgroupOperation(name) => ("the subgroup operation", format!("`{name}`")),
        };
        phrases.push(if kind == previous_kind { name } else { format!("{kind} {name}") });
        previous_kind = kind;
    }
    one_of(&Vec::from_iter(phrases.iter().map(String::as_str)))
}

fn how_to_enable(way: Way) -> Option<String> {
    match way {
        Way::Feature { name, structure, extension } => {
            let origin = extension.map_or(String::new(), |name| format!(", from {name}"));
            Some(format!("on a device that has it, enable `{structure}::{name}`{origin}"))
        }
        Way::SubgroupOperation(_) => {
            Some("a device lists these in its property `subgroupSupportedOperations`".to_owned())
        }
        Way::Version(_) | Way::Extension(_) | Way::Property(_) => None,
    }
}
