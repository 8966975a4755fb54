//! The classic patterns that are compiled into the program.

use std::sync::{Arc, LazyLock};

use super::Document;
use super::input::read_with;
use super::rule_finder::RuleFinder;
use crate::life::{Pattern, Point, Rule};

pub(crate) struct Entry {
    pub kind: &'static str,
    pub document: Document,
}

impl Entry {
    pub fn pattern(&self) -> Arc<Pattern> {
        self.document.pattern.spans_at(Point::default()).expect("it is RLE").0
    }

    pub fn name(&self) -> &str {
        self.document.remarks.about.name.as_deref().unwrap_or_default()
    }

    pub fn description(&self) -> String {
        self.document.remarks.about.comments.join(" ")
    }

    pub fn searched_text(&self) -> String {
        format!("{} {} {}", self.name(), self.kind, self.description())
    }
}

macro_rules! files {
    ($($kind:literal: $($file:literal)+,)+) => {
        [$($(($kind, include_str!(concat!("../../assets/patterns/", $file, ".rle"))),)+)+]
    };
}

pub(crate) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let files = files! {
        "Guns": "gosper-gun" "simkin-gun",
        "Spaceships": "glider" "lwss" "mwss" "hwss" "loafer" "copperhead",
        "Methuselahs": "r-pentomino" "acorn" "diehard" "pi-heptomino" "thunderbird",
        "Oscillators": "blinker" "toad" "beacon" "pulsar" "mold" "octagon" "figure-eight" "pentadecathlon"
            "queen-bee-shuttle",
        "Still lifes": "block" "beehive" "loaf" "boat" "eater",
        "Other rules": "wireworld-clock" "wireworld-circuit" "langtons-ant" "bosco-bug",
    };
    // No rule file of the user's may take the place of a rule that these were made for.
    let rules = ["WireWorld", "Langtons-Ant"]
        .into_iter()
        .filter_map(Rule::built_in)
        .fold(RuleFinder::default(), RuleFinder::knowing);
    let rules = rules.into();
    let entry = |(kind, text): (_, &str)| Entry {
        kind,
        document: read_with(text.as_bytes(), &rules).expect("a test reads each"),
    };
    files.into_iter().map(entry).collect()
});

#[cfg(test)]
pub(crate) fn pattern(name: &str) -> &'static crate::life::Pattern {
    ENTRIES.iter().find(|entry| entry.name() == name).expect("no such pattern").document.pattern.as_spans()
}
