//! The neighbourhoods of Larger than Life. Each is a matrix of weights: what a cell counts for, by its place.

use anyhow::{Result, ensure};

use super::interning::Interner;
use crate::life::orientation::Orientation;
use crate::life::phase::Phase;
use crate::life::tiling::Tiling;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Neighbourhood {
    Square,
    Diamond,
    Circle,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagon,
    Asterisk,
    Tripod,
    Gaussian,
    Triangular,
    /// Some of the three rings round a triangle, as a sum of [`Rings`]. Its range is 1.
    Rings(u8),
    /// Eight cells: four so far out on the diagonals, and four so far out on the axes.
    Far {
        corners: u16,
        edges: u16,
    },
    /// Any cells, which all weigh 1.
    Custom(&'static Listed),
    /// Any weights, the middle cell's too.
    Weighted(&'static Listed),
}

/// The twelve cells that touch a triangle, in three rings.
pub(super) struct Rings;

impl Rings {
    /// The three that share an edge with it.
    pub const EDGES: u8 = 1;
    /// The three that lie opposite its corners.
    pub const RADIAL: u8 = 2;
    pub const OUTER: u8 = 4;

    /// The ring of the cell at this offset from a triangle that points down, or 0.
    fn ring_of(x: i32, y: i32) -> u8 {
        match (x.abs(), y) {
            (1, 0) | (0, -1) => Self::EDGES,
            (2, -1) | (0, 1) => Self::RADIAL,
            (1, -1 | 1) | (2, 0) => Self::OUTER,
            _ => 0,
        }
    }
}

/// Weights that a notation lists one by one.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Listed {
    /// Row by row, from the top left of a square with an odd side.
    pub(super) weights: Vec<i8>,
    pub(super) tiling: Tiling,
}

impl Listed {
    pub fn of(weights: Vec<i8>, tiling: Tiling) -> &'static Self {
        static KNOWN: Interner<Listed> = Interner::new();
        KNOWN.intern(Self { weights, tiling })
    }
}

impl Neighbourhood {
    /// The neighbourhoods that a letter and a range describe, each with its letter and its name.
    #[rustfmt::skip]
    pub const PLAIN: [(Self, char, &str); 15] = [
        (Self::Square, 'M', "Square"), (Self::Diamond, 'N', "Diamond"), (Self::Circle, 'C', "Circle"),
        (Self::Euclidean, '2', "Euclidean"), (Self::Checkerboard, 'B', "Checkerboard"),
        (Self::AlignedCheckerboard, 'D', "Aligned checkerboard"), (Self::Cross, '+', "Cross"), (Self::Saltire, 'X', "Saltire"),
        (Self::Star, '*', "Star"), (Self::Hash, '#', "Hash"), (Self::Hexagon, 'H', "Hexagon"), (Self::Asterisk, 'A', "Asterisk"),
        (Self::Tripod, '3', "Tripod"), (Self::Gaussian, 'G', "Gaussian"), (Self::Triangular, 'L', "Triangular"),
    ];

    /// The letter and the name of one of [`Self::PLAIN`].
    pub fn plain(self) -> Option<(char, &'static str)> {
        Self::PLAIN.into_iter().find(|&(plain, ..)| plain == self).map(|(_, letter, name)| (letter, name))
    }

    pub fn tiling(self) -> Tiling {
        match self {
            Self::Hexagon | Self::Asterisk | Self::Tripod => Tiling::Hexagons,
            Self::Triangular | Self::Rings(_) => Tiling::Triangles,
            Self::Custom(listed) | Self::Weighted(listed) => listed.tiling,
            _ => Tiling::Squares,
        }
    }

    pub fn longest_range(self) -> u16 {
        match self {
            // A wider one would weigh more than 32 bits hold.
            Self::Gaussian => 254,
            Self::Triangular => 250,
            Self::Rings(_) => 1,
            // The GPU may have to look at every cell of these, in a loop that must not take too long.
            Self::Custom(_) | Self::Weighted(_) => 30,
            _ => 500,
        }
    }
}

/// A neighbourhood at a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Weights {
    neighbourhood: Neighbourhood,
    range: u16,
    /// The sum of the neighbours' positive weights, and that of their negative ones.
    totals: [i64; 2],
}

impl Weights {
    /// A [`Listed`] neighbourhood must have the side that the range gives.
    pub fn new(neighbourhood: Neighbourhood, range: u16) -> Result<Self> {
        let longest = neighbourhood.longest_range();
        ensure!((1..=longest).contains(&range), "the range of this neighbourhood must be from 1 to {longest}");
        let weights = Self { neighbourhood, range, totals: [0; 2] };
        let mut totals = [0; 2];
        for (.., weight) in weights.neighbours() {
            totals[usize::from(weight < 0)] += i64::from(weight);
        }
        Ok(Self { totals, ..weights })
    }

    pub fn neighbourhood(self) -> Neighbourhood {
        self.neighbourhood
    }

    /// The range as the notation gives it. Triangles [reach](Self::reach) twice as far across.
    pub fn range(self) -> u16 {
        self.range
    }

    /// How far across, and how far up and down, a neighbour can be.
    pub fn reach(self) -> [u32; 2] {
        let is_of_triangles = matches!(self.neighbourhood, Neighbourhood::Triangular | Neighbourhood::Rings(_));
        [self.range << u8::from(is_of_triangles), self.range].map(u32::from)
    }

    /// The sum of the neighbours' positive weights.
    pub fn positive_total(self) -> i64 {
        self.totals[0]
    }

    pub fn negative_total(self) -> i64 {
        self.totals[1]
    }

    /// What the middle cell counts for in its own neighbourhood.
    pub fn own_weight(self) -> i32 {
        if matches!(self.neighbourhood, Neighbourhood::Gaussian | Neighbourhood::Weighted(_)) {
            self.at(0, 0)
        } else {
            0
        }
    }

    /// What a cell counts for, so far from a square, a hexagon or a triangle that points down. For a triangle that
    /// points up, the matrix is upside down.
    ///
    /// The middle has the weight that leaves no hole in the shape, which makes counting cheaper. Whoever counts it
    /// corrects that to [`Self::own_weight`].
    pub fn at(self, x: i32, y: i32) -> i32 {
        let range = i32::from(self.range);
        let [across, down] = self.reach();
        let on_axis = x == 0 || y == 0;
        let on_diagonal = x.abs() == y.abs();
        let far = x.abs().max(y.abs());
        i32::from(match self.neighbourhood {
            _ if x.unsigned_abs() > across || y.unsigned_abs() > down => false,
            Neighbourhood::Gaussian => return (range + 1 - x.abs()) * (range + 1 - y.abs()),
            Neighbourhood::Custom(listed) | Neighbourhood::Weighted(listed) => {
                return listed.weights[((y + range) * (2 * range + 1) + x + range) as usize].into();
            }
            Neighbourhood::Square => true,
            Neighbourhood::Diamond => x.abs() + y.abs() <= range,
            Neighbourhood::Circle => x * x + y * y <= range * range + range,
            Neighbourhood::Euclidean => x * x + y * y <= range * range,
            Neighbourhood::Checkerboard => (x + y) % 2 != 0,
            Neighbourhood::AlignedCheckerboard => (x + y) % 2 == 0,
            Neighbourhood::Cross => on_axis,
            Neighbourhood::Saltire => on_diagonal,
            Neighbourhood::Star => on_axis || on_diagonal,
            Neighbourhood::Hash => x.abs() == 1 || y.abs() == 1,
            Neighbourhood::Hexagon => (x - y).abs() <= range,
            Neighbourhood::Asterisk => on_axis || x == y,
            Neighbourhood::Tripod => (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x >= 0),
            Neighbourhood::Triangular => x.abs() <= if y < 0 { 2 * range + 1 + y } else { 2 * range - y },
            Neighbourhood::Rings(rings) => rings & Rings::ring_of(x, y) != 0 || far == 0,
            Neighbourhood::Far { corners, edges } => {
                (on_diagonal && far == i32::from(corners)) || (on_axis && far == i32::from(edges))
            }
        })
    }

    /// The [neighbours](Self::neighbours) of a cell that may be a triangle that points up.
    pub fn seen_from(self, phase: Phase) -> impl Iterator<Item = (i32, i32, i32)> {
        let sign = if self.neighbourhood.tiling() == Tiling::Triangles && phase.points_up() { -1 } else { 1 };
        self.neighbours().map(move |(x, y, weight)| (x, sign * y, weight))
    }

    /// Whether it is known to be the same when it is flipped or turned so.
    pub(super) fn has_symmetry(self, orientation: Orientation) -> bool {
        let is_kept = |(x, y, weight): (i32, i32, i32)| {
            let [x, y] = orientation.apply([x, y]);
            self.at(x, y) == weight
        };
        let is_listed = matches!(self.neighbourhood, Neighbourhood::Custom(_) | Neighbourhood::Weighted(_));
        self.neighbourhood.tiling() == Tiling::Squares && (!is_listed || self.neighbours().all(is_kept))
    }

    /// The offset and the weight of each neighbour. The cell itself is left out.
    pub fn neighbours(self) -> impl Iterator<Item = (i32, i32, i32)> {
        let [across, down] = self.reach().map(|reach| reach as i32);
        let cells = (-down..=down).flat_map(move |y| (-across..=across).map(move |x| (x, y, self.at(x, y))));
        cells.filter(|&(x, y, weight)| weight != 0 && (x, y) != (0, 0))
    }
}
