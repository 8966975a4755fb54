//! One pass over some tiles: each is stepped from the present layer into the other one.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};

use super::cell_by_cell::{CellByCell, Window};
use super::kernel::{CpuKernel, SQUARE_SIDE, Scratch, Square, SquareBatch, any_lane};
use super::seams::visit_seen;
use super::store::{Layer, Tile, TileId, TileIndex};
use super::tile::{MARGIN, OWN_COLUMNS, Overlap, Place, Plane, SIDE, Sides};
use crate::engine::messages::WorldInfo;
use crate::life::{Edges, Generation, Grid, Piece, Point, Rect};

/// How the tiles of a rule are stepped.
#[derive(Clone)]
pub(super) enum TileMethod {
    Sliced(CpuKernel),
    CellByCell(Arc<CellByCell>),
}

impl TileMethod {
    pub fn of(WorldInfo { grid, rule, .. }: WorldInfo) -> Self {
        // The side of a tile and its margin are even, so all tiles and their squares start in the same phase.
        let corner = grid.phase_at(Place::default().rect().corner(), 0);
        let cell_by_cell = || Self::CellByCell(Arc::new(CellByCell::new(rule, corner)));
        CpuKernel::placed(rule, corner).map_or_else(cell_by_cell, Self::Sliced)
    }

    /// The most generations that a pass can take. In a pass of several, a margin is stepped as the cells that it shows are.
    pub fn greatest_depth(&self, WorldInfo { grid, rule, .. }: WorldInfo) -> u64 {
        let steps_margins = matches!(self, Self::Sliced(_)) && !grid.edges.is_twisted() && grid.keeps_period_of(rule);
        if steps_margins { MARGIN as u64 / u64::from(rule.range()) } else { 1 }
    }

    /// About how long a tile's pass takes, where 1 is Life's.
    pub fn cost(&self) -> usize {
        match self {
            Self::Sliced(kernel) => kernel.logic().cost(),
            Self::CellByCell(stepper) => stepper.cost(),
        }
    }
}

/// What a thread needs while it steps tiles.
#[derive(Clone, Default)]
pub(super) struct StepBuffers {
    squares: Vec<Square>,
    scratch: Scratch,
}

pub(super) struct Pass<'a> {
    pub method: &'a TileMethod,
    pub grid: Grid,
    pub index: &'a TileIndex,
    pub present: &'a Layer,
    pub generations: Range<Generation>,
}

/// Some tiles in the order of their numbers, with the part of the other layer that holds them all.
pub(super) struct Batch<'a> {
    pub tiles: &'a [TileId],
    /// For each tile, which of the nine round it lie near a cell that the pass changes in the other layer.
    pub changes: &'a mut [Sides],
    pub planes: &'a mut [Plane],
    /// The tile that `planes` starts with.
    pub first: TileId,
}

impl Batch<'_> {
    /// Splits off the first tiles, which must be fewer than all.
    pub fn split(self, tiles: usize, bits: usize) -> (Self, Self) {
        let (earlier, later) = self.tiles.split_at(tiles);
        let changes = self.changes.split_at_mut(tiles);
        let planes = self.planes.split_at_mut((later[0] - self.first) as usize * bits);
        (
            Self { tiles: earlier, changes: changes.0, planes: planes.0, first: self.first },
            Self { tiles: later, changes: changes.1, planes: planes.1, first: later[0] },
        )
    }
}

impl Pass<'_> {
    pub fn step(&self, batch: Batch, buffers: &mut StepBuffers) {
        match self.method {
            TileMethod::Sliced(kernel) => {
                dispatch!(kernel.instructions, simd => self.step_sliced(simd, kernel, batch, buffers));
            }
            TileMethod::CellByCell(stepper) => self.step_cell_by_cell(stepper, batch),
        }
    }

    #[inline(always)]
    fn step_sliced<S: Simd>(
        &self,
        simd: S,
        kernel: &CpuKernel,
        batch: Batch,
        StepBuffers { squares, scratch }: &mut StepBuffers,
    ) {
        let bits = self.present.bits;
        let has_dead_edges = self.grid.edges.plain() == Edges::Dead;
        let tile_of = |id: &TileId| &self.index.tiles[*id as usize];
        let mut batched = if batch.tiles.len() >= SquareBatch::<S>::SQUARES { kernel.batched(simd) } else { None };
        let group = if batched.is_some() { SquareBatch::<S>::SQUARES } else { 1 };
        squares.resize(squares.len().max(group * bits), Square::EMPTY);
        for (ids, changes) in batch.tiles.chunks(group).zip(batch.changes.chunks_mut(group)) {
            for (id, squares) in ids.iter().zip(squares.chunks_exact_mut(bits)) {
                self.gather(simd, tile_of(id), squares);
            }
            // Cells beyond a dead edge are cleared after every generation, and those beyond a join at the end.
            let is_at_a_dead_edge = has_dead_edges && ids.iter().any(|id| tile_of(id).is_at_an_edge);
            let Range { mut start, end } = self.generations;
            while start < end {
                let stop = if is_at_a_dead_edge { start + 1 } else { end };
                let are_batched = batched.is_some() && !is_at_a_dead_edge;
                if are_batched && let Some(batched) = &mut batched {
                    batched.advance(simd, bytemuck::cast_slice_mut(squares), stop - start);
                }
                for (id, squares) in ids.iter().zip(squares.chunks_exact_mut(bits)) {
                    if !are_batched {
                        kernel.advance_with(simd, squares, start..stop, scratch);
                    }
                    if tile_of(id).is_at_an_edge {
                        clear_outside(self.grid.room(), tile_of(id).place, squares);
                    }
                }
                start = stop;
            }
            for ((id, change), squares) in ids.iter().zip(changes).zip(squares.chunks_exact(bits)) {
                *change = keep(simd, squares, &mut batch.planes[(id - batch.first) as usize * bits..][..bits]);
            }
        }
    }

    /// Fills the squares with a tile and its margin.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, tile: &Tile, squares: &mut [Square]) {
        if tile.is_at_an_edge {
            return self.gather_at_an_edge(tile, squares);
        }
        let Layer { bits, planes, .. } = self.present;
        let last = SIDE / 8 - 1;
        for (bit, square) in squares.iter_mut().enumerate() {
            let mut nine = [&planes[0]; 9];
            for (plane, &id) in nine.iter_mut().zip(&tile.neighbours) {
                *plane = &planes[id as usize * bits + bit];
            }
            for (index, eight_rows) in square.0.as_chunks_mut().0.iter_mut().enumerate() {
                let (first, index) = match index {
                    0 => (0, last),
                    _ if index <= last + 1 => (3, index - 1),
                    _ => (6, 0),
                };
                let west = eight_rows_of(simd, &nine[first].0, index) >> SIDE as u32;
                let east = eight_rows_of(simd, &nine[first + 2].0, index) << SIDE as u32;
                (west | eight_rows_of(simd, &nine[first + 1].0, index) | east).store_array(eight_rows);
            }
        }
    }

    #[inline(always)]
    fn gather_at_an_edge(&self, tile: &Tile, squares: &mut [Square]) {
        squares.fill(Square::EMPTY);
        self.visit_cells(
            tile,
            MARGIN,
            #[inline(always)]
            |planes, overlap, first| {
                let skipped = overlap.columns.trailing_zeros();
                let rows = overlap.rows;
                for (square, plane) in squares.iter_mut().zip(planes) {
                    for (row, cells) in square.0[first.y as usize..].iter_mut().zip(&plane.0[rows.clone()]) {
                        *row |= (cells & overlap.columns) >> skipped << first.x;
                    }
                }
            },
        );
    }

    /// Visits the parts of tiles that are seen in a tile and a margin, each with the place of its first cell in that.
    #[inline(always)]
    fn visit_cells(&self, tile: &Tile, margin: usize, mut visit: impl FnMut(&[Plane], Overlap, Point)) {
        let within = tile.place.rect().padded(margin as i64);
        visit_seen(
            self.grid,
            within,
            #[inline(always)]
            |Piece { rect, source }| {
                for place in Place::all_in(rect) {
                    let Some(id) = self.index.find_from(tile, place) else { continue };
                    let x = (place.rect().x - rect.x).max(0);
                    let y = (place.rect().y - rect.y).max(0);
                    visit(self.present.cells(id), place.overlap(rect), source.offset(x - within.x, y - within.y));
                }
            },
        );
    }

    fn step_cell_by_cell(&self, stepper: &CellByCell, batch: Batch) {
        let bits = self.present.bits;
        for (&id, change) in batch.tiles.iter().zip(batch.changes) {
            let tile = &self.index.tiles[id as usize];
            let mut window = Window::new(stepper.range());
            self.visit_cells(tile, stepper.range(), |planes, part, first| window.add(planes, part, first));
            let next = stepper.step(&window, tile.place.overlap(self.grid.room()), self.generations.start);
            let mut differences = Plane::EMPTY;
            for (plane, next) in batch.planes[(id - batch.first) as usize * bits..].iter_mut().zip(next) {
                for row in 0..SIDE {
                    differences.0[row] |= plane.0[row] ^ next.0[row];
                }
                *plane = next;
            }
            *change = Sides::near(&differences);
        }
    }
}

#[inline(always)]
fn eight_rows_of<S: Simd>(simd: S, rows: &[u64], index: usize) -> u64x8<S> {
    u64x8::load_array_ref(simd, &rows.as_chunks().0[index])
}

#[inline(always)]
fn clear_outside(room: Rect, place: Place, squares: &mut [Square]) {
    let square = place.rect().padded(MARGIN as i64);
    let [[left, right], [top, bottom]] = [0, 1]
        .map(|axis| room.along(axis).map(|at| (at - square.along(axis)[0]).clamp(0, SQUARE_SIDE as i64) as usize));
    let columns = u64::MAX >> (SQUARE_SIDE - (right - left)) << left;
    for square in squares {
        for (y, row) in square.0.iter_mut().enumerate() {
            *row &= if (top..bottom).contains(&y) { columns } else { 0 };
        }
    }
}

/// Copies the middle of the squares over a tile's planes, and says where that changed them.
#[inline(always)]
fn keep<S: Simd>(simd: S, squares: &[Square], planes: &mut [Plane]) -> Sides {
    let mut differences = [u64x8::splat(simd, 0); 3];
    for (square, plane) in squares.iter().zip(planes) {
        for (index, eight_rows) in plane.0.as_chunks_mut().0.iter_mut().enumerate() {
            let next = eight_rows_of(simd, &square.0, index + 1) & OWN_COLUMNS;
            let band = usize::from(index > 0) + usize::from(index == SIDE / 8 - 1);
            differences[band] |= next ^ u64x8::load_array_ref(simd, eight_rows);
            next.store_array(eight_rows);
        }
    }
    let [top, middle, bottom] = differences;
    Sides::of_columns([any_lane(top), any_lane(top | middle | bottom), any_lane(bottom)])
}
