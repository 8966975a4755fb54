//! The names of Golly's algorithms. Here they choose no engine, but scripts ask for them, and they set the base of a step.

use crate::life::Rule;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Algorithm {
    QuickLife,
    HashLife,
    Generations,
    Larger,
    VonNeumann,
    Super,
    RuleLoader,
}

impl Algorithm {
    pub const NAMES: [(&str, Self); 7] = [
        ("QuickLife", Self::QuickLife),
        ("HashLife", Self::HashLife),
        ("Generations", Self::Generations),
        ("Larger than Life", Self::Larger),
        ("JvN", Self::VonNeumann),
        ("Super", Self::Super),
        ("RuleLoader", Self::RuleLoader),
    ];

    /// The algorithm that Golly would choose for a rule: the first in its list that runs it.
    pub fn of(rule: Rule) -> Self {
        Self::NAMES
            .into_iter()
            .map(|(_, algorithm)| algorithm)
            .find(|algorithm| algorithm.runs(rule))
            .unwrap_or(Self::RuleLoader)
    }

    pub fn runs(self, rule: Rule) -> bool {
        match (self, rule) {
            (Self::QuickLife | Self::HashLife, Rule::LifeLike { states, .. }) => states == 2,
            (Self::Generations, Rule::LifeLike { states, .. }) => states > 2,
            (Self::Larger, Rule::Larger(_))
            | (Self::Super, Rule::Marked { .. } | Rule::Investigator(_))
            | (Self::RuleLoader, Rule::Table(_) | Rule::Margolus(_)) => true,
            (_, Rule::Alternating([even, _])) => self.runs(*even),
            (Self::VonNeumann, Rule::Table(table)) => ["JvN29", "Nobili32", "Hutton32"].contains(&table.name()),
            (Self::RuleLoader, _) => rule == Rule::life() || (rule.has_marks() && rule.unmarked() == Rule::life()),
            _ => false,
        }
    }

    /// The rule that Golly changes to when this algorithm is chosen and cannot run the present one.
    pub fn default_rule(self) -> &'static str {
        match self {
            Self::QuickLife | Self::HashLife | Self::RuleLoader => "B3/S23",
            Self::Generations => "12/34/3",
            Self::Larger => "R1,C0,M0,S2..3,B3..3,NM",
            Self::VonNeumann => "JvN29",
            Self::Super => "LifeSuper",
        }
    }

    pub fn default_base(self) -> u64 {
        if matches!(self, Self::QuickLife | Self::Larger) { 10 } else { 8 }
    }
}
