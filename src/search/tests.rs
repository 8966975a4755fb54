//! The search against apgsearch's results, and the GPU against the CPU.

use std::collections::{BTreeMap, VecDeque};

use super::arena::{Arena, ResumedSoup, shader_sources};
use super::escapes::Escapes;
use super::growth::linear_code;
use super::soup_runner::{Outcome, Remainder};
use super::*;
use crate::analysis::{AshLimits, Classifier};
use crate::engine::SmallWorld;
use crate::formats::library;
use crate::gpu::Make;
use crate::gpu::testing::{assert_translates, gpu};
use crate::life::reference::Board;
use crate::life::testing::{random_board, random_rule};
use crate::life::{Cell, CellList, Edges, Rule, Symmetry};
use crate::support::UNWATCHED;

const ROOT: &str = "k_toruslife01";

fn soups(rule: &str, symmetry: &str, root: &str) -> Soups {
    Soups::new(rule.parse().unwrap(), symmetry.parse().unwrap(), root.to_owned()).unwrap()
}

fn searched(soups: &Soups, searcher: &Searcher, numbers: std::ops::Range<u64>) -> Tally {
    let mut tally = Tally { soups: numbers.start, ..Tally::default() };
    search(soups, searcher, &mut tally, numbers.end, &mut |_| Ok(Next::GoOn)).unwrap();
    assert_eq!(tally.soups, numbers.end);
    tally
}

fn cells_of(rle: &str) -> CellList {
    CellList::of(crate::formats::read(rle.as_bytes()).unwrap().pattern.as_spans())
}

fn counts_in(table: &str) -> BTreeMap<String, (u64, u64)> {
    let row = |line: &str| {
        let fields = Vec::from_iter(line.split('\t'));
        (fields[0].to_owned(), (fields[1].parse().unwrap(), fields[2].parse().unwrap()))
    };
    table.lines().skip(1).map(row).collect()
}

fn counts_of(tally: &Tally) -> BTreeMap<String, (u64, u64)> {
    tally.finds.iter().map(|(code, find)| (code.to_string(), (find.count, find.samples[0]))).collect()
}

#[test]
fn a_seed_gives_catagolues_soup_in_every_symmetry() {
    let rows = Vec::from_iter(include_str!("../../tests/search/soups.tsv").lines().skip(1));
    assert_eq!(rows.len(), Symmetry::ALL.len());
    for row in rows {
        let fields = Vec::from_iter(row.split('\t'));
        assert_eq!(
            SoupLayout::of(fields[1].parse().unwrap()).soup(fields[0]).trimmed(),
            cells_of(fields[3]).trimmed(),
            "{}",
            fields[1]
        );
    }
}

#[test]
fn the_census_is_apgsearchs_but_for_its_mistakes() {
    let tlife = searched(&soups("b3s2-i34q", "C1", ROOT), &Searcher::Cpu, 0..1000);
    assert_eq!(counts_of(&tlife), counts_in(include_str!("../../tests/search/tlife-C1.tsv")));

    // It stops before 72 gliders become blocks, and takes 28 boats for gliders. Golly too leaves 1,892 gliders.
    let mut expected = counts_in(include_str!("../../tests/search/life-D4.tsv"));
    for (code, by) in [("xq4_153", -100), ("xs4_33", 72), ("xs5_253", 28)] {
        expected.entry(code.to_owned()).and_modify(|(count, _)| *count = count.strict_add_signed(by));
    }
    assert_eq!(counts_of(&searched(&soups("B3/S23", "D4_+1", ROOT), &Searcher::Cpu, 0..5000)), expected);
}

#[test]
fn the_gpu_finds_what_the_cpu_does() {
    let long_root = "é, and a root that fills more than one block of the hash".repeat(2);
    for (soups, numbers) in [
        (soups("B3/S23", "C1", ROOT), 3900..4700),
        (soups("B3/S23", "D4_x1", &long_root), 0..100),
        (soups("B3/S23", "C4_1", &"a".repeat(46)), 999_999_950..1_000_000_050),
        (soups("b3s2-i34q", "C2_2", ROOT), 0..100),
    ] {
        assert_eq!(searched(&soups, &Searcher::Gpu(gpu()), numbers.clone()), searched(&soups, &Searcher::Cpu, numbers));
    }
}

#[test]
fn the_arena_steps_as_the_reference_does() {
    for (family, seed) in [("totalistic", 1), ("Hensel", 2)] {
        let rule = (seed..).map(|seed| random_rule(family, seed)).find(|rule| !rule.has_b0()).unwrap();
        let soups = Soups::new(rule, Symmetry::NONE, ROOT.to_owned()).unwrap();
        let mut arena = Arena::new(gpu(), &soups, 1).unwrap();
        let mut waiting = VecDeque::new();
        let mut expected = BTreeMap::new();
        for (number, steps) in [(0, 16), (1, 48), (2, 32)] {
            let cells =
                CellList::of(&random_board(40 + 7 * number as u32, 30, 2, seed + number).pattern()).shifted([50; 2]);
            let board = Board::new(160, 130, &cells.pattern_from_origin()).advance(rule, Edges::Dead, 0, steps);
            // It comes back when it is too old.
            let generation = records::METHUSELAH - 8 - steps;
            let (task, corner) =
                ResumedSoup::of(number, &Remainder { cells, generation, escapes: Escapes::NONE, next_try: u64::MAX })
                    .unwrap();
            waiting.push_back(task);
            expected.insert(number, (corner, steps, CellList::of(&board.pattern())));
        }
        for _ in 0..3 {
            let round = arena.start_round(0..0, &mut waiting).unwrap();
            let check = |soup: arena::ReturnedSoup| {
                let (corner, steps, expected) = expected.remove(&soup.number()).unwrap();
                let mut cells = Vec::new();
                soup.read_cells(corner, &mut cells);
                assert_eq!((soup.generations(), &cells[..]), (steps, &expected[..]), "{rule}");
            };
            arena.finish_round(round, &mut waiting, check).unwrap();
        }
        assert!(expected.is_empty());
    }
}

#[test]
fn the_shaders_translate_for_every_backend() {
    for (rule, make) in
        [(Rule::life(), Make::Nvidia), (Rule::life(), Make::Amd), ("B36/S23".parse().unwrap(), Make::Apple)]
    {
        shader_sources(rule, make).unwrap().iter().for_each(assert_translates);
    }
}

#[test]
fn nothing_is_taken_for_ash_or_for_gone_while_it_can_still_collide() {
    let mut runner = SoupRunner::new(&soups("B3/S23", "C1", ROOT));
    let mut random = fastrand::Rng::with_seed(3);
    let things = ["bo$2bo$3o!", "bo$2bo$3o!", "bo2bo$o$o3bo$4o!", "2o$2o!", "3o!"].map(cells_of);
    let mut settled = 0;
    let mut escaped = 0;
    for _ in 0..1500 {
        let reach = [12, 40, 120][random.usize(..3)];
        let mut thing = |_| {
            let turned = things[random.usize(..5)].oriented(crate::life::Orientation::numbered(random.u32(..8)));
            turned.shifted([random.i32(-reach..reach), random.i32(-reach..reach)]).to_vec()
        };
        let cells = CellList::from_iter((0..4).flat_map(&mut thing));
        let later = |cells: &CellList| SmallWorld::alone(cells, Rule::life(), 0).advance(1602).cells();
        let flown = |ships: Vec<_>, mut cells: Vec<Cell>| {
            Escapes { ships, ..Escapes::NONE }.put_back(&mut cells, 1602, Rule::life());
            cells
        };
        match runner.examine(&mut cells.to_vec(), 0, &Escapes::NONE, Some(AshLimits::USUAL)) {
            Outcome::Settled(ash, _) => {
                assert_eq!(flown(ash, Vec::new()), later(&cells).to_vec());
                settled += 1;
            }
            Outcome::Unsettled(Remainder { cells: kept, escapes, .. }) => {
                let mut world = SmallWorld::alone(&kept, Rule::life(), 0);
                let is_fenced_in = (0..101)
                    .all(|_| world.advance(16).count().bounds.is_none_or(|bounds| escapes.fence.contains(bounds)));
                if is_fenced_in && !escapes.ships.is_empty() {
                    assert_eq!(flown(escapes.ships, later(&kept).to_vec()), later(&cells).to_vec());
                    escaped += 1;
                }
            }
        }
    }
    assert!(settled > 500 && escaped > 5, "{settled}, {escaped}");
}

#[test]
fn soups_that_grow_or_lose_a_glider_late_are_named() {
    let gun = linear_code(&CellList::of(library::pattern("Gosper glider gun")), Rule::life(), UNWATCHED).unwrap();
    assert!(gun.unwrap().starts_with("yl30_1_5_74055a5f"));
    let life = soups("B3/S23", "C1", ROOT);
    let growing = searched(&life, &Searcher::Gpu(gpu()), 8107..8108);
    assert_eq!(growing.finds["yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"], Find { count: 1, samples: vec![8107] });
    assert_eq!(searched(&life, &Searcher::Cpu, 4152..4153).finds.values().map(|find| find.count).sum::<u64>(), 113);
}

#[test]
fn a_soup_that_is_long_lived_or_huge_counts_for_itself() {
    let mut classifier = Classifier::new(Rule::life());
    let block = classifier.species_of("xs4_33", 1, &CellList::default());
    let codes = |species: &[usize], generation: u64, rle: &str| {
        records::codes(&classifier, species, generation, || cells_of(rle), UNWATCHED).unwrap()
    };
    assert_eq!(codes(&[block; 800], 100, "2o$2o!"), ["megasized_32h"]);
    // A glider takes four generations a cell to reach a block, and both vanish.
    let crash = |distance: usize| format!("bo$2bo$3o{}${}b2o${}b2o!", distance, distance + 2, distance + 2);
    assert_eq!(codes(&[], 800, &crash(160)), ["messless_6h"]);
    assert_eq!(codes(&[block], 26_400, &crash(6400)), ["methuselah_25k"]);
    assert!(codes(&[block], 26_400, &crash(6000)).is_empty());
}

#[test]
fn a_search_that_is_stopped_has_the_tally_of_its_first_soups() {
    let life = soups("B3/S23", "C1", "stop");
    for searcher in [Searcher::Cpu, Searcher::Gpu(gpu())] {
        let mut tally = Tally::default();
        search(&life, &searcher, &mut tally, u64::MAX, &mut |tally| {
            Ok(if tally.soups > 0 { Next::Stop } else { Next::GoOn })
        })
        .unwrap();
        assert_eq!(tally, searched(&life, &Searcher::Cpu, 0..tally.soups));
    }
}
