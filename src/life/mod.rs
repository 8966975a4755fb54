//! The game itself: rules, grids, patterns and soups, with no GPU in sight.

mod grid;
mod pattern;
pub(crate) mod reference;
mod rule;
mod soup;
mod stroke;
#[cfg(test)]
pub(crate) mod testing;
mod transform;
mod watch;

pub(crate) use grid::{Edges, Grid, GridSize, MAX_SIDE, Piece, Point, Rect};
pub(crate) use pattern::{Pattern, PatternBuilder, Run};
pub(crate) use rule::{Counts, NAMED_RULES, Rule, Table};
pub(crate) use soup::{Density, Soup};
pub(crate) use stroke::Stroke;
pub(crate) use transform::Transform;
pub(crate) use watch::{Cancelled, UNWATCHED, Watch};

/// How many steps a world has taken.
pub(crate) type Generation = u64;

/// The last generation that can be reached. SQLite's integers are signed.
pub(crate) const LAST_GENERATION: Generation = i64::MAX as u64;

/// Serialises a type as the text that it prints and parses, so that stored data is readable
/// and is checked on the way in.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
use serde_as_text;

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A short, printable excerpt of someone's text, for use in an error.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 48;
    let printable = |c: char| if c.is_control() { '?' } else { c };
    let excerpt: String = text.chars().take(LONGEST).map(printable).collect();
    let ellipsis = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("\"{excerpt}{ellipsis}\"")
}
