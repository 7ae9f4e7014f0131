//! A device, as far as its profile tells.

use std::path::Path;

use spirv_lens_base::{abbreviate, printable};

use crate::limits::Limit;
use crate::offer::Offer;
use crate::profile::{self, ProfileError, Promises};
use crate::registry::{VulkanVersion, Way};

/// It has something if every device that meets the profile has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    name: String,
    certain: Offer,
    /// Of each of these lists, the device meets one entry.
    choices: Vec<Vec<Offer>>,
}

impl Device {
    /// `name` is that of a built-in profile, or the path of a file from `folder`. A path can end in
    /// `#` and the name of one of the file's profiles.
    pub fn load(name: &str, folder: &Path) -> Result<Self, ProfileError> {
        let Promises { mut certain, mut choices } = profile::load(name, folder)?;
        for alternative in choices.iter_mut().flatten() {
            alternative.add(&certain);
            alternative.add_required_features();
        }
        certain.add_required_features();
        Ok(Self { name: abbreviate(&printable(name), 200), certain, choices })
    }

    /// As the user has given it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn version(&self) -> VulkanVersion {
        self.certain.version
    }

    pub fn has_any(&self, ways: &[Way]) -> bool {
        let suffices = |offer: &Offer| ways.iter().any(|&way| offer.has(way));
        suffices(&self.certain) || self.choices.iter().any(|choice| choice.iter().all(suffices))
    }

    pub fn limit(&self, limit: Limit) -> u64 {
        let mut value = self.certain.limit(limit);
        for choice in &self.choices {
            let least = choice.iter().map(|alternative| alternative.limit(limit)).min();
            value = value.max(least.unwrap_or_default());
        }
        value
    }
}
