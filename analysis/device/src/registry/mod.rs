//! What Vulkan's registry, vk.xml, says of SPIR-V. `scripts/generate-vulkan` writes the table.

mod way;

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::SpirvVersion;
use spirv_lens_spirv::grammar;

pub use self::way::{VulkanVersion, Way};

const SPIRV_1_4: &str = "VK_KHR_spirv_1_4";

/// Any one of these lets a module declare the capability. Empty if Vulkan does not have it.
pub fn ways_to_capability(capability: &str) -> &'static [Way] {
    REGISTRY.capabilities.get(canonical(capability)).map_or(&[], Vec::as_slice)
}

/// The same for an extension of SPIR-V.
pub fn ways_to_extension(extension: &str) -> &'static [Way] {
    REGISTRY.extensions.get(extension).map_or(&[], Vec::as_slice)
}

/// The same for a version of SPIR-V, by the section "Versions and Formats" of the specification.
pub fn ways_to_version(version: SpirvVersion) -> &'static [Way] {
    match version {
        SpirvVersion(1, 0) => &[Way::Version(VulkanVersion(1, 0))],
        SpirvVersion(1, 1..=3) => &[Way::Version(VulkanVersion(1, 1))],
        SpirvVersion(1, 4) => &[Way::Version(VulkanVersion(1, 2)), Way::Extension(SPIRV_1_4)],
        SpirvVersion(1, 5) => &[Way::Version(VulkanVersion(1, 2))],
        SpirvVersion(1, 6) => &[Way::Version(VulkanVersion(1, 3))],
        _ => &[],
    }
}

/// An extension, a feature or a property, if it matters to shaders.
pub(crate) fn known_name(name: &str) -> Option<&'static str> {
    REGISTRY.names.get(name).copied()
}

/// The same for a member of a struct. A feature keeps its name when its struct gets an alias or
/// becomes core, so the struct only matters where two features have one name.
pub(crate) fn known_member(structure: &str, member: &str) -> Option<&'static str> {
    for renamed in &REGISTRY.renamed {
        if renamed.structure == structure && renamed.member == member {
            return Some(renamed.name);
        }
    }
    known_name(member)
}

pub(crate) fn implications() -> &'static [Implication] {
    &REGISTRY.implications
}

/// A device that has all the `causes` has to have the `features`.
pub(crate) struct Implication {
    /// Versions, as in `VK_VERSION_1_3`, extensions and features.
    pub causes: Vec<&'static str>,
    pub features: Vec<&'static str>,
}

struct Renamed {
    structure: &'static str,
    member: &'static str,
    name: &'static str,
}

#[derive(Default)]
struct Registry {
    capabilities: FxHashMap<&'static str, Vec<Way>>,
    extensions: FxHashMap<&'static str, Vec<Way>>,
    implications: Vec<Implication>,
    renamed: Vec<Renamed>,
    names: FxHashSet<&'static str>,
}

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut registry = Registry::default();
    registry.names.insert(SPIRV_1_4);
    for row in include_str!("registry.tsv").lines().filter(|row| !row.starts_with('#')) {
        registry.add(&Vec::from_iter(row.split('\t')));
    }
    registry
});

impl Registry {
    fn add(&mut self, row: &[&'static str]) {
        match *row {
            ["capability", name, ref ways @ ..] => {
                let ways = self.ways(ways);
                self.capabilities.entry(canonical(name)).or_default().extend(ways);
            }
            ["extension", name, ref ways @ ..] => {
                let ways = self.ways(ways);
                self.extensions.insert(name, ways);
            }
            ["implies", causes, ref features @ ..] => {
                let causes: Vec<_> = causes.split('+').collect();
                self.names.extend(causes.iter().chain(features));
                self.implications.push(Implication { causes, features: features.to_vec() });
            }
            ["renamed", structure, member, name] => {
                self.renamed.push(Renamed { structure, member, name });
            }
            _ => panic!("registry.tsv has the row {row:?}"),
        }
    }

    fn ways(&mut self, cells: &[&'static str]) -> Vec<Way> {
        let ways: Vec<Way> = cells.iter().map(|&cell| way(cell)).collect();
        self.names.extend(ways.iter().filter_map(|way| way.name()));
        ways
    }
}

fn way(cell: &'static str) -> Way {
    match *Vec::from_iter(cell.split(' ')) {
        ["version", name] => Way::Version(VulkanVersion::named(name).expect("it is a version")),
        ["extension", name] => Way::Extension(name),
        ["feature", name, structure, ref extension @ ..] => {
            Way::Feature { name, structure, extension: extension.first().copied() }
        }
        ["property", name] => Way::Property(name),
        ["operation", name] => Way::SubgroupOperation(name),
        _ => panic!("registry.tsv has the way {cell:?}"),
    }
}

/// The registry and the grammar do not always use the same one of a capability's names.
fn canonical(capability: &str) -> &str {
    grammar::capabilities().named(capability).map_or(capability, |known| known.name)
}
