//! Each circuit against the plain code of its rule.

use super::*;
use crate::life::testing::{LIFE_LIKE_FAMILIES, random_rule, random_table};
use crate::life::{Logic, Marks, Phase, Rule};

/// Squares in which a few states are common, so that the rarer meetings of them come up.
fn random_squares(states: u16) -> impl Iterator<Item = [u8; 9]> {
    let mut random = fastrand::Rng::with_seed(states.into());
    (0..30_000).map(move |_| {
        let common = [0, random.u16(..states), random.u16(..states), random.u16(..states)];
        std::array::from_fn(|_| common[random.usize(..4)] as u8)
    })
}

fn packed(square: [u8; 9], bit_planes: u32) -> u128 {
    square.into_iter().rfold(0, |bits, state| bits << bit_planes | u128::from(state))
}

#[test]
fn the_circuits_of_two_states_compute_their_transitions() {
    for (family, seed) in LIFE_LIKE_FAMILIES.into_iter().zip(0..) {
        let transitions = random_rule(family, seed).transitions().unwrap();
        let by_square = square_circuit(transitions);
        let by_count = transitions.counts().map(count_circuit);
        for square in 0..512u128 {
            let lives = u32::from(transitions.get(square as usize));
            let count = u128::from(square.count_ones());
            assert_eq!(by_square.evaluate(square), lives, "{family}: {square:09b}");
            assert!(by_count.as_ref().is_none_or(|circuit| circuit.evaluate(count | square & 16) == lives));
        }
    }
}

#[test]
fn searched_circuits_compute_their_transitions_in_few_gates() {
    let known = [
        ("B3/S23", 19),
        ("B36/S23", 21),
        ("B2/S", 14),
        ("tlife", 56),
        ("B2/S34H", 32),
        ("B/S", 0),
        ("B/S012345678", 0),
    ];
    let known = known.map(|(rule, most_gates)| (rule.parse::<Rule>().unwrap(), most_gates));
    let random = LIFE_LIKE_FAMILIES.into_iter().zip(0..).map(|(family, seed)| (random_rule(family, seed), usize::MAX));
    for (rule, most_gates) in known.into_iter().chain(random) {
        let transitions = rule.transitions().unwrap();
        let circuit = transitions.counts().map_or_else(|| small_square_circuit(transitions), row_counts_circuit);
        assert!(circuit.gates.len() <= most_gates, "{rule}: {}", circuit.gates.len());
        for square in 0..512u128 {
            let [south, middle, north] = [0, 3, 6].map(|first| u128::from(((square >> first) & 7).count_ones()));
            let by_rows = [[middle, south, north], [north, middle, south]]
                .map(|[a, b, c]| a | b << 2 | c << 4 | (square & 16) << 2);
            for inputs in if transitions.counts().is_some() { by_rows } else { [square; 2] } {
                assert_eq!(
                    circuit.evaluate(inputs),
                    u32::from(transitions.get(square as usize)),
                    "{rule}: {square:09b}"
                );
            }
        }
    }
}

#[test]
fn the_circuits_of_history_and_super_agree_with_their_rules_and_stay_small() {
    for (marks, most_cost) in [(Marks::History, 100), (Marks::Super, 1000)] {
        for base in ["B3/S23", "B12/S34H", "B2/S013V"] {
            let rule = base.parse::<Rule>().unwrap().marked(marks).unwrap();
            let transitions = rule.transitions().unwrap();
            let bit_planes = rule.bit_planes();
            let circuit = marked_circuit(transitions, marks);
            assert!(circuit.cost() <= most_cost, "{rule}: {}", circuit.cost());
            for square in random_squares(rule.states()) {
                let lives = u128::from(transitions.lives(square.map(|state| state % 2 == 1)));
                let next = circuit.evaluate(packed(square, bit_planes) | lives << (9 * bit_planes));
                assert_eq!(next, u32::from(rule.next_state(square, Phase::EVEN)), "{rule}: {square:?}");
            }
        }
    }
}

#[test]
fn the_circuit_of_investigator_agrees_with_its_rule() {
    for rule in
        ["LifeInvestigator", "B12/S34HInvestigator", "B2-a/S12Investigator"].map(|text| text.parse::<Rule>().unwrap())
    {
        let circuit = rule_circuit(rule, Phase::EVEN, usize::MAX).unwrap();
        for square in random_squares(rule.states()) {
            assert_eq!(
                circuit.evaluate(packed(square, 5)),
                u32::from(rule.next_state(square, Phase::EVEN)),
                "{rule}: {square:?}"
            );
        }
    }
}

#[test]
fn the_circuit_of_a_table_agrees_with_its_tree() {
    for seed in 0..4 {
        let rule = Rule::of_table("Random", &random_table(2 + seed as u16, seed)).unwrap();
        let Logic::Tree(tree) = rule.table().unwrap().logic() else { panic!("it is small") };
        let circuit = table_circuit(tree, usize::MAX).unwrap();
        assert!(table_circuit(tree, circuit.cost() - 1).is_none());
        for square in random_squares(rule.states()).take(2000) {
            assert_eq!(
                circuit.evaluate(packed(square, rule.bit_planes())),
                u32::from(rule.next_state(square, Phase::EVEN))
            );
        }
    }
}
