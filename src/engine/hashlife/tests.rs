//! HashLife against the reference stepper, and at its limits. `world/conformance` tries its commands.

use std::cell::Cell;

use proptest::prelude::*;

use super::engine::HashLife;
use super::memo::Memo;
use crate::engine::contract::Engine;
use crate::life::reference::Board;
use crate::life::testing::{LIFE_LIKE_FAMILIES, picture, random_board, random_rule, seeded};
use crate::life::{Edges, Pattern, Point, Quadtree, Rect, Rule};
use crate::support::{Cancelled, UNWATCHED};

const PLENTY: usize = 256 << 20;

fn soup(side: u32, seed: u64) -> Quadtree {
    Quadtree::of(&random_board(side, side, 2, seed).pattern(), Point::default()).unwrap()
}

fn engine_with(pattern: &Pattern, at: Point, most_bytes: usize) -> Box<dyn Engine> {
    let mut engine: Box<dyn Engine> = Box::new(HashLife::new(most_bytes));
    engine.add(pattern, at);
    engine
}

proptest! {
    #![proptest_config(seeded(90))]

    #[test]
    fn any_rule_and_count_of_steps_gives_the_cells_of_the_reference(family in 0..LIFE_LIKE_FAMILIES.len(), seed: u64, steps in 0..70u32) {
        let rule = random_rule(LIFE_LIKE_FAMILIES[family], seed);
        prop_assume!(rule.time_period() == 1);
        let (seeded, room) = (random_board(23, 19, rule.states(), seed).pattern(), Rect::new(Point::default(), 23, 19).padded(steps));
        let start = Board::filling(room, &Quadtree::of(&seeded, Point::default()).unwrap().pattern(room));
        let mut engine: Box<dyn Engine> = Box::new(HashLife::new(PLENTY));
        engine.set_board(&start, rule, Edges::Open, 0);
        engine.advance(steps.into());
        engine.board().assert_same(&start.advance(rule, Edges::Dead, 0, steps.into()), &rule.to_string());
    }
}

#[test]
fn many_threads_in_a_memo_that_collects_within_a_step_agree_with_one_that_has_room() {
    for (rule, side, exponent, bytes) in [("Life", 100, 10, 150_000), ("23/3/4", 60, 7, 150_000)] {
        let rule = rule.parse::<Rule>().unwrap();
        let world = soup(side, 5);
        let expected = Memo::new(rule, PLENTY).unwrap().step(&world, exponent, 1, UNWATCHED).unwrap();
        let mut small = Memo::new(rule, bytes).unwrap();
        assert_eq!(small.step(&world, exponent, 5, UNWATCHED).unwrap(), expected);
        assert!(small.collections > 3 && small.bytes() <= bytes, "{rule}: {}, {}", small.collections, small.bytes());
    }
}

#[test]
fn a_step_that_is_cancelled_again_and_again_still_ends_with_the_right_cells() {
    let world = soup(300, 9);
    let expected = Memo::new(Rule::life(), PLENTY).unwrap().step(&world, 9, 1, UNWATCHED).unwrap();
    let mut memo = Memo::new(Rule::life(), PLENTY).unwrap();
    let calls = Cell::new(0);
    // Each attempt lasts a little longer, since the copying out at the end starts afresh.
    let mut attempt = |allowed: u32| {
        calls.set(0);
        memo.step(&world, 9, 2, &|_| if calls.replace(calls.get() + 1) < allowed { Ok(()) } else { Err(Cancelled) })
            .ok()
    };
    assert_eq!(attempt(1), None);
    assert_eq!((2..1000).find_map(attempt), Some(expected));
}

#[test]
fn steps_of_other_lengths_leave_a_result_in_the_memo() {
    let world = soup(64, 2);
    let mut memo = Memo::new(Rule::life(), PLENTY).unwrap();
    let results = [10, 3, 7].map(|exponent| memo.step(&world, exponent, 1, UNWATCHED).unwrap());
    // Work that is not found in the memo would look at the watch, and be cancelled.
    assert_eq!(memo.step(&world, 10, 1, &|_| Err(Cancelled)).unwrap(), results[0]);
}

#[test]
fn too_little_memory_is_an_error_that_leaves_the_world_whole() {
    let pattern = random_board(600, 600, 2, 3).pattern();
    let mut engine = engine_with(&pattern, Point::default(), 50_000);
    let error = engine.step(1, UNWATCHED).unwrap_err().to_string();
    assert!(error.contains("--memory"), "{error}");
    assert!(engine.pattern(pattern.bounds().unwrap()) == pattern && engine.info().generation == 0);
}

#[test]
fn a_glider_flies_to_the_edge_of_the_plane_and_is_stopped_there() {
    let mut engine = engine_with(&picture(".o. ..o ooo"), Point::new(1 << 60, 0), PLENTY);
    engine.advance((1 << 61) + 12);
    let reached = engine.count(None, UNWATCHED).unwrap();
    assert_eq!(reached.bounds, Some(Rect::new(Point::new((3 << 59) + 3, (1 << 59) + 3), 3, 3)));
    let error = std::iter::repeat_with(|| engine.step(1 << 62, UNWATCHED)).find_map(Result::err).unwrap();
    assert!(error.to_string().contains("2^61"), "{error}");
    assert_eq!(engine.count(None, UNWATCHED).unwrap().population, 5);
}
