//! The notations of every family, and what they mean.

use proptest::prelude::*;

use super::transitions::{CENTRE, MOORE};
use super::{hensel, *};
use crate::life::reference::Board;
use crate::life::testing::{every_family, random_board, random_rule, seeded};
use crate::life::{Density, Edges, Phase, Point, Soup, Tiling};

const LIFE_AS_MAP: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_prints_in_canonical_form() {
    let spellings: &[(&str, &[&str])] = &[
        ("R2,C0,M0,S6..10,B7..9,NM", &["r2b0001c0s0003e0", "R2,C2,S6-10,B7-9"]),
        ("R2,C3,S0-1,24,B2,NM", &["g3r2b000002s800001z"]),
        (
            "R1,C0,S4-7,B5-6,NW213109322",
            &["r1,c2,m1,s4..7,b5..6,nw020103010081030202", "R1,C2,S4-7,B5-6,NW213109322,01"],
        ),
        ("R1,C3,S1,B2,NW10000000008a000000,0b1H", &["R1,C3,S1,B2,NW10000000008A000000,0B1h"]),
        ("R2,C0,S2-3,B3,N@a10c25L", &["R2,C2,S2-3,B3,N@A10C25l"]),
        ("R3,C0,S2,B3,NFC2", &["R2,C2,S2,B3,NFE3", "R3,C2,S2,B3,NFC2E3"]),
        ("R1,C0,S3-5,B4,NL", &["R1,C2,S3..5,B4,NL"]),
        ("B4/S345xzL", &["b4s345xzl", "z543x/4L"]),
        ("34/34/10LV", &["B34/S34/10LV", "g10b34s34lv"]),
        ("B2/S13HT", &["13/2ht"]),
        ("B3/S23|B2/S12", &["23/3 | 12/2", "Life|b2s12"]),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", &["MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "BBM"]),
        ("LifeInvestigator", &["b3s23investigator", "Investigator"]),
        ("LifeHistory", &["History"]),
        ("W110", &["W137"]),
        ("W105", &["w105"]),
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
    for &(canonical, others) in spellings {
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
        ("R2,C0,S2,B3,N@8918", "takes 6 hex digits, not 4"),
        ("R1,C0,S2,B3,NW1111", "has 9 weights"),
        ("R1,C3,S2,B3,NW111101111,01", "each of its 3 states"),
        ("R1,C2,S2,B9,NW111101111", "holds only 8"),
        ("R1,C2,S2,B3,NW11110111g", "not a hex digit"),
        ("R2,C3,S2,B0,NM", "cannot have B0"),
        ("R251,C0,S2,B3,NL", "from 1 to 250"),
        ("R2,C0,S2,B3,NFC0", "far corners"),
        ("r2b01c0s0003e0", "6 hex digits, not 4"),
        ("B4/S3LE", "only 3 neighbours"),
        ("B4/S1HT", "only 3 neighbours"),
        ("M0,8,4", "16 numbers, not 3"),
        ("M0,16", "not a block"),
        ("B3/S23|B2/S12|B1/S", "only two"),
        ("B3/S23|B2/S12V", "same states, range and neighbourhood"),
        ("B3/S23|B03/S23", "cannot have B0"),
        ("B03/S23Investigator", "needs S8"),
        ("3D4,5/5", "three dimensions"),
        ("R2,C0,S2", "both S and B"),
        ("W256", "Wolfram"),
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
fn a_printed_or_stored_rule_reads_back(family in prop::sample::select(every_family()), seed: u64) {
    let rule = random_rule(family, seed);
    prop_assert!(rule.table().is_some() || rule.to_string().parse::<Rule>().unwrap() == rule);
    prop_assert_eq!(serde_json::from_str::<Rule>(&serde_json::to_string(&rule).unwrap()).unwrap(), rule);
}

}

#[test]
fn whatever_is_accepted_reads_back() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    let parts = [
        "B", "S", "b", "s", "/", "/", "/", "_", "g", "c", "H", "V", "MAP", "é", " ", ",", "-", "a", "e", "k", "L", "|",
        "HT", "M", "r",
    ];
    for _ in 0..20_000 {
        let mut part =
            |_| if random.bool() { random.u8(..10).to_string() } else { random.choice(parts).unwrap().to_owned() };
        let text: String = (0..7).map(&mut part).collect();
        if let Ok(rule) = text.parse::<Rule>() {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule, "{text}");
            accepted += 1;
        }
    }
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn a_damaged_neighbourhood_is_refused_or_reads_back() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut accepted = 0;
    for seed in 0..3000 {
        let family = ["small weighted states", "custom", "far cells", "Margolus"][seed as usize % 4];
        let mut text = Vec::from_iter(random_rule(family, seed % 40).to_string().chars());
        let at = text.len() - 1 - random.usize(..14);
        text.splice(
            at..at + random.usize(..2),
            random.choice(["", "8", "f", ",", "é", "H", "L", "99999"]).unwrap().chars(),
        );
        if let Ok(rule) = String::from_iter(text).parse::<Rule>() {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
            accepted += 1;
        }
    }
    assert!(accepted > 300, "{accepted}");
}

/// What a journal of format 2 stored under these notations.
#[test]
fn a_stored_notation_keeps_the_meaning_that_it_had() {
    let stored = |text: &str| serde_json::from_str::<Rule>(&format!("{text:?}")).unwrap();
    assert_eq!(stored("R2,C0,M1,S20..40,B25..30,NG"), "R2,C0,M1,S29..49,B25..30,NG".parse().unwrap());
    assert_eq!(stored("R2,C3,M1,S3..9,B0..2,NN"), "R2,C3,S14-20,B12-14,NN,121".parse().unwrap());
    assert!(stored("R2,C0,M0,S3..9,B0..2,NM").fills_empty_space());
}

/// With the background shown, every generation is the same or the opposite.
#[test]
fn hiding_the_background_of_larger_than_life_only_inverts_the_cells() {
    for text in ["R2,C0,S3-9,B0-2,7,NM", "R2,C0,M1,S5..25,B0..8,NM", "R2,C0,S3-7,12,B0,4-5,NN", "R1,C0,S3-5,B0-1,NL"] {
        let hidden = text.parse::<Rule>().unwrap();
        let shown = Rule::as_once_meant(text).unwrap().unwrap();
        let inverted_at = |board: &Board, generation: u64| {
            let flip = u8::from(hidden.time_period() == 1 || generation % 2 == 1);
            Board { cells: board.cells.iter().map(|cell| cell ^ flip).collect(), ..*board }
        };
        let start = random_board(30, 20, 2, 1);
        for steps in 1..4 {
            let truth = inverted_at(&start, 0).advance(shown, Edges::Wrap, 0, steps);
            start.advance(hidden, Edges::Wrap, 0, steps).assert_same(&inverted_at(&truth, steps), text);
        }
    }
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
    let tilings = ["B2o/S2m34H", "B2/S34H", "B2/S1HT", "W30"].map(|text| rule(text).tiling() == Tiling::Hexagons);
    assert_eq!(tilings, [true, true, true, false]);
    // Only the last cell of five or seven, which is the south or the south-east, decides.
    assert_eq!(rule("MAPVVVVVQ").next_state([0, 0, 0, 0, 0, 0, 0, 1, 0], Phase::EVEN), 1);
    assert_eq!(rule("MAPVVVVVVVVVVVVVVVVVVVVVQ").next_state([1, 1, 1, 1, 1, 1, 1, 1, 0], Phase::EVEN), 0);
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
        assert_eq!(
            rule.next_state([near[0], near[1], near[2], 0, own, 0, 0, 0, 0], Phase::EVEN),
            next,
            "{own} beside {near:?}"
        );
    }
}

#[test]
fn each_wide_preset_comes_alive_at_its_density() {
    for Preset { name, notation, percent } in PRESETS.into_iter().filter(|preset| {
        preset.notation.starts_with(['R', 'M'])
            || preset.notation.contains(['|', '@'])
            || preset.notation.ends_with('L')
    }) {
        let rule = notation.parse::<Rule>().unwrap();
        let soup = Soup { seed: 3, density: Density::nearest(percent / 100.0) };
        let cells = (0..80 * 80).map(|at| soup.state(Point::new(at % 80, at / 80), 1)).collect();
        let board = Board { width: 80, height: 80, cells }.advance(rule, Edges::Wrap, 0, 12);
        assert!((100..6300).contains(&board.pattern().population()), "{name}: {}", board.pattern().population());
    }
}
