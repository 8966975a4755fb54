//! Trees against plain lists of cells.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::life::testing::{picture, random_board, seeded};
use crate::life::{Conversion, Pattern, Point, Rect, Transform};

type Listed = BTreeMap<(i64, i64), u8>;

fn listed(pattern: &Pattern, at: Point) -> Listed {
    let cells = pattern.spans().flat_map(|span| (span.x..span.end()).map(move |x| (at.offset(x, span.y), span.state)));
    cells.map(|(cell, state)| ((cell.x, cell.y), state)).collect()
}

#[track_caller]
fn assert_holds(tree: &Quadtree, cells: &Listed) {
    let bounds = cells.keys().map(|&(x, y)| Rect::new(Point::new(x, y), 1, 1)).reduce(Rect::union);
    let highest = cells.values().copied().max().unwrap_or(0);
    assert_eq!((tree.bounds(), tree.population(), tree.highest_state()), (bounds, cells.len() as u128, highest));
    if let Some(bounds) = bounds {
        assert!(listed(&tree.pattern(bounds), bounds.corner()) == *cells);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_edit_does_to_a_tree_what_it_does_to_a_list(seed: u64, states in 2..40u16, reach in 0..60u32) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut within = |reach: i64| Point::new(random.i64(-reach..reach), random.i64(-reach..reach));
        let (at, near, by, size) = (within(1 << reach), within(30), within(2 << reach), within(30));
        let (near, size) = (at.offset(near.x, near.y), [size.x + 31, size.y + 31]);
        let [first, second] = [0, 1].map(|n| random_board(size[0] as u32, size[1] as u32, states, seed ^ n).pattern());
        let (tree, other) = (Quadtree::of(&first, at).unwrap(), Quadtree::of(&second, near).unwrap());
        let (cells, others) = (listed(&first, at), listed(&second, near));
        let those = |keeps: &dyn Fn(Point, u8) -> bool| -> Listed {
            cells.clone().into_iter().filter(|&((x, y), state)| keeps(Point::new(x, y), state)).collect()
        };

        assert_holds(&tree, &cells);
        assert_holds(&tree.merged(&other, Merge::Add), &cells.clone().into_iter().chain(others.clone()).collect());
        assert_holds(&tree.merged(&other, Merge::Erase), &those(&|cell, _| !others.contains_key(&(cell.x, cell.y))));
        let rect = Rect::new(near, 37, 21);
        assert_holds(&tree.inside(rect), &those(&|cell, _| rect.holds(cell)));
        assert_holds(&tree.outside(rect), &those(&|cell, _| !rect.holds(cell)));
        assert_holds(&tree.converted(Conversion::Live), &those(&|_, state| state == 1));
        assert_eq!(tree.shifted(by).unwrap(), Quadtree::of(&first, at.offset(by.x, by.y)).unwrap());
        assert_eq!(tree, serde_json::from_str::<Quadtree>(&serde_json::to_string(&tree).unwrap()).unwrap());
        let framed = Quadtree::of(&first, Point::default()).unwrap();
        for transform in [Transform::FlipLeftRight, Transform::FlipTopBottom, Transform::Clockwise, Transform::Anticlockwise] {
            let expected = transform.apply(&first, size.map(|side| side as u32));
            assert_holds(&framed.transformed(transform, size).unwrap(), &listed(&expected, Point::default()));
        }
    }
}

#[test]
fn a_cell_can_cross_the_whole_plane_but_not_leave_it() {
    let first = Rect::PLANE.corner();
    let last = Rect::PLANE.end().offset(-1, -1);
    let tree = Quadtree::of(&picture("o"), first).unwrap();
    let crossed = tree.shifted(Point::new(last.x - first.x, last.y - first.y)).unwrap();
    assert_eq!(crossed.bounds(), Some(Rect::new(last, 1, 1)));
    assert!(crossed.shifted(Point::new(0, 1)).unwrap_err().to_string().contains("2^61"));
    assert!(Quadtree::of(&picture("o"), first.offset(-1, 0)).is_err());
}

#[test]
fn an_astronomic_pattern_is_edited_without_being_expanded() {
    let full = (4..60).fold(Node::leaf(&[[0x0f0f; 16]]), |square, _| Node::join([(); 4].map(|()| square.clone())));
    let tree = Quadtree::new(full).unwrap().shifted(Point::new(12_345, 777)).unwrap();
    let part = tree.inside(Rect::new(Point::new(3, 5), 1i64 << 50, 1i64 << 40));
    assert_eq!((tree.population(), part.population()), (1 << 119, 1 << 89));
    assert!(part.bytes() < 100_000);
}
