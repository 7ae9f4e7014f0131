//! The names under which both sides, and the user, know the same memory.

use std::fmt;

use smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// By its index from 0. For a pointer, what it points to.
    Argument(u32),
    /// `element` counts in an array of resources.
    Binding {
        set: u32,
        binding: u32,
        element: u32,
    },
    PushConstants,
    /// An input of a graphics stage.
    Input(StageSlot),
    Output(StageSlot),
    Global(SmolStr),
    /// What a made-up pointer points to. The pointer lies in the buffer with that index.
    Behind {
        buffer: u32,
        offset: u64,
    },
    /// What the function returns, once for each invocation.
    Result,
}

/// What a graphics stage passes a value in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StageSlot {
    Location(u32),
    /// By its name in SPIR-V, such as `Position`.
    BuiltIn(SmolStr),
}

impl Key {
    /// The same resource, at another index of its array.
    pub(crate) fn at(&self, element: u32) -> Self {
        match *self {
            Self::Binding { set, binding, .. } => Self::Binding { set, binding, element },
            _ => self.clone(),
        }
    }
}

/// As `--arg` takes it where there is no other name.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(index) => write!(f, "{}", index + 1),
            Self::Binding { set, binding, element: 0 } => write!(f, "{set}:{binding}"),
            Self::Binding { set, binding, element } => write!(f, "{set}:{binding}[{element}]"),
            Self::PushConstants => f.write_str("push-constants"),
            Self::Input(slot) => write!(f, "input:{slot}"),
            Self::Output(slot) => write!(f, "output:{slot}"),
            Self::Global(name) => f.write_str(name),
            Self::Behind { buffer, offset } => write!(f, "pointee:{buffer}:{offset}"),
            Self::Result => f.write_str("result"),
        }
    }
}

impl fmt::Display for StageSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Location(location) => write!(f, "{location}"),
            Self::BuiltIn(name) => f.write_str(name),
        }
    }
}
