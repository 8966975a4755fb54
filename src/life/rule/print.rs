//! The canonical form of a rule: the simplest notation that can express its transitions.

use std::collections::BTreeSet;
use std::fmt;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};

use super::names::{PRESETS, Preset};
use super::parse::map_index;
use super::rule::Rule;
use super::transitions::{CENTRE, HEXAGONAL, MOORE, SQUARES, TRIPOD, Transitions, VON_NEUMANN};
use super::{hensel, investigator};
use crate::life::soup::Density;

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|table| totalistic(table).or_else(|| isotropic(table)).or_else(|| hexagonal(table))))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Rule {
    /// The canonical form, but for a hexagonal rule with letters, which Golly reads only as a MAP.
    pub fn as_golly_reads_it(self) -> String {
        self.spelled(|table| totalistic(table).or_else(|| isotropic(table)))
    }

    fn spelled(self, conditions_of: fn(Transitions) -> Option<Conditions>) -> String {
        let with_suffix = |transitions: Transitions, suffix: &str| match (Self::LifeLike { transitions, states: 2 }) {
            base if base == Self::life() => format!("Life{suffix}"),
            base => base.spelled(conditions_of) + suffix,
        };
        let (transitions, states) = match self {
            Self::LifeLike { transitions, states } => (transitions, states),
            Self::Marked { transitions, marks } => return with_suffix(transitions, marks.name()),
            Self::Investigator(transitions) => return with_suffix(transitions, investigator::NAME),
            Self::Alternating(halves) => return halves.map(|half| half.spelled(conditions_of)).join("|"),
            Self::Margolus(margolus) => return margolus.to_string(),
            Self::Larger(larger) => return larger.to_string(),
            Self::Table(table) => return table.name().to_owned(),
        };
        let letter = match transitions.neighbours() {
            HEXAGONAL => "H",
            TRIPOD => "HT",
            VON_NEUMANN => "V",
            _ => "",
        };
        match (conditions_of(transitions), states) {
            (Some([birth, survival]), 2) => format!("B{birth}/S{survival}{letter}"),
            (Some([birth, survival]), states) => format!("{survival}/{birth}/{states}{letter}"),
            (None, 2) if let Some(number) = transitions.wolfram_number() => format!("W{number}"),
            (None, 2) => format!("MAP{}", base64_of(transitions)),
            (None, states) => format!("MAP{}/{states}", base64_of(transitions)),
        }
    }

    fn preset(self) -> Option<&'static Preset> {
        let text = self.to_string();
        PRESETS.iter().find(|preset| preset.notation == text)
    }

    /// Its name, if it is a preset.
    pub fn name(self) -> Option<&'static str> {
        self.preset().map(|preset| preset.name)
    }

    /// The density at which a preset's soup comes alive.
    pub fn lively_density(self) -> Option<Density> {
        self.preset().map(Preset::density)
    }

    /// The density of a soup that is given none, if the rule has one of its own. The soup that a seed gives depends on
    /// it, so it never changes.
    pub fn default_density(self) -> Option<Density> {
        self.lively_density().filter(|_| self.transitions().is_none())
    }
}

/// The conditions for birth and for survival, as the notation spells them.
type Conditions = [String; 2];

fn totalistic(transitions: Transitions) -> Option<Conditions> {
    let digits = |counts: u16| (0..9).filter(|n| (counts >> n) & 1 == 1).map(|n| n.to_string()).collect();
    transitions.counts_over(transitions.neighbours()).map(|counts| [counts.birth, counts.survival].map(digits))
}

fn isotropic(transitions: Transitions) -> Option<Conditions> {
    with_letters(transitions, MOORE, hensel::letter)
}

fn hexagonal(transitions: Transitions) -> Option<Conditions> {
    with_letters(transitions, HEXAGONAL, hensel::hexagonal_letter)
}

/// `None` unless the transitions are over these `neighbours`, and treat alike all the squares of one count and letter.
fn with_letters(transitions: Transitions, neighbours: usize, letter: fn(usize) -> Option<char>) -> Option<Conditions> {
    let condition = |centre: usize, count: u32| {
        let squares = (0..SQUARES).filter(|square| square & !neighbours == 0 && square.count_ones() == count);
        let [included, excluded]: [BTreeSet<_>; 2] = [true, false].map(|lives| {
            squares.clone().filter(|square| transitions.get(square | centre) == lives).map(letter).collect()
        });
        let letters = |letters: &BTreeSet<Option<char>>| letters.iter().flatten().collect::<String>();
        included.is_disjoint(&excluded).then(|| match (included.len(), excluded.len()) {
            (0, _) => String::new(),
            (_, 0) => count.to_string(),
            (many, few) if many > few + 1 => format!("{count}-{}", letters(&excluded)),
            _ => format!("{count}{}", letters(&included)),
        })
    };
    let half = |centre: usize| (0..=8).map(|count| condition(centre, count)).collect::<Option<String>>();
    Some([half(0)?, half(CENTRE)?]).filter(|_| transitions.neighbours() == neighbours)
}

fn base64_of(transitions: Transitions) -> String {
    let neighbours = transitions.neighbours();
    let mut bytes = vec![0; 1 << (neighbours.count_ones() - 2)];
    for index in (0..SQUARES).filter(|&square| transitions.get(square)).map(|square| map_index(square, neighbours)) {
        bytes[index / 8] |= 0x80 >> (index % 8);
    }
    BASE64_STANDARD_NO_PAD.encode(bytes)
}
