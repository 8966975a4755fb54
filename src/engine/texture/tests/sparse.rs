//! Skipping settled tiles changes no cell.

use super::helpers::{assert_steps, engine, soup_world, sparse_engine};
use crate::engine::contract::Engine;
use crate::engine::messages::{Contents, Edit, Skipping};
use crate::engine::shape::Kernel;
use crate::engine::testing::{test_engine, tuned_engine};
use crate::engine::texture::step::Tuning;
use crate::formats::library;
use crate::gpu::testing::gpu;
use crate::life::reference::Board;
use crate::life::testing::{picture, random_board};
use crate::life::{Density, Edges, Grid, Point, Rule, Soup, SoupShape, Transform};
use crate::support::{Cancelled, UNWATCHED};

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
    let backward = Transform::FlipLeftRight.apply(&Transform::FlipTopBottom.apply(glider, [3, 3]), [3, 3]);
    engine.add(glider, corner.offset(112, 16));
    engine.add(glider, grid.rect().end().offset(-14, -14));
    engine.add(&backward, corner.offset(30, 10));
    engine.add(&backward, corner.offset(10, 100));
}

#[test]
fn sparse_stepping_gives_the_same_cells() {
    let mut sparse = sparse_engine(gpu());
    let mut dense = engine(Kernel::Subgroup);
    // The second has a last column one cell wide and a last row of tiles two cells high.
    for (size, edges) in [("896x160", Edges::Wrap), ("897x162", Edges::Wrap), ("899x161", Edges::Dead)] {
        for engine in [&mut sparse, &mut dense] {
            menagerie(engine, size, edges);
        }
        let mut expected = dense.board();
        for (round, steps) in [60, 12, 36, 60, 31, 66, 13, 48].into_iter().enumerate() {
            expected = expected.advance(Rule::life(), edges, 0, steps);
            for engine in [&mut sparse, &mut dense] {
                engine.advance(steps);
                engine.board().assert_same(&expected, &format!("{size}, round {round}"));
            }
            // The sparse one counts again only what has been awake.
            assert_eq!(sparse.count(None, UNWATCHED).unwrap(), dense.count(None, UNWATCHED).unwrap());
            if round == 2 {
                assert!(sparse.details().awake_share.unwrap() < 0.6);
                for engine in [&mut sparse, &mut dense] {
                    engine.add(library::pattern("Acorn"), Point::new(40, 50));
                }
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
    let before = engine.board();
    let info = engine.info();
    assert!(engine.details().awake_share.is_some());
    let halfway = |fraction| if fraction > 0.5 { Err(Cancelled) } else { Ok(()) };
    let soup = Contents::Soup(Soup { seed: 1, density: Density::DEFAULT }, &SoupShape::PLAIN);
    assert!(engine.reset(info, soup, &halfway).unwrap_err().is::<Cancelled>());
    engine.advance(6);
    engine.board().assert_same(&before.advance(Rule::life(), Edges::Wrap, 0, 6), "after the cancellation");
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
    let spots = engine.gpu().unwrap().hot_spots(UNWATCHED).unwrap();
    assert_eq!(spots.len(), 1);
    assert!((spots[0].cell.x - 701).abs() < 3 && (spots[0].cell.y + 299).abs() < 3);
}
