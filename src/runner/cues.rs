//! The generations at which a pattern's own commands pause it, or start it again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::formats::{About, Presentation};
use crate::life::Generation;
use crate::world::History;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cue {
    Stop,
    Loop,
    Pause,
}

#[derive(Default)]
pub(super) struct Cues {
    /// The comments that the cues were read from.
    about: Arc<About>,
    presentation: Presentation,
    /// The generation that the run is standing still at, and since when.
    paused: Option<(Generation, Instant)>,
}

impl Cues {
    /// How much longer a world that is playing must stand still.
    pub fn pause_left(&mut self, history: &History, is_playing: bool) -> Option<Duration> {
        let now = history.timeline().now;
        self.paused.take_if(|(generation, _)| *generation != now || !is_playing);
        let seconds = Some(self.presentation.pause_at(now - history.start())).filter(|_| is_playing)?;
        Duration::from_secs_f64(seconds).checked_sub(self.paused.get_or_insert((now, Instant::now())).1.elapsed())
    }

    /// The first cue after the present, with its generation.
    pub fn next(&mut self, history: &History) -> Option<(Generation, Cue)> {
        if !Arc::ptr_eq(&self.about, &history.about()) {
            *self = Self { about: history.about(), presentation: Presentation::of(&history.about()), paused: None };
        }
        let Presentation { waypoints, stops_at, loops_at, .. } = &self.presentation;
        let time = history.timeline().now - history.start();
        let pause = waypoints.iter().find(|waypoint| waypoint.seconds > 0.0 && waypoint.generation > time);
        let all = [(*stops_at, Cue::Stop), (*loops_at, Cue::Loop), (pause.map(|pause| pause.generation), Cue::Pause)];
        let timed = all.into_iter().filter_map(|(after, cue)| Some((history.start().checked_add(after?)?, cue)));
        timed.filter(|&(generation, _)| generation > history.timeline().now).min_by_key(|&(generation, _)| generation)
    }
}
