//! Undo, seeking, refusals and growth, and the worlds that other tests start from.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use super::*;
use crate::engine::testing::test_engine;
use crate::formats::{OpenOptions, library};
use crate::gpu::testing::gpu;
use crate::life::testing::random_board;
use crate::life::{Cells, Edges, Generation, Grid, Point, Rule, Soup, SoupShape, Stroke};
use crate::support::{Cancelled, UNWATCHED};

pub(crate) fn soup(size: &str, seed: u64) -> Change {
    Change::Soup {
        shape: SoupShape::PLAIN,
        grid: Grid::torus(size.parse().unwrap()),
        rule: Rule::life(),
        soup: Soup { seed, density: "0.35".parse().unwrap() },
    }
}

pub(crate) fn paint(x: i64, y: i64, continues: bool) -> Change {
    Change::Paint {
        state: 1,
        stroke: Stroke { from: Point::new(x, y), to: Point::new(x + 9, y + 4), brush: 2 },
        erases: false,
        continues,
    }
}

pub(crate) fn load(name: &str, size: &str, edges: Edges) -> Change {
    let document = library::ENTRIES.iter().find(|entry| entry.name() == name).unwrap().document.clone();
    let options = OpenOptions { size: Some(size.parse().unwrap()), edges: Some(edges), ..OpenOptions::default() };
    Change::Load(document.start(&options).unwrap())
}

pub(crate) fn world(first: Change) -> World {
    let mut world = World::new(test_engine());
    world.begin(first, UNWATCHED).unwrap();
    world
}

impl World {
    pub(crate) fn count_at(&mut self, generation: Generation) -> crate::engine::Count {
        self.apply(Command::Seek(generation), UNWATCHED).unwrap();
        self.cells().count(None, UNWATCHED).unwrap()
    }
}

#[test]
fn one_undo_takes_back_a_whole_drag() {
    let mut world = world(soup("64", 1));
    let before = world.count_at(4);
    for command in [paint(0, 0, false).into(), Command::Advance(2), paint(9, 4, true).into(), Command::Undo] {
        world.apply(command, UNWATCHED).unwrap();
    }
    assert_eq!(
        (world.cells().count(None, UNWATCHED).unwrap(), world.history().step_of_undo() == Some(Command::Undo)),
        (before, false)
    );
}

#[test]
fn a_cancelled_seek_stays_where_it_got_to() {
    let mut world = world(soup("256", 1));
    world.set_keyframe_budget(0);
    let end = world.count_at(20_000);
    let stop = |fraction| if fraction > 0.2 { Err(Cancelled) } else { Ok(()) };
    assert!(world.apply(Command::Seek(19_999), &stop).unwrap_err().is::<Cancelled>());
    let Timeline { now, end: last, .. } = world.history().timeline();
    assert!(now == world.generation() && now < 19_999 && last == 20_000);
    assert_eq!(world.count_at(20_000), end);
}

#[test]
fn a_step_back_replays_from_a_keyframe() {
    let mut world = world(soup("512", 1));
    world.playhead.keyframes.spacing.time = Duration::ZERO;
    (1..=30).for_each(|hundreds| _ = world.count_at(hundreds * 100));
    let slot = world.slot().clone();
    let earliest = Cell::new(u64::MAX);
    let watch = |_| {
        earliest.set(earliest.get().min(slot.draw(|frame| frame.generation)));
        Ok(())
    };
    world.apply(Command::Seek(2899), &watch).unwrap();
    assert!((2500..2899).contains(&earliest.get()), "{earliest:?}");
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut world = world(load("Acorn", "64", Edges::Dead));
    let before = world.count_at(10);
    let wide = Arc::new(random_board(100, 3, 2, 1).pattern());
    for (change, cause) in [
        (Change::SetRule("R40,C0,S1,B1".parse().unwrap()), "at least 80x80"),
        (Change::SetGrid(Grid::torus("2000000".parse().unwrap())), "the largest square that fits"),
        (soup("2000000", 1), "the largest square that fits"),
        (Change::paste(Cells::Spans(wide), Point::default()), "too large for the 64x64"),
        (Change::Move { rect: world.details().extent.rect(), transform: None, to: Point::default() }, "over the edge"),
    ] {
        assert!(world.apply(change.into(), UNWATCHED).unwrap_err().to_string().contains(cause));
        assert_eq!(
            (world.cells().count(None, UNWATCHED).unwrap(), world.history().step_of_undo() == Some(Command::Undo)),
            (before, false)
        );
    }
}

#[test]
fn an_open_plane_grows_the_same_way_however_it_is_stepped() {
    let mut at_once = world(load("R-pentomino", "64", Edges::Open));
    let mut in_pieces = world(load("R-pentomino", "64", Edges::Open));
    let expected = at_once.count_at(1103);
    (0..1103).step_by(37).chain([400]).for_each(|generation| _ = in_pieces.count_at(generation));
    assert_eq!((in_pieces.count_at(1103), in_pieces.details().extent), (expected, at_once.details().extent));
    assert_eq!(expected.bounds.map(|bounds| (bounds.width, bounds.height)), Some((501, 525)));

    at_once.apply(paint(3000, -20, false).into(), UNWATCHED).unwrap();
    assert_eq!(at_once.cells().count(None, UNWATCHED).unwrap().bounds.unwrap().end().x, 3010);
}

#[test]
fn an_open_plane_that_cannot_grow_stops_and_says_so() {
    let widest = u64::from(gpu().limits.max_texture_dimension_2d) * 128;
    let Change::Load(start) = load("Lightweight spaceship", &format!("{widest}x300"), Edges::Open) else {
        unreachable!()
    };
    let mut world = world(Change::Load(crate::formats::Start { at: Point::new(200 - widest as i64 / 2, 0), ..start }));
    // With this at the other end, the textures cannot move along with the ship.
    let block = crate::formats::start_of("2o$2o!").pattern;
    world.apply(Change::paste(block, Point::new(widest as i64 / 2 - 200, 0)).into(), UNWATCHED).unwrap();
    let error = world.apply(Command::Advance(1000), UNWATCHED).unwrap_err();
    assert!(error.to_string().contains("cannot grow"), "{error:#}");
    assert_eq!((world.generation(), world.cells().count(None, UNWATCHED).unwrap().population), (192, 9 + 4));
}
