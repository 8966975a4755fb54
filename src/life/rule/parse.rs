//! Reads the many spellings of a rule, and refuses the unsupported families by name.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::engine::{DecodePaddingMode, Engine as _, GeneralPurpose, GeneralPurposeConfig};

use super::{CENTRE, HEXAGONAL, MOORE, NAMED_RULES, Rule, Transitions, VON_NEUMANN, hensel};
use crate::support::quoted;

/// Other names, in the form that [`simplified`] gives.
const ALIASES: [(&str, &str); 7] = [
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("conwaylife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("dayandnight", "B3678/S34678"),
    ("move", "B368/S245"),
];

impl FromStr for Rule {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let compact: String = text.split_whitespace().collect();
        ensure!(!compact.is_empty(), "the rule is empty; write one such as B3/S23");
        let name = simplified(text);
        if let Some((_, rule)) = NAMED_RULES.iter().chain(&ALIASES).find(|(known, _)| simplified(known) == name) {
            return rule.parse();
        }
        let lower = compact.to_ascii_lowercase();
        let rule = if lower.starts_with("map") && lower.len() > 8 {
            map_rule(&compact[3..])
        } else if let Some(number) =
            lower.strip_prefix('w').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        {
            wolfram_rule(number)
        } else if let Some(family) = unsupported_family(&lower) {
            bail!("the rule {} is {family}, which is not supported", quoted(text))
        } else {
            birth_survival_rule(&lower)
        };
        rule.map_err(|cause| anyhow!("the rule {} is not valid: {cause}", quoted(text)))
    }
}

fn simplified(name: &str) -> String {
    name.chars().filter(|c| !" '’&-_".contains(*c)).collect::<String>().to_lowercase()
}

fn unsupported_family(rule: &str) -> Option<&'static str> {
    let numbered =
        |letter: char| rule.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let starts_like_a_rule = rule.starts_with(|c: char| c.is_ascii_digit() || "bs/g".contains(c));
    let is_spelled_like_a_rule = rule.chars().all(|c| c.is_ascii_digit() || "bsghv/_-aceijknqrtwyz:,".contains(c))
        && !rule
            .trim_start_matches(['b', 's', 'g'])
            .starts_with(|c: char| c.is_ascii_alphabetic() && !"hv".contains(c));
    if rule.contains(',') && (numbered('r') || rule.starts_with(|c: char| c.is_ascii_digit())) && !rule.contains(':') {
        Some("a Larger than Life rule")
    } else if starts_like_a_rule && rule.ends_with('h') && rule.contains(['o', 'm', 'p']) {
        Some("a non-totalistic hexagonal rule")
    } else if !starts_like_a_rule || !is_spelled_like_a_rule {
        Some("a rule table or an unknown name")
    } else {
        None
    }
}

fn map_rule(text: &str) -> Result<Rule> {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    // A slash is also a base64 digit, so only the length tells where the states begin.
    let is_whole = |digits: &str| digits.trim_end_matches('=').len() == 86;
    let (digits, states) = match text.rsplit_once('/') {
        Some((digits, states)) if !is_whole(text) => (digits, state_count(states)?),
        _ => (text, 2),
    };
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(digits).unwrap_or_default();
    ensure!(
        bytes.len() == 64,
        "MAP must be followed by 86 base64 digits; its hexagonal and von Neumann forms are not supported"
    );
    let table = Transitions::from_fn(|square| bytes[square / 8] & (0x80 >> (square % 8)) != 0);
    Rule::new(table, states)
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
        conditions.iter().any(|condition| condition.holds(square & neighbours))
    });
    Rule::new(table, states)
}

/// A count of neighbours, narrowed to some of Hensel's letters or to all but some.
struct Condition<'a> {
    count: u32,
    letters: &'a str,
    negated: bool,
}

impl Condition<'_> {
    fn holds(&self, neighbours: usize) -> bool {
        let named = hensel::letter(neighbours).is_some_and(|letter| self.letters.contains(letter));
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
        ensure!(!negated || !letters.is_empty(), "letters must follow the minus sign");
        for letter in letters.chars() {
            let known = neighbours == MOORE && hensel::letters(count).any(|(known, _)| known == letter);
            ensure!(known, "'{letter}' cannot follow the count {count}");
        }
        conditions.push(Condition { count, letters, negated });
        ensure!(conditions.len() <= 200, "it is too long");
        text = rest;
    }
    Ok(conditions)
}
