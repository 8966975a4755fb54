//! The requests that wait for the runner, and the one rule for them.
//!
//! Requests are done in the order that they came. While one takes long, the window shows the
//! generation that it is going to, and lists those that wait. A save or an edit that is asked for
//! meanwhile is done on that generation or not at all, and stopping drops all that waits. Whatever
//! is dropped is reported.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::options::Options;
use super::requests::{Effect, Request};
use super::status::{Backlog, Busy, RunId};
use crate::life::Generation;
use crate::support::{Cancelled, counted};

/// Work that ends sooner gets no progress bar.
const NOTICEABLE: Duration = Duration::from_millis(200);

/// A generation of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RunPosition {
    pub run: RunId,
    pub generation: Generation,
}

/// What the user saw when making a request. A running world has no particular generation.
#[derive(Clone, Copy)]
pub(super) struct SeenPosition {
    run: RunId,
    generation: Option<Generation>,
}

impl SeenPosition {
    pub fn matches(self, present: RunPosition) -> bool {
        self.run == present.run && self.generation.is_none_or(|generation| generation == present.generation)
    }
}

pub(super) struct QueuedRequest {
    pub request: Request,
    /// `None` unless the request was made while long work was on show.
    pub seen: Option<SeenPosition>,
}

/// The work that is under way.
struct Job {
    label: String,
    effect: Effect,
    /// Whether a seek that follows makes the job pointless.
    yields_to_seeks: bool,
    started: Instant,
    fraction: f64,
    destination: Option<RunPosition>,
    is_stopped: bool,
}

impl Job {
    fn new(label: String, effect: Effect, yields_to_seeks: bool) -> Self {
        Self {
            label,
            effect,
            yields_to_seeks,
            started: Instant::now(),
            fraction: 0.0,
            destination: None,
            is_stopped: false,
        }
    }

    fn replay() -> Self {
        Self::new("replaying".to_owned(), Effect::MovesTime, true)
    }

    fn is_noticeable(&self) -> bool {
        self.started.elapsed() >= NOTICEABLE
    }
}

struct State {
    waiting: VecDeque<QueuedRequest>,
    job: Option<Job>,
    /// What was waiting when the job was stopped.
    dropped: Vec<Request>,
    is_running: bool,
    options: Options,
    /// Whether `is_running` or the options have changed since the runner last slept.
    has_news: bool,
    is_closed: bool,
}

impl State {
    fn long_job(&self) -> Option<&Job> {
        self.job.as_ref().filter(|job| job.is_noticeable())
    }

    fn drop_waiting(&mut self) {
        self.dropped.extend(self.waiting.drain(..).map(|waiting| waiting.request));
    }

    fn stop(&mut self) {
        if let Some(job) = &mut self.job {
            job.is_stopped = true;
            self.drop_waiting();
        }
    }
}

pub(super) struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
}

/// The window's side.
impl Inbox {
    /// The inbox starts with a job under way. That is the opening with this label, or else the replay of the world to
    /// its present.
    pub fn new(is_running: bool, options: Options, opening: Option<String>) -> Self {
        let job = Some(opening.map_or_else(Job::replay, |label| Job::new(label, Effect::Other, false)));
        let waiting = VecDeque::new();
        let dropped = Vec::new();
        let state = State { waiting, job, dropped, is_running, options, has_news: false, is_closed: false };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    pub fn send(&self, request: Request) {
        self.change(|state| {
            let is_stepping = state.is_running && !state.options.is_suspended;
            let shown = state.long_job().and_then(|job| job.destination);
            let effect = request.info().effect;
            let seen = match (effect, shown) {
                (Effect::KeepsWork | Effect::Looks, Some(RunPosition { run, generation })) => {
                    Some(SeenPosition { run, generation: (!is_stepping).then_some(generation) })
                }
                _ => None,
            };
            state.is_running &= effect != Effect::MovesTime;
            let unabsorbed = match state.waiting.back_mut() {
                Some(last) => last.request.absorb(request),
                None => Some(request),
            };
            state.waiting.extend(unabsorbed.map(|request| QueuedRequest { request, seen }));
        });
    }

    pub fn configure(&self, options: Options) {
        self.change(|state| state.options = options);
    }

    /// Plays or pauses. A long step or replay counts as playing, and is stopped. Other work is left to finish.
    pub fn play_or_pause(&self) {
        self.change(|state| {
            if !state.is_running && state.long_job().is_some_and(|job| job.effect == Effect::MovesTime) {
                state.stop();
            } else {
                state.is_running ^= true;
            }
        });
    }

    pub fn set_running(&self, is_running: bool) {
        self.change(|state| state.is_running = is_running);
    }

    /// Calls off the work that is under way, and drops all that waits for it.
    pub fn stop(&self) {
        self.change(State::stop);
    }

    /// Calls off everything, and tells the runner to end.
    pub fn close(&self) {
        self.change(|state| {
            state.stop();
            state.drop_waiting();
            state.is_closed = true;
        });
    }

    pub fn backlog(&self) -> Backlog {
        let state = self.state.lock();
        let waiting = || state.waiting.iter().map(|waiting| waiting.request.info());
        let mut effects = state.job.iter().map(|job| job.effect).chain(waiting().map(|info| info.effect));
        Backlog {
            is_empty: state.job.is_none() && state.waiting.is_empty(),
            holds_work: effects.any(Effect::keeps),
            busy: state.long_job().map(|job| Busy {
                label: job.label.clone(),
                fraction: job.fraction,
                destination: job.destination.filter(|_| job.effect == Effect::MovesTime).map(|place| place.generation),
                waiting: list_of(waiting().map(|info| info.label)),
            }),
        }
    }

    pub fn is_running(&self) -> bool {
        self.state.lock().is_running
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        state.has_news = true;
        self.changed.notify_all();
    }
}

/// The runner's side.
impl Inbox {
    pub fn options(&self) -> Options {
        self.state.lock().options.clone()
    }

    pub fn is_closed(&self) -> bool {
        self.state.lock().is_closed
    }

    pub fn pause(&self) {
        self.state.lock().is_running = false;
    }

    /// Sleeps until the timeout, or until there is something to do.
    pub fn sleep(&self, timeout: Duration) {
        // Windows ends a timed wait only on a tick of 15.6 ms, which would make the slower speeds judder. A sleep is exact.
        if cfg!(windows) && timeout < Duration::from_millis(35) {
            return std::thread::sleep(timeout.min(Duration::from_millis(4)));
        }
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |state| !state.has_news && state.waiting.is_empty(), timeout);
        state.has_news = false;
    }

    /// Starts a job for the next request.
    pub fn take(&self) -> Option<QueuedRequest> {
        let mut state = self.state.lock();
        let next = state.waiting.pop_front()?;
        let info = next.request.info();
        state.job = Some(Job::new(info.label, info.effect, next.request.is_seek()));
        Some(next)
    }

    /// Starts a job that nobody asked for, and that goes to a generation which is not yet known.
    pub fn begin_search(&self, label: &str) {
        self.state.lock().job = Some(Job::new(label.to_owned(), Effect::MovesTime, false));
    }

    /// Turns the job into the replay of a world that it has opened.
    pub fn go_on_to_replay(&self) {
        if let Some(job) = &mut self.state.lock().job {
            *job = Job { started: job.started, is_stopped: job.is_stopped, ..Job::replay() };
        }
    }

    /// Says where the job will leave the world, as far as the user can tell.
    pub fn head_for(&self, destination: RunPosition) {
        if let Some(job) = &mut self.state.lock().job {
            job.destination = Some(destination);
        }
    }

    /// Records how far the job has got. It fails if the job should stop.
    pub fn progress(&self, fraction: f64) -> Result<(), Cancelled> {
        let state = &mut *self.state.lock();
        let Some(job) = &mut state.job else { return Ok(()) };
        job.fraction = fraction;
        let is_superseded = job.yields_to_seeks && state.waiting.front().is_some_and(|next| next.request.is_seek());
        if job.is_stopped || is_superseded { Err(Cancelled) } else { Ok(()) }
    }

    /// Whether work that nobody asked for should give way. A line that is being drawn can wait a moment.
    pub fn is_pressing(&self, lines_can_wait: bool) -> bool {
        let state = self.state.lock();
        state.is_closed || state.waiting.iter().any(|next| !(lines_can_wait && is_live_line(next)))
    }

    /// Takes the requests that stopping the job has dropped. If a long job or a move has failed, all that waits is
    /// dropped too, since it counted on the result.
    pub fn take_dropped(&self, has_failed: bool, was_a_move: bool) -> Vec<Request> {
        let mut state = self.state.lock();
        if has_failed && (was_a_move || state.long_job().is_some()) {
            state.drop_waiting();
        }
        std::mem::take(&mut state.dropped)
    }

    pub fn end_job(&self) {
        self.state.lock().job = None;
    }
}

/// Whether a request is a line that is meant for whatever generation the world has reached.
fn is_live_line(waiting: &QueuedRequest) -> bool {
    waiting.request.is_line() && waiting.seen.is_none_or(|seen| seen.generation.is_none())
}

/// Each label once, with how often it came: "drawing (3 times), saving a.rle".
pub(super) fn list_of(labels: impl Iterator<Item = String>) -> String {
    let mut counts: Vec<(String, u64)> = Vec::new();
    for label in labels {
        match counts.iter_mut().find(|(known, _)| *known == label) {
            Some((_, count)) => *count += 1,
            None => counts.push((label, 1)),
        }
    }
    let item = |(label, count)| if count == 1 { label } else { format!("{label} ({})", counted(count, "time")) };
    counts.into_iter().map(item).collect::<Vec<String>>().join(", ")
}
