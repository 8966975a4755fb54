//! The two textures that hold a grid, and how its rows and planes are laid out in them.

use std::sync::Arc;

use anyhow::{Result, ensure};
use wgpu::TextureUsages;

use super::extent::Extent;
use crate::engine::messages::TooLarge;
use crate::gpu::{Gpu, Reservation, shader_struct};
use crate::life::{Edges, Grid, GridSize, MAX_SIDE, Rule};

/// The cells in a texel.
pub(super) const TEXEL: u32 = 128;
const TEXEL_BYTES: u64 = 16;
/// Across twisted joins at the top and the bottom, the seam holds as many rows each way as the deepest pass reads.
pub(super) const OUTER_ROWS: u32 = 32;
/// With this many layers to a plane, the unused rows of the last are under 3% of the whole.
const PREFERRED_LAYERS: u32 = 64;

shader_struct! {
    /// See `shaders/cells.wgsl`.
    pub(crate) struct Layout {
        width: u32,
        height: u32,
        columns: u32,
        layer_bits: u32,
        plane_layers: u32,
        planes: u32,
        states: u32,
        wraps: u32,
        soup_states: u32,
        counts_odd: u32,
        is_twisted: u32,
    }
}

impl Layout {
    fn new(limits: &wgpu::Limits, grid: Grid, rule: Rule) -> Result<Self> {
        let width = grid.size.width();
        let height = grid.size.height();
        let planes = rule.bit_planes();
        let side = limits.max_texture_dimension_2d;
        let layers = limits.max_texture_array_layers / planes;
        let layer_bits = height.div_ceil(layers.min(PREFERRED_LAYERS)).next_power_of_two().min(side).ilog2();
        let columns = width.div_ceil(TEXEL);
        let plane_layers = height.div_ceil(1 << layer_bits);
        ensure!(columns <= side, "its textures hold rows of at most {} cells", side * TEXEL);
        ensure!(plane_layers <= layers, "its textures hold at most {} rows", layers << layer_bits);
        Ok(Self {
            width,
            height,
            columns,
            layer_bits,
            plane_layers,
            planes,
            states: rule.states().into(),
            wraps: (grid.edges.plain() == Edges::Wrap).into(),
            soup_states: rule.soup_states(),
            counts_odd: rule.has_marks().into(),
            is_twisted: grid.edges.is_twisted().into(),
        })
    }

    pub(super) fn texture_size(self) -> [u32; 3] {
        let rows = 1 << self.layer_bits;
        let layers = self.plane_layers * self.planes;
        // wgpu's GL backend takes one layer for a plain texture, and six square ones for a cube.
        let is_mistaken = layers == 1 || (self.columns == rows && layers.is_multiple_of(6));
        [self.columns, rows, layers + u32::from(is_mistaken)]
    }

    pub(super) fn texture_bytes(self) -> u64 {
        self.texture_size().map(u64::from).iter().product::<u64>() * TEXEL_BYTES
    }

    /// The buffer that `shaders/step/seam.wgsl` writes.
    fn seam(self, gpu: &Gpu, edges: Edges) -> Result<wgpu::Buffer> {
        let has_sides = edges.twists()[1] || (self.wraps == 1 && !self.width.is_multiple_of(TEXEL));
        let texels =
            outer_rows(edges) * self.columns + if has_sides { 2 * (self.height + outer_rows(edges)) } else { 0 };
        gpu.attempt(|| gpu.storage_buffer("seam", TEXEL_BYTES * u64::from(texels.max(1) * self.planes)))
    }

    /// The cells of one plane, with the unused ends of the rows: a measure of work.
    pub(super) fn padded_cells(self) -> u64 {
        u64::from(self.columns * TEXEL) * u64::from(self.height)
    }

    pub(super) fn texture(self, gpu: &Gpu, label: &str) -> wgpu::Texture {
        let usage = TextureUsages::TEXTURE_BINDING
            | TextureUsages::STORAGE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        gpu.texture(label, self.texture_size(), wgpu::TextureFormat::Rgba32Uint, usage)
    }
}

pub(super) fn outer_rows(edges: Edges) -> u32 {
    if edges.twists()[0] { OUTER_ROWS } else { 0 }
}

/// The GPU memory that the cells of a grid take, near enough to show.
pub(crate) fn memory_needed(size: GridSize, rule: Rule) -> u64 {
    2 * TEXEL_BYTES * u64::from(size.width().div_ceil(TEXEL) * rule.bit_planes()) * u64::from(size.height())
}

/// The side of the largest torus whose cells take at most so many bytes, by the device's limits alone.
pub(crate) fn largest_side_within(gpu: &Gpu, rule: Rule, bytes: u64) -> Option<u32> {
    largest_side_that(MAX_SIDE, |size| {
        memory_needed(size, rule) <= bytes && Layout::new(&gpu.limits, Grid::torus(size), rule).is_ok()
    })
}

/// The side of the largest torus, up to some side, that the driver will allocate just now.
pub(crate) fn largest_side_granted(gpu: &Gpu, rule: Rule, most: u32) -> Option<u32> {
    largest_side_that(most, |size| CellTextures::allocate(gpu, Grid::torus(size), rule).is_ok())
}

/// The largest side up to `most` that fits, in steps of 1024.
fn largest_side_that(most: u32, fits: impl Fn(GridSize) -> bool) -> Option<u32> {
    let sides: Vec<u32> = (1024..=most).step_by(1024).collect();
    let fits = |&side: &u32| GridSize::new(side.into(), side.into()).is_ok_and(&fits);
    sides[..sides.partition_point(fits)].last().copied()
}

/// Handles to the textures; a clone shares them.
#[derive(Clone)]
pub(crate) struct CellTextures {
    extent: Extent,
    layout: Layout,
    uniform: wgpu::Buffer,
    /// The present generation, and then the texture that the next pass writes.
    views: [wgpu::TextureView; 2],
    seam: wgpu::Buffer,
    reservation: Arc<Reservation>,
}

impl CellTextures {
    /// New textures, in which every cell is dead.
    pub(super) fn new(gpu: &Gpu, grid: Grid, rule: Rule) -> Result<Self> {
        Self::allocate(gpu, grid, rule).map_err(|cause| {
            let size = grid.size;
            let adapter = gpu.info.name.clone();
            let largest_side = Self::largest_side(gpu, grid, rule);
            TooLarge { size, bytes: memory_needed(size, rule), adapter, cause: cause.to_string(), largest_side }.into()
        })
    }

    fn allocate(gpu: &Gpu, grid: Grid, rule: Rule) -> Result<Self> {
        let layout = Layout::new(&gpu.limits, grid, rule)?;
        let reservation = Arc::new(gpu.memory.reserve(2 * layout.texture_bytes())?);
        let descriptor =
            wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
        let view = || gpu.attempt(|| layout.texture(gpu, "cells").create_view(&descriptor));
        let seam = layout.seam(gpu, grid.edges)?;
        let extent = grid.into();
        let views = [view()?, view()?];
        Ok(Self { extent, layout, views, uniform: gpu.uniform(&layout), seam, reservation })
    }

    /// The side of the largest square that fits, in steps of 1024, among those with fewer cells than `grid`.
    /// Only trying tells, since drivers also cap single allocations. A texture that is never used costs no time.
    fn largest_side(gpu: &Gpu, grid: Grid, rule: Rule) -> Option<u32> {
        largest_side_that(grid.size.cells().isqrt() as u32, |size| {
            Self::allocate(gpu, Grid { size, ..grid }, rule).is_ok()
        })
    }

    /// These very textures if they suit `extent` and `rule`, and new ones otherwise.
    pub(super) fn or_new(&self, gpu: &Gpu, extent: Extent, rule: Rule) -> Result<Self> {
        let grid = extent.grid;
        if grid.size != self.grid().size || rule.bit_planes() != self.layout.planes {
            return Ok(Self { extent, ..Self::new(gpu, grid, rule)? });
        }
        let layout = Layout::new(&gpu.limits, grid, rule)?;
        let seam = layout.seam(gpu, grid.edges)?;
        Ok(Self {
            extent,
            layout,
            views: self.views.clone(),
            uniform: gpu.uniform(&layout),
            seam,
            reservation: self.reservation.clone(),
        })
    }

    pub fn grid(&self) -> Grid {
        self.extent.grid
    }

    pub(super) fn extent(&self) -> Extent {
        self.extent
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn uniform(&self) -> &wgpu::Buffer {
        &self.uniform
    }

    pub fn current(&self) -> &wgpu::TextureView {
        &self.views[0]
    }

    pub fn other(&self) -> &wgpu::TextureView {
        &self.views[1]
    }

    pub(super) fn seam(&self) -> &wgpu::Buffer {
        &self.seam
    }

    pub(super) fn swap(&mut self) {
        self.views.swap(0, 1);
    }

    pub(super) fn swapped(&self) -> Self {
        let mut cells = self.clone();
        cells.swap();
        cells
    }
}
