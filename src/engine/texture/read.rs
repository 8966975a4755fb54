//! Streams cells back to the host as spans, a band at a time.

use anyhow::Result;

use super::cells::{CellTextures, TEXEL};
use super::count::Area;
use super::dispatcher::{Dispatcher, TRANSFER_TEXELS, Work};
use super::shaders::Shader;
use crate::gpu::{GROUP, Readback, Submission, folded};
use crate::life::reference::Board;
use crate::life::{PatternBuilder, Rect, Span};
use crate::support::{UNWATCHED, Watch};

/// Gives `sink` the spans of a rectangle in reading order, counted from its corner.
pub(super) fn read_spans(
    dispatcher: &mut Dispatcher,
    cells: &CellTextures,
    whole: Rect,
    watch: Watch,
    sink: &mut dyn FnMut(Span) -> Result<()>,
) -> Result<()> {
    let Some(rect) = cells.extent().clip(whole) else { return Ok(()) };
    let left = (rect.x - whole.x) as u32;
    let down = (rect.y - whole.y) as u32;
    let gpu = dispatcher.gpu.clone();
    let program = dispatcher.program(Shader::Read)?;
    let [width, height] = rect.small_sides();
    let columns = width.div_ceil(TEXEL);
    let planes = cells.layout().planes;
    let band_rows = (TRANSFER_TEXELS / (columns * planes)).clamp(1, height);
    let bytes = |rows: u32| u64::from(rows * columns * planes) * size_of::<u128>() as u64;
    let plain = gpu.storage_buffer("plain cells", bytes(band_rows));

    let mut request = |top: u32| -> Result<Readback> {
        watch(f64::from(top) / f64::from(height))?;
        let rows = band_rows.min(height - top);
        let mut encoder = gpu.encoder("read");
        let area = gpu.uniform(&Area::new(cells, rect, top..top + rows));
        let bound = program.bind(&gpu, &[cells.uniform(), cells.current(), &area, &plain]);
        dispatcher.receipts.pass(&mut encoder, "read", |pass| bound.dispatch(pass, folded(columns * rows, GROUP)));
        let readback = dispatcher.readbacks.buffer(&mut encoder, &plain, bytes(rows))?;
        dispatcher.pacer.submit(Submission { encoder, work: Work::Transfer, units: 0, progress: 0.0 })?;
        Ok(readback)
    };
    let mut top = 0;
    let mut coming = Some(request(0)?);
    while let Some(readback) = coming {
        let band: Vec<u128> = readback.wait()?;
        // The GPU works on the next band while this one is decoded.
        coming = (top + band_rows < height).then(|| request(top + band_rows)).transpose()?;
        for (row, y) in band.chunks((columns * planes) as usize).zip(down + top..) {
            read_row(row, planes as usize, left, y, sink)?;
        }
        top += band_rows;
    }
    dispatcher.finish_with(gpu.encoder("audit"))
}

fn read_row(row: &[u128], planes: usize, left: u32, y: u32, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
    let mut open: Option<Span> = None;
    for (texel, x) in row.chunks(planes).zip((left..).step_by(TEXEL as usize)) {
        let mut unread = texel.iter().fold(0, |occupied, plane| occupied | plane);
        while unread != 0 {
            let start = unread.trailing_zeros();
            let mut state = 0;
            let mut alike = unread;
            for (plane, bits) in texel.iter().enumerate() {
                let is_set = (bits >> start) & 1 == 1;
                state |= u8::from(is_set) << plane;
                alike &= if is_set { *bits } else { !bits };
            }
            let length = (alike >> start).trailing_ones();
            unread &= u128::MAX.checked_shl(start + length).unwrap_or(0);
            match &mut open {
                Some(span) if span.end() == x + start && span.state == state => span.length += length,
                _ => open.replace(Span { x: x + start, y, length, state }).map_or(Ok(()), &mut *sink)?,
            }
        }
    }
    open.map_or(Ok(()), sink)
}

/// Every cell of a small grid.
pub(super) fn board_on(dispatcher: &mut Dispatcher, cells: &CellTextures) -> Result<Board> {
    let rect = cells.extent().rect();
    let mut pattern = PatternBuilder::default();
    read_spans(dispatcher, cells, rect, UNWATCHED, &mut |span| {
        pattern.push(span);
        Ok(())
    })?;
    Ok(Board::filling(rect, &pattern.finish()))
}
