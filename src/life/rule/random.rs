//! Random rules, drawn so that most of them neither die at once nor fill the grid with noise.

use super::larger::Larger;
use super::margolus::Margolus;
use super::rule::Rule;
use super::small_neighbourhood::SmallNeighbourhood;
use super::transitions::Counts;

/// Another rule with the same neighbourhood and states. A table gives way to a Life-like rule.
pub(crate) fn random_rule_like(rule: Rule, random: &mut fastrand::Rng) -> Rule {
    match rule {
        Rule::Alternating(halves) => {
            let [even, odd] = halves.map(|half| random_rule_like(half, random));
            Rule::alternating(even, odd).unwrap_or(even)
        }
        Rule::Investigator(transitions) => {
            life_like(Rule::LifeLike { transitions, states: 2 }, random).investigated().unwrap_or(rule)
        }
        Rule::Margolus(_) => Rule::Margolus(margolus(random)),
        Rule::Larger(larger) => larger_like(larger, random).checked().map_or(rule, Rule::Larger),
        Rule::LifeLike { .. } | Rule::Marked { .. } | Rule::Table(_) => life_like(rule, random),
    }
}

/// Each block becomes one with as many cells, so the population never changes.
fn margolus(random: &mut fastrand::Rng) -> Margolus {
    let mut blocks: [u8; 16] = std::array::from_fn(|block| block as u8);
    let mut shuffled = blocks;
    random.shuffle(&mut shuffled);
    for order in [&mut blocks, &mut shuffled] {
        order.sort_by_key(|block| block.count_ones());
    }
    let mut table = [0; 16];
    for (from, to) in blocks.into_iter().zip(shuffled) {
        table[usize::from(from)] = to;
    }
    Margolus(table)
}

fn larger_like(larger: &Larger, random: &mut fastrand::Rng) -> Larger {
    let size = f64::from(larger.size());
    let mut share = |from: f64, to: f64| (size * (from + (to - from) * random.f64())).round() as u32;
    let survival = vec![share(0.2, 0.32)..=share(0.42, 0.56)];
    let birth = vec![share(0.24, 0.32).max(1)..=share(0.34, 0.44).max(1)];
    Larger { birth, survival, ..larger.clone() }
}

fn life_like(rule: Rule, random: &mut fastrand::Rng) -> Rule {
    let is_counted = |neighbourhood: &SmallNeighbourhood| {
        rule.transitions().is_some_and(|transitions| neighbourhood.counts(transitions).is_some())
    };
    let neighbourhood = SmallNeighbourhood::ALL.into_iter().find(is_counted).unwrap_or(SmallNeighbourhood::Moore);
    let states = if rule.only_decays() { rule.states() } else { 2 };
    // With fewer neighbours to a birth everything explodes, and with more nothing spreads.
    let first_birth = if states == 2 && neighbourhood == SmallNeighbourhood::Moore { 3 } else { 2 };
    let birth = (1 | (random.u16(..) & random.u16(..))) << first_birth;
    let counts = Counts { birth, survival: random.u16(..) & (random.u16(..) | 0b1100) };
    let drawn = Rule::LifeLike { transitions: neighbourhood.transitions(counts), states };
    if let Rule::Marked { marks, .. } = rule { drawn.marked(marks).unwrap_or(drawn) } else { drawn }
}
