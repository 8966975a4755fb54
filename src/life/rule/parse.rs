//! Reads the many spellings of a rule.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::engine::{DecodePaddingMode, Engine as _, GeneralPurpose, GeneralPurposeConfig};

use super::larger::Larger;
use super::larger_notation::parse_larger;
use super::margolus::Margolus;
use super::marks::Marks;
use super::names::{built_in_table, meaning_of};
use super::parts::{RuleParts, state_count};
use super::rule::Rule;
use super::table::Table;
use super::transitions::{CENTRE, HEXAGONAL, MOORE, TRIPOD, Transitions, VON_NEUMANN};
use super::triangular_notation::parse_triangular;
use super::{hensel, investigator, wolfram};
use crate::support::{grouped, quoted};

/// The text is no notation, and names no rule that is built in.
#[derive(Debug, thiserror::Error)]
#[error("there is no rule {}", quoted(.0))]
pub(crate) struct UnknownName(String);

/// Reads any notation, or a name that is built in.
impl FromStr for Rule {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_notation(text).or_else(|error| Self::built_in(text).ok_or(error))
    }
}

impl Rule {
    /// Enough for two of the widest weighted neighbourhoods, and their counts.
    pub const LONGEST_NOTATION: usize = 30_000;

    /// Reads only notations, which mean the same whatever rule files there are.
    pub fn from_notation(text: &str) -> Result<Self> {
        let (text, compact) = (text.trim(), text.split_whitespace().collect::<String>());
        ensure!(!compact.is_empty(), "the rule is empty; write one such as B3/S23");
        let longest = Self::LONGEST_NOTATION;
        ensure!(compact.len() <= longest, "the rule is too long; the limit is {} characters", grouped(longest as u64));
        let rule = notation(&compact).ok_or_else(|| UnknownName(text.to_owned()))?;
        rule.map_err(|cause| anyhow!("the rule {} is not valid: {cause}", quoted(text)))
    }

    /// A table or a name that a rule file can take the place of.
    pub fn built_in(name: &str) -> Option<Self> {
        let table = |name| built_in_table(name).map(Self::Table);
        // LifeViewer takes a suffix that stands alone to follow Life.
        let base = |name: &str| if name.is_empty() { Some(Self::life()) } else { named(name) };
        let suffixed = || without_suffix(name.trim()).and_then(|(name, suffix)| suffix(base(name)?).ok());
        table(name)
            .or_else(|| table(meaning_of(name)?))
            .or_else(|| wolfram::flashing_table(name).map(Self::Table))
            .or_else(|| named(name))
            .or_else(suffixed)
    }

    /// A table under a name that no reader could take for anything else.
    pub fn of_table(name: &str, text: &str) -> Result<Self> {
        let name = name.trim().replace(|c: char| c.is_control() || ":$!,=".contains(c), "_");
        let name = if name.is_empty() || Self::from_notation(&name).is_ok() { format!("{name}.table") } else { name };
        Table::read(&name, text).map(Self::Table)
    }
}

fn named(name: &str) -> Option<Rule> {
    notation(meaning_of(name)?)?.ok()
}

/// Reads a text with no spaces. `None` if it does not look like any notation.
fn notation(compact: &str) -> Option<Result<Rule>> {
    match without_suffix(compact) {
        Some((base, suffix)) if base.eq_ignore_ascii_case("life") => Some(suffix(Rule::life())),
        Some((base, suffix)) => Some(alternation(base)?.and_then(suffix)),
        None => alternation(compact),
    }
}

/// What a suffix makes of the rule before it.
type Suffix = fn(Rule) -> Result<Rule>;

/// What comes before `History`, `Super` or `Investigator`, if the text ends so.
fn without_suffix(text: &str) -> Option<(&str, Suffix)> {
    let suffixes: [(&str, Suffix); 3] = [
        (Marks::History.name(), |base| base.marked(Marks::History)),
        (Marks::Super.name(), |base| base.marked(Marks::Super)),
        (investigator::NAME, Rule::investigated),
    ];
    suffixes.into_iter().find_map(|(name, suffix)| {
        let (base, end) = text.split_at_checked(text.len().checked_sub(name.len())?)?;
        end.eq_ignore_ascii_case(name).then_some((base, suffix))
    })
}

/// One rule, or two with a bar between them.
fn alternation(compact: &str) -> Option<Result<Rule>> {
    let Some((even, odd)) = compact.split_once('|') else { return single(compact) };
    let half = |text: &str| single(text).or_else(|| named(text).map(Ok));
    if odd.contains('|') {
        return half(even).map(|_| bail!("only two rules can alternate"));
    }
    let even = half(even)?;
    let odd = half(odd).unwrap_or_else(|| bail!("{} is no notation", quoted(odd)));
    Some(even.and_then(|even| Rule::alternating(even, odd?)))
}

fn single(compact: &str) -> Option<Result<Rule>> {
    let lower = compact.to_ascii_lowercase();
    if lower.starts_with("map") && lower.len() > 8 {
        Some(map_rule(&compact[3..]))
    } else if let Some(number) = lower.strip_prefix('w').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        wolfram_rule(number)
    } else if let Some(family) = unsupported_family(&lower) {
        Some(Err(anyhow!("{family} are not supported")))
    } else if let Some(larger) = parse_larger(&lower).or_else(|| parse_triangular(&lower)) {
        Some(larger.and_then(Larger::checked).map(Rule::Larger))
    } else if let Some(margolus) = Margolus::parse(&lower) {
        Some(margolus.map(Rule::Margolus))
    } else {
        looks_like_births_and_survivals(&lower).then(|| birth_survival_rule(&lower))
    }
}

fn unsupported_family(rule: &str) -> Option<&'static str> {
    match rule {
        _ if rule.starts_with("3d") => Some("rules in three dimensions"),
        _ if rule.starts_with("2pca4,") => Some("partitioned cellular automata"),
        _ => None,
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

/// `None` for a rule whose line flashes. Those are built-in tables.
fn wolfram_rule(number: &str) -> Option<Result<Rule>> {
    let Ok(number) = number.parse() else { return Some(Err(anyhow!("a Wolfram rule has a number from 0 to 255"))) };
    Some(Rule::new(Transitions::wolfram(wolfram::even_twin(number)?), 2))
}

fn birth_survival_rule(text: &str) -> Result<Rule> {
    ensure!(!text.contains(':'), "the grid is set by the size and the edges, not by a suffix here");
    let ending = |(letters, neighbours): (&str, usize)| Some((text.strip_suffix(letters)?, neighbours));
    let endings = [("h", HEXAGONAL), ("ht", TRIPOD), ("v", VON_NEUMANN)];
    let (text, neighbours) = endings.into_iter().find_map(ending).unwrap_or((text, MOORE));
    let RuleParts { birth, survival, states } = RuleParts::of(text)?;
    let birth = conditions(birth, neighbours)?;
    let survival = conditions(survival, neighbours)?;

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
