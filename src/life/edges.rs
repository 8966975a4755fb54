//! What lies beyond the last row and column of a grid, in every way that Golly knows.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail};

use super::serde_text::serde_as_text;
use crate::support::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Edges {
    /// The opposite edge: a torus.
    #[default]
    Wrap,
    /// Cells that never live.
    Dead,
    /// More room: an unbounded plane.
    Open,
    /// A torus on which what crosses the two edges that run along an axis moves along them.
    Shifted(Axis, i32),
    /// A Klein bottle: what crosses those two edges is mirrored, and moves by one cell too if the flag is set.
    Klein(Axis, bool),
    /// What crosses any edge is mirrored.
    Cross,
    /// The top joins the left, and the bottom joins the right.
    Sphere,
    /// Endless along an axis, and wrapped across it.
    Tube(Axis),
    /// Endless along an axis, between dead edges.
    Strip(Axis),
}

/// How a row or a column ends, for editing and drawing. Neither goes across a twisted join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Wraps,
    Stops,
    Endless,
}

impl Edges {
    /// How a row ends, and how a column does.
    pub fn endings(self) -> [Ending; 2] {
        [Axis::X, Axis::Y].map(|axis| match self {
            Self::Tube(along) | Self::Strip(along) if along == axis => Ending::Endless,
            Self::Open => Ending::Endless,
            Self::Wrap | Self::Tube(_) => Ending::Wraps,
            _ => Ending::Stops,
        })
    }

    /// Whether the top and the bottom, and whether the sides, are joined in a way that a torus's are not.
    pub fn twists(self) -> [bool; 2] {
        match self {
            Self::Shifted(axis, _) | Self::Klein(axis, _) => [axis == Axis::X, axis == Axis::Y],
            Self::Cross | Self::Sphere => [true; 2],
            _ => [false; 2],
        }
    }

    pub fn is_twisted(self) -> bool {
        self.twists().contains(&true)
    }

    /// Which of a torus, a bounded plane and an open plane it is, away from any twisted join or endless side.
    pub fn plain(self) -> Self {
        match self {
            Self::Dead | Self::Strip(_) => Self::Dead,
            Self::Open => Self::Open,
            _ => Self::Wrap,
        }
    }

    /// The cell that is seen at a place, if any is. Both count from the top-left cell of a grid of that `size`.
    pub fn source(self, size: [i64; 2], place: [i64; 2]) -> Option<[i64; 2]> {
        let copy = [0, 1].map(|axis| place[axis].div_euclid(size[axis]));
        let cell = self.cell_in_copy(size, copy, [0, 1].map(|axis| place[axis].rem_euclid(size[axis])))?;
        Some([0, 1].map(|axis| cell[axis].rem_euclid(size[axis])))
    }

    /// Joined edges make the plane look tiled with copies of the grid, some of them mirrored, turned or shifted. This
    /// finds the cell that is seen at `place` in the copy that lies `copy` grids across and down. It is `None` beyond a
    /// dead edge. On a shifted grid, the caller must still wrap the result.
    pub fn cell_in_copy(self, size: [i64; 2], copy: [i64; 2], place: [i64; 2]) -> Option<[i64; 2]> {
        let is_odd = copy.map(|crossings| crossings % 2 != 0);
        let mirrored = [0, 1].map(|axis| size[axis] - 1 - place[axis]);
        let mut cell = place;
        match self {
            Self::Sphere => {
                cell = match is_odd {
                    [false, false] => place,
                    [true, false] => [place[1], mirrored[0]],
                    [false, true] => [mirrored[1], place[0]],
                    [true, true] => mirrored,
                }
            }
            Self::Cross => cell = [0, 1].map(|axis| if is_odd[1 - axis] { mirrored[axis] } else { place[axis] }),
            Self::Shifted(axis, shift) => cell[axis as usize] += i64::from(shift) * copy[1 - axis as usize],
            Self::Klein(axis, is_shifted) if is_odd[1 - axis as usize] => {
                cell[axis as usize] = mirrored[axis as usize] - i64::from(is_shifted && size[axis as usize] % 2 == 0);
            }
            _ if (0..2).any(|axis| copy[axis] != 0 && !self.joins()[axis]) => return None,
            _ => {}
        }
        Some(cell)
    }

    /// The inverse of [`Self::cell_in_copy`]: where a cell is seen in a copy, counted from the copy's corner.
    pub fn place_in_copy(self, size: [i64; 2], [across, down]: [i64; 2], cell: [i64; 2]) -> Option<[i64; 2]> {
        let opposite = if self == Self::Sphere { [down, across] } else { [-across, -down] };
        self.cell_in_copy(size, opposite, cell).map(|place| [0, 1].map(|axis| place[axis].rem_euclid(size[axis])))
    }

    /// Whether a row, and whether a column, goes on somewhere in the grid beyond its ends.
    pub fn joins(self) -> [bool; 2] {
        self.endings().map(|ending| ending == Ending::Wraps || self.is_twisted())
    }

    /// Whether what crosses a join is mirrored or turned.
    pub fn reorients(self) -> bool {
        matches!(self, Self::Klein(..) | Self::Cross | Self::Sphere)
    }

    /// What such a grid is called.
    pub fn surface(self) -> &'static str {
        match self {
            Self::Wrap => "torus",
            Self::Dead => "bounded plane",
            Self::Open => "open plane",
            Self::Shifted(..) => "shifted torus",
            Self::Klein(..) => "Klein bottle",
            Self::Cross => "cross-surface",
            Self::Sphere => "sphere",
            Self::Tube(_) => "tube",
            Self::Strip(_) => "strip",
        }
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |axis: Axis| ["x", "y"][axis as usize];
        match *self {
            Self::Wrap => f.write_str("wrap"),
            Self::Dead => f.write_str("dead"),
            Self::Open => f.write_str("open"),
            Self::Shifted(axis, shift) => write!(f, "shifted-{}:{shift}", letter(axis)),
            Self::Klein(axis, is_shifted) => write!(f, "klein-{}{}", letter(axis), if is_shifted { ":1" } else { "" }),
            Self::Cross => f.write_str("cross"),
            Self::Sphere => f.write_str("sphere"),
            Self::Tube(axis) => write!(f, "tube-{}", letter(axis)),
            Self::Strip(axis) => write!(f, "strip-{}", letter(axis)),
        }
    }
}

impl FromStr for Edges {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let (name, shift) = lower.split_once(':').map_or((&*lower, None), |(name, shift)| (name, Some(shift)));
        let shift = shift
            .map(|shift| shift.parse::<i32>().ok().with_context(|| format!("{} is not a shift", quoted(shift))))
            .transpose()?;
        let (name, axis) =
            name.strip_suffix("-y").map_or((name.trim_end_matches("-x"), Axis::X), |name| (name, Axis::Y));
        Ok(match (name, shift) {
            ("wrap", None) => Self::Wrap,
            ("dead", None) => Self::Dead,
            ("open", None) => Self::Open,
            ("shifted", Some(shift)) => Self::Shifted(axis, shift),
            ("klein", None | Some(0 | 1)) => Self::Klein(axis, shift == Some(1)),
            ("cross", None) => Self::Cross,
            ("sphere", None) => Self::Sphere,
            ("tube", None) => Self::Tube(axis),
            ("strip", None) => Self::Strip(axis),
            _ => bail!(
                "{} names no edges; choose from wrap, dead, open, shifted:N, klein, cross, sphere, tube and strip",
                quoted(text)
            ),
        })
    }
}

serde_as_text!(Edges);

#[cfg(test)]
mod tests {
    use super::*;

    use crate::life::reference::Board;
    use crate::life::testing::picture;
    use crate::life::{Rule, Span};

    #[test]
    fn the_r_pentomino_has_the_populations_that_it_has_in_golly() {
        let board = Board::new(
            8,
            8,
            &picture(".oo oo. .o.").spans().map(|span| Span { x: span.x + 3, y: span.y + 3, ..span }).collect(),
        );
        for (name, expected) in [
            ("shifted-x:2", [23, 11]),
            ("shifted-y:2", [8, 5]),
            ("klein-x", [19, 19]),
            ("klein-y", [24, 17]),
            ("cross", [22, 14]),
            ("sphere", [6, 6]),
        ] {
            let edges: Edges = name.parse().unwrap();
            assert_eq!(edges.to_string(), name);
            assert_eq!(
                [20, 30].map(|steps| board.advance(Rule::life(), edges, 0, steps).pattern().population()),
                expected,
                "{name}"
            );
        }
    }
}
