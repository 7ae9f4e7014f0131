//! What a module is compiled for and validated against.
//!
//! These values can come from a stranger's file and end on a command line, so each is checked when
//! it is made.

mod environment;
mod error;
mod extensions;
mod opt_level;
mod triple;
mod version;

pub use self::environment::Environment;
pub use self::error::TargetError;
pub use self::extensions::Extensions;
pub use self::opt_level::OptLevel;
pub use self::triple::Triple;
pub use self::version::SpirvVersion;
use crate::AddressSpace;

/// The target of a file, with nothing left open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Target {
    pub triple: Triple,
    pub opt_level: OptLevel,
    pub extensions: Extensions,
    pub environment: Environment,
    /// Further llc flags from a RUN line, all on the allow-list.
    pub llc_flags: Vec<String>,
    /// The same for spirv-val.
    pub validator_flags: Vec<String>,
}

/// What one source (the options, a RUN line, `spirv-lens.toml`) says about the target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TargetChoice {
    pub triple: Option<Triple>,
    pub opt_level: Option<OptLevel>,
    pub extensions: Option<Extensions>,
    pub environment: Option<Environment>,
    pub llc_flags: Vec<String>,
}

impl TargetChoice {
    /// Fills what this choice leaves open from a weaker one.
    pub fn or(self, weaker: Self) -> Self {
        Self {
            triple: self.triple.or(weaker.triple),
            opt_level: self.opt_level.or(weaker.opt_level),
            extensions: self.extensions.or(weaker.extensions),
            environment: self.environment.or(weaker.environment),
            llc_flags: if self.llc_flags.is_empty() { weaker.llc_flags } else { self.llc_flags },
        }
    }

    /// The environment that is asked for, or else the one of the triple that is.
    pub fn implied_environment(&self) -> Option<Environment> {
        self.environment.clone().or_else(|| self.triple.as_ref()?.vulkan_environment())
    }

    pub fn with_defaults(self) -> Target {
        Target {
            environment: self.implied_environment().unwrap_or_default(),
            triple: self.triple.unwrap_or_default(),
            opt_level: self.opt_level.unwrap_or_default(),
            extensions: self.extensions.unwrap_or_default(),
            llc_flags: self.llc_flags,
            validator_flags: Vec::new(),
        }
    }
}

impl Target {
    /// Whether the backend may use an extension: it is asked for, or comes with the triple's vendor.
    #[doc(hidden)]
    pub fn enables(&self, extension: &str) -> bool {
        const OF_INTEL: [&str; 2] =
            ["SPV_INTEL_function_pointers", "SPV_EXT_relaxed_printf_string_address_space"];
        let comes_with_triple = match self.triple.vendor() {
            "amd" => true,
            "intel" => OF_INTEL.contains(&extension),
            _ => false,
        };
        comes_with_triple || self.extensions.enables(extension)
    }

    /// The storage class that pointers into `space` get.
    pub fn storage_class(&self, space: AddressSpace) -> Option<&'static str> {
        let is_usm = matches!(space, AddressSpace::DEVICE_ONLY | AddressSpace::HOST_ONLY);
        // Without their extension, the backend takes these two for ordinary global memory.
        if is_usm && !self.enables("SPV_INTEL_usm_storage_classes") {
            return AddressSpace::CROSS_WORKGROUP.storage_class();
        }
        space.storage_class()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn validation_follows_the_vulkan_version() {
        let environment = |text: &str| {
            let choice = TargetChoice { triple: text.parse().ok(), ..Default::default() };
            choice.with_defaults().environment.to_string()
        };
        assert_eq!(environment("spirv1.5-unknown-vulkan1.2-compute"), "vulkan1.2");
        assert_eq!(environment("spirv-unknown-vulkan-compute"), "vulkan1.3");
        assert_eq!(environment("spirv32"), "spv1.6");
    }
}
