//! Measures one size of the ladder: the stepping alone, and then whole frames while it steps.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::result::Row;
use super::stepping::{median_and_spread, repeated_stepping};
use crate::analysis::{FEWEST_FRAMES, Recording, verify};
use crate::engine::{EngineSettings, Skipping, Tuning};
use crate::gpu::Gpu;
use crate::journal::{Opening, Session};
use crate::life::GridSize;
use crate::support::Watch;
use crate::world::Change;

pub(crate) const STANDARD_SEED: u64 = 1;
pub(crate) const STANDARD_DENSITY: f64 = 0.5;
const SIZES: [&str; 8] = ["256", "1024", "4096", "16384", "65521x65519", "65536", "262144", "524288"];

/// How long frames are recorded.
#[derive(Clone, Copy)]
pub(crate) struct FrameGoal<'a> {
    pub duration: Duration,
    /// Recording goes on until it has this many frames, for up to ten times `duration`.
    pub fewest: usize,
    /// Is given the texture that the frames are drawn into, so that it can show them.
    pub onlooker: &'a dyn Fn(&wgpu::TextureView),
}

/// Draws a running world as the window does, and times the frames. It is passed in because the window depends on the
/// benchmark, which therefore cannot depend on the window.
pub(crate) type MeasureFrames = fn(&Arc<Gpu>, Session, FrameGoal, Watch) -> Result<(Session, Recording)>;

#[derive(Clone)]
pub(crate) struct Suite {
    pub gpu: Arc<Gpu>,
    pub engines: EngineSettings,
    /// How long each measurement lasts.
    pub duration: Duration,
    pub measure_frames: MeasureFrames,
}

impl Suite {
    /// The sizes of the ladder, the smallest first.
    pub fn sizes() -> [GridSize; SIZES.len()] {
        SIZES.map(|size| size.parse().expect("it is a size"))
    }

    /// Measures one soup. Every cell is stepped, and a sample is checked after each part. A grid that does not fit
    /// gives `TooLarge`.
    pub fn measure(&self, soup: &Change, onlooker: &dyn Fn(&wgpu::TextureView), watch: Watch) -> Result<Row> {
        // Waiting frees the last grid before this one is allocated.
        self.gpu.wait(None)?;
        let tuning = Tuning { skipping: Skipping::Never, ..self.engines.tuning };
        let mut session =
            Session::new(Box::new(EngineSettings { tuning, ..self.engines }.texture_engine(self.gpu.clone())?));
        let part = |number: f64| move |fraction: f64| watch((number + fraction) / 6.0);
        session.world.set_keyframe_budget(0);
        session.world.prefer(|preferences| preferences.keeps_shape = true);
        session.open(Opening::New(soup.clone(), None), &part(0.0))?;
        let (rate, _) = median_and_spread(&repeated_stepping(&mut session.world, self.duration, &part(1.0))?);
        let mut cells_verified = verify(&mut session.world, &part(2.0))?;

        // The frames are of the same cells on every machine, however far it has stepped until now.
        session.open(Opening::New(soup.clone(), None), &part(3.0))?;
        let goal = FrameGoal { duration: self.duration, fewest: FEWEST_FRAMES, onlooker };
        let (mut session, recording) = (self.measure_frames)(&self.gpu, session, goal, &part(4.0))?;
        cells_verified += verify(&mut session.world, &part(5.0))?;
        let summary = recording.summary().context("no frame was drawn")?;
        let details = session.world.details();
        let kernel = format!("torus-life, {}", details.shape.context("it is not on the GPU")?.kernel);
        Ok(Row {
            fps: Some(summary.fps),
            fps_1_percent_low: Some(summary.fps_1_percent_low),
            frames: summary.frames,
            cells_verified,
            ..Row::of_stepping(&kernel, details.extent.size, rate)
        })
    }
}
