//! Identifying and the census, against known objects and a plain census.

mod edges;

use std::collections::{BTreeMap, BTreeSet};

use super::cycle::{Cycle, speed_text};
use super::identify::Nature;
use super::names::catalogue;
use super::pointing::identify_at;
use super::split::split;
use super::*;
use crate::engine::testing::{cpu_engine, test_engine, tuned_engine};
use crate::engine::{Edit, Engine, SmallWorld, Tuning, WorldInfo};
use crate::formats::library;
use crate::gpu::testing::gpu;
use crate::life::reference::Board;
use crate::life::testing::random_board;
use crate::life::{Cell, CellList, Density, Edges, Grid, Orientation, Pattern, Point, Rect, Rule, Soup};
use crate::support::{Cancelled, UNWATCHED};

/// The space rake, which moves at c/2 and fires a glider every 20 generations.
const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";

fn cells_of(text: &str) -> CellList {
    CellList::of(crate::formats::read(text.as_bytes()).unwrap().pattern.as_spans())
}

fn named(name: &str) -> CellList {
    CellList::of(library::pattern(name))
}

fn stepped(cells: &CellList, steps: u64) -> CellList {
    SmallWorld::alone(cells, Rule::life(), 0).advance(steps).cells()
}

fn in_life(cells: &CellList) -> Identity {
    identify(cells, Rule::life(), 0, UNWATCHED).unwrap()
}

fn counts(census: &Census) -> BTreeMap<String, u64> {
    census.kinds.iter().map(|kind| (kind.apgcode.clone(), kind.count)).collect()
}

/// Its census has tiles of 100 by 100 cells.
fn engine_with_small_tiles() -> Box<dyn Engine> {
    tuned_engine(gpu(), Tuning { band_cells: Some(10_000), ..Tuning::default() })
}

/// Of a whole bounded grid, which must be the same on the CPU engine.
fn census_on_both_engines(engine: &mut Box<dyn Engine>) -> Census {
    let WorldInfo { grid, rule, generation } = engine.info();
    let mut cpu = cpu_engine();
    cpu.set_board(&engine.board(), rule, grid.edges, generation);
    let [on_gpu, on_cpu] = [engine, &mut cpu].map(|engine| take_census(&mut **engine, None, UNWATCHED).unwrap());
    assert_eq!((counts(&on_cpu), on_cpu.unsettled_cells), (counts(&on_gpu), on_gpu.unsettled_cells), "{grid:?}");
    assert!(on_cpu.kinds == on_gpu.kinds, "the places differ on {grid:?}");
    on_gpu
}

fn world_of(mut engine: Box<dyn Engine>, size: &str, edges: Edges, things: &[(CellList, i64, i64)]) -> Box<dyn Engine> {
    engine.set_soup(Grid { size: size.parse().unwrap(), edges }, Soup::EMPTY);
    for (cells, x, y) in things {
        engine.add(&cells.pattern(), Point::new(*x, *y));
    }
    engine
}

#[test]
fn catagolues_commonest_objects_decode_identify_and_encode_again() {
    assert_eq!(catalogue().count(), 80);
    for ((code, known), turn) in catalogue().zip(0..) {
        let cells = stepped(&cells_of(code).oriented(Orientation::numbered(turn % 8)), (turn % 5).into());
        let identity = in_life(&cells);
        assert_eq!((identity.apgcode.as_deref(), identity.name), (Some(code), Some(known.name)));
        assert_eq!(split(Rule::life(), &Cycle::of(Rule::life(), &cells, 0, 15).unwrap()).len(), 1, "{code}");
    }
}

#[test]
fn the_library_is_told_apart() {
    for entry in library::ENTRIES.iter().filter(|entry| entry.document.rule == Rule::life() && entry.input.is_none()) {
        let identity = in_life(&CellList::of(&entry.pattern()));
        let key = match entry.kind {
            "Guns" => "gun",
            "Spaceships" => "spaceship",
            "Oscillators" => "oscillator",
            "Still lifes" | "Eaters" => "still_life",
            _ => identity.nature.key(),
        };
        assert!(identity.nature.key() == key && identity.name.is_some(), "{}: {identity}", entry.name());
    }
    let facts =
        |cells: &CellList| in_life(cells).facts().into_iter().map(|(_, value)| value).collect::<Vec<_>>().join("; ");
    assert_eq!(facts(&named("Copperhead")), "xq10_o5995ozes88sezw33; 28; 10; 10; c/10 orthogonal; 8x12; 26.8");
    assert_eq!(
        facts(&stepped(&named("Gosper glider gun"), 7)).split("; ").skip(1).take(2).collect::<Vec<_>>(),
        ["30", "5 cells a period"]
    );
    assert_eq!(in_life(&named("Diehard")).nature, Nature::Dies { after: 130 });
    assert_eq!(in_life(&named("R-pentomino")).nature, Nature::Settles { after: 1103, population: 116 });
    assert_eq!(in_life(&named("Acorn")).nature, Nature::Settles { after: 5206, population: 633 });
    assert_eq!(in_life(&cells_of("2o$o!")).to_string(), "settles after 1 generation into: block");

    let pulsar = in_life(&named("Pulsar"));
    assert_eq!(
        (pulsar.size, format!("{:.1}", pulsar.heat.unwrap()), pulsar.distinct_periods()),
        ([15, 15], "42.7".into(), vec![1, 3])
    );
    let mold = in_life(&named("Mold")).cell_periods;
    assert_eq!(mold.iter().map(|(_, period)| *period).collect::<BTreeSet<_>>(), [1, 2, 4].into());
    let speeds = [([1, -1], 4), ([0, 2], 4), ([2, 0], 5), ([-1, 2], 6), ([1, 0], 1)]
        .map(|(shift, period)| speed_text(shift, period));
    assert_eq!(speeds, ["c/4 diagonal", "c/2 orthogonal", "2c/5 orthogonal", "(2,1)c/6 oblique", "c orthogonal"]);
}

#[test]
fn an_oscillator_has_lifeviewers_figures() {
    let pulsar = in_life(&cells_of("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"));
    let figures = BTreeMap::from_iter(pulsar.facts());
    assert_eq!(
        [&figures["Mod"], &figures["Volatility"], &figures["Temperature"]],
        ["3", "0.73; strict 0.73", "0.48; rotor 0.67"]
    );
    assert_eq!(["xp2_7", "xq4_153", "xs4_33"].map(|code| in_life(&cells_of(code)).modulus), [Some(1), Some(2), None]);
}

#[test]
fn two_sources_that_part_have_no_period_and_a_glider_on_its_way_to_a_block_has_not_settled() {
    let rake = cells_of(SPACE_RAKE);
    let both =
        rake.iter().chain(rake.oriented(Orientation::numbered(1)).shifted([-300, 3000]).iter()).copied().collect();
    let identity = super::identify::identify_briefly(&both, Rule::life(), 0, 8_000_000, UNWATCHED).unwrap();
    assert_eq!((identity.nature, identity.period), (Nature::Grows { cells: 10, every: 20 }, None));
    let crash = in_life(&cells_of("bo$2bo$3o2000$2002b2o$2002b2o3$3o!"));
    assert_eq!(crash.to_string(), "settles after 7,998 generations into: blinker");
}

#[test]
fn a_large_oscillator_is_counted_whole() {
    // A gun, and the eater that takes its gliders far away.
    let eater = cells_of("2o$obo$2bo$2b2o!");
    let gun_and_eater = (0..12)
        .map(|x| {
            stepped(
                &named("Gosper glider gun").iter().chain(eater.shifted([160 + x, 150]).iter()).copied().collect(),
                900,
            )
        })
        .find(|cells| stepped(cells, 30) == *cells)
        .unwrap();
    let mut engine = world_of(
        cpu_engine(),
        "1000",
        Edges::Wrap,
        &[(gun_and_eater.trimmed(), -100, -100), (named("Block"), 300, -300)],
    );
    let census = take_census(&mut *engine, None, UNWATCHED).unwrap();
    assert_eq!(
        (census.unsettled_cells, Vec::from_iter(census.kinds.iter().map(|kind| (kind.period, kind.count)))),
        (0, vec![(1, 1), (30, 1)])
    );
}

#[test]
fn a_rake_is_no_gun_and_other_rules_have_their_own_ships() {
    let rake = in_life(&cells_of(SPACE_RAKE));
    assert_eq!((rake.nature, rake.period, rake.shift, rake.growth), (Nature::Puffer, Some(20), Some([10, 0]), Some(5)));
    let document = crate::formats::read(b"x = 2, y = 2, rule = /2/3\n2A$2B!").unwrap();
    let ship = identify(&CellList::of(document.pattern.as_spans()), document.rule, 0, UNWATCHED).unwrap();
    assert_eq!((ship.speed().as_deref(), ship.apgcode), (Some("c orthogonal"), None));
}

#[test]
fn a_field_of_known_objects_is_counted_exactly_across_seams_and_tiles() {
    let library = ["Copperhead", "Loafer", "Mold", "Figure eight", "Queen bee shuttle", "Octagon 2"]
        .map(|name| in_life(&named(name)).apgcode.unwrap());
    let mut choices: Vec<(String, Vec<&str>)> = catalogue().map(|(code, _)| (code.to_owned(), vec![code])).collect();
    choices.extend(library.iter().cycle().take(24).map(|code| (code.clone(), vec![&**code])));
    // A bi-block, a traffic light, a honey farm, and two gliders that fly close together.
    for (code, parts) in [
        ("xs8_rr", vec!["xs4_33"; 2]),
        ("xp2_s01110szw222", vec!["xp2_7"; 4]),
        ("xs24_y1696z2552wgw2552zy1343", vec!["xs6_696"; 4]),
        ("xq4_153w153", vec!["xq4_153"; 2]),
    ] {
        choices.extend(std::iter::repeat_n((code.to_owned(), parts), 3));
    }
    for (seed, size, edges) in [(1, "441x440", Edges::Wrap), (2, "440x443", Edges::Wrap), (3, "490x490", Edges::Dead)] {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut expected = BTreeMap::new();
        let mut things = Vec::new();
        random.shuffle(&mut choices);
        for ((code, parts), slot) in choices.iter().zip(0..) {
            let cells = stepped(&cells_of(code).oriented(Orientation::numbered(random.u32(..8))), random.u64(..30));
            things.push((cells, slot % 11 * 40 - 229 + random.i64(0..6), slot / 11 * 40 - 227 + random.i64(0..6)));
            for part in parts {
                *expected.entry(part.to_string()).or_default() += 1;
            }
        }
        let engine = if seed == 1 { test_engine() } else { engine_with_small_tiles() };
        let census = census_on_both_engines(&mut world_of(engine, size, edges, &things));
        assert_eq!((counts(&census), census.unsettled_cells), (expected, 0), "seed {seed}");
    }
}

/// For a torus whose period divides 60: clusters the envelope of the whole board, cell by cell.
fn plain_census(board: &Board, rule: Rule) -> BTreeMap<String, u64> {
    let mut envelope = board.cells.clone();
    let mut phase = board.clone();
    for _ in 0..60 {
        phase = phase.step(rule, Edges::Wrap, 0);
        for (ever, now) in envelope.iter_mut().zip(&phase.cells) {
            *ever |= now;
        }
    }
    assert!(phase == *board, "{rule} has not settled");
    let (width, height) = (board.width as i32, board.height as i32);
    let index = |cell: Cell| (cell.y.rem_euclid(height) * width + cell.x.rem_euclid(width)) as usize;
    let mut counts = BTreeMap::new();
    for first in (0..width * height).map(|at| Cell::live(at % width, at / width)) {
        let mut cluster = Vec::new();
        let mut frontier = vec![first];
        while let Some(cell) = frontier.pop() {
            if std::mem::take(&mut envelope[index(cell)]) == 1 {
                cluster.push(cell);
                frontier.extend((0..25).map(|square| cell.shifted([square % 5 - 2, square / 5 - 2])));
            }
        }
        let cells: CellList = cluster.into_iter().filter(|&cell| board.cells[index(cell)] == 1).collect();
        for object in split(rule, &Cycle::of(rule, &cells, 0, 60).unwrap()) {
            *counts.entry(Cycle::of(rule, &object, 0, 60).unwrap().apgcode(&rule.orientations())).or_default() += 1;
        }
    }
    counts
}

#[test]
fn ash_has_the_objects_that_a_plain_census_finds() {
    for (rule, size) in
        [("B3/S23", "250x203"), ("B36/S23", "131x140"), ("B2n3-jr/S23", "128x150"), ("B2n3-a/S23", "60x190")]
    {
        let rule = rule.parse().unwrap();
        let grid = Grid::torus(size.parse().unwrap());
        let info = WorldInfo { grid, rule, generation: 0 };
        let rect = grid.rect();
        let run = |cells: CellList, steps| SmallWorld::new(info, &cells).advance(steps).cells();
        let soup = |seed| {
            CellList::of(&random_board(grid.size.width(), grid.size.height(), 2, seed).pattern())
                .shifted([rect.x as i32, rect.y as i32])
        };
        let ash = (0..9)
            .map(|seed| run(soup(seed), 7000))
            .find(|ash| run(ash.clone(), 60) == *ash)
            .unwrap_or_else(|| panic!("{rule} never settles"));
        let mut board = Board::filling(rect, &Pattern::default());
        for [x, y] in ash.iter().map(|cell| grid.index(cell.point())) {
            board.cells[(y * board.width + x) as usize] = 1;
        }
        let mut engine = engine_with_small_tiles();
        engine.set_board(&board, rule, Edges::Wrap, 0);
        let census = census_on_both_engines(&mut engine);
        assert!(census.objects > 10, "{rule}");
        assert_eq!((counts(&census), census.unsettled_cells), (plain_census(&board, rule), 0), "{rule}");
    }
}

#[test]
fn settled_ash_has_the_known_frequencies_and_a_young_soup_is_counted_alike_in_any_tiles() {
    let mut engine = test_engine();
    engine.set_soup(Grid::torus("1024".parse().unwrap()), Soup { seed: 3, density: Density::nearest(0.375) });
    let fresh = take_census(&mut *engine, None, UNWATCHED).unwrap();
    assert_eq!((fresh.objects, fresh.unsettled_cells), (0, fresh.population));

    engine.advance(600);
    let mut tiled = tuned_engine(gpu(), Tuning { band_cells: Some(450 * 450), ..Tuning::default() });
    tiled.set_board(&engine.board(), Rule::life(), Edges::Wrap, 600);
    let young = census_on_both_engines(&mut engine);
    assert!(young.unsettled_cells > 1000 && young == take_census(&mut *tiled, None, UNWATCHED).unwrap());

    engine.advance(18_000);
    let census = take_census(&mut *engine, None, UNWATCHED).unwrap();
    assert_eq!(census.unsettled_cells, 0);
    // In a million cells, as 16 tori of 2048x2048 gave. Blinkers and beehives come in fours, which widens their spread.
    for (name, rate) in [
        ("blinker", 2148.0),
        ("block", 2115.0),
        ("beehive", 1256.0),
        ("loaf", 393.0),
        ("boat", 357.0),
        ("tub", 82.2),
        ("pond", 74.7),
        ("ship", 48.1),
        ("toad", 17.5),
    ] {
        let count = census.kinds.iter().find(|kind| kind.name == Some(name)).unwrap().count as f64;
        let expected = rate * 1.048_576f64;
        assert!((count - expected).abs() < 4.0 * expected.sqrt(), "{count} of {name}, not {expected}");
    }
}

#[test]
fn a_selection_is_counted_alone_and_a_ship_is_found_again_later() {
    let things =
        [(named("Glider"), 98, 0), (named("Block"), 80, 10), (named("Pulsar"), 0, 0), (named("R-pentomino"), 80, -30)];
    let mut engine = world_of(test_engine(), "200", Edges::Wrap, &things);
    let census = take_census(&mut *engine, Some(Rect::new(Point::new(70, -40), 50, 60)), UNWATCHED).unwrap();
    assert_eq!((census.population, census.unsettled_cells), (14, 5));
    assert_eq!(
        census.kinds.iter().map(|kind| (kind.title(), kind.place_after(0, 40))).collect::<Vec<_>>(),
        [("block", Point::new(81, 11)), ("glider", Point::new(109, 11))]
    );

    assert!(take_census(&mut *engine, None, &|_| Err(Cancelled)).unwrap_err().is::<Cancelled>());
    engine.edit(Edit::SetRule("/2/3".parse().unwrap())).unwrap();
    assert!(take_census(&mut *engine, None, UNWATCHED).unwrap_err().to_string().contains("more than two states"));
}

#[test]
fn pointing_finds_the_whole_of_an_object_and_nothing_beside_it() {
    let gun = stepped(&named("Gosper glider gun"), 307);
    let things = [
        (gun, -150, -150),
        (named("Queen bee shuttle"), 50, -100),
        (cells_of("xs8_rr"), 199, 50),
        (named("Copperhead"), -100, 100),
    ];
    let mut engine = world_of(test_engine(), "400", Edges::Wrap, &things);
    let mut name_at = |x, y| {
        identify_at(&mut *engine, Point::new(x, y), 8, UNWATCHED)
            .unwrap()
            .map(|sighting| sighting.identity.name.unwrap())
    };
    let last = things[0].0.trimmed().last().unwrap().point().offset(-150, -150);
    let names = [(-150, -146), (last.x, last.y), (50, -97), (200, 50), (-97, 104)].map(|(x, y)| name_at(x, y).unwrap());
    assert_eq!(names, ["Gosper glider gun", "glider", "queen bee shuttle", "block", "copperhead"]);
    assert_eq!(name_at(0, 0), None);
}

#[test]
fn any_part_of_a_gun_in_any_phase_is_the_gun() {
    for (name, period) in [("Gosper glider gun", 30), ("Simkin glider gun", 120)] {
        let bounds = named(name).bounds().unwrap();
        for steps in (240..240 + period).step_by(period as usize / 15) {
            let cells = stepped(&named(name), steps);
            let mut engine = world_of(
                test_engine(),
                "400",
                Edges::Wrap,
                &[(cells.clone(), cells.bounds().unwrap().x, cells.bounds().unwrap().y)],
            );
            let parts = cells.filtered(|cell| bounds.holds(cell.point()));
            for cell in [parts.iter().min_by_key(|cell| cell.x), parts.iter().max_by_key(|cell| cell.x), parts.first()]
                .into_iter()
                .flatten()
            {
                let found = identify_at(&mut *engine, cell.point(), 0, UNWATCHED).unwrap().unwrap().identity;
                assert!(
                    [Some(name), Some("glider")].contains(&found.name.as_deref()),
                    "{name} at {steps}, {cell:?}: {found}"
                );
            }
        }
    }
}

#[test]
fn on_a_tiny_torus_no_cell_is_counted_twice() {
    let mut engine = test_engine();
    let mut random = fastrand::Rng::with_seed(1);
    let mut objects = 0;
    for seed in 0..60 {
        engine.set_board(&random_board(random.u32(1..48), random.u32(1..48), 2, seed), Rule::life(), Edges::Wrap, 0);
        engine.advance(8 * random.u64(..40));
        let census = census_on_both_engines(&mut engine);
        let still =
            census.kinds.iter().filter(|kind| kind.period == 1).map(|kind| kind.count * kind.pattern.population());
        assert!(still.sum::<u64>() + census.unsettled_cells <= census.population, "seed {seed}");
        objects += census.objects;
    }
    assert!(objects > 50);
}
