//! Objects at joins, dead edges and boundaries, and ships that are heading for a crash.

use super::*;
use crate::life::testing::twisted_edges;
use crate::life::{Axis, GridSize};

/// Puts each cell where it is in the grid, so that the whole is seen at a place, across any join.
fn add_as_seen(engine: &mut Box<dyn Engine>, cells: &CellList, at: Point) {
    for cell in cells.iter() {
        let place = engine.grid().source(at.offset(cell.x, cell.y)).unwrap();
        engine.add(&CellList::from_iter([Cell { x: 0, y: 0, ..*cell }]).pattern(), place);
    }
}

#[test]
fn objects_across_any_join_are_counted_and_named_once() {
    let mut random = fastrand::Rng::with_seed(1);
    let tubes = [Edges::Tube(Axis::X), Edges::Tube(Axis::Y)];
    for (edges, side) in twisted_edges(&mut random).into_iter().chain(tubes).zip([200, 700].into_iter().cycle()) {
        let edges = if let Edges::Shifted(axis, _) = edges { Edges::Shifted(axis, 23) } else { edges };
        let mut engine = world_of(test_engine(), &side.to_string(), edges, &[]);
        let half = side / 2;
        let mut expected = BTreeMap::new();
        let at_edges = [("xs7_178c", -60, half - 2), ("xp2_7e", half - 2, 10), ("xq4_153", 15, -half - 1)];
        let inside = [("xs4_33", 0, 0), ("xs6_696", half - 30, -40), ("xp2_7", -93, 35), ("xs5_253", 93, -70)];
        for (code, x, y) in at_edges.into_iter().chain(inside) {
            add_as_seen(&mut engine, &cells_of(code), Point::new(x, y));
            expected.insert(code.to_owned(), 1);
        }
        let census = census_on_both_engines(&mut engine);
        assert_eq!((counts(&census), census.unsettled_cells), (expected, 0), "{edges}");
        for (code, x, y) in at_edges {
            let clicked = engine.grid().source(Point::new(x, y)).unwrap();
            let sighting = identify_at(&mut *engine, clicked, 5, UNWATCHED).unwrap().unwrap();
            assert_eq!(sighting.identity.apgcode.as_deref(), Some(code), "{edges}");
        }
    }
}

#[test]
fn what_an_edge_or_a_boundary_keeps_from_being_an_object_is_unsettled() {
    for (header, body, objects) in [
        ("B3/S23:P20,20", "5b3o5$2o$2o!", 1),
        ("B3/S23:P0,20", "5b3o5$2o$2o!", 1),
        // At the corner of a cross-surface a cell is its own neighbour.
        ("B3/S23:C20,20", "2o$2o5$5b2o$5b2o!", 1),
        ("LifeHistory:T20,20", "5$5.2AF$5.2A5$5.2A.F$5.2A!", 1),
    ] {
        let start = crate::formats::start_of(format!("#CXRLE Pos=-10,-10\nx = 0, y = 0, rule = {header}\n{body}"));
        let mut world = crate::world::tests::world(crate::world::Change::Load(start));
        let census = take_census(world.cells(), None, UNWATCHED).unwrap();
        assert_eq!((census.objects, census.unsettled_cells), (objects, census.population - 4), "{header}");
    }
}

#[test]
fn a_world_is_not_settled_while_a_ship_is_heading_for_anything() {
    let glider = cells_of("bo$2bo$3o!");
    let block = cells_of("2o$2o!");
    let opposite = glider.oriented(Orientation::numbered(3));
    for (edges, other, place, expected) in [
        (Edges::Open, &block, 200, None),
        (Edges::Open, &block, -200, Some(1)),
        (Edges::Open, &opposite, 200, None),
        (Edges::Open, &opposite, -200, Some(1)),
        (Edges::Open, &glider, 200, Some(1)),
        (Edges::Dead, &block, -200, None),
        (Edges::Wrap, &block, -200, Some(4 * 600)),
        (Edges::Klein(Axis::X, false), &block, -200, Some(8 * 600)),
    ] {
        let mut engine =
            world_of(test_engine(), "600", edges, &[(glider.clone(), 0, 0), (other.clone(), place, place)]);
        let grid = Grid { size: GridSize::new(600, 600).unwrap(), edges };
        let census = take_census(&mut *engine, None, UNWATCHED).unwrap();
        assert_eq!(census.time_to_be_sure(grid, 1_000_000, UNWATCHED).unwrap(), expected, "{edges}, {place}");
    }
}
