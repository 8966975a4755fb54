//! A rule as files give it, with Golly's suffix for the grid.

use anyhow::{Context, Result, bail, ensure};

use super::text;
use crate::life::{Edges, Grid, GridSize, Rule};
use crate::support::quoted;

#[derive(Clone, Copy, Debug)]
pub(super) struct RuleLine {
    pub rule: Rule,
    pub grid: Option<Grid>,
    /// LifeHistory is Life with extra states that only mark cells.
    pub is_history: bool,
}

impl Default for RuleLine {
    fn default() -> Self {
        Self { rule: Rule::life(), grid: None, is_history: false }
    }
}

impl RuleLine {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() < 1000, "the rule {} is too long", text::excerpt(bytes));
        let text = String::from_utf8_lossy(bytes);
        let (name, suffix) = text.split_once(':').unwrap_or((&text, ""));
        let is_history = name.trim().eq_ignore_ascii_case("LifeHistory");
        let rule = if is_history { Rule::life() } else { name.parse()? };
        Ok(Self { rule, grid: grid(suffix.trim())?, is_history })
    }

    /// The state of a cell that the file has in `state`.
    #[inline]
    pub fn state(&self, state: u32) -> Result<u8> {
        match state {
            0..=5 if self.is_history => Ok(state as u8 % 2),
            6 if self.is_history => bail!("LifeHistory's state 6 kills its neighbours, so this pattern is not Life"),
            _ if state < self.rule.states().into() => Ok(state as u8),
            _ => bail!("the rule {} has no state {state}", self.rule),
        }
    }
}

/// The rule with the suffix that makes Golly use the same grid.
pub(super) fn spell(rule: Rule, grid: Grid) -> String {
    let (width, height) = (grid.size.width(), grid.size.height());
    match grid.edges {
        Edges::Wrap => format!("{rule}:T{width},{height}"),
        Edges::Dead => format!("{rule}:P{width},{height}"),
        Edges::Open => rule.to_string(),
    }
}

fn grid(suffix: &str) -> Result<Option<Grid>> {
    let unsupported = |shape: &str| -> Result<Option<Grid>> {
        bail!(
            "the grid {} is {shape}, which is not supported; only a plain torus (:T) or plane (:P) is",
            quoted(suffix)
        )
    };
    let malformed = || format!("the grid {} is not valid; write it as :T64,48 or :P64,48", quoted(suffix));
    let edges = match suffix.chars().next().map(|letter| letter.to_ascii_uppercase()) {
        None => return Ok(None),
        Some('T') if suffix.contains(['+', '-']) => return unsupported("a shifted torus"),
        Some('T') => Edges::Wrap,
        Some('P') => Edges::Dead,
        Some('K') => return unsupported("a Klein bottle"),
        Some('C') => return unsupported("a cross-surface"),
        Some('S') => return unsupported("a sphere"),
        Some(_) => bail!(malformed()),
    };
    let (width, height) = suffix[1..].split_once(',').unwrap_or((&suffix[1..], ""));
    let side = |text: &str, missing: u64| match text.trim() {
        "" => Ok(missing),
        digits => digits.parse().ok().with_context(malformed),
    };
    let width = side(width, 0)?;
    match (width, side(height, width)?) {
        (0, 0) => Ok(None),
        (0, _) | (_, 0) => unsupported(if edges == Edges::Wrap { "an infinite tube" } else { "an infinite strip" }),
        (width, height) => Ok(Some(Grid { size: GridSize::new(width, height)?, edges })),
    }
}
