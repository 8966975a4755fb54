//! The spellings of Larger than Life and HROT rules.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};

use super::larger::{Larger, limits_of};
use super::neighbourhood::{Neighbourhood, Weights};
use super::neighbourhood_notation::{hex_digits, parse_neighbourhood, spell_neighbourhood};
use super::triangular_notation::spell_triangular;
use crate::support::{quoted, whole_number};

/// `text` is in lower case, with no spaces. `None` if it does not start like such a rule. The rule is still to be checked.
pub(super) fn parse_larger(text: &str) -> Option<Result<Larger>> {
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
        _ => return bits_for_counts(text),
    })
}

/// Catagolue's spelling of lists, such as `r2b0001c0s0003e0`: a bit for each count, and a final `z` for S0.
fn bits_for_counts(text: &str) -> Option<Result<Larger>> {
    let (states, rest) = text.split_once('r')?;
    let states = if states.is_empty() { 2 } else { states.strip_prefix('g')?.parse().ok()? };
    let (range, lists) = rest.split_once('b')?;
    let range = range.parse::<u16>().ok()?;
    let (birth, survival) = lists.split_once('s')?;
    let (survival, zero) = survival.strip_suffix('z').map_or((survival, None), |digits| (digits, Some(0)));
    let [birth, survival] = [hex_digits(birth).ok()?, hex_digits(survival).ok()?];
    let rule = || {
        ensure!((2..=5).contains(&range), "in this notation the range is from 2 to 5");
        let counts = |digits: Vec<u8>, zero: Option<u32>| {
            let wanted = usize::from(range * (range + 1));
            let found = digits.len();
            ensure!(found == wanted, "at range {range}, b and s each take {wanted} hex digits, not {found}");
            let is_set = |bit: &u32| (digits[wanted - 1 - *bit as usize / 4] >> (bit % 4)) & 1 == 1;
            Ok(limits_of((0..4 * wanted as u32).filter(is_set).map(|bit| bit + 1).chain(zero)))
        };
        let birth = counts(birth, None)?;
        let survival = counts(survival, zero)?;
        Ok(Larger { states, birth, survival, ..Larger::over(Weights::new(Neighbourhood::Square, range)?) })
    };
    Some(rule())
}

/// The usual notation, a list of fields such as `r5,c0,m1,s34..58,b34..45,nm`.
fn fields(text: &str) -> Result<Larger> {
    let mut range = 0;
    let mut neighbourhood = "m";
    let mut state_weights = None;
    let mut rule = Larger::over(Weights::new(Neighbourhood::Square, 1)?);
    let mut keys = String::new();
    for field in text.split(',') {
        // A field with no letter goes on with the one before it.
        let (key, value) = match (field.chars().next(), keys.chars().last()) {
            (Some('0'..='9'), Some(key @ ('b' | 's'))) => (key, field),
            (Some(key), _) if "rcmsbn".contains(key) && !keys.contains(key) => {
                keys.push(key);
                (key, &field[1..])
            }
            (Some('0'..='9' | 'a'..='f'), Some('n')) if state_weights.replace(field).is_none() => continue,
            _ => bail!("{} is out of place; write it as R5,C0,M1,S34..58,B34..45,NM", quoted(field)),
        };
        match key {
            'r' => range = whole_number(value)?,
            'c' => rule.states = whole_number::<u16>(value)?.max(2),
            'm' if ["0", "1"].contains(&value) => rule.counts_itself = value == "1",
            'm' => bail!("M must be 0 or 1"),
            'n' => neighbourhood = value,
            _ if value.is_empty() => {}
            'b' => rule.birth.push(counts(value)?),
            _ => rule.survival.push(counts(value)?),
        }
    }
    ensure!(keys.contains('b') && keys.contains('s'), "it needs both S and B");
    (rule.weights, rule.state_weights) = parse_neighbourhood(neighbourhood, state_weights, range)?;
    Ok(rule)
}

fn counts(text: &str) -> Result<RangeInclusive<u32>> {
    let (least, most) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    Ok(whole_number(least)?..=whole_number(most)?)
}

/// Prints the older notation where that can express the rule, since every version of Golly reads it.
impl fmt::Display for Larger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(neighbourhood) = spell_neighbourhood(self.weights, &self.state_weights) else {
            return f.write_str(&spell_triangular(self));
        };
        write!(f, "R{},C{},", self.weights.range(), if self.states == 2 { 0 } else { self.states })?;
        if self.has_single_limits() && (self.counts_itself || ["M", "N", "C"].contains(&neighbourhood.as_str())) {
            let [survival, birth] =
                [&self.survival[0], &self.birth[0]].map(|it| format!("{}..{}", it.start(), it.end()));
            return write!(f, "M{},S{survival},B{birth},N{neighbourhood}", u8::from(self.counts_itself));
        }
        let list = |list: &[RangeInclusive<u32>]| {
            let item = |counts: &RangeInclusive<u32>| match counts.clone().into_inner() {
                (least, most) if least == most => least.to_string(),
                (least, most) => format!("{least}-{most}"),
            };
            list.iter().map(item).collect::<Vec<_>>().join(",")
        };
        write!(f, "S{},B{},N{neighbourhood}", list(&self.survival), list(&self.birth))
    }
}
