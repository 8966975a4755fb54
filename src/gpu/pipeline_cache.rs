//! The compute pipelines of a device, so that a second world compiles nothing that the first has.

use std::num::NonZero;

use anyhow::Result;
use lru::LruCache;
use parking_lot::Mutex;

/// Going through many rules must not hoard pipelines, which take megabytes each on some drivers.
const MAX_KEPT: NonZero<usize> = NonZero::new(48).unwrap();

/// The pipelines that were used lately, by their shader's text and its entry point.
pub(super) struct PipelineCache(Mutex<LruCache<(String, &'static str), wgpu::ComputePipeline>>);

impl PipelineCache {
    pub fn new() -> Self {
        Self(Mutex::new(LruCache::new(MAX_KEPT)))
    }

    /// `compile` runs with nothing locked, since it can take a minute.
    pub fn get_or_compile(
        &self,
        text: &str,
        entry: &'static str,
        compile: impl FnOnce() -> Result<wgpu::ComputePipeline>,
    ) -> Result<wgpu::ComputePipeline> {
        let key = (text.to_owned(), entry);
        if let Some(known) = self.0.lock().get(&key) {
            return Ok(known.clone());
        }
        let pipeline = compile()?;
        self.0.lock().put(key, pipeline.clone());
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
