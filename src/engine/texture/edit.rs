//! Every change to the cells but stepping. Each is written into the other texture first, so a
//! new world that fails or is cancelled leaves the old one whole.

use anyhow::Result;

use super::cells::TEXEL;
use super::pacer::Work;
use super::step::GROUP;
use super::{CellTextures, TextureEngine};
use crate::gpu::{CELLS_WGSL, ShaderSource, Slot, folded, shader, shader_struct};
use crate::life::{Generation, Grid, Pattern, Piece, Point, Rect, Rule, Soup, Span};
use crate::support::{UNWATCHED, Watch};

/// The most texels that go to or from the host at once, which is 4 MiB.
pub(super) const TRANSFER_TEXELS: u32 = 1 << 18;

shader_struct! {
    pub(super) struct Edit {
        corner: [u32; 2],
        size: [u32; 2],
        source: [u32; 2],
        keys: [u32; 2],
        threshold: u32,
        keeps: u32,
        live_only: u32,
        erases: u32,
    }
}

impl Edit {
    fn of(grid: Grid, rect: Rect) -> Self {
        Self { corner: grid.index(rect.corner()), size: [rect.width, rect.height], ..Self::default() }
    }

    fn filling(self, corner: Point, soup: Soup) -> Self {
        Self {
            source: [corner.x as u32, corner.y as u32],
            keys: soup.keys(),
            threshold: soup.density.threshold(),
            ..self
        }
    }

    fn columns(self) -> u32 {
        (self.corner[0] + self.size[0]).div_ceil(TEXEL) - self.corner[0] / TEXEL
    }

    fn band(mut self, first_row: u32, rows: u32) -> Self {
        self.corner[1] += first_row;
        self.source[1] = self.source[1].wrapping_add(first_row);
        self.size[1] = rows;
        self
    }
}

pub(super) fn source(entry: &'static str) -> ShaderSource {
    let slots = &[Slot::Uniform, Slot::WordArray, Slot::Uniform, Slot::Uniform, Slot::WordArrayOut, Slot::Buffer];
    ShaderSource { text: [CELLS_WGSL, shader!("edit.wgsl")].concat(), entry, slots }
}

/// What a new world starts with.
pub(crate) enum Contents<'a> {
    Soup(Soup),
    /// Patterns, each with the place of its origin. They lie inside the grid and share no row.
    Patterns(&'a mut dyn Iterator<Item = Result<(std::sync::Arc<Pattern>, Point)>>),
}

impl TextureEngine {
    /// Replaces the whole world.
    pub fn reset(
        &mut self,
        grid: Grid,
        rule: Rule,
        generation: Generation,
        contents: Contents,
        watch: Watch,
    ) -> Result<()> {
        let cells = self.cells.or_new(&self.gpu, grid, rule)?;
        let fill = |soup| Edit::of(grid, grid.rect()).filling(grid.rect().corner(), soup);
        let mut awake_cells = 0;
        match contents {
            Contents::Soup(soup) => {
                self.write("fill", &cells, &cells, fill(soup), None, watch)?;
                awake_cells = (grid.size.cells() as f64 * soup.density.fraction()) as u64;
            }
            Contents::Patterns(patterns) => {
                self.write("fill", &cells, &cells, fill(Soup::EMPTY), None, watch)?;
                for placed in patterns {
                    let (pattern, at) = placed?;
                    self.write_pattern(&cells, &pattern, at, Edit::default(), watch)?;
                    awake_cells += pattern.population();
                }
            }
        }
        self.adopt(cells.swapped(), rule, generation);
        self.stepper.expect_sparse(awake_cells < grid.size.cells() / 200);
        Ok(())
    }

    /// Moves the cells to another grid or rule, at the same coordinates. Those outside the grid are
    /// lost, and so are dying cells if the number of states changes.
    pub fn convert(&mut self, grid: Grid, rule: Rule) -> Result<()> {
        let old = self.cells.clone();
        let mut cells = old.or_new(&self.gpu, grid, rule)?;
        let live_only = rule.states() != self.rule.states();
        if live_only || grid.size != old.grid().size {
            let shared = grid.rect().intersection(old.grid().rect()).expect("every grid holds the origin");
            let edit = Edit {
                source: old.grid().index(shared.corner()),
                live_only: live_only.into(),
                ..Edit::of(grid, shared)
            };
            self.write("copy", &old, &cells, edit, None, UNWATCHED)?;
            cells.swap();
        }
        self.adopt(cells, rule, self.generation);
        Ok(())
    }

    /// Replaces the cells of a rectangle with those that a soup has there.
    pub fn fill(&mut self, rect: Rect, soup: Soup) -> Result<()> {
        let cells = self.cells.clone();
        for Piece { rect, .. } in cells.grid().pieces(rect) {
            let edit = Edit { keeps: 1, ..Edit::of(cells.grid(), rect) }.filling(rect.corner(), soup);
            self.write("fill", &cells, &cells, edit, None, UNWATCHED)?;
            self.copy_back(edit)?;
        }
        self.publish_edit();
        Ok(())
    }

    /// Sets, or clears, the cells where a pattern has any, with its origin at `at`.
    pub fn stamp(&mut self, pattern: &Pattern, at: Point, erases: bool) -> Result<()> {
        let manner = Edit { keeps: 1, erases: erases.into(), ..Edit::default() };
        self.write_pattern(&self.cells.clone(), pattern, at, manner, UNWATCHED)?;
        self.publish_edit();
        Ok(())
    }

    pub(super) fn adopt(&mut self, cells: CellTextures, rule: Rule, generation: Generation) {
        if rule != self.rule {
            self.pacer.forget_stepping();
        }
        (self.cells, self.rule, self.generation) = (cells, rule, generation);
        self.publish_edit();
    }

    /// Uploads a pattern in bands of rows, passing over the rows that have no cells.
    fn write_pattern(
        &mut self,
        cells: &CellTextures,
        pattern: &Pattern,
        at: Point,
        manner: Edit,
        watch: Watch,
    ) -> Result<()> {
        let Some(bounds) = pattern.bounds() else { return Ok(()) };
        let planes = cells.layout().planes;
        for piece in cells.grid().pieces(bounds.shifted(at)) {
            let whole = Edit { keeps: manner.keeps, erases: manner.erases, ..Edit::of(cells.grid(), piece.rect) };
            let part = Rect::new(piece.source.offset(-at.x, -at.y), piece.rect.width, piece.rect.height);
            let mut spans = pattern.spans().filter_map(|span| within(span, part)).peekable();
            let row_words = (whole.columns() * planes * 4) as usize;
            let band_rows = (TRANSFER_TEXELS / (whole.columns() * planes)).max(1);
            while let Some(top) = spans.peek().map(|span| span.y) {
                watch(f64::from(top) / f64::from(part.height))?;
                let mut words = Vec::new();
                while let Some(span) = spans.next_if(|span| span.y - top < band_rows) {
                    let row = (span.y - top) as usize * row_words;
                    words.resize(row + row_words, 0);
                    mark(&mut words[row..], planes, Span { x: span.x + whole.corner[0] % TEXEL, ..span });
                }
                let edit = whole.band(top, (words.len() / row_words) as u32);
                self.write("stamp", cells, cells, edit, Some(&words), UNWATCHED)?;
                if edit.keeps == 1 {
                    self.copy_back(edit)?;
                }
            }
        }
        Ok(())
    }

    /// A texture cannot be read and written at once, so an edit in place takes a round trip.
    fn copy_back(&mut self, edit: Edit) -> Result<()> {
        let corner = [edit.corner[0] / TEXEL * TEXEL, edit.corner[1]];
        let width = (edit.columns() * TEXEL).min(self.cells.layout().width - corner[0]);
        let whole_texels = Edit { corner, source: corner, size: [width, edit.size[1]], ..Edit::default() };
        let swapped = self.cells.swapped();
        self.write("copy", &swapped, &swapped, whole_texels, None, UNWATCHED)
    }

    /// Runs an entry point of `shaders/edit.wgsl` from the current texture of `from` to the other one of `to`.
    fn write(
        &mut self,
        entry: &'static str,
        from: &CellTextures,
        to: &CellTextures,
        edit: Edit,
        marks: Option<&[u32]>,
        watch: Watch,
    ) -> Result<()> {
        let program = self.program(entry, source)?;
        let gpu = &self.gpu;
        let row_words = (edit.columns() * to.layout().planes * 4) as usize;
        let work = Work::Shader(if entry == "fill" && edit.threshold == 0 { "clear" } else { entry });
        self.pacer.in_bands(work, edit.size[1], u64::from(edit.columns() * TEXEL), watch, |encoder, rows| {
            let words = marks
                .map_or(&[0; 4][..], |words| &words[rows.start as usize * row_words..rows.end as usize * row_words]);
            let marks = gpu.storage_buffer(size_of_val(words) as u64);
            gpu.queue.write_buffer(&marks, 0, bytemuck::cast_slice(words));
            let band = edit.band(rows.start, rows.len() as u32);
            let bound = program
                .bind(gpu, &[from.uniform(), from.current(), &gpu.uniform(&band), to.uniform(), to.other(), &marks]);
            bound.run(encoder, folded(band.columns() * band.size[1], GROUP));
        })
    }
}

/// The part of a span inside a rectangle of its pattern, counted from that rectangle's corner.
fn within(span: Span, rect: Rect) -> Option<Span> {
    let (left, y) = (rect.x as u32, span.y.wrapping_sub(rect.y as u32));
    let (start, end) = (span.x.max(left), span.end().min(left + rect.width));
    (start < end && y < rect.height).then(|| Span { x: start - left, y, length: end - start, ..span })
}

/// Sets a span's bits in a row that has four words for each plane of each texel.
fn mark(row: &mut [u32], planes: u32, span: Span) {
    for word in span.x / 32..span.end().div_ceil(32) {
        let (start, end) = (span.x.saturating_sub(word * 32), (span.end() - word * 32).min(32));
        let bits = (u32::MAX >> (32 - (end - start))) << start;
        for plane in (0..planes).filter(|plane| (span.state >> plane) & 1 == 1) {
            row[((word / 4 * planes + plane) * 4 + word % 4) as usize] |= bits;
        }
    }
}
