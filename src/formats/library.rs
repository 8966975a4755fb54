//! The classic patterns that are compiled into the program.

use std::sync::{Arc, LazyLock};

use super::Document;
use super::input::read_with;
use super::rule_finder::RuleFinder;
use crate::life::{Pattern, Point, Rect, Rule};

pub(crate) struct Entry {
    pub kind: &'static str,
    pub document: Document,
    /// A part's file also holds the glider or the Herschel that it takes as input. That lies in this rectangle.
    pub input: Option<Rect>,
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

    /// The cells to build with, and those of the input that they take.
    pub fn part_and_input(&self) -> [Pattern; 2] {
        let cells = crate::life::CellList::of(&self.pattern());
        let is_input = |cell: crate::life::Cell| self.input.is_some_and(|input| input.holds(cell.point()));
        [cells.filtered(|cell| !is_input(cell)), cells.filtered(is_input)].map(|cells| cells.pattern_from_origin())
    }
}

macro_rules! files {
    ($($kind:literal: $($file:literal $(($x:literal $y:literal))?)+,)+) => {
        [$($((
            $kind,
            include_str!(concat!("../../assets/patterns/", $file, ".rle")),
            None$(.or(Some(Rect::new(Point::new($x, $y), 3, 4))))?,
        ),)+)+]
    };
}

pub(crate) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let files = files! {
        "Guns": "gosper-gun" "simkin-gun",
        "Spaceships": "glider" "lwss" "mwss" "hwss" "loafer" "copperhead",
        "Eaters": "eater" "eater-2" (0 0) "eater-3" (13 0) "sidesnagger" (3 0),
        "Reflectors": "snark" (2 20) "buckaroo" (0 0) "bouncer" (9 0) "boojum" (4 0),
        "Herschel conduits": "r64" (1 12) "fx77" (1 10) "l112" (2 14) "f117" (2 15),
        "Methuselahs": "r-pentomino" "acorn" "diehard" "pi-heptomino" "thunderbird",
        "Oscillators": "blinker" "toad" "beacon" "pulsar" "mold" "octagon" "figure-eight" "pentadecathlon"
            "queen-bee-shuttle",
        "Still lifes": "block" "beehive" "loaf" "boat",
        "Other rules": "wireworld-clock" "wireworld-circuit" "langtons-ant" "bosco-bug",
    };
    // No rule file of the user's may take the place of a rule that these were made for.
    let rules = ["WireWorld", "Langtons-Ant"]
        .into_iter()
        .filter_map(Rule::built_in)
        .fold(RuleFinder::default(), RuleFinder::knowing);
    let rules = rules.into();
    let entry = |(kind, text, input): (_, &str, _)| Entry {
        kind,
        input,
        document: read_with(text.as_bytes(), &rules).expect("a test reads each"),
    };
    files.into_iter().map(entry).collect()
});

#[cfg(test)]
pub(crate) fn pattern(name: &str) -> &'static crate::life::Pattern {
    ENTRIES.iter().find(|entry| entry.name() == name).expect("no such pattern").document.pattern.as_spans()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::SmallWorld;
    use crate::life::{CellList, Orientation};

    fn after(cells: &CellList, generations: u32) -> CellList {
        SmallWorld::alone(cells, Rule::life(), 0).advance(generations.into()).cells()
    }

    /// The part of each entry of a kind, and its input.
    fn parts(kind: &'static str) -> impl Iterator<Item = (&'static Entry, [CellList; 2])> {
        let entries = ENTRIES.iter().filter(move |entry| entry.kind == kind && entry.input.is_some());
        entries.map(|entry| (entry, entry.part_and_input().map(|pattern| CellList::of(&pattern))))
    }

    /// What else there is after a time, once the part is whole again.
    fn output(entry: &Entry, part: &CellList, generations: u32) -> CellList {
        assert!(entry.description().contains("Found by"), "{}", entry.name());
        let later = after(&CellList::of(&entry.pattern()), generations);
        assert!(later.holds_all(part) && after(part, 120) == *part, "{}", entry.name());
        later.filtered(|cell| !part.holds(cell))
    }

    fn heading(glider: &CellList) -> [i32; 2] {
        after(glider, 4).shift_since(glider).filter(|_| glider.len() == 5).expect("it is a glider")
    }

    #[test]
    fn eaters_leave_nothing_of_a_glider() {
        for (entry, [part, glider]) in parts("Eaters") {
            assert!(heading(&glider) != [0, 0] && output(entry, &part, 120).is_empty(), "{}", entry.name());
        }
        assert_eq!(parts("Eaters").count(), 3);
    }

    #[test]
    fn reflectors_turn_a_glider_as_far_as_they_say() {
        let cosines = parts("Reflectors").map(|(entry, [part, glider])| {
            let [before, after] = [glider, output(entry, &part, 600)].map(|glider| heading(&glider));
            (before[0] * after[0] + before[1] * after[1]) / 2
        });
        assert_eq!(Vec::from_iter(cosines), [0, 0, 0, -1]);
    }

    #[test]
    fn conduits_give_a_herschel_in_the_time_of_their_name_and_recover() {
        for (entry, [part, herschel]) in parts("Herschel conduits") {
            let time = entry.name().trim_start_matches(char::is_alphabetic).parse().unwrap();
            let later = after(&CellList::of(&entry.pattern()), time);
            let placings = Orientation::all()
                .map(|way| herschel.oriented(way))
                .flat_map(|shape| later.iter().map(move |at| shape.shifted([at.x - shape[0].x, at.y - shape[0].y])));
            let outputs = Vec::from_iter(placings.filter(|placed| later.holds_all(placed)));
            let [output] = &outputs[..] else { panic!("{} gives {} Herschels", entry.name(), outputs.len()) };
            // Every Herschel throws off one glider.
            let rest = after(&later.filtered(|cell| !output.holds(cell)), 100);
            assert!(rest.holds_all(&part) && heading(&rest.filtered(|cell| !part.holds(cell))) != [0, 0]);
            assert!(entry.description().contains("Found by"));
        }
        assert_eq!(parts("Herschel conduits").count(), 4);
    }
}
