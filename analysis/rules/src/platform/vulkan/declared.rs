//! The version, the capabilities and the extensions that a module declares.

use rustc_hash::FxHashSet;
use spirv_lens_base::SpirvVersion;
use spirv_lens_device::{Device, ways_to_capability, ways_to_extension, ways_to_version};
use spirv_lens_spirv::{Op, ReadInst, ReadModule, grammar};

use super::DEVICE;
use super::ways::{device_note, lacking};
use crate::platform::shortfall::{Place, Shortfall};
use crate::platform::{Platform, declarations};
use crate::wording::code;

pub(super) fn version<Inst>(version: SpirvVersion, device: &Device) -> Option<Shortfall<Inst>> {
    let ways = ways_to_version(version);
    if ways.is_empty() || device.has_any(ways) {
        return None;
    }
    let mut older = (0..version.1).rev().map(|minor| SpirvVersion(1, minor));
    let newest = older.find(|&older| device.has_any(ways_to_version(older)))?;
    Some(lacking(Place::VersionAbove(newest), &format!("SPIR-V {version}"), ways, device))
}

pub(super) fn capabilities_and_extensions<'a, Module: ReadModule>(
    module: &'a Module,
    device: &Device,
    platform: Platform,
) -> Vec<Shortfall<Module::Inst<'a>>> {
    let listed =
        platform.listed.map(|all| grammar::implied_capabilities(all.iter().map(|it| &**it)));
    let mut shortfalls = Vec::new();
    // The extension of a capability that is reported is the same fault.
    let mut reported: FxHashSet<String> = FxHashSet::default();
    for (declaration, name) in declarations(module) {
        let Some(shortfall) = capability(declaration, name, device, platform) else { continue };
        reported.extend(extensions_of(name).iter().map(|&each| each.to_owned()));
        let is_left_to_the_list = listed.as_ref().is_some_and(|listed| !listed.contains(name));
        if !is_left_to_the_list && reported.insert(name.to_owned()) {
            shortfalls.push(shortfall);
        }
    }
    for declaration in module.header().filter(|each| each.is(Op::Extension)) {
        if let Some(name) = declaration.string_value(0)
            && reported.insert(name.to_string())
        {
            shortfalls.extend(extension(declaration, &name, device));
        }
    }
    shortfalls
}

fn capability<Inst>(
    declaration: Inst,
    name: &'static str,
    device: &Device,
    platform: Platform,
) -> Option<Shortfall<Inst>> {
    let place = Place::Capability(declaration, name);
    let ways = ways_to_capability(name);
    if device.has_any(ways) {
        return None;
    }
    if !ways.is_empty() {
        return Some(lacking(place, &format!("the capability {name}"), ways, device));
    }
    // Its extension is checked instead, and for Vulkan spirv-val refuses the others itself.
    if !extensions_of(name).is_empty() || platform.environment.is_vulkan() {
        return None;
    }
    let predicate = format!("needs the capability {name}, which no Vulkan device has");
    Some(Shortfall::error(DEVICE, place, predicate).note(device_note(device)))
}

fn extension<Inst>(declaration: Inst, name: &str, device: &Device) -> Option<Shortfall<Inst>> {
    let place = Place::Instruction(declaration);
    let need = format!("the extension {}", code(name));
    let ways = ways_to_extension(name);
    if device.has_any(ways) {
        return None;
    }
    if !ways.is_empty() {
        return Some(lacking(place, &need, ways, device));
    }
    // Vulkan may have taken it in since the table was made.
    let predicate = format!("needs {need}, which is not known to be in Vulkan");
    Some(Shortfall::warning(DEVICE, place, predicate).note(device_note(device)))
}

fn extensions_of(capability: &str) -> &'static [&'static str] {
    grammar::capabilities().named(capability).map_or(&[], |known| &known.needs.extensions)
}
