//! Splits a rule such as `B3/S23`, `23/3` or `g4b2s345` into its parts.

use anyhow::{Context, Result, bail};

pub(super) struct RuleParts<'a> {
    /// The counts that give birth, without the `b` before them.
    pub birth: &'a str,
    pub survival: &'a str,
    pub states: u16,
}

impl<'a> RuleParts<'a> {
    /// `text` is in lower case, and has lost the letters of its neighbourhood.
    pub fn of(text: &'a str) -> Result<Self> {
        let mut parts: Vec<&str> = text.split(['/', '_']).collect();
        let mut states = 2;
        if parts.len() == 3 {
            states = state_count(parts.remove(2))?;
        } else if let Some(rest) = parts[0].strip_prefix('g') {
            let (count, rest) = rest.split_at(rest.find(['b', 's']).unwrap_or(rest.len()));
            states = state_count(count)?;
            parts[0] = rest;
        }

        let (first, second) = match parts[..] {
            [first, second] => (first, second),
            [both] if both.starts_with(['b', 's']) => {
                both.split_at(both[1..].find(['b', 's']).map_or(both.len(), |at| at + 1))
            }
            _ => bail!("write the births and the survivals, as in B3/S23"),
        };
        // With no letters, survival comes first.
        let (birth, survival) =
            if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
        let birth = birth.strip_prefix('b').unwrap_or(birth);
        let survival = survival.strip_prefix('s').unwrap_or(survival);
        Ok(Self { birth, survival, states })
    }
}

pub(super) fn state_count(text: &str) -> Result<u16> {
    let states = text.trim_start_matches(['c', 'g']).parse().ok().filter(|states| (2..=256).contains(states));
    states.context("a Generations rule has from 2 to 256 states")
}
