use std::fmt;

/// An LLVM address space, which the backend turns into a SPIR-V storage class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AddressSpace(pub u32);

/// Indexed by address space, as `addressSpaceToStorageClass` in the backend's `SPIRVUtils.cpp` has
/// it.
const STORAGE_CLASSES: [&str; 14] = [
    "Function",
    "CrossWorkgroup",
    "UniformConstant",
    "Workgroup",
    "Generic",
    "DeviceOnlyINTEL",
    "HostOnlyINTEL",
    "Input",
    "Output",
    "CodeSectionINTEL",
    "Private",
    "StorageBuffer",
    "Uniform",
    "PushConstant",
];

impl AddressSpace {
    pub const FUNCTION: Self = Self(0);
    pub const CROSS_WORKGROUP: Self = Self(1);
    pub const CONSTANT: Self = Self(2);
    pub const WORKGROUP: Self = Self(3);
    pub const GENERIC: Self = Self(4);
    pub const DEVICE_ONLY: Self = Self(5);
    pub const HOST_ONLY: Self = Self(6);
    pub const INPUT: Self = Self(7);
    pub const CODE: Self = Self(9);
    pub const PRIVATE: Self = Self(10);

    /// The storage class, or `None` for an address space that the backend does not know.
    pub fn storage_class(self) -> Option<&'static str> {
        STORAGE_CLASSES.get(self.0 as usize).copied()
    }

    pub fn from_storage_class(name: &str) -> Option<Self> {
        // The Khronos grammar has renamed the two USM classes after their new vendor.
        let name = name.replace("ALTERA", "INTEL");
        STORAGE_CLASSES.iter().position(|&class| class == name).map(|number| Self(number as u32))
    }
}

/// Gives both worlds: `addrspace(2) (UniformConstant)`.
impl fmt::Display for AddressSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "addrspace({})", self.0)?;
        if let Some(class) = self.storage_class() {
            write!(f, " ({class})")?;
        }
        Ok(())
    }
}
