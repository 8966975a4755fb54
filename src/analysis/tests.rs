//! Settling, verification, and what the library's patterns are known for.

use std::cell::Cell;

use super::settling::{Fate, Settling, seek_onset};
use super::verify::{compare, cones, verify};
use crate::engine::WorldInfo;
use crate::engine::testing::test_engine;
use crate::formats::library;
use crate::life::{Edges, Generation, Grid, Point, Rect, Stroke};
use crate::support::UNWATCHED;
use crate::world::tests::{load, soup, world};
use crate::world::{Change, Command, World};

/// Samples at uneven distances until the fate is known, then goes back to its onset.
fn settle(world: &mut World) -> (Fate, Generation) {
    let mut settling = Settling::default();
    let mut random = fastrand::Rng::with_seed(1);
    while settling.fate().is_none() {
        let next = settling.due().unwrap_or(world.generation() + random.u64(1..50));
        world.apply(Command::Seek(next), UNWATCHED).unwrap();
        settling.observe(world, UNWATCHED).unwrap();
    }
    seek_onset(world, settling.fate().unwrap(), UNWATCHED).unwrap();
    (settling.fate().unwrap(), world.generation())
}

#[test]
fn a_glider_on_a_torus_is_periodic() {
    assert_eq!(settle(&mut world(load("Glider", "12x8", Edges::Wrap))), (Fate::Periodic(96), 0));
}

#[test]
fn every_library_pattern_does_what_it_is_known_for() {
    let mut world = World::new(test_engine());
    let proved = Cell::new(0);
    let begin = |world: &mut World, name: &str| {
        proved.set(proved.get() + 1);
        world.begin(load(name, "64", Edges::Open), UNWATCHED).unwrap();
    };
    let shape_at = |world: &mut World, generation| {
        let bounds = world.count_at(generation).bounds.unwrap();
        (world.cells().pattern(bounds, UNWATCHED).unwrap(), bounds.corner())
    };

    let still = ["Block", "Beehive", "Loaf", "Boat", "Eater 1"].map(|name| (name, 1));
    let blinking = [("Blinker", 2), ("Toad", 2), ("Beacon", 2), ("Pulsar", 3), ("Mold", 4), ("Octagon 2", 5)];
    let slow = [("Figure eight", 8), ("Pentadecathlon", 15), ("Queen bee shuttle", 30)];
    for (name, period) in still.into_iter().chain(blinking).chain(slow) {
        begin(&mut world, name);
        assert_eq!(settle(&mut world), (Fate::Periodic(period), 0), "{name}");
    }

    let weights =
        ["Lightweight spaceship", "Middleweight spaceship", "Heavyweight spaceship"].map(|name| (name, 4, (-2, 0)));
    for (name, period, (x, y)) in
        weights.into_iter().chain([("Glider", 4, (1, 1)), ("Loafer", 7, (-1, 0)), ("Copperhead", 10, (0, -1))])
    {
        begin(&mut world, name);
        let (shape, corner) = shape_at(&mut world, 0);
        assert_eq!(shape_at(&mut world, period), (shape, corner.offset(x, y)), "{name}");
    }

    for (name, period) in [("Gosper glider gun", 30), ("Simkin glider gun", 120)] {
        begin(&mut world, name);
        let populations = [1, 2, 3].map(|periods| world.count_at(periods * period).population);
        assert_eq!(populations, [0, 5, 10].map(|gliders| populations[0] + gliders), "{name}");
    }

    for (name, fate, lifespan, population) in [
        ("Diehard", Fate::Died, 130, 0),
        ("Pi-heptomino", Fate::Periodic(2), 173, 55),
        ("Thunderbird", Fate::Periodic(2), 243, 46),
    ] {
        begin(&mut world, name);
        assert_eq!(
            (settle(&mut world), world.cells().count(None, UNWATCHED).unwrap().population),
            ((fate, lifespan), population),
            "{name}"
        );
    }

    // Their gliders never return, so it is the population that settles.
    for (name, lifespan, population) in [("R-pentomino", 1103, 116), ("Acorn", 5206, 633)] {
        begin(&mut world, name);
        let populations =
            [lifespan - 1, lifespan, lifespan + 120].map(|generation| world.count_at(generation).population);
        assert!(populations[0] != population && populations[1..] == [population; 2], "{name}: {populations:?}");
    }
    begin(&mut world, "Bosco bug");
    let (shape, corner) = shape_at(&mut world, 0);
    assert_eq!(shape_at(&mut world, 6), (shape, corner.offset(-5, 0)));

    for (name, period) in [("WireWorld clock", 10), ("WireWorld circuit", 72)] {
        begin(&mut world, name);
        assert_eq!(settle(&mut world).0, Fate::Periodic(period), "{name}");
    }

    // The road gains 12 cells, and moves two cells each way, in 104 generations.
    begin(&mut world, "Langton's ant");
    let [earlier, later] = [10_400, 10_504].map(|generation| world.count_at(generation).population);
    assert_eq!(later - earlier, 12);
    // The parts have tests beside the library.
    assert_eq!(proved.get(), library::ENTRIES.iter().filter(|entry| entry.input.is_none()).count());
}

#[test]
fn verification_passes_a_sound_kernel() {
    for (size, edges) in [("700x301", Edges::Wrap), ("5x900", Edges::Wrap), ("300x40", Edges::Dead), ("1", Edges::Wrap)]
    {
        let mut world = world(soup(size, 1));
        world.apply(Change::SetGrid(Grid { edges, ..world.info().grid }).into(), UNWATCHED).unwrap();
        assert!(verify(&mut world, UNWATCHED).unwrap() > 0, "{size}");
    }
}

#[test]
fn verification_catches_one_wrong_cell() {
    let mut world = world(soup("300", 1));
    let WorldInfo { grid, rule, .. } = world.info();
    let before = cones(&mut world, grid, 16, UNWATCHED).unwrap();
    world.apply(Command::Advance(16), UNWATCHED).unwrap();
    let cell = Point::new(149, -150);
    let is_alive = world.cells().count(Some(Rect::new(cell, 1, 1)), UNWATCHED).unwrap().population == 1;
    world.paint(&[Stroke { from: cell, to: cell, brush: 1 }], (!is_alive).into(), false).unwrap();
    let error = compare(&mut world, before, grid, rule, 16, UNWATCHED).unwrap_err().to_string();
    assert!(error.contains("cell -151,-150 differs from the reference"), "{error}");
}
