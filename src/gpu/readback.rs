//! Brings bytes from the GPU to the host through staging buffers, which are used again.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use wgpu::BufferUsages;

use super::device::Gpu;

/// Enough for one read-back to be decoded while the next is on its way.
const MAX_SPARE: usize = 3;

/// The staging buffers that no read-back is using.
type Spare = Arc<Mutex<Vec<wgpu::Buffer>>>;

pub(crate) struct Readbacks {
    gpu: Arc<Gpu>,
    spare: Spare,
}

impl Readbacks {
    pub fn new(gpu: Arc<Gpu>) -> Self {
        Self { gpu, spare: Spare::default() }
    }

    /// Copies the start of a buffer as it is at this point of `encoder`, which the caller submits.
    pub fn buffer(&self, encoder: &mut wgpu::CommandEncoder, source: &wgpu::Buffer, bytes: u64) -> Result<Readback> {
        self.start(encoder, bytes, |encoder, staging| encoder.copy_buffer_to_buffer(source, 0, staging, 0, bytes))
    }

    /// Copies a texture of one layer, with its rows `row_bytes` apart.
    pub fn texture(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Texture,
        row_bytes: u32,
    ) -> Result<Readback> {
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
        self.start(encoder, u64::from(row_bytes) * u64::from(source.height()), |encoder, buffer| {
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(source.as_image_copy(), destination, source.size());
        })
    }

    fn start(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Readback> {
        let staging = self.staging(bytes)?;
        copy(encoder, &staging);
        let (sender, mapped) = channel();
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, ..bytes, move |result| drop(sender.send(result)));
        Ok(Readback { gpu: self.gpu.clone(), spare: self.spare.clone(), staging, bytes, mapped })
    }

    /// The smallest spare buffer that is large enough, or else a new one.
    fn staging(&self, bytes: u64) -> Result<wgpu::Buffer> {
        let mut spare = self.spare.lock();
        let suitable = (0..spare.len()).filter(|&index| spare[index].size() >= bytes);
        match suitable.min_by_key(|&index| spare[index].size()) {
            Some(index) => Ok(spare.remove(index)),
            None => self.gpu.attempt(|| self.gpu.buffer("read-back", bytes, BufferUsages::MAP_READ)),
        }
    }
}

/// Bytes that are on their way. They can be taken once.
pub(crate) struct Readback {
    gpu: Arc<Gpu>,
    spare: Spare,
    staging: wgpu::Buffer,
    bytes: u64,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readback {
    /// The bytes if they have arrived. It never waits.
    pub fn poll<T: bytemuck::Pod>(&mut self) -> Result<Option<Vec<T>>> {
        self.gpu.poll(wgpu::PollType::Poll)?;
        self.mapped.try_recv().ok().map(|outcome| self.take(outcome)).transpose()
    }

    /// Waits for its own submission alone, and lends the bytes without copying them.
    pub fn inspect<T>(self, submission: wgpu::SubmissionIndex, look: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.gpu.wait(Some(submission))?;
        self.lend(self.mapped.recv()?, look)
    }

    pub fn wait<T: bytemuck::Pod>(mut self) -> Result<Vec<T>> {
        if let Some(contents) = self.poll()? {
            return Ok(contents);
        }
        self.gpu.wait(None)?;
        // Another thread's poll may be the one that runs the callback.
        self.take(self.mapped.recv()?)
    }

    fn take<T: bytemuck::Pod>(&self, outcome: Result<(), wgpu::BufferAsyncError>) -> Result<Vec<T>> {
        self.lend(outcome, bytemuck::pod_collect_to_vec)
    }

    fn lend<T>(&self, outcome: Result<(), wgpu::BufferAsyncError>, look: impl FnOnce(&[u8]) -> T) -> Result<T> {
        outcome.context("reading from the GPU failed")?;
        let contents = look(&self.staging.get_mapped_range(..self.bytes)?[..]);
        self.staging.unmap();
        let mut spare = self.spare.lock();
        spare.push(self.staging.clone());
        if spare.len() > MAX_SPARE {
            spare.remove(0);
        }
        Ok(contents)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::gpu;

    #[test]
    fn a_read_back_arrives_after_its_submission_and_its_buffer_serves_the_next() {
        let (gpu, readbacks) = (gpu(), Readbacks::new(gpu()));
        let source = gpu.storage_buffer("source", 16);
        let mut used = Vec::new();
        for words in [&[1u32, 2, 3, 4][..], &[5, 6]] {
            gpu.queue.write_buffer(&source, 0, bytemuck::cast_slice(words));
            let mut encoder = gpu.encoder("test");
            let mut readback = readbacks.buffer(&mut encoder, &source, size_of_val(words) as u64).unwrap();
            used.push(readback.staging.clone());
            assert_eq!(readback.poll::<u32>().unwrap(), None);
            gpu.submit([encoder.finish()]);
            assert_eq!(std::iter::repeat_with(|| readback.poll::<u32>().unwrap()).flatten().next().unwrap(), words);
        }
        assert_eq!(used[0], used[1]);
    }
}
