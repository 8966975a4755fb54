//! What becomes of the cells when the rule changes.

use super::rule::Rule;

/// Which cells stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conversion {
    All,
    /// Those in state 1; dying cells are lost.
    Live,
    /// Those in odd states, which all become state 1.
    Odd,
    /// Those in states below this.
    Below(u16),
}

impl Conversion {
    pub fn between(old: Rule, new: Rule) -> Self {
        let has_other_meanings = new.table().is_none() && !(new.only_decays() && old.states() == new.states());
        if old.has_marks() && !new.has_marks() && new.table().is_none() {
            Self::Odd
        } else if old.states() > 2 && ((old.only_decays() && has_other_meanings) || is_no_longer_investigated(old, new))
        {
            Self::Live
        } else if old.states() == new.states() {
            Self::All
        } else {
            Self::Below(new.states())
        }
    }

    pub fn apply(self, state: u8) -> u8 {
        match self {
            Self::Live => (state == 1).into(),
            Self::Odd => state % 2,
            Self::Below(states) if u16::from(state) >= states => 0,
            Self::All | Self::Below(_) => state,
        }
    }
}

/// Investigator's fixed states mean nothing under another family. A table may have been written to share them.
fn is_no_longer_investigated(old: Rule, new: Rule) -> bool {
    matches!(old, Rule::Investigator(_)) && !matches!(new, Rule::Investigator(_) | Rule::Table(_))
}
