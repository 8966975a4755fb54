//! The compute pipelines of a device, so that a second world compiles nothing that the first has.

use anyhow::Result;
use parking_lot::Mutex;

/// Going through many rules must not hoard pipelines.
const MOST_KEPT: usize = 128;

struct Compiled {
    text: String,
    entry: &'static str,
    pipeline: wgpu::ComputePipeline,
}

/// The latest to be used is last.
#[derive(Default)]
pub(super) struct PipelineCache(Mutex<Vec<Compiled>>);

impl PipelineCache {
    /// `compile` runs with nothing locked, since it can take a minute.
    pub fn get_or_compile(
        &self,
        text: &str,
        entry: &'static str,
        compile: impl FnOnce() -> Result<wgpu::ComputePipeline>,
    ) -> Result<wgpu::ComputePipeline> {
        let is_it = |known: &Compiled| known.entry == entry && known.text == text;
        let known = self.0.lock().iter().find(|known| is_it(known)).map(|known| known.pipeline.clone());
        let pipeline = known.map_or_else(compile, Ok)?;
        let mut kept = self.0.lock();
        kept.retain(|known| !is_it(known));
        kept.push(Compiled { text: text.to_owned(), entry, pipeline: pipeline.clone() });
        if kept.len() > MOST_KEPT {
            kept.remove(0);
        }
        Ok(pipeline)
    }
}

#[cfg(test)]
mod tests {
    use crate::gpu::ShaderSource;
    use crate::gpu::testing::own_gpu;

    #[test]
    fn a_shader_is_compiled_once_for_a_device() {
        let gpu = own_gpu();
        let compiled = |size: u32| {
            let text = format!("@compute @workgroup_size({size}) fn main() {{}}");
            ShaderSource::new("test", text, &[]).compute(&gpu).unwrap().pipeline
        };
        assert!(compiled(1) == compiled(1) && compiled(1) != compiled(2));
    }
}
