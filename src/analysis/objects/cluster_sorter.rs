//! Sorts the clusters of a tile on the CPU, into the small quiet ones and the rest. It is the twin of `shaders/census`.

use std::array::from_fn;

use crate::engine::{CENSUS_MARGIN, CENSUS_REACH, CensusTile, CpuKernel, SQUARE_SIDE, Scratch, SmallCluster, Square};
use crate::life::{Cell, Rule, set_bits};

/// A small cluster is looked at in so many rows: its own eight, and two empty ones above and below.
const FLOOD_ROWS: usize = 12;
/// The rows and columns round the part of a square in which leaders are looked for. The outer two are spoilt by stepping,
/// and the rest hold a small cluster with the empty cells round it.
const BEFORE: [usize; 2] = [11, 4];
const AFTER: usize = 11;

pub(super) struct ClusterSorter {
    kernel: CpuKernel,
    scratch: Scratch,
    joins_corners: bool,
}

/// A square of a tile.
struct Patch {
    now: Square,
    envelope: Square,
    restless: Square,
}

enum Found {
    NoLeader,
    /// A small quiet cluster, with the bit at which it starts, and its cells as a byte for each row.
    Small {
        left: u32,
        shape: u64,
    },
    Leftover,
}

impl ClusterSorter {
    pub fn new(rule: Rule) -> Self {
        let kernel = CpuKernel::of(rule).expect("a rule that has a census has a circuit");
        Self { kernel, scratch: Scratch::default(), joins_corners: rule.joins_corners() }
    }

    /// Fills in the small clusters and the leftovers of a tile that has its cells.
    pub fn sort(&mut self, tile: &mut CensusTile) {
        let first = (CENSUS_MARGIN - CENSUS_REACH) as i32;
        let [right, bottom] = tile.size.map(|side| (CENSUS_MARGIN + side + CENSUS_REACH) as i32);
        let [across, down] = BEFORE.map(|before| SQUARE_SIDE - before - AFTER);
        for top in (first..bottom).step_by(down) {
            for left in (first..right).step_by(across) {
                let corner = [left - BEFORE[0] as i32, top - BEFORE[1] as i32];
                let Some(patch) = self.patch(tile, corner) else { continue };
                let searched = ((1 << across.min((right - left) as usize)) - 1) << BEFORE[0];
                for y in (BEFORE[1]..).take(down.min((bottom - top) as usize)) {
                    for x in set_bits((self.candidates(&patch.envelope, y) & searched).into()) {
                        let leader = Cell::live(x as i32, y as i32).shifted(corner);
                        match self.flood(&patch, x, y) {
                            Found::Small { left, shape } if tile.owns(leader) => {
                                tile.small.push(SmallCluster::new(
                                    leader,
                                    Cell { x: corner[0] + left as i32, ..leader },
                                    shape,
                                ));
                            }
                            Found::Leftover => tile.leftovers.push(leader),
                            Found::Small { .. } | Found::NoLeader => {}
                        }
                    }
                }
            }
        }
    }

    /// The square of a tile that has this corner, or `None` if it is empty.
    fn patch(&mut self, tile: &CensusTile, [x, y]: [i32; 2]) -> Option<Patch> {
        let now =
            Some(Square(from_fn(|row| tile.row(x, y + row as i32) as u64))).filter(|now| *now != Square::EMPTY)?;
        let mut stepped = [now];
        let [next, later] = [0, 1].map(|_| {
            self.kernel.advance(&mut stepped, 0..1, &mut self.scratch);
            stepped[0].0
        });
        let envelope = Square(from_fn(|y| now.0[y] | next[y] | later[y]));
        Some(Patch { now, envelope, restless: Square(from_fn(|y| now.0[y] ^ later[y])) })
    }

    /// The cells of a row of the envelope that have none near them earlier in reading order.
    fn candidates(&self, envelope: &Square, y: usize) -> u64 {
        let own = envelope.0[y];
        own & !(own << 1 | own << 2 | self.reach(envelope.0[y - 1], envelope.0[y - 2]))
    }

    /// The cells of a row that those up to one row away could affect, or those two rows away.
    fn reach(&self, near: u64, far: u64) -> u64 {
        let spread = |row: u64| row | row << 1 | row >> 1;
        spread(spread(near | if self.joins_corners { far } else { 0 }) | far)
    }

    /// Follows the cluster of a candidate, as far as a small one can go.
    fn flood(&self, patch: &Patch, x: u32, y: usize) -> Found {
        let columns = ((1 << 19) - 1) << (x - 9);
        let top = y - 2;
        // Row n is at n + 2, between rows that stay empty.
        let mut cluster = [0; FLOOD_ROWS + 4];
        cluster[4] = 1 << x;
        loop {
            let before = cluster;
            for row in 0..FLOOD_ROWS {
                let near = cluster[row + 1] | cluster[row + 2] | cluster[row + 3];
                let far = cluster[row] | cluster[row + 4];
                cluster[row + 2] = self.reach(near, far) & patch.envelope.0[top + row] & columns;
            }
            if cluster[2] | cluster[3] | (cluster[4] & ((1 << x) - 1)) != 0 {
                return Found::NoLeader;
            } else if cluster == before {
                break;
            }
        }
        let own = |square: &Square| -> [u64; 8] { from_fn(|row| cluster[4 + row] & square.0[y + row]) };
        let used = cluster.iter().fold(0, |used, row| used | row);
        let left = used.trailing_zeros();
        if own(&patch.restless) != [0; 8] || (used >> left >> 8) | cluster[FLOOD_ROWS] | cluster[FLOOD_ROWS + 1] != 0 {
            return Found::Leftover;
        }
        Found::Small { left, shape: u64::from_le_bytes(own(&patch.now).map(|row| (row >> left) as u8)) }
    }
}
