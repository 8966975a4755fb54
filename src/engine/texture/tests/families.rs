//! Tables, History and Super, Larger than Life and the surfaces, against the reference stepper.

use super::helpers::{assert_steps, available, sparse_engine};
use crate::engine::testing::{test_engine, tuned_engine};
use crate::engine::{Contents, Kernel, Skipping, SmallWorld, Tuning, WorldInfo};
use crate::gpu::testing::gpu;
use crate::life::reference::Board;
use crate::life::testing::{
    NARROW_FAMILIES, WEIGHTED_FAMILIES, exploding_table, random_board, random_larger, random_rule, random_table,
    twisted_edges,
};
use crate::life::{Axis, CellList, Density, Edges, Grid, Neighbourhood, Point, Rule, Soup, SoupShape, Terrain};
use crate::support::UNWATCHED;

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

/// Every state is as common as any other.
fn even_board(width: u32, height: u32, states: u16, random: &mut fastrand::Rng) -> Board {
    Board { width, height, cells: (0..width * height).map(|_| random.u16(..states) as u8).collect() }
}

#[test]
fn tables_agree_as_circuits_as_trees_and_as_masks() {
    let mut engine = test_engine();
    let mut random = fastrand::Rng::with_seed(1);
    let texts = [2, 3, 5, 4, 40, 256].into_iter().zip(0..).map(|(states, seed)| random_table(states, seed));
    let tables = texts.chain([exploding_table()]).map(|text| Rule::of_table("Random", &text).unwrap());
    for (rule, edges) in tables
        .chain(["WireWorld", "Hutton32"].map(rule))
        .zip([Edges::Wrap, Edges::Dead, Edges::Cross].into_iter().cycle())
    {
        for (width, height) in
            [(1, 1), (random.u32(2..128), random.u32(1..9)), (random.u32(257..300), random.u32(30..40))]
        {
            assert_steps(&mut engine, &random_board(width, height, rule.states(), 1), rule, edges, 0, 3);
            assert_steps(&mut engine, &even_board(width, height, rule.states(), &mut random), rule, edges, 0, 1);
        }
    }
}

#[test]
fn history_and_super_agree() {
    let mut engine = test_engine();
    let mut random = fastrand::Rng::with_seed(2);
    for (rule, edges) in [
        ("LifeHistory", Edges::Dead),
        ("B2-a3/S12-k4History", Edges::Wrap),
        ("B23/S23Super", Edges::Wrap),
        ("B12/S34HSuper", Edges::Wrap),
    ] {
        let rule = self::rule(rule);
        assert_steps(&mut engine, &even_board(256, 200, rule.states(), &mut random), rule, edges, 0, 1);
        assert_steps(&mut engine, &random_board(256, 90, rule.states(), 2), rule, edges, 0, 5);
    }
}

#[test]
fn larger_than_life_agrees_with_every_neighbourhood() {
    let mut engine = tuned_engine(gpu(), Tuning { band_cells: Some(2_000_000), ..Tuning::default() });
    let mut random = fastrand::Rng::with_seed(3);
    let small = Neighbourhood::PLAIN
        .map(|(neighbourhood, ..)| (random.u16(1..10), neighbourhood, [random.u32(1..300), random.u32(1..150)]));
    let large = [
        (500, Neighbourhood::Square, [70, 9]),
        (1, Neighbourhood::Square, [2, 40]),
        (63, Neighbourhood::Square, [140, 20]),
        (12, Neighbourhood::Square, [257, 70]),
        (5, Neighbourhood::Square, [300, 67]),
        (140, Neighbourhood::Diamond, [9, 60]),
        (63, Neighbourhood::Diamond, [130, 130]),
        (1, Neighbourhood::Diamond, [2, 40]),
        (16, Neighbourhood::Diamond, [384, 90]),
        (7, Neighbourhood::Diamond, [300, 67]),
        (30, Neighbourhood::Gaussian, [130, 7]),
    ];
    for ((range, neighbourhood, [width, height]), seed) in small.into_iter().chain(large).zip(0..) {
        let rule = random_larger(range, neighbourhood, seed);
        let edges = if seed % 3 == 1 { Edges::Dead } else { Edges::Wrap };
        assert_steps(&mut engine, &random_board(width, height, rule.states(), seed), rule, edges, 0, 2);
    }
}

/// Rows of whole texels, spliced ones and bridged ones; odd sides, which break the pattern of triangles; and each kernel.
#[test]
fn rules_with_a_period_in_space_or_in_time_agree() {
    let mut random = fastrand::Rng::with_seed(6);
    let kernels = [(Kernel::Subgroup, 4), (Kernel::Subgroup, 2), (Kernel::Portable, 4), (Kernel::Workgroup, 4)];
    for (family, (kernel, words)) in NARROW_FAMILIES.into_iter().cycle().zip(kernels.into_iter().cycle()).take(14) {
        let kernel = available(kernel);
        let rule = random_rule(family, random.u64(..));
        let walks = kernel != Kernel::Workgroup;
        let depth = walks.then_some(2);
        let words = (kernel == Kernel::Subgroup).then_some(words);
        let mut engine = tuned_engine(
            gpu(),
            Tuning { kernel: Some(kernel), depth, words, skipping: Skipping::Never, ..Tuning::default() },
        );
        let odd = u32::from(!rule.has_blocks());
        for (width, height, edges) in
            [(256, 10, Edges::Wrap), (294, 8, Edges::Wrap), (6 + odd, 6, Edges::Wrap), (130 + odd, 12, Edges::Dead)]
        {
            let board = random_board(width, height, rule.states(), random.u64(..));
            assert_steps(&mut engine, &board, rule, edges, random.u64(..2), 4);
        }
    }
}

/// Wrong cells come in from a halo twice as fast as under Life.
#[test]
fn triangles_last_through_the_deepest_pass() {
    for kernel in [Kernel::Subgroup, Kernel::Portable].map(available) {
        let tuning = Tuning { kernel: Some(kernel), depth: Some(16), skipping: Skipping::Never, ..Tuning::default() };
        let mut engine = tuned_engine(gpu(), tuning);
        assert_steps(&mut engine, &random_board(1040, 22, 2, 1), rule("B135/S1357L"), Edges::Wrap, 0, 16);
        assert_eq!(engine.details().shape.unwrap().depth, 8);
    }
}

#[test]
fn weights_and_investigator_agree() {
    let mut engine = test_engine();
    let mut random = fastrand::Rng::with_seed(7);
    for (family, seed) in WEIGHTED_FAMILIES.into_iter().flat_map(|family| [(family, 3), (family, 4)]) {
        let rule = random_rule(family, seed);
        for edges in [Edges::Wrap, Edges::Dead] {
            let board = random_board(random.u32(130..300), random.u32(12..40), rule.states(), seed);
            assert_steps(&mut engine, &board, rule, edges, random.u64(..2), 3);
        }
    }
}

/// Every one of its cells is a tap, in both lists.
#[test]
fn the_widest_listed_neighbourhood_agrees() {
    let mut random = fastrand::Rng::with_seed(8);
    let weights = String::from_iter((0..61 * 61).map(|_| random.digit(16)));
    let rule = rule(&format!("R30,C2,S0-90,B1-70,NW{weights}L"));
    assert_steps(&mut test_engine(), &random_board(64, 62, 2, 1), rule, Edges::Wrap, 0, 1);
}

/// The textures' corner is odd here, and even once they have grown.
#[test]
fn blocks_and_triangles_keep_their_places_on_a_growing_plane() {
    for text in ["Critters", "B456/S34L", "R2,C0,S9-16,B10-12,NL", "B01245/S0125"] {
        let mut engine = test_engine();
        let board = random_board(22, 20, 2, 3);
        let rule = rule(text);
        engine.set_board(&board, rule, Edges::Open, 1);
        engine.advance(12);
        let expected =
            SmallWorld::alone(&CellList::of(&board.pattern()).shifted([-11, -10]), rule, 1).advance(12).cells();
        let area = engine.details().area;
        let found = CellList::of(&engine.board().pattern()).shifted([area.x as i32, area.y as i32]);
        assert!(found == expected && found.len() > 20, "{rule}");
    }
}

#[test]
fn twisted_surfaces_agree_at_any_size() {
    let mut engine = test_engine();
    let mut random = fastrand::Rng::with_seed(4);
    // The second has no mirror symmetry, and the third alternates.
    for (rule, steps) in [(Rule::life(), 16), (random_rule("MAP", 3), 8), (rule("B01245/S0125"), 9)] {
        for edges in twisted_edges(&mut random) {
            for (width, height) in
                [(1, 1), (2, 3), (random.u32(3..70), random.u32(3..70)), (random.u32(513..640), random.u32(66..90))]
            {
                let (width, height) =
                    if edges == Edges::Sphere { (width.min(130), width.min(130)) } else { (width, height) };
                assert_steps(&mut engine, &random_board(width, height, 2, steps), rule, edges, 0, steps);
            }
        }
    }
    assert_steps(&mut engine, &random_board(517, 517, 2, 5), Rule::life(), Edges::Sphere, 0, 16);
}

/// Rows of whole texels, spliced ones, and ones whose last texel has no room for what follows it.
#[test]
fn twisted_surfaces_agree_with_any_kernel_and_width() {
    let mut random = fastrand::Rng::with_seed(5);
    for (kernel, depth, rule) in [(Kernel::Subgroup, 2, rule("Star Wars")), (Kernel::Portable, 16, Rule::life())] {
        let tuning = Tuning { kernel: Some(available(kernel)), depth: Some(depth), ..Tuning::default() };
        let mut engine = tuned_engine(gpu(), Tuning { skipping: Skipping::Never, band_cells: Some(300_000), ..tuning });
        for edges in twisted_edges(&mut random) {
            for width in [3, 127, 128, 256, 257, 383] {
                let height = if edges == Edges::Sphere { width } else { random.u32(1..50) };
                assert_steps(&mut engine, &random_board(width, height, rule.states(), 1), rule, edges, 0, 16);
                assert_eq!(engine.details().shape.unwrap().depth, depth);
            }
        }
    }
}

#[test]
fn ships_cross_a_twisted_join_while_the_rest_sleeps() {
    let mut engine = sparse_engine(gpu());
    let glider = crate::formats::library::pattern("Glider");
    for edges in [Edges::Klein(Axis::X, true), Edges::Shifted(Axis::Y, 70)] {
        let corners = [(620, 100), (300, 180)].into_iter();
        let spans = corners.flat_map(|(x, y)| {
            glider.spans().map(move |span| crate::life::Span { x: span.x + x, y: span.y + y, ..span })
        });
        assert_steps(&mut engine, &Board::new(640, 200, &spans.collect()), Rule::life(), edges, 0, 240);
        assert!(engine.details().awake_share.is_some_and(|share| share < 1.0));
    }
}

#[test]
fn a_tube_grows_only_along_its_length() {
    let mut engine = test_engine();
    for edges in [Edges::Tube(Axis::X), Edges::Strip(Axis::Y)] {
        let board = random_board(21, 17, 2, 6);
        engine.set_board(&board, rule("B2/S"), edges, 0);
        engine.advance(120);
        let extent = engine.details().extent;
        assert_eq!(
            [extent.size.width() > 21, extent.size.height() > 17],
            [edges == Edges::Tube(Axis::X), edges != Edges::Tube(Axis::X)]
        );
        let left = (-10 - extent.rect().x) as u32;
        let top = (-8 - extent.rect().y) as u32;
        let moved = board
            .pattern()
            .spans()
            .map(|span| crate::life::Span { x: span.x + left, y: span.y + top, ..span })
            .collect();
        engine
            .board()
            .assert_same(&Board::filling(extent.rect(), &moved).advance(rule("B2/S"), edges, 0, 120), edges.surface());
    }
}

#[test]
fn a_soup_under_a_table_has_all_its_states() {
    let mut engine = test_engine();
    let grid = Grid::torus("150x20".parse().unwrap());
    let soup = Soup { seed: 9, density: Density::nearest(0.6) };
    for shape in [SoupShape::PLAIN, SoupShape { terrain: Terrain::Ramp, ..SoupShape::PLAIN }] {
        engine
            .reset(WorldInfo { grid, rule: rule("JvN29"), generation: 0 }, Contents::Soup(soup, &shape), UNWATCHED)
            .unwrap();
        let shaped = shape.on(grid, soup).unwrap();
        let cells: Vec<u8> = (0..3000).map(|at| shaped.state(Point::new(at % 150 - 75, at / 150 - 10), 28)).collect();
        assert!((0..29).all(|state| cells.contains(&state)));
        engine.board().assert_same(&Board { width: 150, height: 20, cells }, "a soup");
    }
}
