//! Grids, and how a place is found on one. Coordinates are Golly's: the origin is in the middle, and y grows downward.

use std::fmt;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Rule;
use super::edges::{Edges, Ending};
use super::generation::Generation;
use super::grid_size::GridSize;
use super::phase::Phase;
use super::rect::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub size: GridSize,
    pub edges: Edges,
}

/// A part of a rectangle that does not cross the seam.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// Where it lies in the grid.
    pub rect: Rect,
    /// Its top-left cell in the rectangle's own, unwrapped coordinates.
    pub source: Point,
}

impl Grid {
    /// An open plane, with as little as possible set aside for its cells.
    pub const PLANE: Self = Self { size: GridSize::ONE, edges: Edges::Open };
    /// The open plane of a new world. Its size is what a soup on it fills.
    pub const DEFAULT_PLANE: Self = Self { size: GridSize::DEFAULT, edges: Edges::Open };

    pub fn torus(size: GridSize) -> Self {
        Self { size, edges: Edges::Wrap }
    }

    pub fn rect(self) -> Rect {
        self.size.rect()
    }

    pub fn wraps(self) -> bool {
        self.edges == Edges::Wrap
    }

    pub fn is_open(self) -> bool {
        self.edges == Edges::Open
    }

    /// Whether it is endless in either direction.
    pub fn can_grow(self) -> bool {
        self.edges.endings().contains(&Ending::Endless)
    }

    /// The part of a rectangle in which cells can ever be, each at most once.
    pub fn possible_part(self, rect: Rect) -> Option<Rect> {
        rect.intersection(self.limit(rect, Rect::PLANE))
    }

    /// Every place that a cell can have.
    pub fn room(self) -> Rect {
        self.room_along(Rect::PLANE)
    }

    /// The grid's rectangle, except that along an endless axis it starts and ends where `rect` does.
    pub fn room_along(self, rect: Rect) -> Rect {
        self.limit(self.rect(), rect)
    }

    /// The limits for the cells of `rect`: one lap from its corner along an axis that wraps, the grid along one that
    /// stops, and `room` along an endless one.
    fn limit(self, rect: Rect, room: Rect) -> Rect {
        Rect::of_axes([0, 1].map(|axis| match self.edges.endings()[axis] {
            Ending::Wraps => Rect::new(rect.corner(), self.size.width(), self.size.height()).along(axis),
            Ending::Stops => self.rect().along(axis),
            Ending::Endless => room.along(axis),
        }))
    }

    /// The column and row of a cell, counted from the grid's top-left corner and wrapped.
    pub fn index(self, cell: Point) -> [u32; 2] {
        let wrap = |value: i64, side: u32| {
            let side = i64::from(side);
            ((value.rem_euclid(side) + side / 2) % side) as u32
        };
        [wrap(cell.x, self.size.width()), wrap(cell.y, self.size.height())]
    }

    /// As in Golly, columns and rows count from a bounded grid's top-left cell, and from the origin of an endless one.
    pub fn phase_at(self, cell: Point, generation: Generation) -> Phase {
        let first = self.room_along(Rect::new(Point::default(), 1, 1));
        Phase::from(generation).moved(cell.x, cell.y).moved(first.x, first.y)
    }

    /// A rectangle with the column and the row added, if any, that give its corner an even column and row. Under a rule
    /// that can tell, its cells then keep their phase in a file or on the clipboard.
    pub fn with_even_corner(self, rect: Rect, rule: Rule) -> Rect {
        let Phase { column, row, .. } = rule.relevant_part(self.phase_at(rect.corner(), 0));
        Rect::new(
            rect.corner().offset(-i64::from(column), -i64::from(row)),
            rect.width + i64::from(column),
            rect.height + i64::from(row),
        )
    }

    /// Whether a rule's pattern in space goes on unbroken across the seams. On a torus with an odd side it does not.
    pub fn keeps_period_of(self, rule: Rule) -> bool {
        !self.wraps() || self.size.sides().iter().all(|side| side.is_multiple_of(rule.space_period()))
    }

    /// The grid's own name for a cell, or `None` beyond an edge that does not wrap.
    pub fn locate(self, cell: Point) -> Option<Point> {
        let [column, row] = self.index(cell);
        let wrapped = self.rect().corner().offset(column, row);
        let endings = self.edges.endings();
        let is_there = |axis: usize, given: i64, wrapped: i64| given == wrapped || endings[axis] == Ending::Wraps;
        (is_there(0, cell.x, wrapped.x) && is_there(1, cell.y, wrapped.y)).then_some(wrapped)
    }

    /// The cell that is seen at a place, across joins of any kind. `None` beyond a dead edge.
    pub fn source(self, place: Point) -> Option<Point> {
        let room = self.room();
        if room.holds(place) {
            return Some(place);
        }
        let [x, y] = self.edges.source([room.width, room.height], [place.x - room.x, place.y - room.y])?;
        Some(room.corner().offset(x, y))
    }

    /// Trims a rectangle so that it covers only cells that exist, each at most once.
    pub fn clip(self, rect: Rect) -> Option<Rect> {
        rect.intersection(self.limit(rect, self.rect()))
    }

    /// Cuts a rectangle at the seams, into four pieces at most.
    pub fn pieces(self, rect: Rect) -> Vec<Piece> {
        let Some(rect) = self.clip(rect) else { return Vec::new() };
        let [column, row] = self.index(rect.corner());
        let [width, height] = rect.small_sides();
        let cut = |start: u32, length: u32, side: u32| {
            let before_seam = length.min(side - start);
            [(start, 0, before_seam), (0, before_seam, length - before_seam)]
        };
        let mut pieces = Vec::new();
        for (row, down, height) in cut(row, height, self.size.height()) {
            for (column, across, width) in cut(column, width, self.size.width()) {
                if width > 0 && height > 0 {
                    pieces.push(Piece {
                        rect: Rect::new(self.rect().corner().offset(column, row), width, height),
                        source: rect.corner().offset(across, down),
                    });
                }
            }
        }
        pieces
    }

    /// Whether a pattern with these bounds would fit if it were moved.
    pub fn check_room_for(self, Rect { width, height, .. }: Rect) -> Result<()> {
        let fits = width <= self.room().width && height <= self.room().height;
        ensure!(fits, "the pattern is {width}x{height}, too large for the {self}");
        Ok(())
    }

    /// Refuses a grid that cannot be, or cannot run a rule.
    pub fn check_rule(self, rule: Rule) -> Result<()> {
        let [width, height] = self.size.sides();
        ensure!(self.edges != Edges::Sphere || width == height, "a sphere must be square, not {}", self.size);

        ensure!(
            !self.can_grow() || !rule.fills_empty_space(),
            "under the rule {rule} empty space comes alive, so it needs a bounded grid"
        );

        if let least @ 1.. = rule.shortest_side() {
            ensure!(
                self.edges == self.edges.plain(),
                "the rule {rule} runs on a torus or a plane, not on a {}",
                self.edges.surface()
            );
            ensure!(
                self.is_open() || width.min(height) >= least,
                "a rule of range {} needs a grid of at least {least}x{least}",
                rule.range()
            );
        }
        ensure!(
            self.is_open() || !rule.has_blocks() || (width | height).is_multiple_of(2),
            "a Margolus rule needs a grid with even sides, not {}",
            self.size
        );
        Ok(())
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.size, self.edges.surface())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_are_gollys() {
        let grid = Grid::torus("10x9".parse().unwrap());
        assert_eq!(grid.rect(), Rect { x: -5, y: -4, width: 10, height: 9 });
        assert_eq!(grid.locate(Point::new(5, -5)), Some(Point::new(-5, 4)));
        assert_eq!(Grid { edges: Edges::Dead, ..grid }.locate(Point::new(5, 0)), None);
        assert!(grid.locate(Point::new(i64::MAX, i64::MIN)).is_some());
    }

    #[test]
    fn a_rectangle_over_the_corner_falls_into_four_pieces() {
        let grid = Grid::torus("10x8".parse().unwrap());
        let pieces = grid.pieces(Rect::new(Point::new(3, 3), 5, 3));
        let found: Vec<_> = pieces.iter().map(|p| (p.rect.x, p.rect.y, p.rect.area(), p.source.x)).collect();
        assert_eq!(found, [(3, 3, 2, 3), (-5, 3, 3, 5), (3, -4, 4, 3), (-5, -4, 6, 5)]);
    }

    #[test]
    fn sizes_are_checked() {
        assert_eq!("64".parse::<GridSize>().unwrap().to_string(), "64x64");
        assert_eq!(" 3 X 5 ".parse::<GridSize>().unwrap().to_string(), "3x5");
        for bad in ["0", "5x0", "-1", "4x", "1x2x3", "4194305", "", "1e3"] {
            assert!(bad.parse::<GridSize>().is_err(), "{bad}");
        }
    }
}
