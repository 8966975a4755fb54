//! The runner's loop: requests first, then the steps that are owed, then counting and reporting.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock::StepClock;
use super::{Event, Launch, Options, Request, Shared, Speed, Status};
use crate::analysis::{Populations, Settling, seek_onset};
use crate::engine::{Count, Preference};
use crate::gpu::Gpu;
use crate::journal::{Bookmark, Session};
use crate::life::Rect;
use crate::support::{Cancelled, UNWATCHED, Watch, grouped};
use crate::view::Camera;
use crate::world::Moment;

/// Quicker work shows no progress bar.
const NOTICEABLE: Duration = Duration::from_millis(200);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);
/// Long enough for the journal to have written, or failed to write, the last command.
const JOURNAL_CHECK: Duration = Duration::from_millis(800);
/// A followed pattern is looked for within this many cells of where it was.
const FOLLOW_STRIDE: u32 = 8;

pub(super) struct Worker {
    pub session: Session,
    pub gpu: Arc<Gpu>,
    pub options: Options,
    pub followed: Option<Rect>,
    pub populations: Arc<Populations>,
    pub camera: Option<Camera>,
    /// Whether the line that is being drawn erases.
    pub erases: bool,
    pub next_region: usize,
    shared: Arc<Shared>,
    events: Sender<Event>,
    /// `None` while paused.
    clock: Option<StepClock>,
    settling: Settling,
    count: Option<(Moment, Count)>,
    count_cost: Duration,
    next_count: Instant,
    /// The soup or load that the counts belong to, and how many there have been.
    run: (Option<usize>, u64),
    bookmark: Option<Bookmark>,
}

impl Worker {
    pub fn run(
        launch: Launch,
        shared: Arc<Shared>,
        inbox: &Receiver<(Request, usize)>,
        events: Sender<Event>,
    ) -> Session {
        let Launch { session, gpu, options, is_running } = launch;
        let mut worker = Self {
            session,
            gpu,
            options,
            followed: None,
            populations: Arc::default(),
            camera: None,
            erases: false,
            next_region: 0,
            shared,
            events,
            clock: None,
            settling: Settling::default(),
            count: None,
            count_cost: Duration::MAX,
            next_count: Instant::now(),
            run: (None, 0),
            bookmark: None,
        };
        worker.set_running(is_running);
        worker.job("Replaying", 0, false, |worker, watch| {
            if worker.session.world.playhead().at().is_none() {
                worker.session.reload(UNWATCHED)?;
            }
            worker.session.world.prefer(Preference::ShareWithFrames);
            worker.configure(options)?;
            worker.catch_up(watch)
        });

        let mut timeout = Duration::ZERO;
        // After a fault the window stops this runner and starts another on a new device.
        while worker.gpu.check().is_ok() {
            match inbox.recv_timeout(timeout) {
                Ok((request, epoch)) => {
                    worker.accept(request, epoch);
                    timeout = Duration::ZERO;
                }
                Err(RecvTimeoutError::Timeout) => timeout = worker.tick(timeout == JOURNAL_CHECK),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        worker.publish();
        worker.session
    }

    pub fn tell(&self, event: Event) {
        self.events.send(event).ok();
        (self.shared.wake)();
    }

    pub fn is_running(&self) -> bool {
        self.clock.is_some()
    }

    pub fn set_running(&mut self, is_running: bool) {
        self.clock = is_running.then(|| StepClock::new(self.options.speed, Instant::now()));
    }

    pub fn configure(&mut self, options: Options) -> Result<()> {
        let is_new_speed = std::mem::replace(&mut self.options, options).speed != options.speed;
        if is_new_speed {
            self.set_running(self.is_running());
        }
        self.session.world.set_keyframe_budget(options.keyframe_budget);
        self.session.world.show_activity(options.shows_activity)
    }

    /// Another journal numbers its changes afresh.
    pub fn forget_run(&mut self) {
        self.run.0 = None;
    }

    /// Replays the world to its present. If the user stops that, it stays where it has got to.
    pub fn catch_up(&mut self, watch: Watch) -> Result<()> {
        let world = &mut self.session.world;
        let outcome = world.catch_up(watch);
        if outcome.is_err() && !self.shared.is_quitting.load(SeqCst) {
            world.stay()?;
        }
        outcome
    }

    fn accept(&mut self, request: Request, epoch: usize) {
        let (shared, is_seek, is_urgent) = (self.shared.clone(), request.is_seek(), request.is_urgent());
        shared.waiting_urgent.fetch_sub(is_urgent.into(), SeqCst);
        shared.waiting_seeks.fetch_sub(is_seek.into(), SeqCst);
        self.job(request.label(), epoch, request.outlives_quit(), |worker, watch| {
            // While the scrubber is dragged, only the latest seek matters.
            let watch = |fraction| {
                if is_seek && shared.waiting_seeks.load(SeqCst) > 0 { Err(Cancelled) } else { watch(fraction) }
            };
            watch(0.0).or_else(|cancelled| if is_seek { Err(cancelled) } else { Ok(()) })?;
            worker.handle(request, &watch)
        });
        if is_urgent {
            self.publish();
        }
    }

    /// Runs work that may be long, with a progress bar and a way out, and reports its error.
    fn job(
        &mut self,
        label: &'static str,
        epoch: usize,
        outlives_quit: bool,
        work: impl FnOnce(&mut Self, Watch) -> Result<()>,
    ) {
        let (shared, next_report) = (self.shared.clone(), Cell::new(Instant::now() + NOTICEABLE));
        let outcome = work(self, &|fraction| {
            if Instant::now() >= next_report.get() {
                next_report.set(Instant::now() + PROGRESS_INTERVAL);
                shared.status().busy = Some((label, fraction));
                (shared.wake)();
            }
            let is_off =
                shared.cancellations.load(SeqCst) != epoch || (shared.is_quitting.load(SeqCst) && !outlives_quit);
            if is_off { Err(Cancelled) } else { Ok(()) }
        });
        self.notice_new_run();
        if shared.status().busy.take().is_some() {
            (shared.wake)();
        }
        self.report(outcome);
    }

    fn report(&self, outcome: Result<()>) {
        if let Some(error) = outcome.err().filter(|error| !error.is::<Cancelled>() && self.gpu.check().is_ok()) {
            self.tell(Event::Error(format!("{error:#}")));
        }
    }

    /// Does the work that nobody asked for, and says how long it is until there is more.
    fn tick(&mut self, has_rested: bool) -> Duration {
        let shared = self.shared.clone();
        let gives_way = |_| {
            if shared.waiting_urgent.load(SeqCst) > 0 || shared.is_quitting.load(SeqCst) {
                Err(Cancelled)
            } else {
                Ok(())
            }
        };
        let stepped = self.step(&gives_way).and_then(|wait| self.count(&gives_way).map(|()| wait));
        let wait = match stepped {
            Ok(wait) => wait,
            Err(error) if error.is::<Cancelled>() => Duration::ZERO,
            Err(error) => {
                self.set_running(false);
                self.report(Err(error));
                Duration::MAX
            }
        };
        self.publish();
        let has_trouble = shared.status().journal_trouble.is_some();
        if self.is_running() {
            wait
        } else if has_rested && !has_trouble {
            Duration::MAX
        } else {
            JOURNAL_CHECK
        }
    }

    fn step(&mut self, watch: Watch) -> Result<Duration> {
        let world = &mut self.session.world;
        let Some(clock) = &mut self.clock else { return Ok(Duration::ZERO) };
        let mut limit = match clock.owed(Instant::now(), world.details().awake_share.is_some()) {
            Ok(owed) => owed,
            Err(wait) => return world.cells().finish().map(|()| wait),
        };
        limit = limit.min(
            self.settling
                .due()
                .and_then(|due| due.checked_sub(world.generation() + 1))
                .map_or(u64::MAX, |more| more + 1),
        );
        limit = limit.min(self.followed.map_or(u64::MAX, |_| FOLLOW_STRIDE.into()));
        let steps = world.advance_some(limit, watch)?;
        clock.note(steps, Instant::now());
        self.session.snapshot_if_due(watch)?;
        Ok(Duration::ZERO)
    }

    /// What was measured of one soup or file says nothing of the next.
    fn notice_new_run(&mut self) {
        let root = Some(self.session.world.history().root());
        if self.run.0 != root {
            self.run = (root, self.run.1 + 1);
            (self.populations, self.settling, self.count_cost) = (Arc::default(), Settling::default(), Duration::MAX);
            (self.count, self.followed, self.next_count) = (None, None, Instant::now());
        }
    }

    /// Keeps the population, the plot, the period and the followed pattern up to date.
    fn count(&mut self, watch: Watch) -> Result<()> {
        let (moment, world) = (self.session.world.history().moment(), &mut self.session.world);
        if self.count.is_some_and(|(counted, _)| counted == moment) {
            return Ok(());
        }
        if let Some(rect) = self.followed {
            self.followed = world.cells().count(Some(rect.padded(FOLLOW_STRIDE)), watch)?.bounds;
        }
        if self.clock.is_some() && Instant::now() < self.next_count && self.settling.due() != Some(moment.generation) {
            return Ok(());
        }

        world.cells().finish()?;
        let (started, was_known) = (Instant::now(), self.settling.fate().is_some());
        let count = self.settling.observe(world, watch)?;
        // A count that queued behind a frame says little about its own cost.
        self.count_cost = started.elapsed().min(self.count_cost.saturating_mul(3) / 2);
        let (share, least) =
            if self.options.speed == Speed::FULL { (40, Duration::from_millis(100)) } else { (10, Duration::ZERO) };
        self.next_count = Instant::now() + (self.count_cost * share).max(least);
        self.count = Some((moment, count));
        Arc::make_mut(&mut self.populations).record(count.generation, count.population);

        if let Some(fate) =
            self.settling.fate().filter(|_| !was_known && self.clock.is_some() && self.options.pauses_when_settled)
        {
            self.set_running(false);
            self.job("Finding the onset", self.shared.cancellations.load(SeqCst), false, |worker, watch| {
                let sought = seek_onset(&mut worker.session.world, fate, watch);
                worker.catch_up(watch).and(sought)?;
                worker.settling.rewind(&worker.session.world);
                worker.tell(Event::Note(format!(
                    "Settled at generation {}: {fate}.",
                    grouped(worker.session.world.generation())
                )));
                Ok(())
            });
            return self.count(watch);
        }
        Ok(())
    }

    fn publish(&mut self) {
        let (session, mut shared) = (&self.session, self.shared.status());
        let (history, fresh) = (session.world.history(), Status::of(&session.world));
        let is_same_timeline = (shared.timeline.tip, shared.run) == (fresh.timeline.tip, self.run.1);
        let status = Status {
            marks: if is_same_timeline { shared.marks.clone() } else { history.marks().collect() },
            run: self.run.1,
            is_running: self.is_running(),
            generations_per_second: self.clock.as_ref().map_or(0.0, StepClock::measured),
            count: self.count.map(|(_, count)| count),
            populations: self.populations.clone(),
            fate: self.settling.fate(),
            followed: self.followed,
            journal: session.journal_path().map(Into::into),
            journal_trouble: session.health().trouble(),
            ..fresh
        };
        let essence = |of: &Status| {
            (of.timeline, of.run, of.is_running, of.count, of.followed, of.keyframe_usage, of.journal_trouble.clone())
        };
        let is_news =
            essence(&status) != essence(&shared) || self.gpu.check().is_err() || session.world.slot().is_undrawn();
        let bookmark = self.camera.map(|Camera { center, zoom }| Bookmark { center, zoom, summary: status.summary() });
        *shared = status;
        drop(shared);

        if is_news {
            (self.shared.wake)();
        }
        if let Some(bookmark) = bookmark.filter(|bookmark| self.bookmark.as_ref() != Some(bookmark)) {
            session.bookmark(self.bookmark.insert(bookmark).clone());
        }
    }
}
