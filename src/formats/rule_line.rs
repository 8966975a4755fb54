//! A rule as files give it, with Golly's suffix for the grid.

use anyhow::{Context, Result, bail, ensure};

use super::rule_finder::RuleFinder;
use super::text;
use crate::life::{Axis, Edges, Ending, Grid, GridSize, MAX_SIDE, Rule};
use crate::support::quoted;

/// Golly 3's grid for Larger than Life, where the suffix gives no size.
const USUAL_LARGER_SIDE: u64 = 400;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RuleLine {
    pub rule: Rule,
    /// The grid that the suffix names. An endless side gets the greatest possible length.
    pub grid: Option<Grid>,
}

impl RuleLine {
    /// The rule of a file that names none.
    pub fn unnamed(rules: &RuleFinder) -> Self {
        Self { rule: rules.substitute().filter(|rule| rule.states() > 2).unwrap_or_else(Rule::life), grid: None }
    }

    pub fn parse(bytes: &[u8], rules: &RuleFinder) -> Result<Self> {
        ensure!(bytes.len() < Rule::LONGEST_NOTATION + 100, "the rule {} is too long", text::excerpt(bytes));
        let text = String::from_utf8_lossy(bytes);
        let (name, suffix) = text.split_once(':').unwrap_or((&text, ""));
        let rule = rules.find(name).or_else(|error| rules.substitute().ok_or(error))?;
        let grid = grid(&suffix.replace(' ', "").to_uppercase(), rule);
        Ok(Self { rule, grid: grid.with_context(|| format!("the grid {} is not valid", quoted(suffix.trim())))? })
    }

    /// Refuses a state that the rule lacks.
    #[inline]
    pub fn state(&self, state: u32) -> Result<u8> {
        ensure!(state < self.rule.states().into(), "the rule {} has no state {state}", self.rule);
        Ok(state as u8)
    }
}

/// The rule with the suffix that makes Golly use the same grid.
pub(crate) fn spell(rule: Rule, grid: Grid) -> String {
    let rule = rule.as_golly_reads_it();
    let sides = grid.size.sides();
    let mut parts =
        [0, 1].map(|axis| if grid.edges.endings()[axis] == Ending::Endless { 0 } else { sides[axis] }.to_string());
    let letter = match grid.edges {
        Edges::Open => return rule,
        Edges::Sphere => return format!("{rule}:S{}", sides[0]),
        Edges::Wrap | Edges::Tube(_) => 'T',
        Edges::Dead | Edges::Strip(_) => 'P',
        Edges::Cross => 'C',
        Edges::Shifted(axis, shift) => {
            parts[axis as usize] += &format!("{:+}", shift % sides[axis as usize] as i32);
            'T'
        }
        Edges::Klein(axis, is_shifted) => {
            parts[axis as usize] += if is_shifted { "*+1" } else { "*" };
            'K'
        }
    };
    format!("{rule}:{letter}{},{}", parts[0], parts[1])
}

/// One half of a suffix, such as `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: u64,
    is_twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str, missing: u64) -> Result<Self> {
        let (text, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (length, is_twisted) = text.strip_suffix('*').map_or((text, false), |length| (length, true));
        let numbers = (
            if length.is_empty() { Ok(missing) } else { length.parse() },
            if shift.is_empty() { Ok(0) } else { shift.parse() },
        );
        let (Ok(length), Ok(shift)) = numbers else { bail!("write it as :T64,48 or :P64,48") };
        Ok(Self { length, is_twisted, shift })
    }
}

fn grid(suffix: &str, rule: Rule) -> Result<Option<Grid>> {
    let Some(letter) = suffix.chars().next() else { return Ok(None) };
    let sizes = &suffix[letter.len_utf8()..];
    let (width, height) = sizes.split_once(',').unwrap_or((sizes, ""));
    let width = Side::parse(width, if rule.shortest_side() > 0 { USUAL_LARGER_SIDE } else { 0 })?;
    let sides = [width, Side::parse(height, width.length)?];
    let lengths = sides.map(|side| side.length.max(rule.shortest_side().into()));
    let only = |has: [bool; 2], what: &str| match has {
        [true, true] => bail!("only one side can have {what}"),
        _ => Ok([Axis::X, Axis::Y].into_iter().find(|&axis| has[axis as usize])),
    };
    if lengths == [0, 0] && "TP".contains(letter) {
        return Ok(None);
    }
    let endless = only(lengths.map(|length| length == 0), "no end")?;
    let twisted = only(sides.map(|side| side.is_twisted), "a twist")?;
    let shift = |axis: Axis| {
        sides[axis as usize].shift.checked_rem(lengths[axis as usize] as i64).unwrap_or(sides[axis as usize].shift)
    };
    let shifted = only([Axis::X, Axis::Y].map(|axis| shift(axis) != 0), "a shift")?;
    let edges = match (letter, endless, twisted, shifted) {
        ('T', None, None, None) => Edges::Wrap,
        ('P', None, None, None) => Edges::Dead,
        ('T', Some(axis), None, None) => Edges::Tube(axis),
        ('P', Some(axis), None, None) => Edges::Strip(axis),
        ('T', None, None, Some(axis)) => Edges::Shifted(axis, shift(axis) as i32),
        ('K', None, _, _) if shifted.is_none_or(|axis| axis == twisted.unwrap_or(Axis::Y)) => {
            Edges::Klein(twisted.unwrap_or(Axis::Y), shifted.is_some())
        }
        ('C', None, None, None) => Edges::Cross,
        ('S', None, None, None) if !sizes.contains(',') => Edges::Sphere,
        ('S', ..) => bail!("a sphere has one size, as in :S64"),
        ('K' | 'C', Some(_), ..) => bail!("only a torus or a plane can have an endless side"),
        ('T' | 'P' | 'K' | 'C', ..) => {
            bail!("a twist belongs to a Klein bottle, and a shift to its twisted side or to a whole torus")
        }
        _ => bail!("it must start with T, P, K, C or S"),
    };
    let [width, height] = lengths.map(|length| if length == 0 { MAX_SIDE.into() } else { length });
    Ok(Some(Grid { size: GridSize::new(width, height)?, edges }))
}
