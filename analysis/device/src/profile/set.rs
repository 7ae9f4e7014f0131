//! Reads a capability set: extensions, and structs of features and of properties.

use serde_json::Value;

use super::error::Cause;
use crate::limits::Limit;
use crate::offer::Offer;
use crate::registry::{known_member, known_name};

/// The bits of `VkSubgroupFeatureFlagBits` from the lowest, for a profile that gives a number.
const SUBGROUP_OPERATIONS: [&str; 9] = [
    "VK_SUBGROUP_FEATURE_BASIC_BIT",
    "VK_SUBGROUP_FEATURE_VOTE_BIT",
    "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
    "VK_SUBGROUP_FEATURE_BALLOT_BIT",
    "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
    "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
    "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
    "VK_SUBGROUP_FEATURE_QUAD_BIT",
    "VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV",
];

/// What does not matter to a shader is passed over, whatever it is.
pub(super) fn read(set: &Value) -> Result<Offer, Cause> {
    if !set.is_object() {
        return Err(Cause::Malformed { key: "capabilities", expected: "an object of objects" });
    }
    let mut offer = Offer::default();
    for (extension, _) in entries(&set["extensions"], "extensions")? {
        offer.present.extend(known_name(extension));
    }
    for section in ["features", "properties"] {
        for (structure, members) in entries(&set[section], section)? {
            if !members.is_object() {
                return Err(Cause::Malformed { key: section, expected: "an object of structs" });
            }
            read_struct(&mut offer, structure, members, section)?;
        }
    }
    Ok(offer)
}

fn read_struct(
    offer: &mut Offer,
    structure: &str,
    members: &Value,
    section: &'static str,
) -> Result<(), Cause> {
    for (member, value) in entries(members, section)? {
        match member.as_str() {
            "limits" => read_limits(offer, value)?,
            "subgroupSupportedOperations" | "supportedOperations" => read_operations(offer, value)?,
            // `VkPhysicalDeviceFeatures2` and `VkPhysicalDeviceProperties2` wrap the older structs.
            "features" | "properties" => read_struct(offer, structure, value, section)?,
            _ => {
                if let Some(name) = known_member(structure, member) {
                    read_flag(offer, name, value)?;
                }
            }
        }
    }
    Ok(())
}

fn read_flag(offer: &mut Offer, name: &'static str, value: &Value) -> Result<(), Cause> {
    if *value == true || *value == 1 {
        offer.present.insert(name);
    } else if *value == false || *value == 0 {
        offer.absent.insert(name);
    } else {
        return Err(Cause::Malformed { key: name, expected: "true or false" });
    }
    Ok(())
}

fn read_operations(offer: &mut Offer, value: &Value) -> Result<(), Cause> {
    if let Some(names) = value.as_array() {
        offer.present.extend(names.iter().filter_map(Value::as_str).filter_map(known_name));
        return Ok(());
    }
    let Some(bits) = value.as_u64() else {
        let key = "subgroupSupportedOperations";
        return Err(Cause::Malformed { key, expected: "a list of names" });
    };
    for (bit, name) in SUBGROUP_OPERATIONS.into_iter().enumerate() {
        if bits >> bit & 1 == 1 {
            offer.present.insert(name);
        }
    }
    Ok(())
}

fn read_limits(offer: &mut Offer, limits: &Value) -> Result<(), Cause> {
    for limit in Limit::ALL {
        let Some(value) = limits.get(limit.name()) else { continue };
        let (number, expected) = match limit {
            Limit::GroupSize(axis) => (value[axis].as_u64(), "a list of three whole numbers"),
            _ => (value.as_u64(), "a whole number"),
        };
        offer.limits.insert(limit, number.ok_or(Cause::Malformed { key: limit.name(), expected })?);
    }
    Ok(())
}

/// Those of an object that may be left out.
fn entries<'a>(
    value: &'a Value,
    key: &'static str,
) -> Result<impl Iterator<Item = (&'a String, &'a Value)>, Cause> {
    if !value.is_object() && !value.is_null() {
        return Err(Cause::Malformed { key, expected: "an object" });
    }
    Ok(value.as_object().into_iter().flatten())
}
