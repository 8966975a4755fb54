//! Soups, counts and the limits on memory.

use std::sync::Arc;

use super::helpers::soup_world;
use crate::engine::contract::Engine;
use crate::engine::messages::{Contents, Edit, WorldInfo};
use crate::engine::testing::tuned_engine;
use crate::engine::texture::step::Tuning;
use crate::life::reference::Board;
use crate::life::{Density, Edges, Grid, Point, Rect, Rule, Soup, SoupShape};
use crate::support::UNWATCHED;

#[test]
fn a_soup_depends_on_seed_density_and_coordinates_alone() {
    for (size, seed, density) in
        [("301x77", 5, "0.5"), ("64x200", u64::MAX, "3%"), ("130x3", 1, "1"), ("130x3", 1, "0")]
    {
        let soup = Soup { seed, density: density.parse().unwrap() };
        let mut engine = soup_world(size, soup);
        let board = engine.board();
        let corner = engine.grid().rect().corner();
        let cells = (0..board.width * board.height)
            .map(|i| u8::from(soup.is_live(corner.offset(i % board.width, i / board.width))));
        board.assert_same(&Board { cells: cells.collect(), ..board }, size);
        let share = board.pattern().population() as f64 / board.cells.len() as f64;
        assert!((share - soup.density.fraction()).abs() < 0.01);
    }
}

/// Journals store seeds, so these values may never change.
#[test]
fn the_soup_of_a_seed_is_pinned() {
    let mut engine = soup_world("1000x1000", Soup { seed: 42, density: "0.35".parse().unwrap() });
    let row = Board::new(32, 1, &engine.pattern(Rect::new(Point::new(-16, 0), 32, 1)));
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
    engine.board().assert_same(&before.advance(Rule::life(), Edges::Wrap, 0, 8), "after the refusal");
}

#[test]
fn a_grid_over_the_budget_is_refused_with_the_largest_that_fits_and_keyframes_stop_short_of_it() {
    let mut gpu = crate::gpu::testing::own_gpu();
    Arc::get_mut(&mut gpu).unwrap().memory = crate::gpu::MemoryBudget::new(5 << 20);
    let mut engine = tuned_engine(gpu.clone(), Tuning::default());
    let info = engine.info();
    let seed = |engine: &mut Box<dyn Engine>, side: &str| {
        let info = WorldInfo { grid: Grid::torus(side.parse().unwrap()), ..info };
        engine.reset(info, Contents::Soup(Soup::EMPTY, &SoupShape::PLAIN), UNWATCHED)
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
