//! The measurements. Each ends only when the GPU has finished.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde::Serialize;

use crate::analysis::Recording;
use crate::app::{Overlay, Screen};
use crate::formats::ReadOptions;
use crate::gpu::Gpu;
use crate::journal::{Opened, Opening, Session, Store};
use crate::runner::{Event, Launch, Runner, Speed};
use crate::support::Watch;
use crate::view::{Camera, Canvas, Look, Resolution};
use crate::world::{Change, Command, DEFAULT_KEYFRAME_BUDGET, World};

/// Long enough for submissions to find their size, and for the GPU to raise its clocks.
const WARM_UP: Duration = Duration::from_millis(300);
const WARM_UP_FRAMES: u32 = 5;

/// Generations a second.
pub(super) fn stepping(world: &mut World, duration: Duration, watch: Watch) -> Result<f64> {
    step_for(world, WARM_UP.min(duration), &|_| watch(0.0))?;
    step_for(world, duration, watch)
}

/// The rates of so many equal parts of the time.
pub(super) fn repeated_stepping(world: &mut World, duration: Duration, repeats: u32, watch: Watch) -> Result<Vec<f64>> {
    step_for(world, WARM_UP.min(duration), &|_| watch(0.0))?;
    let repeat = |number: u32| {
        step_for(world, duration / repeats, &|done| watch((f64::from(number) + done) / f64::from(repeats)))
    };
    (0..repeats).map(repeat).collect()
}

fn step_for(world: &mut World, duration: Duration, watch: Watch) -> Result<f64> {
    let (started, first) = (Instant::now(), world.generation());
    while world.generation() == first || started.elapsed() < duration {
        world.advance_some(u64::MAX, &|_| watch(started.elapsed().div_duration_f64(duration).min(1.0)))?;
    }
    world.cells().finish()?;
    Ok((world.generation() - first) as f64 / started.elapsed().as_secs_f64())
}

/// Draws as the window does, with the same runner, renderer and overlay, but waits for each frame.
pub(super) fn frames(
    gpu: &Arc<Gpu>,
    session: Session,
    duration: Duration,
    watch: Watch,
) -> Result<(Session, Recording)> {
    let size = Resolution::FULL_HD;
    let (canvas, mut screen) = (Canvas::new(gpu.clone(), size)?, Screen::new(gpu.clone(), Canvas::FORMAT)?);
    let camera = Camera::fitting(session.world.details().area, size.pixels());
    let mut overlay = Overlay::unattended(camera, Look { grid_lines: true, ..Look::default() }, Speed::FULL);
    let runner = Runner::start(
        Launch {
            reading: ReadOptions::default(),
            session,
            gpu: gpu.clone(),
            input: None,
            options: overlay.options(),
            is_running: true,
        },
        || (),
    );

    let mut frame = || -> Result<(Instant, u64)> {
        let drawn =
            screen.draw(screen.idle_input(size), &mut overlay, &runner.status(), &runner.slot, &canvas.view, drop)?;
        gpu.wait(Some(drawn.submission))?;
        if let Some(Event::Error(error)) = runner.poll().1.pop() {
            bail!(error);
        }
        let (now, generation) = (Instant::now(), runner.status().time.timeline.now);
        overlay.presented(now, generation);
        Ok((now, generation))
    };
    let mut record = || {
        let (warming, mut last) = (Instant::now(), frame()?);
        for _ in (1..).take_while(|&frames| frames < WARM_UP_FRAMES || warming.elapsed() < WARM_UP.min(duration)) {
            last = frame()?;
        }
        let mut recording = Recording::new(last.0, last.1);
        while recording.seconds() < duration.as_secs_f64().max(1e-9) && !recording.is_full() {
            watch(recording.seconds() / duration.as_secs_f64())?;
            let (now, generation) = frame()?;
            recording.push(now, generation);
        }
        Ok(recording)
    };
    let recording: Result<_> = record();
    Ok((runner.close(Duration::ZERO).0, recording?))
}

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
    let (mut plain, mut recorded, folder) = (0.0, 0.0, tempfile::tempdir()?);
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
