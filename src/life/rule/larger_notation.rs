//! The spellings of Larger than Life and HROT rules.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};

use super::larger::{Larger, Neighbourhood};
use crate::support::quoted;

/// `text` is in lower case, with no spaces. `None` if it does not start like such a rule.
pub(super) fn parse_larger(text: &str) -> Option<Result<&'static Larger>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let numbers: Vec<_> = text.split(|c| !is_digit(c)).filter(|digits| !digits.is_empty()).collect();
    // Evans's own notation and Catagolue's both count the cell itself, in a square.
    let square = |states: &str, [range, b1, b2, s1, s2]: [&str; 5]| {
        fields(&format!("r{range},c{states},m1,s{s1}-{s2},b{b1}-{b2}"))
    };
    Some(match (text.replace(is_digit, "").as_str(), &numbers[..]) {
        (",,,," | "rbtst", &[range, b1, b2, s1, s2]) => square("2", [range, b1, b2, s1, s2]),
        ("grbtst", &[states, range, b1, b2, s1, s2]) => square(states, [range, b1, b2, s1, s2]),
        _ if text.contains(',') && text.strip_prefix('r')?.starts_with(is_digit) => fields(text),
        _ => return None,
    })
}

fn fields(text: &str) -> Result<&'static Larger> {
    ensure!(text.len() <= 1000, "it is too long");
    let (birth, survival) = (Vec::new(), Vec::new());
    let mut rule =
        Larger { range: 0, states: 2, neighbourhood: Neighbourhood::Square, counts_itself: false, birth, survival };
    let mut keys = String::new();
    for field in text.split(',') {
        // A field with no letter goes on with the list before it.
        let (key, value) = match (field.chars().next(), keys.chars().last()) {
            (Some('0'..='9'), Some(key @ ('b' | 's'))) => (key, field),
            (Some(key), _) if "rcmsbn".contains(key) && !keys.contains(key) => {
                keys.push(key);
                (key, &field[1..])
            }
            _ => bail!("{} is out of place; write it as R5,C0,M1,S34..58,B34..45,NM", quoted(field)),
        };
        match key {
            'r' => rule.range = number(value)?,
            'c' => rule.states = number::<u16>(value)?.max(2),
            'm' if ["0", "1"].contains(&value) => rule.counts_itself = value == "1",
            'm' => bail!("M must be 0 or 1"),
            'n' => rule.neighbourhood = neighbourhood(value)?,
            _ if value.is_empty() => {}
            'b' => rule.birth.push(counts(value)?),
            _ => rule.survival.push(counts(value)?),
        }
    }
    ensure!(keys.contains('b') && keys.contains('s'), "it needs both S and B");
    rule.checked()
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T> {
    text.parse().ok().with_context(|| format!("{} is not a whole number within range", quoted(text)))
}

fn counts(text: &str) -> Result<RangeInclusive<u32>> {
    let (least, most) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    Ok(number(least)?..=number(most)?)
}

fn neighbourhood(text: &str) -> Result<Neighbourhood> {
    let known = Neighbourhood::ALL.iter().find(|(_, letter, _)| text.eq_ignore_ascii_case(&letter.to_string()));
    let kind = match (known, text.chars().next()) {
        (Some(&(known, ..)), _) => return Ok(known),
        (_, Some('@')) => "a custom",
        (_, Some('w')) => "a weighted",
        (_, Some('l')) => "the triangular",
        (_, Some('f')) => "the far corners and edges",
        _ => bail!("there is no neighbourhood {}", quoted(&text.to_uppercase())),
    };
    bail!("{kind} neighbourhood is not supported")
}

/// In the older notation where that can express it, since every version of Golly reads that.
impl fmt::Display for Larger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (range, letter, middle) = (self.range, self.neighbourhood.letter(), u8::from(self.counts_itself));
        write!(f, "R{range},C{},", if self.states == 2 { 0 } else { self.states })?;
        if self.has_single_limits() && (self.counts_itself || "MNC".contains(letter)) {
            let (survival, birth) = (&self.survival[0], &self.birth[0]);
            return write!(
                f,
                "M{middle},S{}..{},B{}..{},N{letter}",
                survival.start(),
                survival.end(),
                birth.start(),
                birth.end()
            );
        }
        let list = |list: &[RangeInclusive<u32>]| {
            let item = |counts: &RangeInclusive<u32>| match counts.clone().into_inner() {
                (least, most) if least == most => least.to_string(),
                (least, most) => format!("{least}-{most}"),
            };
            list.iter().map(item).collect::<Vec<_>>().join(",")
        };
        write!(f, "S{},B{},N{letter}", list(&self.survival), list(&self.birth))
    }
}
