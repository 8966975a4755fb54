//! The lines and the sections of a rule file, and the neighbourhoods that it can name.

use anyhow::{Context, Result, ensure};

use crate::support::quoted;

/// A line with its number, trimmed and without its comment.
pub(super) type Line<'a> = (usize, &'a str);

/// The lines of the first section that has one of some names, and which name that is.
pub(super) fn section<'a>(text: &'a str, names: &[&'static str]) -> Option<(&'static str, Vec<Line<'a>>)> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let name = lines.find_map(|(_, line)| {
        let heading = line.strip_prefix('@')?.split_whitespace().next()?;
        names.iter().find(|name| name.eq_ignore_ascii_case(heading))
    })?;
    Some((name, body(lines)))
}

/// The `TABLE` or the `TREE` section. The older `.table` and `.tree` files are all body, with no heading.
pub(super) fn logic_section(text: &str) -> Option<(&'static str, Vec<Line<'_>>)> {
    section(text, &["TABLE", "TREE"]).or_else(|| {
        let lines = body((1..).zip(text.lines().map(str::trim)));
        let has = |key: &str| lines.iter().any(|(_, line)| line.to_ascii_lowercase().starts_with(key));
        let kind = [("TABLE", "n_states"), ("TREE", "num_states")].into_iter().find(|(_, key)| has(key))?.0;
        Some((kind, lines))
    })
}

/// The lines up to the next heading, without comments and blank lines.
fn body<'a>(lines: impl Iterator<Item = Line<'a>>) -> Vec<Line<'a>> {
    let body = lines.take_while(|(_, line)| !line.starts_with('@'));
    let bare = body.map(|(number, line)| (number, line.split('#').next().unwrap_or_default().trim_end()));
    bare.filter(|(_, line)| !line.is_empty()).collect()
}

/// Hands each line to `read`, and puts the line's number before any error.
pub(super) fn each_line<'a>(lines: &[Line<'a>], mut read: impl FnMut(Line<'a>) -> Result<()>) -> Result<()> {
    lines.iter().try_for_each(|&line| read(line).with_context(|| format!("line {}", line.0)))
}

/// Golly passes over what follows the digits, and rule files rely on that for a stray `;`.
pub(super) fn number(text: &str) -> Result<usize> {
    let digits = text.trim().split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    digits.parse().ok().with_context(|| format!("{} is not a whole number", quoted(text)))
}

pub(super) fn state_count(text: &str) -> Result<usize> {
    let states = number(text)?;
    ensure!((2..=256).contains(&states), "a rule has from 2 to 256 states, not {states}");
    Ok(states)
}

/// A table's neighbourhood. Its cells are named by their places in the 3x3 square, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Neighbours {
    VonNeumann,
    Moore,
    Hexagonal,
    OneDimensional,
}

pub(super) const MIDDLE: usize = 4;

impl Neighbours {
    /// The neighbours in the order that a transition lists them, after the middle.
    pub fn clockwise(self) -> &'static [usize] {
        match self {
            Self::VonNeumann => &[1, 5, 7, 3],
            Self::Moore => &[1, 2, 5, 8, 7, 6, 3, 0],
            Self::Hexagonal => &[1, 5, 8, 7, 3, 0],
            Self::OneDimensional => &[3, 5],
        }
    }

    /// The neighbours and the middle, in the order that a tree asks for them.
    pub fn in_tree_order(self) -> &'static [usize] {
        match self {
            Self::VonNeumann => &[1, 3, 5, 7, MIDDLE],
            Self::Moore => &[0, 2, 6, 8, 1, 3, 5, 7, MIDDLE],
            Self::Hexagonal => &[0, 8, 1, 3, 5, 7, MIDDLE],
            Self::OneDimensional => &[3, 5, MIDDLE],
        }
    }
}
