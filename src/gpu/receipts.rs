//! Notices work that was submitted and never ran. Metal reports such a failure as a success.

use std::cell::Cell;

use anyhow::Result;

use super::device::Gpu;
use super::linker::shader_files;
use super::program::{Bound, ShaderSource, Slot, compute_pass};
use super::readback::{Readback, Readbacks};

/// A counter on the GPU that every pass adds one to, and the host's own count of them.
pub(crate) struct Receipts {
    /// Two counters, each with the dispatch that adds one to it. The count is in one of them, and a copy moves it to
    /// the other.
    counters: [(wgpu::Buffer, Bound); 2],
    current: Cell<usize>,
    issued: Cell<u32>,
}

/// The counter, on its way to the host.
pub(crate) struct Audit {
    readback: Readback,
    expected: u32,
}

impl Receipts {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let [(label, text)] = shader_files!["receipt"];
        let program = ShaderSource::new(label, text.to_owned(), &[Slot::BufferOut]).compute(gpu)?;
        let counters = [(); 2].map(|()| {
            let counter = gpu.storage_buffer("receipts", 4);
            let add_one = program.bind(gpu, &[&counter]);
            (counter, add_one)
        });
        Ok(Self { counters, current: Cell::new(0), issued: Cell::new(0) })
    }

    /// Encodes a compute pass that leaves a receipt. The encoder must then be submitted.
    pub fn pass(&self, encoder: &mut wgpu::CommandEncoder, label: &str, encode: impl FnOnce(&mut wgpu::ComputePass)) {
        let mut pass = compute_pass(encoder, label);
        encode(&mut pass);
        self.counters[self.current.get()].1.dispatch(&mut pass, [1, 1]);
        self.issued.set(self.issued.get().wrapping_add(1));
    }

    /// Leaves a receipt for the copies that have just been encoded. On Metal they fail apart from any pass that follows.
    pub fn after_copies(&self, encoder: &mut wgpu::CommandEncoder) {
        let from = self.current.replace(1 - self.current.get());
        encoder.copy_buffer_to_buffer(&self.counters[from].0, 0, &self.counters[1 - from].0, 0, 4);
        self.pass(encoder, "copied", |_| ());
    }

    pub fn audit(&self, readbacks: &Readbacks, encoder: &mut wgpu::CommandEncoder) -> Result<Audit> {
        Ok(Audit {
            readback: readbacks.buffer(encoder, &self.counters[self.current.get()].0, 4)?,
            expected: self.issued.get(),
        })
    }
}

impl Audit {
    /// Compares the two counts. A difference is a fault of the device, so the world is then rebuilt on another.
    pub fn check(self, gpu: &Gpu) -> Result<()> {
        if self.readback.wait::<u32>()? != [self.expected] {
            return Err(gpu.fail("the GPU silently skipped some of its work, so its cells cannot be trusted"));
        }
        gpu.check()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::own_gpu;

    #[test]
    fn a_pass_or_a_copy_that_never_ran_is_a_fault() {
        for loses_a_copy in [false, true] {
            let gpu = own_gpu();
            let receipts = Receipts::new(&gpu).unwrap();
            let readbacks = Readbacks::new(gpu.clone());
            let audit = || {
                let mut encoder = gpu.encoder("test");
                receipts.after_copies(&mut encoder);
                let audit = receipts.audit(&readbacks, &mut encoder).unwrap();
                gpu.submit([encoder.finish()]);
                audit.check(&gpu)
            };
            audit().unwrap();
            if loses_a_copy {
                // The copy is lost, and the pass that follows it runs.
                receipts.current.set(1 - receipts.current.get());
                let mut encoder = gpu.encoder("test");
                receipts.pass(&mut encoder, "copied", |_| ());
                gpu.submit([encoder.finish()]);
            } else {
                receipts.pass(&mut gpu.encoder("lost"), "skipped", |_| ());
            }
            assert!(audit().unwrap_err().to_string().contains("silently skipped") && gpu.check().is_err());
        }
    }
}
