//! Streams cells back to the host as runs, a band at a time.

use anyhow::Result;

use super::TextureEngine;
use super::cells::TEXEL;
use super::count::{Area, Tally, source};
use super::edit::TRANSFER_TEXELS;
use super::pacer::Work;
use super::step::GROUP;
use crate::gpu::folded;
use crate::life::{Pattern, PatternBuilder, Rect, Span};
use crate::support::Watch;

impl TextureEngine {
    /// Gives `sink` the runs of a rectangle in reading order, counted from its corner.
    pub fn read(&mut self, whole: Rect, watch: Watch, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
        let Some(rect) = self.grid().clip(whole) else { return Ok(()) };
        let (left, down) = ((rect.x - whole.x) as u32, (rect.y - whole.y) as u32);
        let program = self.program("read_out", source)?;
        let (gpu, cells) = (&self.gpu, &self.cells);
        let (spans, planes) = (rect.width.div_ceil(TEXEL), cells.layout().planes);
        let band_rows = (TRANSFER_TEXELS / (spans * planes)).clamp(1, rect.height);
        let bytes = |rows: u32| u64::from(rows * spans * planes) * size_of::<u128>() as u64;
        let (plain, unused) = (gpu.storage_buffer(bytes(band_rows)), gpu.storage_buffer(size_of::<Tally>() as u64));

        for top in (0..rect.height).step_by(band_rows as usize) {
            watch(f64::from(top) / f64::from(rect.height))?;
            let rows = band_rows.min(rect.height - top);
            let area =
                Area { corner: cells.grid().index(rect.corner()), size: [rect.width, rect.height], band: [top, rows] };
            let mut encoder = gpu.encoder();
            let bound = program
                .bind(gpu, &[cells.uniform(), cells.current(), &gpu.uniform(&area), cells.other(), &unused, &plain]);
            bound.run(&mut encoder, folded(spans * rows, GROUP));
            self.pacer.submit(encoder, Work::Copy, 0)?;
            let band: Vec<u128> = self.pacer.download(&plain, bytes(rows))?;
            for (row, y) in band.chunks((spans * planes) as usize).zip(down + top..) {
                read_row(row, planes as usize, left, y, sink)?;
            }
        }
        Ok(())
    }

    pub fn pattern(&mut self, rect: Rect, watch: Watch) -> Result<Pattern> {
        let mut pattern = PatternBuilder::default();
        self.read(rect, watch, &mut |run| {
            pattern.push(run);
            Ok(())
        })?;
        Ok(pattern.finish())
    }
}

fn read_row(row: &[u128], planes: usize, left: u32, y: u32, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
    let mut open: Option<Span> = None;
    for (span, x) in row.chunks(planes).zip((left..).step_by(TEXEL as usize)) {
        let mut unread = span.iter().fold(0, |occupied, plane| occupied | plane);
        while unread != 0 {
            let start = unread.trailing_zeros();
            let (mut state, mut alike) = (0, unread);
            for (plane, bits) in span.iter().enumerate() {
                let is_set = (bits >> start) & 1 == 1;
                state |= u8::from(is_set) << plane;
                alike &= if is_set { *bits } else { !bits };
            }
            let length = (alike >> start).trailing_ones();
            unread &= u128::MAX.checked_shl(start + length).unwrap_or(0);
            match &mut open {
                Some(run) if run.end() == x + start && run.state == state => run.length += length,
                _ => open.replace(Span { x: x + start, y, length, state }).map_or(Ok(()), &mut *sink)?,
            }
        }
    }
    open.map_or(Ok(()), sink)
}
