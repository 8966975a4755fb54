//! What a preset stands for.

use super::rule::{Preset, Rule};
use super::soup::Density;

impl Preset {
    pub fn rule(&self) -> Rule {
        self.notation.parse().expect("a test reads each")
    }

    pub fn density(&self) -> Density {
        Density::nearest(self.percent / 100.0)
    }
}
