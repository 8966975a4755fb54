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
        let decays = |rule: Rule| matches!(rule, Rule::LifeLike { .. } | Rule::Larger(_));
        if old.has_marks() && decays(new) {
            Self::Odd
        } else if decays(old) && old.states() > 2 && (new.has_marks() || (decays(new) && old.states() != new.states()))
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
