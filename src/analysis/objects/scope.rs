//! Decides which of the objects that are found on a flat, empty background are really there.

use super::classifier::Outline;
use crate::life::{BOUNDARY, CellList, Grid, Point, Quadtree, Rect, Rule};

/// The objects that one round of counting answers for, by their first cell.
#[derive(Clone, Copy)]
pub(super) enum Share {
    /// All of them. On a torus whose tiles go round its seams, each object is found just once.
    All,
    Within(Rect),
    Outside(Option<Rect>),
}

pub(super) struct Scope<'a> {
    pub grid: Grid,
    pub share: Share,
    /// Whether a cluster behaves across a join as it does on a plane. It does not if it is mirrored there, under
    /// a rule that tells left from right.
    joins_are_flat: bool,
    /// The cells in all their states, if some may be boundaries, which kill their neighbours.
    marked: Option<&'a Quadtree>,
}

impl<'a> Scope<'a> {
    pub fn new(grid: Grid, rule: Rule, share: Share, marked: Option<&'a Quadtree>) -> Self {
        let joins_are_flat = !grid.edges.reorients() || rule.is_isotropic();
        Self { grid, share, joins_are_flat, marked: marked.filter(|tree| tree.highest_state() >= BOUNDARY) }
    }

    pub fn counts(&self, object: &Outline, origin: Point) -> bool {
        let first = if self.grid.room().contains(object.bounds.padded(1).shifted(origin)) {
            Some(origin.offset(object.cells[0].x, object.cells[0].y))
        } else {
            self.first_cell_at_an_edge(object, origin)
        };
        let is_ours = first.is_some_and(|first| match self.share {
            Share::All => true,
            Share::Within(rect) => rect.holds(first),
            Share::Outside(rect) => self.grid.room().holds(first) && rect.is_none_or(|rect| !rect.holds(first)),
        });
        is_ours && self.marked.is_none_or(|marked| !self.is_beside_a_boundary(marked, object, origin))
    }

    /// Where the cell is seen that comes first in the grid, which is the same cell in every copy of the object.
    /// `None` if the edge keeps it from being that object.
    fn first_cell_at_an_edge(&self, object: &Outline, origin: Point) -> Option<Point> {
        let places = |cells: &CellList| Vec::from_iter(cells.iter().map(|cell| origin.offset(cell.x, cell.y)));
        let in_grid = |place: Point| self.grid.source(place).map(|cell| (cell.y, cell.x));
        let mut envelope = places(&object.envelope).into_iter().map(in_grid).collect::<Option<Vec<_>>>()?;
        envelope.sort_unstable();
        let meets_itself = envelope.array_windows().any(|[one, next]| one == next);
        let is_whole = self.joins_are_flat || self.grid.room().contains(object.bounds.shifted(origin));
        places(&object.cells).into_iter().min_by_key(|&place| in_grid(place)).filter(|_| is_whole && !meets_itself)
    }

    fn is_beside_a_boundary(&self, marked: &Quadtree, object: &Outline, origin: Point) -> bool {
        let near = object.bounds.padded(1).shifted(origin);
        if self.grid.room().contains(near) && marked.inside(near).highest_state() < BOUNDARY {
            return false;
        }
        let neighbours =
            object.envelope.iter().flat_map(|cell| (0..9).map(|at| cell.shifted([at % 3 - 1, at / 3 - 1])));
        neighbours
            .filter_map(|cell| self.grid.source(origin.offset(cell.x, cell.y)))
            .any(|cell| marked.inside(Rect::new(cell, 1, 1)).highest_state() == BOUNDARY)
    }
}
