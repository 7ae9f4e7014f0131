//! What a profile, or a part of one, promises.

use std::collections::{BTreeMap, BTreeSet};

use crate::limits::Limit;
use crate::registry::{self, VulkanVersion, Way};

/// What the table "Required Limits" of the specification asks for, and vk.xml does not list.
const REQUIRED_PROPERTIES: [(VulkanVersion, &str); 3] = [
    (VulkanVersion(1, 1), "VK_SUBGROUP_FEATURE_BASIC_BIT"),
    (VulkanVersion(1, 4), "shaderSignedZeroInfNanPreserveFloat16"),
    (VulkanVersion(1, 4), "shaderSignedZeroInfNanPreserveFloat32"),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offer {
    pub version: VulkanVersion,
    /// Extensions, features, properties and subgroup operations.
    pub present: BTreeSet<&'static str>,
    /// Those that are given as false. A real device may lack what its version requires.
    pub absent: BTreeSet<&'static str>,
    pub limits: BTreeMap<Limit, u64>,
}

impl Offer {
    pub fn has(&self, way: Way) -> bool {
        match way {
            Way::Version(version) => self.version >= version,
            _ => way.name().is_some_and(|name| self.present.contains(name)),
        }
    }

    pub fn limit(&self, limit: Limit) -> u64 {
        self.limits.get(&limit).copied().unwrap_or_default()
    }

    /// Makes it promise what `other` does too.
    pub fn add(&mut self, other: &Self) {
        self.version = self.version.max(other.version);
        self.present.extend(&other.present);
        self.absent.extend(&other.absent);
        for (&limit, &value) in &other.limits {
            self.limits.insert(limit, value.max(self.limit(limit)));
        }
    }

    /// Gives each limit that it leaves open the value that its version requires.
    pub fn add_required_limits(&mut self) {
        for limit in Limit::ALL {
            self.limits.entry(limit).or_insert(limit.required_by(self.version));
        }
    }

    /// Adds what its version, its extensions and its features require of a device.
    pub fn add_required_features(&mut self) {
        for (since, property) in REQUIRED_PROPERTIES {
            if self.version >= since {
                self.add_unless_absent(property);
            }
        }
        loop {
            let count = self.present.len();
            for implication in registry::implications() {
                if implication.causes.iter().all(|cause| self.has_cause(cause)) {
                    for feature in &implication.features {
                        self.add_unless_absent(feature);
                    }
                }
            }
            if self.present.len() == count {
                return;
            }
        }
    }

    fn add_unless_absent(&mut self, name: &'static str) {
        if !self.absent.contains(name) {
            self.present.insert(name);
        }
    }

    fn has_cause(&self, cause: &str) -> bool {
        match VulkanVersion::named(cause) {
            Some(version) => self.version >= version,
            None => self.present.contains(cause),
        }
    }
}
