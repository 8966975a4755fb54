//! Translates the games that only MCell has into rules of our own families.

use std::collections::HashMap;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::text::excerpt;
use crate::life::{Counts, Larger, Listed, Neighbourhood, Rule, Tiling, Transitions, Weights, limits_of};
use crate::support::{grouped, quoted, whole_number};

#[derive(Clone, Copy)]
pub(super) struct Game {
    pub name: &'static str,
    /// Reads the rule's text, in capitals. It is also given the highest state that the pattern has.
    read: fn(&str, u8) -> Result<Rule>,
}

const GAMES: [Game; 7] = [
    Game { name: "Weighted Life", read: |text, _| weighted_life(text) },
    Game { name: "Weighted Generations", read: |text, _| weighted_generations(text) },
    Game { name: "Rules table", read: rules_table },
    Game { name: "General binary", read: |text, _| general_binary(text) },
    Game { name: "Neumann binary", read: |text, _| neumann_binary(text) },
    Game { name: "Vote for Life", read: |text, _| vote(text) },
    Game { name: "Margolus", read: margolus },
];

impl Game {
    pub fn named(name: &[u8]) -> Result<Self> {
        let family = match name.to_ascii_lowercase() {
            name if name.starts_with(b"1-d") => ": it has one dimension",
            name if name.starts_with(b"cyclic") => ": it is a cyclic automaton",
            _ => "",
        };
        let known = GAMES.into_iter().find(|game| game.name.as_bytes().eq_ignore_ascii_case(name));
        known.with_context(|| format!("the MCell game {} is not supported{family}", excerpt(name)))
    }

    pub fn rule(self, text: &str, highest_state: u8) -> Result<Rule> {
        ensure!(!text.is_empty(), "it needs a #RULE line");
        let longest = Rule::LONGEST_NOTATION;
        ensure!(text.len() <= longest, "it is longer than the limit of {} characters", grouped(longest as u64));
        (self.read)(&text.split_whitespace().collect::<String>().to_ascii_uppercase(), highest_state)
    }
}

fn numbers<T: FromStr>(list: &str, separator: char) -> Result<Vec<T>> {
    list.split(separator).filter(|item| !item.is_empty()).map(whole_number).collect()
}

/// The fields between the commas, each as the key that it starts with and the rest.
fn fields<'a>(text: &'a str, keys: &[&'static str]) -> Result<Vec<(&'static str, &'a str)>> {
    let split = |field: &'a str| {
        let known = keys.iter().find_map(|&key| Some((key, field.strip_prefix(key)?)));
        known.with_context(|| format!("{} starts with none of {}", quoted(field), keys.join(", ")))
    };
    text.split(',').filter(|field| !field.is_empty()).map(split).collect()
}

/// Below 3, MCell's number of states means that cells die at once.
fn state_count(text: &str) -> Result<u16> {
    Ok(whole_number::<u16>(text)?.max(2))
}

/// A weighted rule over the 3x3 square. Counts that cannot occur are left out.
fn weighted(weights: Vec<i8>, states: u16, state_weights: Vec<u8>, counts: [&[u32]; 2]) -> Result<Rule> {
    let weights = Weights::new(Neighbourhood::Weighted(Listed::of(weights, Tiling::Squares)), 1)?;
    let rule = Larger { states, state_weights, ..Larger::over(weights) };
    let [birth, survival] =
        counts.map(|counts| limits_of(counts.iter().copied().filter(|&count| count <= rule.size())));
    Larger { birth, survival, ..rule }.with_background_shown().checked().map(Rule::Larger)
}

fn weighted_life(text: &str) -> Result<Rule> {
    const KEYS: [&str; 12] = ["NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE", "HI", "RS", "RB"];
    let mut weights = [1i16, 1, 1, 1, 0, 1, 1, 1, 1];
    let mut states = 2;
    let mut birth = Vec::new();
    let mut survival = Vec::new();
    for (key, value) in fields(text, &KEYS)? {
        match KEYS[..9].iter().position(|&place| place == key) {
            Some(place) => weights[place] = whole_number(value)?,
            None if key == "HI" => states = state_count(value)?,
            None if key == "RS" => survival.push(whole_number(value)?),
            None => birth.extend(Some(whole_number::<u32>(value)?).filter(|&count| count > 0)),
        }
    }
    let transitions = Transitions::from_fn(|square| {
        let sum: i32 =
            (0..9).filter(|place| (square >> (8 - place)) & 1 == 1).map(|place| i32::from(weights[place])).sum();
        if square & 16 == 0 { &birth } else { &survival }.contains(&(sum.max(0) as u32))
    });
    // The weighted notation says more to a reader. It has no large weights, and does not take a negative sum as 0.
    let small = weights
        .iter()
        .map(|&weight| i8::try_from(weight).ok().filter(|&weight| weight > i8::MIN))
        .collect::<Option<_>>();
    let is_the_same = |rule: &Rule| rule.shown_transitions(0) == Some(transitions);
    match small.map(|weights| weighted(weights, states, Vec::new(), [&birth, &survival])).transpose()? {
        Some(rule) if is_the_same(&rule) => Ok(rule),
        _ => Rule::new(transitions, states),
    }
}

fn weighted_generations(text: &str) -> Result<Rule> {
    let mut states = 2;
    let mut state_weights = Vec::new();
    let mut weights = vec![1; 8];
    let mut birth = Vec::new();
    let mut survival = Vec::new();
    for (key, value) in fields(text, &["WEIGHTEDGEN", "C", "SW", "PW", "RS", "RB"])? {
        match key {
            "C" => states = state_count(value)?,
            "SW" => state_weights = numbers(value, ';')?,
            "PW" => weights = numbers(value, ';')?,
            "RS" => survival = numbers(value, ';')?,
            "RB" => birth = numbers(value, ';')?,
            _ => {}
        }
    }
    ensure!(weights.len() == 8, "PW takes 8 weights, not {}", weights.len());
    ensure!(!weights.contains(&i8::MIN), "a weight is from -127 to 127");
    ensure!(state_weights.iter().all(|&weight| weight < 16), "a state can weigh at most 15");
    let listed = state_weights.len();
    ensure!(listed >= states.into(), "SW takes a weight for each of the {states} states, not {listed}");
    state_weights.truncate(states.into());
    weights.insert(4, 0);
    weighted(weights, states, state_weights, [&birth, &survival])
}

fn vote(text: &str) -> Result<Rule> {
    let count = |digit: char| digit.to_digit(10).with_context(|| format!("{} is no count", quoted(&digit.to_string())));
    let counts = text
        .chars()
        .filter(|c| !",/".contains(*c))
        .try_fold(0u16, |all, digit| anyhow::Ok(all | 1 << count(digit)?))?;
    // The counts include the cell itself.
    Rule::new(Counts { birth: counts & 511, survival: counts >> 1 }.transitions(), 2)
}

fn margolus(text: &str, highest_state: u8) -> Result<Rule> {
    ensure!(text.starts_with("MS,D"), "it should start with MS,D");
    ensure!(
        highest_state < 2,
        "its cells in state {highest_state} are walls that lock their blocks, which is not supported"
    );
    Rule::from_notation(text)
}

/// `S` and `B` each have a letter for every arrangement of the neighbours, `A` for no and `B` for yes, in runs.
fn general_binary(text: &str) -> Result<Rule> {
    // Clockwise from the north, as places of the 3x3 square.
    let mut states = 2;
    let mut places = &[1, 2, 5, 8, 7, 6, 3, 0][..];
    let mut lives = [Vec::new(), Vec::new()];
    for (key, value) in fields(text, &["C", "NM", "NN", "S", "B"])? {
        match key {
            "C" => states = state_count(value)?,
            "NN" => places = &[1, 5, 7, 3],
            "S" | "B" => {
                for run in value.split_inclusive(['A', 'B']) {
                    let length = run.strip_suffix(['A', 'B']).context("a run ends in a or b")?;
                    let length = if length.is_empty() { 1 } else { whole_number::<u16>(length)? };
                    lives[usize::from(key == "S")]
                        .extend(std::iter::repeat_n(run.ends_with('B'), length.min(256).into()));
                }
            }
            _ => {}
        }
    }
    let transitions = Transitions::from_fn(|square| {
        let arrangement = places.iter().rfold(0, |later, place| 2 * later + ((square >> (8 - place)) & 1));
        lives[(square >> 4) & 1].get(arrangement) == Some(&true)
    });
    Rule::new(transitions, states)
}

/// The number of states, and then the next state for each state of the cell and of its north, east, south and west.
fn neumann_binary(text: &str) -> Result<Rule> {
    let digits = text.split("").filter(|digit| !digit.is_empty()).map(whole_number).collect::<Result<Vec<usize>>>()?;
    let [states @ 2..=4, ref next @ ..] = digits[..] else { bail!("it starts with the number of states, from 2 to 4") };
    ensure!(next.len() == states.pow(5), "{states} states take {} more digits, not {}", states.pow(5), next.len());
    ensure!(next.iter().all(|&state| state < states), "a digit is not among its {states} states");
    // A tree asks for the north, the west, the east and the south.
    let share = |neighbour: usize, state: usize| state * states.pow([3, 0, 2, 1][neighbour]);
    tree(states, 4, share, |own, sum| next[own * states.pow(4) + sum])
}

/// Three settings, and then each state's next one at the counts 0 to 9.
fn rules_table(text: &str, highest_state: u8) -> Result<Rule> {
    let numbers: Vec<u8> = numbers(text, ',')?;
    let [neighbourhood @ (1 | 2), counts_itself @ (0 | 1), odd_states_count @ (0 | 1), ref next @ ..] = numbers[..]
    else {
        bail!("it starts with 1 or 2, and then two numbers that are 0 or 1")
    };
    let highest = next.iter().copied().fold(highest_state.max(1), u8::max);
    let counts = |state: usize| usize::from(if odd_states_count == 1 { state % 2 == 1 } else { state == 1 });
    let next_state = |own: usize, count: usize| match 10 * own + count + usize::from(counts_itself) * counts(own) {
        0 => 0,
        at => next.get(at).copied().unwrap_or(0).into(),
    };
    tree(usize::from(highest) + 1, if neighbourhood == 1 { 8 } else { 4 }, |_, state| counts(state), next_state)
}

/// Builds a `@TREE`. Each neighbour adds its `share` to a sum, and `next` gives the next state from the cell's own
/// state and that sum. The rule is named after its checksum.
fn tree(
    states: usize,
    neighbours: usize,
    share: impl Fn(usize, usize) -> usize,
    next: impl Fn(usize, usize) -> usize,
) -> Result<Rule> {
    // The sums that there can be before each neighbour, and after the last.
    let mut sums = vec![vec![0]];
    for neighbour in 0..neighbours {
        let added = |sum: &usize| Vec::from_iter((0..states).map(|state| sum + share(neighbour, state)));
        sums.push(Vec::from_iter(std::collections::BTreeSet::from_iter(sums[neighbour].iter().flat_map(added))));
    }
    let mut nodes = String::new();
    let mut numbers = HashMap::new();
    for (depth, sums) in sums.iter().enumerate().rev() {
        for &sum in sums {
            let entry = |state| {
                if depth == neighbours { next(state, sum) } else { numbers[&(depth + 1, sum + share(depth, state))] }
            };
            let entries = String::from_iter((0..states).map(|state| format!(" {}", entry(state))));
            nodes += &format!("{}{entries}\n", neighbours + 1 - depth);
            numbers.insert((depth, sum), numbers.len());
        }
    }
    let text = format!("@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={}\n{nodes}", numbers.len());
    let name = format!("MCell{:08x}", crc32fast::hash(text.as_bytes()));
    Rule::of_table(&name, &format!("@RULE {name}\n{text}"))
}
