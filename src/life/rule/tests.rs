use proptest::prelude::*;

use super::transitions::{CENTRE, MOORE};
use super::{hensel, *};
use crate::life::reference::Board;
use crate::life::testing::{LIFE_LIKE_FAMILIES, random_rule, seeded};
use crate::life::{Density, Edges, Point, Soup};

const LIFE_AS_MAP: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_prints_in_canonical_form() {
    let spellings: [(&str, &[&str]); 17] = [
        ("R5,C0,M1,S34..58,B34..45,NM", &["r5, c2, m1, s34-58, b34-45", "5,34,45,34,58", "r5b34t45s34t58", "Bosco"]),
        ("R2,C3,S0,7-12,B,N#", &["r2,c3,b,s0,7..12,n#"]),
        ("B36/S23History", &["HighLifeHistory", "b36s23history"]),
        ("LifeSuper", &["B3/S23Super"]),
        ("B2n3/S23-q", &["LeapLife"]),
        ("Hutton32", &["modJvN-32", "hutton32"]),
        (
            "B3/S23",
            &[
                "b3s23",
                "23/3",
                "S23/B3",
                "s23b3",
                "B3/23",
                "3/S23",
                "B33/S32",
                "life",
                "Conway's Life",
                "B3 / S23",
                "23/3/2",
                "B3_S23",
                LIFE_AS_MAP,
            ],
        ),
        ("B2/S", &["B2", "/2", "seeds"]),
        ("B/S23", &["S23"]),
        ("B/S", &["/"]),
        ("B3678/S34678", &["Day & Night", "day and night", "DayNight"]),
        ("345/2/4", &["B2/S345/4", "B2/S345/C4", "g4b2s345", "Star Wars"]),
        ("/2/3", &["B2/S/3", "Brian's Brain", "BriansBrain", "g3b2s"]),
        ("B2/S34H", &["34/2H", "b2s34h"]),
        ("/2/3V", &["B2/S/3v"]),
        ("B2-a/S12", &["b2-as12", "12/2-a", "B2CEIKN/S12"]),
        ("B3/S23-a4ei6", &["B3_S23-a4ie6"]),
    ];
    for (canonical, others) in spellings {
        for text in others.iter().chain([&canonical]) {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical, "{text}");
        }
    }
}

#[test]
fn named_rules_are_listed_in_canonical_form() {
    for Preset { name, notation: text, .. } in PRESETS {
        let rule: Rule = name.parse().unwrap();
        assert_eq!((rule.to_string().as_str(), rule.name()), (text, Some(name)));
    }
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, cause) in [
        ("", "empty"),
        ("23", "births and the survivals"),
        ("B9/S23", "only 8 neighbours"),
        ("B7/S2H", "only 6 neighbours"),
        ("B1a/S", "'a' cannot follow"),
        ("B2a-e/S", "'-' cannot follow"),
        ("B2a/S2V", "'a' cannot follow"),
        ("B3/B3", "'b' stands"),
        ("B1o/S2mH", "'o' cannot follow"),
        ("23/03/4", "B0"),
        ("23/3/257", "256 states"),
        ("23/3/1", "256 states"),
        ("R501,C0,M1,S34..58,B34..45,NM", "from 1 to 500"),
        ("R1,C0,S3-2,B3", "wrong order"),
        ("R1,C0,S2-10,B3", "holds only 9"),
        ("R2,C0,S2,B3,N@891891", "custom"),
        ("R2,C0,S2", "both S and B"),
        ("W31", "Wolfram"),
        ("Banks-I", "there is no rule"),
        ("/2/3History", "two states"),
        ("MAPARYXfhZofug", "base64"),
        ("B3/S23:T8,8", "size and the edges"),
    ] {
        let error = text.parse::<Rule>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn every_arrangement_of_neighbours_has_one_letter() {
    for square in (1..MOORE).filter(|square| square & CENTRE == 0) {
        let letter = hensel::letter(square).unwrap();
        assert!(hensel::letters(square.count_ones()).any(|(known, _)| known == letter));
    }
}

proptest! {
#![proptest_config(seeded(300))]

#[test]
fn a_printed_rule_reads_back(family in 0..LIFE_LIKE_FAMILIES.len(), seed: u64) {
    let rule = random_rule(LIFE_LIKE_FAMILIES[family], seed);
    prop_assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
}

}

#[test]
fn whatever_is_accepted_reads_back() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    let parts = ["B", "S", "b", "s", "/", "/", "/", "_", "g", "c", "H", "V", "MAP", "é", " ", ",", "-", "a", "e", "k"];
    for _ in 0..20_000 {
        let mut part =
            |_| if random.bool() { random.u8(..10).to_string() } else { random.choice(parts).unwrap().to_owned() };
        let text: String = (0..7).map(&mut part).collect();
        if let Ok(rule) = text.parse::<Rule>() {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule, "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 200, "{accepted}");
}

#[test]
fn every_listed_name_reads() {
    for (name, notation) in
        include_str!("../../../assets/rules/names.tsv").lines().map(|line| line.split_once('\t').unwrap())
    {
        assert_eq!(name.parse::<Rule>().unwrap(), notation.parse().unwrap(), "{name}");
    }
}

#[test]
fn the_short_forms_of_map_and_the_letters_of_hexagons_read() {
    let rule = |text: &str| text.parse::<Rule>().unwrap();
    assert_eq!(rule("B2omp/S3-o3o4H"), rule("B2/S34H"));
    assert!(rule("B2o/S2m34H").is_hexagonal() && rule("B2/S34H").is_hexagonal() && !rule("W30").is_hexagonal());
    // Only the last cell of five or seven, which is the south or the south-east, decides.
    assert_eq!(rule("MAPVVVVVQ").next_state([0, 0, 0, 0, 0, 0, 0, 1, 0]), 1);
    assert_eq!(rule("MAPVVVVVVVVVVVVVVVVVVVVVQ").next_state([1, 1, 1, 1, 1, 1, 1, 1, 0]), 0);
}

#[test]
fn super_passes_its_states_on_as_golly_does() {
    let rule: Rule = "LifeSuper".parse().unwrap();
    for (own, near, next) in [
        (0, [9, 9, 9], 9),
        (0, [3, 15, 15], 15),
        (0, [7, 11, 7], 11),
        (0, [7, 7, 7], 13),
        (0, [13, 15, 7], 13),
        (0, [3, 9, 9], 1),
        (0, [9, 11, 11], 1),
        (2, [5, 13, 13], 1),
        (8, [1, 1, 1], 7),
        (4, [9, 9, 9], 3),
        (6, [1, 1, 1], 6),
        (9, [1, 1, 6], 10),
        (8, [6, 0, 0], 0),
        (7, [1, 0, 0], 8),
        (15, [1, 0, 0], 0),
        (14, [0, 0, 0], 0),
        (16, [1, 0, 0], 14),
        (16, [2, 0, 0], 16),
        (24, [18, 0, 0], 18),
        (18, [22, 0, 0], 22),
        (20, [18, 0, 0], 18),
        (22, [20, 0, 0], 20),
        (5, [1, 1, 0], 5),
        (5, [0, 0, 0], 4),
    ] {
        assert_eq!(rule.next_state([near[0], near[1], near[2], 0, own, 0, 0, 0, 0]), next, "{own} beside {near:?}");
    }
}

#[test]
fn each_wide_preset_comes_alive_at_its_density() {
    for Preset { name, notation, percent } in PRESETS.into_iter().filter(|preset| preset.notation.starts_with('R')) {
        let (rule, soup) =
            (notation.parse::<Rule>().unwrap(), Soup { seed: 3, density: Density::nearest(percent / 100.0) });
        let cells = (0..80 * 80).map(|at| soup.state(Point::new(at % 80, at / 80), 1)).collect();
        let board = Board { width: 80, height: 80, cells }.advance(rule, Edges::Wrap, 0, 12);
        assert!((100..6300).contains(&board.pattern().population()), "{name}: {}", board.pattern().population());
    }
}
