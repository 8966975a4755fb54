//! Writes rectangles of cells. A shader cannot write the texture that it reads, so all of it goes
//! into the other texture first.

use anyhow::Result;

use super::cells::{CellTextures, TEXEL};
use super::dispatcher::{Dispatcher, TRANSFER_TEXELS, Work};
use super::shaders::Shader;
use super::shaping::shaping_buffers;
use crate::gpu::{GROUP, Gpu, Program, Resource, folded, shader_struct};
use crate::life::{Conversion, Pattern, Piece, Point, Rect, ShapedSoup, Soup, Span};
use crate::support::Watch;

shader_struct! {
    /// See `shaders/edit/region.wgsl`.
    pub(super) struct Region {
        corner: [u32; 2],
        size: [u32; 2],
        first_row: u32,
        rows: u32,
        keeps_rest: u32,
        padding: u32,
    }
}

shader_struct! {
    pub(super) struct FillParameters {
        origin: [u32; 2],
        keys: [u32; 2],
        threshold: u32,
        padding: u32,
    }
}

shader_struct! {
    pub(super) struct StampParameters {
        erases: u32,
    }
}

shader_struct! {
    pub(super) struct CopyParameters {
        source: [u32; 2],
        planes: u32,
        states: u32,
    }
}

impl Region {
    fn new(cells: &CellTextures, rect: Rect, keeps_rest: bool) -> Self {
        let corner = cells.extent().index(rect.corner());
        let size = rect.small_sides();
        Self { corner, size, keeps_rest: keeps_rest.into(), ..Self::default() }
    }

    fn columns(self) -> u32 {
        (self.corner[0] + self.size[0]).div_ceil(TEXEL) - self.corner[0] / TEXEL
    }

    /// The region widened to the ends of its texels, with nothing kept of them.
    fn whole_texels(self, grid_width: u32) -> Self {
        let left = self.corner[0] / TEXEL * TEXEL;
        let width = (self.columns() * TEXEL).min(grid_width - left);
        Self { corner: [left, self.corner[1]], size: [width, self.size[1]], keeps_rest: 0, ..self }
    }

    /// Runs an edit shader from the current texture of `from` to the other one of `to`.
    fn encode(
        self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        program: &Program,
        [from, to]: [&CellTextures; 2],
        arguments: &[&dyn Resource],
    ) {
        let region = gpu.uniform(&self);
        let shared: &[&dyn Resource] = &[from.uniform(), from.current(), &region, to.uniform(), to.other()];
        program.bind(gpu, &[shared, arguments].concat()).dispatch(pass, folded(self.columns() * self.rows, GROUP));
    }
}

/// Where the result of a write ends up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// In the other texture, with the rest of each texel dead. The present cells stay whole.
    Other,
    /// In the present cells.
    Current,
}

pub(super) struct Writer<'a> {
    pub dispatcher: &'a mut Dispatcher,
    pub cells: &'a CellTextures,
    pub target: Target,
    pub watch: Watch<'a>,
}

impl Writer<'_> {
    /// Gives a rectangle the cells that a soup has there.
    pub fn fill(&mut self, rect: Rect, soup: Soup) -> Result<()> {
        let threshold = soup.density.threshold();
        let work = if threshold == 0 { Work::Clear } else { Work::Shader(Shader::Fill) };
        for Piece { rect, .. } in self.cells.extent().pieces(rect) {
            let filling =
                FillParameters { origin: [rect.x as u32, rect.y as u32], keys: soup.keys(), threshold, padding: 0 };
            let filling = self.dispatcher.gpu.uniform(&filling);
            self.write(Shader::Fill, work, self.cells, self.region(rect), &[&filling], self.watch)?;
        }
        Ok(())
    }

    /// Gives the whole grid a soup, in the other texture.
    pub fn seed(&mut self, shaped: &ShapedSoup) -> Result<()> {
        if shaped.shape.is_plain() {
            return self.fill(shaped.grid, shaped.soup);
        } else if shaped.filled != shaped.grid {
            self.fill(shaped.grid, Soup::EMPTY)?;
        }
        let [shaping, picture] = shaping_buffers(&self.dispatcher.gpu, shaped);
        let work = Work::Shader(Shader::Shaped);
        let region = self.region(shaped.filled);
        self.write(Shader::Shaped, work, self.cells, region, &[&shaping, &picture], self.watch)
    }

    /// Sets, or clears, the cells where a pattern has any. It is uploaded in bands of rows, passing
    /// over the rows that have no cells.
    pub fn stamp(&mut self, pattern: &Pattern, at: Point, erases: bool) -> Result<()> {
        let Some(bounds) = pattern.bounds() else { return Ok(()) };
        let gpu = self.dispatcher.gpu.clone();
        let planes = self.cells.layout().planes;
        let watch = self.watch;
        let stamping = gpu.uniform(&StampParameters { erases: erases.into() });
        for piece in self.cells.extent().pieces(bounds.shifted(at)) {
            let whole = self.region(piece.rect);
            let part = Rect::new(piece.source.offset(-at.x, -at.y), piece.rect.width, piece.rect.height);
            let mut spans = pattern.spans().filter_map(|span| within(span, part)).peekable();
            let row_words = (whole.columns() * planes * 4) as usize;
            let band_rows = (TRANSFER_TEXELS / (whole.columns() * planes)).max(1);
            while let Some(top) = spans.peek().map(|span| span.y) {
                let mut words: Vec<u32> = Vec::new();
                while let Some(span) = spans.next_if(|span| span.y - top < band_rows) {
                    let row = (span.y - top) as usize * row_words;
                    words.resize(row + row_words, 0);
                    mark(&mut words[row..], planes, Span { x: span.x + whole.corner[0] % TEXEL, ..span });
                }
                let marks = gpu.storage_buffer("marks", size_of_val(&words[..]) as u64);
                gpu.queue.write_buffer(&marks, 0, bytemuck::cast_slice(&words));
                let band = Rect::new(piece.rect.corner().offset(0, top), part.width, (words.len() / row_words) as u32);
                let watch: Watch = &|_| watch(f64::from(top) / part.height as f64);
                let work = Work::Shader(Shader::Stamp);
                self.write(Shader::Stamp, work, self.cells, self.region(band), &[&stamping, &marks], watch)?;
            }
        }
        Ok(())
    }

    /// Copies the cells of another grid that lie within this one, at the same coordinates.
    pub fn copy(&mut self, from: &CellTextures, conversion: Conversion) -> Result<()> {
        let whole = self.cells.extent().rect();
        let shared = whole.intersection(from.extent().rect());
        // Textures that are used again, at another place, still hold older cells.
        if shared != Some(whole) && self.cells.current() == from.current() {
            self.fill(whole, Soup::EMPTY)?;
        }
        let Some(shared) = shared else { return Ok(()) };
        let planes = from.layout().planes;
        let (planes, states) = match conversion {
            Conversion::Odd => (1, 0),
            Conversion::Live if planes > 1 => (planes, 2),
            Conversion::Below(states) if states < 1 << planes => (planes, states.into()),
            _ => (planes, 0),
        };
        let copying = CopyParameters { source: from.extent().index(shared.corner()), planes, states };
        let copying = self.dispatcher.gpu.uniform(&copying);
        self.write(Shader::Copy, Work::Shader(Shader::Copy), from, self.region(shared), &[&copying], self.watch)
    }

    fn region(&self, rect: Rect) -> Region {
        Region::new(self.cells, rect, self.target == Target::Current)
    }

    fn write(
        &mut self,
        shader: Shader,
        work: Work,
        from: &CellTextures,
        region: Region,
        arguments: &[&dyn Resource],
        watch: Watch,
    ) -> Result<()> {
        let to = self.cells;
        let program = self.dispatcher.program(shader)?;
        let copy_back = (self.target == Target::Current).then(|| self.dispatcher.program(Shader::Copy)).transpose()?;
        let row_cells = u64::from(region.columns() * TEXEL);
        self.dispatcher.in_bands(work, region.size[1], row_cells, watch, |gpu, pass, rows| {
            let band = Region { first_row: rows.start, rows: rows.len() as u32, ..region };
            band.encode(gpu, pass, &program, [from, to], arguments);
            if let Some(copy_back) = &copy_back {
                let band = band.whole_texels(to.layout().width);
                let swapped = &to.swapped();
                let copying =
                    gpu.uniform(&CopyParameters { source: band.corner, planes: to.layout().planes, states: 0 });
                band.encode(gpu, pass, copy_back, [swapped; 2], &[&copying]);
            }
        })
    }
}

/// The part of a span inside a rectangle of its pattern, counted from that rectangle's corner.
fn within(span: Span, rect: Rect) -> Option<Span> {
    let left = rect.x as u32;
    let y = span.y.wrapping_sub(rect.y as u32);
    let start = span.x.max(left);
    let end = span.end().min(left + rect.width as u32);
    (start < end && y < rect.height as u32).then(|| Span { x: start - left, y, length: end - start, ..span })
}

/// Sets a span's bits in a row that has four words for each plane of each texel.
fn mark(row: &mut [u32], planes: u32, span: Span) {
    for word in span.x / 32..span.end().div_ceil(32) {
        let start = span.x.saturating_sub(word * 32);
        let end = (span.end() - word * 32).min(32);
        let bits = (u32::MAX >> (32 - (end - start))) << start;
        for plane in (0..planes).filter(|plane| (span.state >> plane) & 1 == 1) {
            row[((word / 4 * planes + plane) * 4 + word % 4) as usize] |= bits;
        }
    }
}
