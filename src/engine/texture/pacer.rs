//! Keeps the GPU fed with short submissions, sized by how long earlier ones took.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::{Frame, FrameSlot};
use crate::gpu::Gpu;
use crate::support::Watch;

/// One runs while the next waits, so the GPU is never idle and a frame never queues for long.
const IN_FLIGHT: usize = 2;

/// Work whose cost is proportional to the cells that it touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Work {
    /// By its entry point.
    Shader(&'static str),
    Copy,
    /// By its depth.
    Dense(u32),
    Sparse,
}

struct Flight {
    index: wgpu::SubmissionIndex,
    submitted: Instant,
    work: Work,
    cells: u64,
}

pub(super) struct Pacer {
    gpu: Arc<Gpu>,
    slot: Arc<FrameSlot>,
    /// The seconds that one submission should take.
    slice: f64,
    cells_per_second: HashMap<Work, f64>,
    flights: VecDeque<Flight>,
    last_landing: Instant,
}

impl Pacer {
    pub fn new(gpu: Arc<Gpu>, slot: Arc<FrameSlot>) -> Self {
        Self {
            gpu,
            slot,
            slice: 0.03,
            cells_per_second: HashMap::new(),
            flights: VecDeque::new(),
            last_landing: Instant::now(),
        }
    }

    pub fn slot(&self) -> &Arc<FrameSlot> {
        &self.slot
    }

    /// A frame waits for two slices. Software draws so slowly that short slices would starve the stepping.
    pub fn share_with_frames(&mut self) {
        self.slice = if self.gpu.is_software() { 0.02 } else { 0.0025 };
    }

    /// Another rule steps at another speed.
    pub fn forget_stepping(&mut self) {
        self.cells_per_second.retain(|work, _| !matches!(work, Work::Dense(_) | Work::Sparse));
    }

    fn rate(&self, work: Work) -> f64 {
        let cautious = if self.gpu.is_software() { 2e9 } else { 2e10 };
        self.cells_per_second.get(&work).copied().unwrap_or(cautious)
    }

    /// How many cells one submission should take on.
    pub fn budget(&self, work: Work) -> u64 {
        (self.rate(work) * self.slice) as u64 + 1
    }

    pub fn submit(&mut self, encoder: wgpu::CommandEncoder, work: Work, cells: u64) -> Result<()> {
        self.submit_and_show(encoder, work, cells, |_| ())
    }

    /// No frame comes between the submission and `show`.
    pub fn submit_and_show(
        &mut self,
        encoder: wgpu::CommandEncoder,
        work: Work,
        cells: u64,
        show: impl FnOnce(&mut Frame),
    ) -> Result<()> {
        let commands = encoder.finish();
        let mut shown = self.slot.lock();
        let submitted = Instant::now();
        let index = self.gpu.queue.submit([commands]);
        show(&mut shown);
        // Reading a cell costs about as much as stepping it.
        if matches!(work, Work::Dense(_) | Work::Shader("count")) {
            shown.cells_per_slice = self.budget(work);
        }
        drop(shown);
        self.flights.push_back(Flight { index, submitted, work, cells });
        self.land_until(IN_FLIGHT - 1)
    }

    pub fn drain(&mut self) -> Result<()> {
        self.land_until(0)
    }

    fn land_until(&mut self, left_flying: usize) -> Result<()> {
        while self.flights.len() > left_flying
            && let Some(flight) = self.flights.pop_front()
        {
            self.gpu.wait(Some(flight.index))?;
            let started = flight.submitted.max(std::mem::replace(&mut self.last_landing, Instant::now()));
            let observed = flight.cells as f64 / (self.last_landing - started).as_secs_f64();
            // A small job mostly measures latency, and a frame in between makes any job look slow,
            // so the estimate is quick to rise and slow to fall.
            let rate = self.rate(flight.work);
            let floor = if flight.cells * 2 > self.budget(flight.work) { 0.9 * rate } else { rate };
            self.cells_per_second.insert(flight.work, observed.max(floor).min(2.0 * rate));
        }
        self.gpu.check()
    }

    /// Splits `count` rows, strips or layers of `cells_each` into submissions.
    pub fn in_bands(
        &mut self,
        work: Work,
        count: u32,
        cells_each: u64,
        watch: Watch,
        mut encode: impl FnMut(&mut wgpu::CommandEncoder, Range<u32>),
    ) -> Result<()> {
        // Shaders number their invocations in 32 bits.
        const MOST_CELLS: u64 = 1 << 37;
        let mut done = 0;
        while done < count {
            watch(f64::from(done) / f64::from(count))?;
            let size = (self.budget(work).min(MOST_CELLS) / cells_each).clamp(1, (count - done).into()) as u32;
            let mut encoder = self.gpu.encoder();
            encode(&mut encoder, done..done + size);
            self.submit(encoder, work, u64::from(size) * cells_each)?;
            done += size;
        }
        Ok(())
    }

    /// Copies a buffer's bytes to the host, after all that is submitted.
    pub fn download<T: bytemuck::Pod>(&mut self, buffer: &wgpu::Buffer, bytes: u64) -> Result<Vec<T>> {
        let staging = self.gpu.buffer(bytes, wgpu::BufferUsages::MAP_READ);
        let mut encoder = self.gpu.encoder();
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, bytes);
        self.submit(encoder, Work::Copy, 0)?;
        self.drain()?;
        self.gpu.download(&staging)
    }
}
