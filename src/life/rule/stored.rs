//! A rule as a journal holds it.

use std::borrow::Cow;

use anyhow::Result;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::larger::{Larger, shifted};
use super::larger_notation::parse_larger;
use super::neighbourhood::Neighbourhood;
use super::rule::Rule;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored<'a> {
    /// A notation, with the meaning that it had in journals of formats 1 and 2.
    Notation(String),
    /// A notation with today's meaning, where that differs.
    Revised { notation: String },
    /// A table is stored whole, so that reading it needs no rule file.
    Table { name: Cow<'a, str>, text: Cow<'a, str> },
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Table(table) => Stored::Table { name: table.name().into(), text: table.text().into() },
            Self::Larger(larger) if meant_otherwise(larger) => Stored::Revised { notation: self.to_string() },
            _ => Stored::Notation(self.to_string()),
        }
        .serialize(out)
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Stored::deserialize(input)? {
            Stored::Notation(text) => Self::as_once_meant(&text).unwrap_or_else(|| text.parse()),
            Stored::Revised { notation } => notation.parse(),
            Stored::Table { name, text } => Self::of_table(&name, &text),
        }
        .map_err(serde::de::Error::custom)
    }
}

impl Rule {
    /// The rule that earlier versions ran for a notation, if that now means another or none. They showed the background
    /// of Larger than Life with B0, and left a cell out of its own Gaussian neighbourhood.
    pub fn as_once_meant(text: &str) -> Option<Result<Self>> {
        let mut larger = parse_larger(&text.trim().to_ascii_lowercase())?.ok().filter(meant_otherwise)?;
        larger.survival = shifted(&larger.survival, larger.weights.own_weight().into());
        Some(larger.with_background_shown().checked().map(Self::Larger))
    }
}

fn meant_otherwise(larger: &Larger) -> bool {
    let neighbourhood = larger.weights.neighbourhood();
    let was_known = larger.state_weights.is_empty() && neighbourhood.plain().is_some();
    was_known && (larger.has_b0() || neighbourhood == Neighbourhood::Gaussian)
}
