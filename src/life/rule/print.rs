//! The canonical form of a rule: the simplest notation that can express its transitions, as Golly reads it.

use std::borrow::Cow;
use std::fmt;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::hensel;
use super::names::PRESETS;
use super::names::Preset;
use super::rule::Rule;
use super::transitions::{CENTRE, HEXAGONAL, MOORE, SQUARES, Transitions, VON_NEUMANN};
use crate::life::soup::Density;

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (transitions, states) = match *self {
            Self::LifeLike { transitions, states } => (transitions, states),
            Self::Marked { marks, .. } if self.unmarked() == Self::life() => return write!(f, "Life{}", marks.name()),
            Self::Marked { marks, .. } => return write!(f, "{}{}", self.unmarked(), marks.name()),
            Self::Larger(larger) => return larger.fmt(f),
            Self::Table(table) => return f.write_str(table.name()),
        };
        match (totalistic(transitions).or_else(|| isotropic(transitions)), states) {
            (Some((birth, survival, suffix)), 2) => write!(f, "B{birth}/S{survival}{suffix}"),
            (Some((birth, survival, suffix)), states) => write!(f, "{survival}/{birth}/{states}{suffix}"),
            (None, 2) if let Some(number) = transitions.wolfram_number() => write!(f, "W{number}"),
            (None, 2) => write!(f, "MAP{}", base64_of(transitions)),
            (None, states) => write!(f, "MAP{}/{states}", base64_of(transitions)),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Rule {
    fn preset(self) -> Option<&'static Preset> {
        let text = self.to_string();
        PRESETS.iter().find(|preset| preset.notation == text)
    }

    /// Of a preset.
    pub fn name(self) -> Option<&'static str> {
        self.preset().map(|preset| preset.name)
    }

    /// The density at which a preset's soup comes alive.
    pub fn lively_density(self) -> Option<Density> {
        self.preset().map(|preset| Density::nearest(preset.percent / 100.0))
    }
}

/// A table is stored whole, so that it needs no file when it is read again.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored<'a> {
    Notation(String),
    Table { name: Cow<'a, str>, text: Cow<'a, str> },
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Table(table) => Stored::Table { name: table.name().into(), text: table.text().into() },
            _ => Stored::Notation(self.to_string()),
        }
        .serialize(out)
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Stored::deserialize(input)? {
            Stored::Notation(text) => text.parse(),
            Stored::Table { name, text } => Self::of_table(&name, &text),
        }
        .map_err(serde::de::Error::custom)
    }
}

/// Births, survivals and the letter of the neighbourhood.
type Spelling = (String, String, &'static str);

fn totalistic(transitions: Transitions) -> Option<Spelling> {
    let digits = |counts: u16| (0..9).filter(|n| (counts >> n) & 1 == 1).map(|n| n.to_string()).collect();
    [(MOORE, ""), (HEXAGONAL, "H"), (VON_NEUMANN, "V")].into_iter().find_map(|(neighbours, suffix)| {
        let counts = transitions.counts_over(neighbours)?;
        Some((digits(counts.birth), digits(counts.survival), suffix))
    })
}

fn isotropic(transitions: Transitions) -> Option<Spelling> {
    let example = |square: usize| {
        let mut examples = hensel::letters((square & MOORE).count_ones());
        let example = examples.find(|(letter, _)| Some(*letter) == hensel::letter(square));
        example.map_or(square, |(_, neighbours)| neighbours | (square & CENTRE))
    };
    let half = |centre: usize| (0..=8).map(|count| condition(transitions, centre, count)).collect();
    (0..SQUARES)
        .all(|square| transitions.get(square) == transitions.get(example(square)))
        .then(|| (half(0), half(CENTRE), ""))
}

fn condition(transitions: Transitions, centre: usize, count: u32) -> String {
    let letters = |lives: bool| -> String {
        hensel::letters(count)
            .filter(|(_, example)| transitions.get(example | centre) == lives)
            .map(|(letter, _)| letter)
            .collect()
    };
    let (included, excluded) = (letters(true), letters(false));
    let holds_without_letters = match count {
        0 => transitions.get(centre),
        8 => transitions.get(MOORE | centre),
        _ => excluded.is_empty(),
    };
    if holds_without_letters {
        count.to_string()
    } else if included.is_empty() {
        String::new()
    } else if included.len() > excluded.len() + 1 {
        format!("{count}-{excluded}")
    } else {
        format!("{count}{included}")
    }
}

fn base64_of(transitions: Transitions) -> String {
    let byte = |first: usize| (first..first + 8).fold(0, |byte, square| byte * 2 + u8::from(transitions.get(square)));
    BASE64_STANDARD_NO_PAD.encode((0..SQUARES).step_by(8).map(byte).collect::<Vec<_>>())
}
