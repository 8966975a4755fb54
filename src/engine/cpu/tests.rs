//! The CPU engine against the reference stepper, and at its limits.

use proptest::prelude::*;

use super::tile::Place;
use super::*;
use crate::engine::{Contents, Edit, Engine, Inspect, Preferences, Skipping, TooLarge, WorldInfo};
use crate::formats::library::pattern;
use crate::life::reference::Board;
use crate::life::testing::{every_family, exploding_table, picture, random_board, random_rule, seeded, twisted_edges};
use crate::life::{
    Axis, CellList, Cells, Density, Edges, Grid, GridSize, Phase, Point, Rect, Rule, Soup, SoupShape, Span,
};
use crate::support::{Cancelled, UNWATCHED};

fn engine_with(cells: impl Into<Cells>, at: Point, grid: Grid, rule: Rule) -> CpuEngine {
    let mut engine = CpuEngine::new(1 << 30, Skipping::Automatic);
    engine.reset(WorldInfo { grid, rule, generation: 0 }, Contents::Cells(&cells.into(), at), UNWATCHED).unwrap();
    engine
}

fn advance(engine: &mut CpuEngine, generations: u64) {
    let goal = engine.info().generation + generations;
    while engine.info().generation < goal {
        engine.step(goal - engine.info().generation, UNWATCHED).unwrap();
    }
}

fn board_of(engine: &mut CpuEngine, rect: Rect) -> Board {
    Board::filling(rect, &<dyn Inspect>::pattern(engine, rect, UNWATCHED).unwrap())
}

/// A few patches of soup, so that some tiles are absent and some come to rest.
fn patchy_board(width: u32, height: u32, rule: Rule, random: &mut fastrand::Rng) -> Board {
    let mut board = random_board(width, height, rule.states(), random.u64(..));
    let patches = [(); 3].map(|()| (random.u32(..width), random.u32(..height), random.u32(4..30)));
    for (cell, at) in board.cells.iter_mut().zip(0..) {
        let is_in =
            |&(x, y, side): &(u32, u32, u32)| (at % width + x) % width < side && (at / width + y) % height < side;
        *cell *= u8::from(patches.iter().any(is_in));
    }
    board
}

/// Runs of several lengths, each taken a few times so that tiles can rest.
fn assert_follows_the_reference(rule: Rule, grid: Grid, random: &mut fastrand::Rng) {
    let mut board = patchy_board(grid.size.width(), grid.size.height(), rule, random);
    let mut engine = engine_with(board.pattern(), grid.rect().corner(), grid, rule);
    for generations in [random.u64(1..3), random.u64(1..10)].into_iter().flat_map(|generations| [generations; 4]) {
        board = board.advance(rule, grid.edges, engine.info().generation, generations);
        advance(&mut engine, generations);
        board_of(&mut engine, grid.rect()).assert_same(&board, &format!("{rule} on the {grid}"));
    }
    let population = board.cells.iter().filter(|&&state| rule.is_counted(state)).count() as u128;
    assert_eq!(engine.count(None, UNWATCHED).unwrap().population, population);
}

#[test]
fn every_family_of_rules_agrees_with_the_reference_on_every_bounded_surface() {
    let mut random = fastrand::Rng::with_seed(21);
    for family in every_family() {
        for edges in twisted_edges(&mut random).into_iter().chain([Edges::Wrap, Edges::Wrap, Edges::Dead]) {
            let rule = random_rule(family, random.u64(..));
            let longest = if rule.range() == 1 { 130 } else { 60 };
            let [width, height] = [(); 2].map(|()| {
                let most = *random.choice(&[9, longest, longest]).unwrap();
                random.u32(1..most).max(rule.shortest_side()).next_multiple_of(1 + u32::from(rule.has_blocks()))
            });
            let size = GridSize::new(width.into(), if edges == Edges::Sphere { width } else { height }.into()).unwrap();
            // Some rules need joined edges, and some plain ones.
            let grid = [edges, Edges::Wrap]
                .map(|edges| Grid { size, edges })
                .into_iter()
                .find(|grid| grid.check_rule(rule).is_ok());
            assert_follows_the_reference(rule, grid.unwrap(), &mut random);
        }
    }
}

#[test]
fn rules_with_no_circuit_and_rules_that_fill_empty_space_agree_with_the_reference() {
    let large_table = Rule::of_table("Exploding", &exploding_table()).unwrap();
    assert!(CpuKernel::of(large_table).is_none());
    let filling = "@RULE Filling\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,0,0,0,0,1\n1,1,1,1,1,2\n2,0,2,2,2,0";
    let wide = ["R12,C0,M1,S100..300,B40..200,NM", "R2,C3,S15-21,B12-14,NN,121"].map(|rule| rule.parse().unwrap());
    for rule in [large_table, Rule::of_table("Filling", filling).unwrap()].into_iter().chain(wide) {
        for edges in [Edges::Wrap, Edges::Dead] {
            let size = if rule.range() > 8 { "53x24" } else { "100x51" }.parse().unwrap();
            assert_follows_the_reference(rule, Grid { size, edges }, &mut fastrand::Rng::with_seed(3));
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]
    #[test]
    fn a_small_world_and_endless_grids_agree_with_the_reference(family in prop::sample::select(every_family()), seed: u64, x in -60..60i32, y in -60..60i32) {
        let rule = random_rule(family, seed);
        prop_assume!(Grid::PLANE.check_rule(rule).is_ok());
        let (generations, soup) = (if rule.range() == 1 { 20 } else { 2 }, random_board(14, 11, rule.states(), seed).pattern());
        let margin = generations * rule.range();
        let inset = |across: u32, down: u32| soup.spans().map(|span| Span { x: span.x + across, y: span.y + down, ..span }).collect();
        let expected = Board::new(14 + 2 * margin, 11 + 2 * margin, &inset(margin, margin)).advance(rule, Edges::Wrap, Phase::EVEN.moved(x, y).moved(margin, margin), generations.into());
        let found = SmallWorld::alone(&CellList::of(&soup).shifted([x, y]), rule, 0).advance(generations.into()).cells();
        prop_assert_eq!(found, CellList::of(&expected.pattern()).shifted([x - margin as i32, y - margin as i32]));

        for (edges, across) in [(Edges::Tube(Axis::X), Edges::Wrap), (Edges::Strip(Axis::X), Edges::Dead)] {
            let grid = Grid { size: "14x11".parse().unwrap(), edges };
            if grid.check_rule(rule).is_ok() {
                let mut engine = engine_with(soup.clone(), grid.rect().corner(), grid, rule);
                advance(&mut engine, generations.into());
                let expected = Board::new(14 + 2 * margin, 11, &inset(margin, 0)).advance(rule, across, 0, generations.into());
                board_of(&mut engine, Rect::around(Point::default(), expected.width, 11)).assert_same(&expected, "endless");
            }
        }
    }
}

#[test]
fn a_world_on_several_threads_agrees_with_the_reference_even_after_a_cancellation() {
    // So costly a rule that even this grid is shared out, and is watched in the middle of a pass.
    let rule = "R6,C0,M1,S900..1500,B1000..1300,NG".parse().unwrap();
    let grid = Grid::torus("1400x1400".parse().unwrap());
    let soup = Soup { seed: 5, density: Density::nearest(0.45) };
    let mut engine = CpuEngine::new(1 << 30, Skipping::Automatic);
    engine.reset(WorldInfo { grid, rule, generation: 0 }, Contents::Soup(soup, &SoupShape::PLAIN), UNWATCHED).unwrap();
    let corner = Rect::around(grid.rect().corner(), 120, 120);
    let before = board_of(&mut engine, corner);
    let count = engine.count(None, UNWATCHED).unwrap();
    let cancelled = engine.step(1, &|fraction| if fraction > 0.0 { Err(Cancelled) } else { Ok(()) });
    assert!(cancelled.unwrap_err().is::<Cancelled>());
    assert_eq!(engine.count(None, UNWATCHED).unwrap(), count);
    advance(&mut engine, 1);
    let expected = before.step(rule, Edges::Dead, 0);
    let found = board_of(&mut engine, corner);
    assert!((6..114).all(|y| (6..114).all(|x| found.get(x, y) == expected.get(x, y))) && found.cells.contains(&1));
}

#[test]
fn settled_tiles_rest_and_wake_when_a_glider_or_an_edit_comes() {
    let grid = Grid::torus("480x300".parse().unwrap());
    let blinkers = (0..60).map(|at| Span { x: at % 10 * 47, y: at / 10 * 49 + 20, length: 3, state: 1 }).collect();
    let mut board = Board::filling(grid.rect(), &blinkers);
    let mut engine = engine_with(blinkers, grid.rect().corner(), grid, Rule::life());
    advance(&mut engine, 1 << 50);
    assert_eq!(engine.details().awake_share, Some(0.0));
    board_of(&mut engine, grid.rect()).assert_same(&board, "at rest");

    let glider = picture(".o. ..o ooo");
    let at = grid.rect().corner().offset(30, 2);
    engine.edit(Edit::Add { cells: &glider.clone().into(), at, cleared: &[] }).unwrap();
    for cell in CellList::of(&glider).iter() {
        board.cells[((2 + cell.y) * 480 + 30 + cell.x) as usize] = 1;
    }
    for _ in 0..16 {
        advance(&mut engine, 7);
    }
    assert!(engine.details().awake_share.unwrap() < 0.3);
    board_of(&mut engine, grid.rect()).assert_same(&board.advance(Rule::life(), Edges::Wrap, 0, 112), "woken");
    engine.configure(&Preferences { never_skips: true, ..Preferences::default() });
    advance(&mut engine, 7);
    assert_eq!(engine.details().awake_share, None);
}

#[test]
fn a_glider_leaves_no_tiles_behind() {
    let mut engine = engine_with(pattern("Glider").clone(), Point::default(), Grid::PLANE, Rule::life());
    let bytes = engine.details().keyframe_bytes;
    advance(&mut engine, 40_000);
    let count = engine.count(None, UNWATCHED).unwrap();
    assert_eq!((count.population, count.bounds.unwrap().x.abs()), (5, 10_000));
    assert!(engine.details().keyframe_bytes <= 12 * bytes);
}

#[test]
fn a_world_that_does_not_fit_is_refused_with_a_size_that_does() {
    let mut engine = CpuEngine::new(1 << 20, Skipping::Automatic);
    let soup = Soup { seed: 1, density: Density::DEFAULT };
    let mut seed = |side: u32| {
        let grid = Grid::torus(GridSize::new(side.into(), side.into()).unwrap());
        engine.reset(
            WorldInfo { grid, rule: Rule::life(), generation: 0 },
            Contents::Soup(soup, &SoupShape::PLAIN),
            UNWATCHED,
        )
    };
    let side = seed(1 << 22).unwrap_err().downcast::<TooLarge>().unwrap().largest_side.unwrap();
    seed(side).unwrap();
    assert!(seed(side + 100).is_err());
    assert!(u64::from(side).pow(2) >= 2 << 20, "a cell takes no more than four bits, and {side} are too few");

    let grid = Grid { edges: Edges::Open, ..engine.info().grid };
    for edit in [Edit::SetGrid(grid), Edit::SetRule("B1/S".parse().unwrap())] {
        engine.edit(edit).unwrap();
    }
    let refusal = std::iter::repeat_with(|| engine.step(8, UNWATCHED)).take(1000).find_map(Result::err).unwrap();
    assert!(refusal.is::<TooLarge>());
}

#[test]
fn cells_near_the_end_of_the_plane_are_refused() {
    let far = Rect::PLANE.corner().offset(9, 9);
    let mut engine = CpuEngine::new(1 << 20, Skipping::Automatic);
    let refusal = engine.edit(Edit::Add { cells: &picture("ooo").into(), at: far, cleared: &[] }).unwrap_err();
    assert!(refusal.to_string().contains("end of the open plane") && Place::count_in(engine.details().area) == 1);
}
