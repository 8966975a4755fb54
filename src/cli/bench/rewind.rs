//! Measures what going back in time costs.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;

use crate::app::stepping;
use crate::journal::{Opened, Opening, Session, Store};
use crate::support::Watch;
use crate::world::{Change, Command, DEFAULT_KEYFRAME_BUDGET};

#[derive(Serialize)]
pub(super) struct Rewind {
    /// The stepping rate with a journal and keyframes, over the rate without.
    pub recorded_share: f64,
    pub step_back_ms_p50: f64,
    pub step_back_ms_max: f64,
}

pub(super) fn rewind(session: &mut Session, first: Change, duration: Duration, watch: Watch) -> Result<Rewind> {
    const ROUNDS: u32 = 3;
    const RECENT: u64 = 1000;
    session.world.prefer(|preferences| preferences.shares_with_frames = true);
    let mut plain = 0.0;
    let mut recorded = 0.0;
    let folder = tempfile::tempdir()?;
    // Taking turns cancels any drift in the machine's speed.
    for round in 0..ROUNDS {
        session.open(Opening::New(first.clone(), None), watch)?;
        session.world.set_keyframe_budget(0);
        plain += stepping(&mut session.world, duration, watch)?;

        let journal = folder.path().join(format!("{round}.journal"));
        let Opened::Empty(store) = Store::open(&journal)? else { bail!("a temporary journal exists already") };

        session.open(Opening::New(first.clone(), Some(store)), watch)?;
        session.world.set_keyframe_budget(DEFAULT_KEYFRAME_BUDGET);
        recorded += stepping(&mut session.world, duration, watch)?;
    }

    let world = &mut session.world;
    world.apply(Command::Seek(world.generation().max(world.history().start() + RECENT)), watch)?;
    let end = world.generation();
    // Seven steps compile every short pass, which happens only once.
    world.apply(Command::Advance(7), watch)?;
    let mut step_back = |distance: u64| -> Result<f64> {
        let started = Instant::now();
        world.apply(Command::Seek(end - distance), watch)?;
        world.cells().finish()?;
        Ok(started.elapsed().as_secs_f64() * 1e3)
    };
    let mut times = (1..=RECENT).step_by(37).map(&mut step_back).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    session.open(Opening::New(first, None), watch)?;
    Ok(Rewind {
        recorded_share: recorded / plain,
        step_back_ms_p50: times[times.len() / 2],
        step_back_ms_max: times[times.len() - 1],
    })
}
