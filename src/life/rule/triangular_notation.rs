//! LifeViewer's spelling of rules on triangles, such as `B4/S345L`.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};

use super::larger::{Larger, limits_of};
use super::neighbourhood::{Neighbourhood, Rings, Weights};
use super::parts::RuleParts;

/// The counts from 0 to 12.
const DIGITS: &str = "0123456789xyz";

/// What follows the `L`.
const SUFFIXES: [(&str, u8); 7] = [
    ("", Rings::EDGES | Rings::RADIAL | Rings::OUTER),
    ("e", Rings::EDGES),
    ("r", Rings::RADIAL),
    ("o", Rings::OUTER),
    ("i", Rings::EDGES | Rings::RADIAL),
    ("b", Rings::EDGES | Rings::OUTER),
    ("v", Rings::OUTER | Rings::RADIAL),
];

/// `text` is in lower case, with no spaces. `None` if it does not look like such a rule. The rule is still to be checked.
pub(super) fn parse_triangular(text: &str) -> Option<Result<Larger>> {
    let (lists, suffix) = text.split_once('l')?;
    let (_, rings) = SUFFIXES.into_iter().find(|(known, _)| *known == suffix)?;
    if !lists.contains(|c: char| c == '/' || c.is_ascii_digit())
        || lists.contains(|c| !(DIGITS.contains(c) || "bscg/".contains(c)))
    {
        return None;
    }
    let rule = || {
        let weights = Weights::new(Neighbourhood::Rings(rings), 1)?;
        let halves = RuleParts::of(lists)?;
        let count = |digit: char| {
            let count = DIGITS.find(digit).with_context(|| format!("'{digit}' stands where a count should"))?;
            let most = weights.positive_total();
            ensure!(count as i64 <= most, "a cell has only {most} neighbours, not {count}");
            Ok(count as u32)
        };
        let [birth, survival] = [halves.birth, halves.survival]
            .map(|list| list.chars().map(count).collect::<Result<Vec<_>>>().map(limits_of));
        Ok(Larger { states: halves.states, birth: birth?, survival: survival?, ..Larger::over(weights) })
    };
    Some(rule())
}

/// The notation of a rule whose neighbourhood is some of the [`Rings`].
pub(super) fn spell_triangular(rule: &Larger) -> String {
    let list = |is_alive: bool| {
        let counts = RangeInclusive::new(0, rule.weights.positive_total()).zip(DIGITS.chars());
        String::from_iter(counts.filter(|&(count, _)| rule.lives(is_alive, count)).map(|(_, digit)| digit))
    };
    let suffix = SUFFIXES.into_iter().find(|&(_, rings)| Neighbourhood::Rings(rings) == rule.weights.neighbourhood());
    let birth = list(false);
    let survival = list(true);
    let suffix = suffix.unwrap_or_default().0.to_uppercase();
    match rule.states {
        2 => format!("B{birth}/S{survival}L{suffix}"),
        states => format!("{survival}/{birth}/{states}L{suffix}"),
    }
}
