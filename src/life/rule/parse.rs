//! Reads the many spellings of a rule.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::engine::{DecodePaddingMode, Engine as _, GeneralPurpose, GeneralPurposeConfig};

use super::hensel;
use super::larger_notation::parse_larger;
use super::marks::Marks;
use super::names::{built_in_table, meaning_of};
use super::rule::Rule;
use super::table::Table;
use super::transitions::{CENTRE, HEXAGONAL, MOORE, Transitions, VON_NEUMANN};
use crate::support::quoted;

/// The text is no notation, and names no rule that is built in.
#[derive(Debug, thiserror::Error)]
#[error("there is no rule {}", quoted(.0))]
pub(crate) struct UnknownName(String);

/// Any notation, or a name that is built in.
impl FromStr for Rule {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_notation(text).or_else(|error| Self::built_in(text).ok_or(error))
    }
}

impl Rule {
    /// What means the same whatever rule files there are.
    pub fn from_notation(text: &str) -> Result<Self> {
        let (text, compact) = (text.trim(), text.split_whitespace().collect::<String>());
        ensure!(!compact.is_empty(), "the rule is empty; write one such as B3/S23");
        let rule = notation(&compact).ok_or_else(|| UnknownName(text.to_owned()))?;
        rule.map_err(|cause| anyhow!("the rule {} is not valid: {cause}", quoted(text)))
    }

    /// A table or a name that a rule file can take the place of.
    pub fn built_in(name: &str) -> Option<Self> {
        let table = |name| built_in_table(name).map(Self::Table);
        let named = |name: &str| notation(meaning_of(name)?)?.ok();
        let marked = |marks: Marks| named(without_suffix(name.trim(), marks)?)?.marked(marks).ok();
        table(name)
            .or_else(|| table(meaning_of(name)?))
            .or_else(|| named(name))
            .or_else(|| Marks::ALL.into_iter().find_map(marked))
    }

    /// A table under a name that no reader could take for anything else.
    pub fn of_table(name: &str, text: &str) -> Result<Self> {
        let name = name.trim().replace(|c: char| c.is_control() || ":$!,=".contains(c), "_");
        let name = if name.is_empty() || Self::from_notation(&name).is_ok() { format!("{name}.table") } else { name };
        Table::read(&name, text).map(Self::Table)
    }
}

/// `None` if it does not look like any notation.
fn notation(compact: &str) -> Option<Result<Rule>> {
    for marks in Marks::ALL {
        if let Some(base) = without_suffix(compact, marks) {
            let base = if base.eq_ignore_ascii_case("life") { Ok(Rule::life()) } else { unmarked(base)? };
            return Some(base.and_then(|base| base.marked(marks)));
        }
    }
    unmarked(compact)
}

/// What comes before `History` or `Super`.
fn without_suffix(text: &str, marks: Marks) -> Option<&str> {
    let (base, suffix) = text.split_at_checked(text.len().checked_sub(marks.name().len())?)?;
    suffix.eq_ignore_ascii_case(marks.name()).then_some(base)
}

fn unmarked(compact: &str) -> Option<Result<Rule>> {
    let lower = compact.to_ascii_lowercase();
    if lower.starts_with("map") && lower.len() > 8 {
        Some(map_rule(&compact[3..]))
    } else if let Some(number) = lower.strip_prefix('w').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        Some(wolfram_rule(number))
    } else if let Some(larger) = parse_larger(&lower) {
        Some(larger.map(Rule::Larger))
    } else {
        looks_like_births_and_survivals(&lower).then(|| birth_survival_rule(&lower))
    }
}

fn looks_like_births_and_survivals(rule: &str) -> bool {
    rule.starts_with(|c: char| c.is_ascii_digit() || "bs/g".contains(c))
        && rule.chars().all(|c| c.is_ascii_digit() || "bsghv/_-aceijkmnopqrtwyz:,".contains(c))
        && !rule.trim_start_matches(['b', 's', 'g']).starts_with(|c: char| c.is_ascii_alphabetic() && !"hv".contains(c))
}

fn map_rule(text: &str) -> Result<Rule> {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    // A slash is also a base64 digit, so only the length tells where the states begin.
    let is_whole = |digits: &str| [86, 22, 6].contains(&digits.trim_end_matches('=').len());
    let (digits, states) = match text.rsplit_once('/') {
        Some((digits, states)) if !is_whole(text) => (digits, state_count(states)?),
        _ => (text, 2),
    };
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(digits).unwrap_or_default();
    let neighbours = match bytes.len() {
        64 => MOORE,
        16 => HEXAGONAL,
        4 => VON_NEUMANN,
        _ => bail!("MAP must be followed by 86 base64 digits, or by 22 or 6"),
    };
    let table = Transitions::from_fn(|square| {
        let index = map_index(square, neighbours);
        bytes[index / 8] & (0x80 >> (index % 8)) != 0
    });
    // Saved files and journals spell hexagonal rules with 86 digits too.
    Rule::new(if neighbours == MOORE { table } else { table.written_for(neighbours) }, states)
}

/// Which bit of a MAP rule decides for a square: the cells that count, read as a number.
pub(super) fn map_index(square: usize, neighbours: usize) -> usize {
    let counted = (0..9).rev().filter(|bit| ((neighbours | CENTRE) >> bit) & 1 == 1);
    counted.fold(0, |index, bit| 2 * index + ((square >> bit) & 1))
}

fn wolfram_rule(number: &str) -> Result<Rule> {
    let number = number.parse::<u8>().ok().filter(|number| number % 2 == 0);
    Rule::new(Transitions::wolfram(number.context("a Wolfram rule has an even number from 0 to 254")?), 2)
}

fn state_count(text: &str) -> Result<u16> {
    text.trim_start_matches(['c', 'g']).parse().ok().context("the number of states must be from 2 to 256")
}

fn birth_survival_rule(text: &str) -> Result<Rule> {
    ensure!(!text.contains(':'), "the grid is set by the size and the edges, not by a suffix here");
    let (text, neighbours) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(rest), _) => (rest, HEXAGONAL),
        (_, Some(rest)) => (rest, VON_NEUMANN),
        _ => (text, MOORE),
    };

    let mut parts: Vec<&str> = text.split(['/', '_']).collect();
    let mut states = 2;
    if parts.len() == 3 {
        states = state_count(parts.remove(2))?;
    } else if let Some(rest) = parts[0].strip_prefix('g') {
        let (count, rest) = rest.split_at(rest.find(['b', 's']).unwrap_or(rest.len()));
        (states, parts[0]) = (state_count(count)?, rest);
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
    let birth = conditions(birth.strip_prefix('b').unwrap_or(birth), neighbours)?;
    let survival = conditions(survival.strip_prefix('s').unwrap_or(survival), neighbours)?;

    let table = Transitions::from_fn(|square| {
        let conditions = if square & CENTRE == 0 { &birth } else { &survival };
        conditions.iter().any(|condition| condition.holds(square, neighbours))
    });
    Rule::new(table.written_for(neighbours), states)
}

/// A count of neighbours, narrowed to some of Hensel's letters or to all but some.
struct Condition<'a> {
    count: u32,
    letters: &'a str,
    negated: bool,
}

impl Condition<'_> {
    fn holds(&self, square: usize, all: usize) -> bool {
        let neighbours = square & all;
        let letter = if all == HEXAGONAL { hensel::hexagonal_letter(neighbours) } else { hensel::letter(neighbours) };
        let named = letter.is_some_and(|letter| self.letters.contains(letter));
        neighbours.count_ones() == self.count && (self.letters.is_empty() || named != self.negated)
    }
}

fn conditions(mut text: &str, neighbours: usize) -> Result<Vec<Condition<'_>>> {
    let mut conditions = Vec::new();
    while let Some(first) = text.chars().next() {
        let count =
            first.to_digit(10).with_context(|| format!("'{first}' stands where a count of neighbours should"))?;
        let most = neighbours.count_ones();
        ensure!(count <= most, "a cell has only {most} neighbours, not {count}");
        let (letters, rest) =
            text[1..].split_at(text[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(text.len() - 1));
        let (letters, negated) = letters.strip_prefix('-').map_or((letters, false), |letters| (letters, true));
        for letter in letters.chars() {
            let known = match neighbours {
                MOORE => hensel::letters(count).any(|(known, _)| known == letter),
                HEXAGONAL => (2..=4).contains(&count) && "omp".contains(letter),
                _ => false,
            };
            ensure!(known, "'{letter}' cannot follow the count {count}");
        }
        conditions.push(Condition { count, letters, negated });
        ensure!(conditions.len() <= 200, "it is too long");
        text = rest;
    }
    Ok(conditions)
}
