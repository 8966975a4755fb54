//! Keeps the ghost and the lanes of a floating paste up to date, in time that no request needs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::placing::Placing;
use crate::analysis::{ForecastRange, Ghost, Lane, forecast_paste, lanes, quick_copy};
use crate::engine::{Engine, EngineChoice, EngineSettings, Preferences};
use crate::gpu::Gpu;
use crate::life::{Cells, Rule};
use crate::support::{Cancelled, Watch};
use crate::world::{ChangeId, Moment, World};

const SCRATCH_MEMORY: u64 = 256 << 20;
/// While the world runs, the pause after a forecast is this many times as long as the forecast took.
const SHARE: u32 = 4;

/// The floating paste whose future the window wants to show.
#[derive(Debug)]
pub(crate) struct ForecastRequest {
    pub placing: Placing,
    /// The cells whose lanes are wanted, counted from the same corner as the placing's. For a part of a circuit, they
    /// include its input.
    pub travellers: Cells,
    /// How far ahead the ghost is. With 0 there is none.
    pub generations: u64,
}

/// Compared by address, since the window makes a new request for each change.
impl PartialEq for ForecastRequest {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Forecast {
    pub forecast_request: Arc<ForecastRequest>,
    /// The ghost, or the reason why there is none.
    pub ghost: Result<Option<Ghost>, String>,
    /// Counted from the corner of the paste.
    pub paste_lanes: Arc<[Lane]>,
    pub world_lanes: Arc<[Lane]>,
}

#[derive(Default)]
pub(super) struct Forecaster {
    pub latest: Option<Arc<Forecast>>,
    /// The engine that steps ahead. It is kept, so that its memo serves the next nudge too.
    scratch: Option<Box<dyn Engine>>,
    /// The moment of the latest forecast, and when the next is due if the world is running.
    made: Option<(Moment, Instant)>,
    paste_lanes: Option<(Cells, Rule, Arc<[Lane]>)>,
    world_lanes: Option<(ChangeId, Arc<[Lane]>)>,
}

impl Forecaster {
    pub fn update(
        &mut self,
        world: &mut World,
        gpu: &Arc<Gpu>,
        forecast_request: Option<&Arc<ForecastRequest>>,
        is_running: bool,
        watch: Watch,
    ) -> Result<(), Cancelled> {
        let Some(forecast_request) = forecast_request else {
            *self = Self::default();
            return Ok(());
        };
        let present = world.history().moment();
        let started = Instant::now();
        let is_answered = self.latest.as_ref().is_some_and(|latest| latest.forecast_request == *forecast_request);
        if is_answered && self.made.is_some_and(|(of, due)| of == present || (is_running && started < due)) {
            return Ok(());
        }
        if !is_running && self.made.is_some_and(|(of, _)| of != present) {
            self.world_lanes = None;
        }
        let mut scratch = self.scratch.take().unwrap_or_else(|| scratch_engine(gpu));
        let forecast = self.forecast(world, &mut *scratch, forecast_request, watch);
        self.scratch = Some(scratch);
        self.latest = Some(Arc::new(forecast?));
        self.made = Some((present, Instant::now() + (started.elapsed() * SHARE).max(Duration::from_millis(30))));
        Ok(())
    }

    fn forecast(
        &mut self,
        world: &mut World,
        scratch: &mut dyn Engine,
        forecast_request: &Arc<ForecastRequest>,
        watch: Watch,
    ) -> Result<Forecast, Cancelled> {
        let rule = world.info().rule;
        let change = world.history().moment().change;
        let ForecastRequest { placing, travellers, generations } = &**forecast_request;
        self.paste_lanes.take_if(|(cells, of, _)| !cells.is_copy_of(travellers) || *of != rule);
        let paste_lanes = match &self.paste_lanes {
            Some((.., known)) => known.clone(),
            None => unless_cancelled(lanes(travellers, rule, scratch, watch))?.unwrap_or_default().into(),
        };
        self.paste_lanes = Some((travellers.clone(), rule, paste_lanes.clone()));

        self.world_lanes.take_if(|(of, _)| *of != change);
        let world_lanes = match &self.world_lanes {
            Some((_, known)) => known.clone(),
            None => {
                let found = quick_copy(world.cells(), watch)
                    .and_then(|cells| lanes(&cells.unwrap_or_default(), rule, scratch, watch));
                unless_cancelled(found)?.unwrap_or_default().into()
            }
        };
        self.world_lanes = Some((change, world_lanes.clone()));

        let range = ForecastRange { frame: placing.frame, generations: *generations };
        let mut ghost = || {
            let paste = placing.clone().change(world.cells(), watch)?;
            forecast_paste(world.cells(), scratch, paste, range, watch)
        };
        let ghost = unless_cancelled((*generations > 0).then(&mut ghost).transpose())?;
        Ok(Forecast { forecast_request: forecast_request.clone(), ghost, paste_lanes, world_lanes })
    }
}

/// Turns an error into a message. A forecast that fails must not stop the world.
fn unless_cancelled<T>(outcome: Result<T>) -> Result<Result<T, String>, Cancelled> {
    match outcome {
        Err(error) if error.is::<Cancelled>() => Err(Cancelled),
        outcome => Ok(outcome.map_err(|error| format!("{error:#}"))),
    }
}

fn scratch_engine(gpu: &Arc<Gpu>) -> Box<dyn Engine> {
    let settings =
        EngineSettings { choice: EngineChoice::HashLife, memory: Some(SCRATCH_MEMORY), ..Default::default() };
    let mut engine = settings.engine_on(gpu.clone());
    engine.configure(&Preferences { shares_with_frames: true, ..Preferences::default() });
    Box::new(engine)
}
