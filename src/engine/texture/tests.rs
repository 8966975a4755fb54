use std::cell::{Cell, RefCell};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::shaders::{Shader, engine_linker};
use super::step::{Band, Ends, Lanes, ListHeader, ShapeRecords, Variant};
use super::*;
use crate::engine::Inspect;
use crate::engine::contract::Engine;
use crate::engine::messages::{Contents, Edit, Position, Skipping};
use crate::engine::shape::{Kernel, Shape, Spelling};
use crate::engine::testing::{board_of, test_engine, tuned_engine};
use crate::formats::library;
use crate::gpu::testing::{ShaderStruct, assert_translates, gpu};
use crate::gpu::{Gpu, GpuChoice};
use crate::life::reference::Board;
use crate::life::testing::{FAMILIES, picture, random_board, random_rule, seeded};
use crate::life::{Density, Edges, Grid, Point, Rect, Rule, Soup, Transform};
use crate::support::{Cancelled, UNWATCHED};

/// The portable kernel stands in where the adapter has no subgroups.
fn available(kernel: Kernel) -> Kernel {
    if kernel == Kernel::Subgroup && !gpu().has_subgroups() { Kernel::Portable } else { kernel }
}

const KERNELS: [Kernel; 2] = [Kernel::Subgroup, Kernel::Portable];

fn engine(kernel: Kernel) -> Box<dyn Engine> {
    tuned_engine(gpu(), Tuning { kernel: Some(available(kernel)), skipping: Skipping::Never, ..Tuning::default() })
}

fn sparse_engine(gpu: Arc<Gpu>) -> Box<dyn Engine> {
    tuned_engine(gpu, Tuning { skipping: Skipping::Always, ..Tuning::default() })
}

#[track_caller]
fn assert_steps(engine: &mut Box<dyn Engine>, board: &Board, rule: Rule, edges: Edges, from: u64, steps: u64) {
    engine.set_board(board, rule, edges, from);
    engine.advance(steps);
    let expected = board.advance(rule, edges == Edges::Wrap, from, steps);
    engine.board().assert_same(&expected, &format!("{rule}, {edges:?}, {steps} steps from {from}"));
    let (count, pattern) = (engine.count(None, UNWATCHED).unwrap(), expected.pattern());
    assert_eq!((count.generation, count.population), (from + steps, pattern.population()));
    assert_eq!(count.bounds, pattern.bounds().map(|bounds| bounds.shifted(engine.grid().rect().corner())));
}

fn assert_life_on_awkward_sizes(kernel: Kernel) {
    let engine = RefCell::new(engine(kernel));
    let widths = [1, 2, 3, 31, 32, 33, 127, 128, 129, 255, 256, 257, 895, 896, 897, 1024, 1025, 3900, 4096, 4100];
    for (width, height) in widths.into_iter().zip([1, 2, 1, 70, 3, 33, 129, 5, 65, 17].into_iter().cycle()) {
        for edges in [Edges::Wrap, Edges::Dead] {
            assert_steps(&mut engine.borrow_mut(), &random_board(width, height, 2, 7), Rule::life(), edges, 0, 15);
        }
    }
    let cases = (1..1100u32, 1..150u32, 0..40u64, any::<bool>(), any::<u64>());
    let outcome = TestRunner::new(seeded(24)).run(&cases, |(width, height, steps, wraps, seed)| {
        let edges = if wraps { Edges::Wrap } else { Edges::Dead };
        assert_steps(&mut engine.borrow_mut(), &random_board(width, height, 2, seed), Rule::life(), edges, 0, steps);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn the_subgroup_kernel_runs_life_on_any_size() {
    assert_life_on_awkward_sizes(Kernel::Subgroup);
}

#[test]
fn the_portable_kernel_runs_life_on_any_size() {
    assert_life_on_awkward_sizes(Kernel::Portable);
}

/// Two stages show all that more would, and compile much sooner.
fn assert_every_family(kernel: Kernel) {
    let tuning =
        Tuning { kernel: Some(available(kernel)), depth: Some(2), skipping: Skipping::Never, ..Tuning::default() };
    let mut engine = tuned_engine(gpu(), tuning);
    let mut random = fastrand::Rng::with_seed(kernel as u64);
    for family in FAMILIES {
        let rule = random_rule(family, random.u64(..));
        let edges = if rule.has_b0() || random.bool() { Edges::Wrap } else { Edges::Dead };
        for from in [0, 1] {
            let board = random_board(
                random.u32(1..8) * 128 + random.u32(1..128),
                random.u32(1..70),
                rule.states(),
                random.u64(..),
            );
            assert_steps(&mut engine, &board, rule, edges, from, 17);
            assert_eq!(engine.details().shape.depth, 2, "{rule} fell back");
        }
    }
}

#[test]
fn the_subgroup_kernel_runs_every_family_of_rules() {
    assert_every_family(Kernel::Subgroup);
}

#[test]
fn the_portable_kernel_runs_every_family_of_rules() {
    assert_every_family(Kernel::Portable);
}

#[test]
fn a_grid_taller_than_any_texture_steps() {
    for kernel in KERNELS {
        assert_steps(&mut engine(kernel), &random_board(5, 70_001, 2, 3), Rule::life(), Edges::Wrap, 0, 9);
    }
}

#[test]
fn the_seam_of_a_narrow_grid_can_be_cancelled_like_any_other_work() {
    let mut engine = tuned_engine(gpu(), Tuning { band_cells: Some(100_000), ..Tuning::default() });
    let (board, chances) = (random_board(1, 9000, 2, 3), Cell::new(0));
    engine.set_board(&board, Rule::life(), Edges::Wrap, 0);
    engine
        .step(1, &|_| {
            chances.set(chances.get() + 1);
            Ok(())
        })
        .unwrap();
    engine.board().assert_same(&board.advance(Rule::life(), true, 0, 1), "in bands");
    assert!(chances.get() > 90, "{chances:?}");
}

#[test]
fn every_member_of_the_family_steps_alike() {
    use Spelling::{Pinned, Plain, TwoInput};
    for (kernel, depth, words, rows_a_turn, strip_rows, spelling, rule, edges) in [
        (Kernel::Subgroup, 2, 4, 8, 1, Pinned, "Life", Edges::Wrap),
        (Kernel::Subgroup, 6, 2, 2, 9, TwoInput, "Life", Edges::Wrap),
        (Kernel::Subgroup, 2, 2, 4, 16, Plain, "Star Wars", Edges::Dead),
        (Kernel::Subgroup, 3, 2, 2, 16, Plain, "B03/S23", Edges::Wrap),
        (Kernel::Portable, 16, 4, 2, 7, Pinned, "Life", Edges::Wrap),
        (Kernel::Portable, 2, 4, 4, 7, Plain, "Fireworks", Edges::Dead),
    ] {
        let (kernel, rule): (_, Rule) = (available(kernel), rule.parse().unwrap());
        let words = if kernel == Kernel::Subgroup { words } else { 4 };
        let shape = Shape { kernel, depth, words, rows_a_turn, strip_rows, workgroup: 128, spelling };
        let [depth, words, rows_a_turn, strip_rows, workgroup] = [depth, words, rows_a_turn, strip_rows, 128].map(Some);
        let tuning = Tuning {
            kernel: Some(kernel),
            depth,
            words,
            rows_a_turn,
            strip_rows,
            workgroup,
            spelling: Some(spelling),
            skipping: Skipping::Never,
            band_cells: Some(200_000),
        };
        let mut engine = tuned_engine(gpu(), tuning);
        for width in [1922, 2000] {
            assert_steps(&mut engine, &random_board(width, 67, rule.states(), 3), rule, edges, 0, 48);
            assert_eq!(engine.details().shape, shape, "it fell back");
        }
    }
}

#[test]
fn the_workgroup_kernel_runs_every_family_on_small_grids() {
    let (mut engine, mut random) = (engine(Kernel::Workgroup), fastrand::Rng::with_seed(4));
    for rule in FAMILIES.map(|family| random_rule(family, 2)).into_iter().chain([Rule::life()]) {
        for (width, height) in [(1, 1), (128, 2), (256, 31), (random.u32(1..300), random.u32(1..20))] {
            let edges = if rule.has_b0() || random.bool() { Edges::Wrap } else { Edges::Dead };
            assert_steps(
                &mut engine,
                &random_board(width, height, rule.states(), 1),
                rule,
                edges,
                0,
                random.u64(1..40),
            );
            assert_eq!(engine.details().shape.kernel, Kernel::Workgroup);
        }
    }
}

#[test]
fn the_tuner_keeps_its_winner_leaves_the_cells_alone_and_needs_no_sound_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rule) = (folder.path().join("tuning.json"), "/2/3".parse().unwrap());
    let (board, grid) = (random_board(64, 8, 3, 1), Grid::torus("64x8".parse().unwrap()));
    let started = || {
        let mut engine =
            TextureEngine::new(gpu(), Tuning::default()).unwrap().with_tuner(ShapeRecords::open(Some(path.clone())));
        (&mut engine as &mut dyn Engine).set_board(&board, rule, Edges::Wrap, 0);
        engine
    };
    std::fs::write(&path, "{broken").unwrap();
    let mut engine = started();
    let mut best = engine.details().shape;
    let calls = Cell::new(0);
    // Any three candidates show how it works, and compiling them all is slow.
    let outcome = engine.tune(&|_| if calls.replace(calls.get() + 1) < 3 { Ok(()) } else { Err(Cancelled) });
    assert!(outcome.is_ok() || calls.get() == 4);
    let saved: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let (key, record) = saved.as_object().unwrap().iter().next().unwrap();
    assert!(key.contains(&gpu().info.name) && !record["beaten"].as_array().unwrap().is_empty());
    assert_eq!(serde_json::to_value(started().details().shape).unwrap(), record["best"]);
    (&mut engine as &mut dyn Engine).advance(5);
    board_of(&mut engine).assert_same(&board.advance(rule, true, 0, 5), "after tuning");

    let with_best = |best: Shape| {
        std::fs::write(&path, serde_json::json!({ key: { "best": best, "beaten": [] } }).to_string()).unwrap();
        started().details().shape
    };
    assert_eq!(with_best(Shape { depth: 99, ..best }), best);
    best = Workload { hardware: gpu().hardware, extent: grid, rule }.neighbours(best)[0];
    assert_eq!(with_best(best), best);
}

#[test]
fn a_sound_driver_keeps_its_subgroups_and_one_that_gets_them_wrong_falls_back() {
    for (shuffle, kernel) in [("lane.left", Kernel::Subgroup), ("lane.right", Kernel::Portable)] {
        let mut engine =
            TextureEngine::new(gpu(), Tuning { depth: Some(4), skipping: Skipping::Never, ..Tuning::default() })
                .unwrap();
        let text = engine
            .stepper
            .kernels
            .linker
            .module("step/subgroup")
            .replace("(cells, lane.left)", &format!("(cells, {shuffle})"));
        engine.stepper.kernels.linker = engine.stepper.kernels.linker.with_module("step/subgroup", text);
        let mut engine: Box<dyn Engine> = Box::new(engine);
        assert_steps(&mut engine, &random_board(4096, 8, 2, 1), Rule::life(), Edges::Wrap, 0, 8);
        assert_eq!(engine.details().shape.kernel, if gpu().has_subgroups() { kernel } else { Kernel::Portable });
    }
}

/// Stepping, skipping, editing and keyframes, on a device that has little to offer.
fn assert_works_on(choice: GpuChoice) {
    let gpu = Gpu::headless(&choice).unwrap();
    let mut engine = sparse_engine(gpu.clone());
    // One layer, and six square ones, are what the GL backend gets wrong.
    for (width, height, rule) in
        [(77, 1, "Life"), (128, 6, "Life"), (128, 12, "Life"), (600, 130, "Life"), (600, 130, "Star Wars")]
    {
        let rule: Rule = rule.parse().unwrap();
        let board = random_board(width, height, rule.states(), 1);
        assert_steps(&mut engine, &board, rule, Edges::Wrap, 0, 25);
        let (before, keyframe) = (engine.board(), engine.keep(None).unwrap());
        engine.edit(Edit::Fill { rect: Rect::new(Point::default(), 50, 50), soup: Soup::EMPTY }).unwrap();
        engine.restore(&keyframe).unwrap();
        engine.board().assert_same(&before, "restored");
    }
    assert!(engine.details().shape.kernel != Kernel::Subgroup);
    let forced = TextureEngine::new(gpu, Tuning { kernel: Some(Kernel::Subgroup), ..Tuning::default() });
    assert!(forced.err().unwrap().to_string().contains("no subgroups"));
}

#[test]
fn the_engine_works_within_the_default_limits() {
    assert_works_on(GpuChoice { adapter: None, default_limits: true });
}

#[test]
#[cfg(target_os = "linux")]
fn the_engine_works_on_opengl() {
    assert_works_on(GpuChoice { adapter: Some("gl".to_owned()), default_limits: false });
}

fn soup_world(size: &str, soup: Soup) -> Box<dyn Engine> {
    let mut engine = test_engine();
    engine.set_soup(Grid::torus(size.parse().unwrap()), soup);
    engine
}

#[test]
fn a_soup_depends_on_seed_density_and_coordinates_alone() {
    for (size, seed, density) in
        [("301x77", 5, "0.5"), ("64x200", u64::MAX, "3%"), ("130x3", 1, "1"), ("130x3", 1, "0")]
    {
        let soup = Soup { seed, density: density.parse().unwrap() };
        let mut engine = soup_world(size, soup);
        let (board, corner) = (engine.board(), engine.grid().rect().corner());
        let cells = (0..board.width * board.height)
            .map(|i| soup.is_live(corner.offset(i % board.width, i / board.width)).into());
        board.assert_same(&Board { cells: cells.collect(), ..board }, size);
        let share = board.pattern().population() as f64 / board.cells.len() as f64;
        assert!((share - soup.density.fraction()).abs() < 0.01);
    }
}

/// Journals store seeds, so these values may never change.
#[test]
fn the_soup_of_a_seed_is_pinned() {
    let mut engine = soup_world("1000x1000", Soup { seed: 42, density: "0.35".parse().unwrap() });
    let row = Board::new(32, 1, &engine.pattern(Rect::new(Point::new(-16, 0), 32, 1), UNWATCHED).unwrap());
    let row: String = row.cells.iter().map(|&cell| if cell == 1 { 'o' } else { '.' }).collect();
    assert_eq!(
        (row.as_str(), engine.count(None, UNWATCHED).unwrap().population),
        ("o.....ooo.oooo.ooooo....oo......", 351_202)
    );
}

#[test]
fn a_population_passes_32_bits() {
    let mut engine = soup_world("65537x65537", Soup::EMPTY);
    let row = |y| crate::life::Span { x: 0, y, length: 65537, state: 1 };
    engine.add(&(0..65537).map(row).collect(), engine.grid().rect().corner());
    assert_eq!(engine.count(None, UNWATCHED).unwrap().population, 65537 * 65537);
}

#[test]
fn a_refused_grid_leaves_the_world_alone() {
    let mut engine = soup_world("300x200", Soup { seed: 9, density: Density::DEFAULT });
    let before = engine.board();
    let error = engine.edit(Edit::SetGrid(Grid::torus("2000000".parse().unwrap()))).unwrap_err();
    assert!(format!("{error:#}").contains("2000000x2000000 needs 931.3 GiB"), "{error:#}");
    engine.advance(8);
    engine.board().assert_same(&before.advance(Rule::life(), true, 0, 8), "after the refusal");
}

/// Gliders that cross tile corners and seams, and oscillators on the borders of tiles.
fn menagerie(engine: &mut Box<dyn Engine>, size: &str, edges: Edges) {
    let grid = Grid { size: size.parse().unwrap(), edges };
    engine.set_soup(grid, Soup::EMPTY);
    let corner = grid.rect().corner();
    for (name, x) in
        ["Blinker", "Pulsar", "Mold", "Octagon 2", "Pentadecathlon"].into_iter().zip([127, 190, 253, 320, 380])
    {
        engine.add(library::pattern(name), corner.offset(x, 62));
    }
    let glider = library::pattern("Glider");
    let backward = Transform::FlipLeftRight.apply(&Transform::FlipTopBottom.apply(glider, 3, 3), 3, 3);
    engine.add(glider, corner.offset(112, 16));
    engine.add(glider, grid.rect().end().offset(-14, -14));
    engine.add(&backward, corner.offset(30, 10));
    engine.add(&backward, corner.offset(10, 100));
}

#[test]
fn sparse_stepping_gives_the_same_cells() {
    let (mut sparse, mut dense) = (sparse_engine(gpu()), engine(Kernel::Subgroup));
    // The second has a last column one cell wide and a last row of tiles two cells high.
    for (size, edges) in [("896x160", Edges::Wrap), ("897x162", Edges::Wrap), ("899x161", Edges::Dead)] {
        [&mut sparse, &mut dense].into_iter().for_each(|engine| menagerie(engine, size, edges));
        let mut expected = dense.board();
        for (round, steps) in [60, 12, 36, 60, 31, 66, 13, 48].into_iter().enumerate() {
            expected = expected.advance(Rule::life(), edges == Edges::Wrap, 0, steps);
            for engine in [&mut sparse, &mut dense] {
                engine.advance(steps);
                engine.board().assert_same(&expected, &format!("{size}, round {round}"));
            }
            // The sparse one counts again only what has been awake.
            assert_eq!(sparse.count(None, UNWATCHED).unwrap(), dense.count(None, UNWATCHED).unwrap());
            if round == 2 {
                assert!(sparse.details().awake_share.unwrap() < 0.6);
                [&mut sparse, &mut dense]
                    .into_iter()
                    .for_each(|engine| engine.add(library::pattern("Acorn"), Point::new(40, 50)));
                expected = dense.board();
            }
        }
    }
}

#[test]
fn sparse_stepping_serves_other_rules() {
    let mut engine = sparse_engine(gpu());
    for rule in ["Seeds", "B03/S23", "tlife", "Brian's Brain"] {
        let rule: Rule = rule.parse().unwrap();
        let board = Board::new(520, 130, &random_board(12, 12, rule.states(), 2).pattern());
        assert_steps(&mut engine, &board, rule, Edges::Wrap, 1, 36);
        assert!(engine.details().awake_share.unwrap() < 1.0);
    }
}

#[test]
fn a_shallow_sparse_pass_sees_both_phases_of_a_strobing_rule() {
    let mut engine = tuned_engine(gpu(), Tuning { depth: Some(1), skipping: Skipping::Always, ..Tuning::default() });
    // A lone cell stands still in even generations, and dies in odd ones.
    let board = Board::new(520, 130, &picture("o"));
    assert_steps(&mut engine, &board, "B01234567/S".parse().unwrap(), Edges::Wrap, 0, 4);
}

#[test]
fn a_cancelled_reset_leaves_no_trace_in_the_tiles_that_sleep() {
    let mut engine = tuned_engine(gpu(), Tuning { band_cells: Some(20_000), ..Tuning::default() });
    menagerie(&mut engine, "1024x1024", Edges::Wrap);
    engine.advance(12);
    let (before, position) = (engine.board(), engine.position());
    assert!(engine.details().awake_share.is_some());
    let halfway = |fraction| if fraction > 0.5 { Err(Cancelled) } else { Ok(()) };
    let soup = Contents::Soup(Soup { seed: 1, density: Density::DEFAULT });
    assert!(engine.reset(position, soup, &halfway).unwrap_err().is::<Cancelled>());
    engine.advance(6);
    engine.board().assert_same(&before.advance(Rule::life(), true, 0, 6), "after the cancellation");
}

#[test]
fn the_engine_skips_by_itself_and_stops_when_all_is_awake() {
    let mut engine = test_engine();
    menagerie(&mut engine, "2048x2048", Edges::Wrap);
    for _ in 0..3 {
        engine.advance(60);
        assert!(engine.details().awake_share.unwrap() < 0.05);
    }
    engine.edit(Edit::Fill { rect: engine.grid().rect(), soup: Soup { seed: 1, density: Density::DEFAULT } }).unwrap();
    engine.advance(14);
    assert_eq!(engine.details().awake_share, None);
}

#[test]
fn hot_spots_are_where_cells_do_more_than_blink() {
    let mut engine = soup_world("2048x2048", Soup::EMPTY);
    for (name, x, y) in [("Blinker", -900, 0), ("Block", 0, 0), ("Glider", 700, -300)] {
        engine.add(library::pattern(name), Point::new(x, y));
    }
    let spots = engine.hot_spots(UNWATCHED).unwrap();
    assert_eq!(spots.len(), 1);
    assert!((spots[0].cell.x - 701).abs() < 3 && (spots[0].cell.y + 299).abs() < 3);
}

#[test]
fn the_tutorial_kernel_runs_life() {
    let (gpu, board) = (gpu(), random_board(64, 21, 2, 1));
    let tutorial = Tutorial::new(&gpu, &board).unwrap();
    tutorial.step(3).unwrap();
    tutorial.board().unwrap().assert_same(&board.advance(Rule::life(), true, 0, 6), "tutorial");
}

#[test]
fn every_shader_translates_for_every_backend() {
    use shaders::Shader::*;
    for shader in [Fill, Stamp, Copy, Count, Activity, Read, Seam, SwapLists] {
        assert_translates(&shader.source().unwrap());
    }
    assert_translates(&tutorial::source());
    for (rule, number) in FAMILIES.map(|family| random_rule(family, 1)).into_iter().chain([Rule::life()]).zip(0..) {
        for (lanes, words) in [
            (Lanes::Subgroup, 4),
            (Lanes::Subgroup, 2),
            (Lanes::Portable, 4),
            (Lanes::Sparse, 4),
            (Lanes::Border, 4),
            (Lanes::Workgroup, 4),
        ] {
            let (ends, spelling) =
                ([Ends::Wrap, Ends::Seam, Ends::Masked][number % 3], [Spelling::Plain, Spelling::Pinned][number % 2]);
            let (depth, rows_a_turn) = [(1, 8), (2, 4), (3, 2), (8, 2)][number % 4];
            let variant = Variant {
                lanes,
                rule,
                depth,
                words,
                rows_a_turn,
                group: 64,
                spelling,
                ends,
                starts_odd: number % 2 == 1,
            };
            assert_translates(&variant.source(&engine_linker()).unwrap());
        }
    }
}

#[test]
fn shared_structs_have_the_same_layout_on_both_sides() {
    let source = |shader: Shader| shader.source().unwrap();
    cells::Layout::assert_matches(&source(Shader::Fill));
    edit::Region::assert_matches(&source(Shader::Fill));
    edit::Filling::assert_matches(&source(Shader::Fill));
    edit::Stamping::assert_matches(&source(Shader::Stamp));
    edit::Copying::assert_matches(&source(Shader::Copy));
    count::Area::assert_matches(&source(Shader::Count));
    changes::Changes::assert_matches(&source(Shader::Count));
    count::Tally::assert_matches(&source(Shader::Count));
    count::Sighting::assert_matches(&source(Shader::Activity));
    Band::assert_matches(&source(Shader::SwapLists));
    step::SeamRows::assert_matches(&source(Shader::Seam));
    ListHeader::assert_matches(&source(Shader::SwapLists));
}

#[test]
fn a_grid_over_the_budget_is_refused_with_the_largest_that_fits_and_keyframes_stop_short_of_it() {
    let mut gpu = crate::gpu::testing::own_gpu();
    Arc::get_mut(&mut gpu).unwrap().memory = crate::gpu::MemoryBudget::new(5 << 20);
    let mut engine = tuned_engine(gpu.clone(), Tuning::default());
    let position = engine.position();
    let seed = |engine: &mut Box<dyn Engine>, side: &str| {
        let position = Position { grid: Grid::torus(side.parse().unwrap()), ..position };
        engine.reset(position, Contents::Soup(Soup::EMPTY), UNWATCHED)
    };
    // At two bits a cell, 4096x4096 takes 4 MiB.
    let refusal = seed(&mut engine, "1000000").unwrap_err().to_string();
    assert!(refusal.ends_with("the largest square that fits is 4096x4096"), "{refusal}");
    seed(&mut engine, "4096").unwrap();
    seed(&mut engine, "1024").unwrap();
    seed(&mut engine, "2048").unwrap();
    let keyframes: Vec<_> = std::iter::from_fn(|| engine.keep(None).ok()).take(99).collect();
    assert_eq!((keyframes.len(), gpu.memory.reserved()), (4, 3 << 20));
    drop((keyframes, engine));
    assert_eq!(gpu.memory.reserved(), 0);
}
