//! Random rules, drawn so that most of them neither die at once nor fill the grid with noise.

use super::larger::Larger;
use super::margolus::Margolus;
use super::rule::{Rule, SmallNeighbourhood};
use super::transitions::Counts;

/// Another rule with the same neighbourhood and states. A table gives way to a Life-like rule.
pub(crate) fn rule_like(rule: Rule, random: &mut fastrand::Rng) -> Rule {
    if let Rule::Alternating(halves) = rule {
        let [even, odd] = halves.map(|half| rule_like(half, random));
        return Rule::alternating(even, odd).unwrap_or(even);
    } else if let Rule::Margolus(_) = rule {
        // Each block becomes one with as many cells, so the population never changes.
        let mut blocks: [u8; 16] = std::array::from_fn(|block| block as u8);
        let mut shuffled = blocks;
        random.shuffle(&mut shuffled);
        for order in [&mut blocks, &mut shuffled] {
            order.sort_by_key(|block| block.count_ones());
        }
        let mut table = [0; 16];
        blocks.into_iter().zip(shuffled).for_each(|(from, to)| table[usize::from(from)] = to);
        return Rule::Margolus(Margolus(table));
    } else if let Rule::Investigator(transitions) = rule {
        return rule_like(Rule::LifeLike { transitions, states: 2 }, random).investigated().unwrap_or(rule);
    } else if let Some(larger) = rule.larger() {
        let size = f64::from(larger.size());
        let mut share = |from: f64, to: f64| (size * (from + (to - from) * random.f64())).round() as u32;
        let (survival, birth) =
            (vec![share(0.2, 0.32)..=share(0.42, 0.56)], vec![share(0.24, 0.32).max(1)..=share(0.34, 0.44).max(1)]);
        return Larger { birth, survival, ..larger.clone() }.checked().map_or(rule, Rule::Larger);
    }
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
