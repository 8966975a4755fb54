use proptest::prelude::*;

use super::*;
use crate::life::testing::{FAMILIES, random_rule, seeded};

const LIFE_AS_MAP: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_prints_in_canonical_form() {
    let spellings: [(&str, &[&str]); 11] = [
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
    for (name, text) in NAMED_RULES {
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
        ("B2-/S", "minus"),
        ("B2a/S2V", "'a' cannot follow"),
        ("B3/B3", "'b' stands"),
        ("B2o/S2mH", "non-totalistic hexagonal"),
        ("23/03/4", "B0"),
        ("23/3/257", "256 states"),
        ("23/3/1", "256 states"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("W31", "Wolfram"),
        ("WireWorld", "rule table"),
        ("Banks-I", "rule table"),
        ("B3/S23History", "rule table"),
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
    fn a_printed_rule_reads_back(family in 0..FAMILIES.len(), seed: u64) {
        let rule = random_rule(FAMILIES[family], seed);
        prop_assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }

    #[test]
    fn whatever_is_accepted_reads_back(text in "(MAP)?[BSbsgcHV/_0-9aek,é -]{0,12}") {
        if let Ok(rule) = text.parse::<Rule>() {
            prop_assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
    }
}
