//! Time, counted in steps.

/// How many steps a world has taken.
pub(crate) type Generation = u64;

/// The last generation that can be reached. Half of the range is spare, so that looking ahead cannot overflow.
pub(crate) const LAST_GENERATION: Generation = i64::MAX as u64;
