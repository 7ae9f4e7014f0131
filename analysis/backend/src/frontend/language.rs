//! The languages that clang compiles for us.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceLanguage {
    OpenClC,
    OpenClCpp,
    Hlsl,
}

impl SourceLanguage {
    /// By the file's extension, in any case.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "cl" => Some(Self::OpenClC),
            "clcpp" => Some(Self::OpenClCpp),
            "hlsl" => Some(Self::Hlsl),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::OpenClC => "OpenCL C",
            Self::OpenClCpp => "C++ for OpenCL",
            Self::Hlsl => "HLSL",
        }
    }

    /// clang's flag for it.
    pub(super) fn flag(self) -> &'static str {
        match self {
            Self::OpenClC => "-xcl",
            Self::OpenClCpp => "-xclcpp",
            Self::Hlsl => "-xhlsl",
        }
    }
}
