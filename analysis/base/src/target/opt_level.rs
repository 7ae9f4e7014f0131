use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::error::TargetError;

const HIGHEST: u8 = 3;

/// The value of llc's `-O`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "i64")]
pub struct OptLevel(u8);

impl OptLevel {
    /// What llc takes when it is given no `-O`.
    #[doc(hidden)]
    pub const LLC_DEFAULT: Self = Self(2);

    /// After the highest comes 0.
    pub fn next(self) -> Self {
        Self((self.0 + 1) % (HIGHEST + 1))
    }
}

impl FromStr for OptLevel {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        match text.parse() {
            Ok(level @ 0..=HIGHEST) => Ok(Self(level)),
            _ => Err(TargetError::OptLevel(text.to_owned())),
        }
    }
}

impl TryFrom<i64> for OptLevel {
    type Error = TargetError;

    fn try_from(level: i64) -> Result<Self, TargetError> {
        level.to_string().parse()
    }
}

impl fmt::Display for OptLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
