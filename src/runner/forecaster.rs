//! Keeps the ghost and the lanes of a floating paste up to date, in time that no request needs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::placing::Placing;
use crate::analysis::{Ghost, Lane, Outlook, foresee, lanes, light_copy};
use crate::engine::{Engine, EngineChoice, EngineSettings, Preferences};
use crate::gpu::Gpu;
use crate::life::{Cells, Rule};
use crate::support::{Cancelled, Watch};
use crate::world::{ChangeId, Moment, World};

const SCRATCH_MEMORY: u64 = 256 << 20;
/// Of a running world's time, about one part in so many goes to looking ahead.
const SHARE: u32 = 4;

/// What the window wants to see ahead of.
#[derive(Debug)]
pub(crate) struct Question {
    pub placing: Placing,
    /// The cells whose lanes are wanted, counted as the placing's are. Those of a part have its input among them.
    pub travellers: Cells,
    /// With 0 there is no ghost.
    pub generations: u64,
}

/// The window makes a new one for each change.
impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Forecast {
    pub question: Arc<Question>,
    /// Or why there is none.
    pub ghost: Result<Option<Ghost>, String>,
    /// Counted from the corner of the paste.
    pub paste_lanes: Arc<[Lane]>,
    pub world_lanes: Arc<[Lane]>,
}

#[derive(Default)]
pub(super) struct Forecaster {
    pub latest: Option<Arc<Forecast>>,
    /// It keeps its memo from one nudge to the next.
    scratch: Option<Box<dyn Engine>>,
    /// The world that the latest is of, and when a running one is next due.
    made: Option<(Moment, Instant)>,
    paste_lanes: Option<(Cells, Rule, Arc<[Lane]>)>,
    world_lanes: Option<(ChangeId, Arc<[Lane]>)>,
}

impl Forecaster {
    pub fn update(
        &mut self,
        world: &mut World,
        gpu: &Arc<Gpu>,
        question: Option<&Arc<Question>>,
        is_running: bool,
        watch: Watch,
    ) -> Result<(), Cancelled> {
        let Some(question) = question else {
            *self = Self::default();
            return Ok(());
        };
        let (present, started) = (world.history().moment(), Instant::now());
        let is_answered = self.latest.as_ref().is_some_and(|latest| latest.question == *question);
        if is_answered && self.made.is_some_and(|(of, due)| of == present || (is_running && started < due)) {
            return Ok(());
        }
        if !is_running && self.made.is_some_and(|(of, _)| of != present) {
            self.world_lanes = None;
        }
        let mut scratch = self.scratch.take().unwrap_or_else(|| scratch_engine(gpu));
        let forecast = self.forecast(world, &mut *scratch, question, watch);
        self.scratch = Some(scratch);
        self.latest = Some(Arc::new(forecast?));
        self.made = Some((present, Instant::now() + (started.elapsed() * SHARE).max(Duration::from_millis(30))));
        Ok(())
    }

    fn forecast(
        &mut self,
        world: &mut World,
        scratch: &mut dyn Engine,
        question: &Arc<Question>,
        watch: Watch,
    ) -> Result<Forecast, Cancelled> {
        let (rule, change) = (world.info().rule, world.history().moment().change);
        let Question { placing, travellers, generations } = &**question;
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
                let found = light_copy(world.cells(), watch)
                    .and_then(|cells| lanes(&cells.unwrap_or_default(), rule, scratch, watch));
                unless_cancelled(found)?.unwrap_or_default().into()
            }
        };
        self.world_lanes = Some((change, world_lanes.clone()));

        let outlook = Outlook { frame: placing.frame, generations: *generations };
        let mut ghost = || {
            let paste = placing.clone().change(world.cells(), watch)?;
            foresee(world.cells(), scratch, paste, outlook, watch)
        };
        let ghost = unless_cancelled((*generations > 0).then(&mut ghost).transpose())?;
        Ok(Forecast { question: question.clone(), ghost, paste_lanes, world_lanes })
    }
}

/// A failure is only shown, and must not stop the world.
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
