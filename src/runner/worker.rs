//! The runner's loop: requests first, then the steps that are owed, then counting and reporting.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::beginning::Beginning;
use super::bookmarks::Bookmarks;
use super::cues::{Cue, Cues};
use super::edits::{LineDrawer, Seeder};
use super::event::Event;
use super::forecaster::Forecaster;
use super::handover::Handover;
use super::inbox::{Inbox, QueuedRequest, RunPosition, list_of};
use super::monitor::Monitor;
use super::options::Options;
use super::outbox::{EditGenerations, Outbox};
use super::player::{LONGEST_UNSEEN, Player};
use super::probe::Probe;
use super::requests::{Request, RequestContext, RequestInfo};
use super::status::{FilesInUse, Measured, Pace, RunId, Stage, Status};
use crate::analysis::{Fate, HotSpotTour, seek_onset};
use crate::engine::Sharing;
use crate::formats::SeveralPatterns;
use crate::gpu::Gpu;
use crate::support::{Cancelled, UNWATCHED, Watch, grouped};
use crate::world::Command;

/// A pass may go on for this long while a line waits, so that drawing does not stop a running world.
const LONGEST_LINE_WAIT: Duration = Duration::from_millis(100);

pub(super) struct Worker {
    context: RequestContext,
    stage: Stage,
    beginning: Option<Beginning>,
    inbox: Arc<Inbox>,
    /// The options that are in force.
    options: Option<Options>,
    player: Player,
    cues: Cues,
    edits: EditGenerations,
    probe: Probe,
    forecaster: Forecaster,
    bookmarks: Bookmarks,
}

impl Worker {
    pub fn new(handover: Handover, gpu: Arc<Gpu>, inbox: Arc<Inbox>, outbox: Arc<Outbox>) -> Self {
        let stage = handover.stage();
        let Handover { session, beginning, files } = handover;
        let context = RequestContext {
            monitor: Monitor::new(RunId(session.world.history().root())),
            session,
            gpu,
            outbox,
            events: Vec::new(),
            files,
            brush: LineDrawer::default(),
            seeder: Seeder::default(),
            tour: HotSpotTour::default(),
        };
        Self {
            context,
            stage,
            beginning,
            inbox,
            options: None,
            player: Player::default(),
            cues: Cues::default(),
            edits: EditGenerations::default(),
            probe: Probe::default(),
            forecaster: Forecaster::default(),
            bookmarks: Bookmarks::default(),
        }
    }

    /// Works until the inbox is closed or the device fails. After a failure the window starts another runner on a new
    /// device.
    pub fn run(mut self) -> Handover {
        self.context.session.world.prefer(|preferences| preferences.shares_with_frames = true);
        self.job(None, Self::begin);
        while self.stage == Stage::Open && !self.inbox.is_closed() && self.context.gpu.check().is_ok() {
            let mut was_a_line = false;
            if let Some(waiting) = self.inbox.take() {
                was_a_line = waiting.request.is_line();
                self.accept(waiting);
            }
            if !self.inbox.is_pressing(was_a_line) {
                let wait = self.tick();
                self.inbox.sleep(wait);
            }
        }
        self.inbox.close();
        if self.stage == Stage::Open && self.context.gpu.check().is_ok() {
            self.bookmarks.hurry(&self.context.session.world);
            // If this fails, the bookmark only has an older picture.
            self.renew_picture(UNWATCHED).ok();
        }
        self.report_dropped(None, self.inbox.take_dropped(false, false), "the world was closed");
        self.publish();
        (self.context.outbox.wake)();
        Handover { session: self.context.session, beginning: self.beginning, files: self.context.files }
    }

    /// Opens the world or gives it its cells again, and brings it to its present.
    fn begin(&mut self, watch: Watch) -> Result<()> {
        let RequestContext { session, files, events, gpu, .. } = &mut self.context;
        if let Some(beginning) = self.beginning.clone() {
            session.world.prefer(|preferences| preferences.engine = Some(self.inbox.options().engine));
            if let Err(error) = beginning.clone().open(session, files, events, watch) {
                if gpu.check().is_ok() {
                    self.stage = Stage::NotOpened;
                }
                let (Beginning::File(path), true) = (beginning, error.is::<SeveralPatterns>()) else {
                    return Err(error);
                };
                events.push(Event::FoundArchive(path));
                return Ok(());
            }
            self.stage = Stage::Open;
            self.beginning = None;
            self.inbox.go_on_to_replay();
        } else if session.world.playhead().at().is_none() {
            session.reload(UNWATCHED)?;
        }
        self.configure()?;
        self.inbox.head_for(self.place());
        self.publish();
        self.context.session.world.catch_up(watch)
    }

    fn place(&self) -> RunPosition {
        let history = self.context.session.world.history();
        RunPosition { run: RunId(history.root()), generation: history.timeline().now }
    }

    fn configure(&mut self) -> Result<()> {
        let options = self.inbox.options();
        let world = &mut self.context.session.world;
        let speed = options.speed.on(world.info().grid);
        self.player.set_speed((self.inbox.is_running() && !options.is_suspended).then_some(speed));
        let before = self.options.replace(options.clone());
        world.set_keyframe_budget(options.keyframe_budget);
        if before.as_ref().is_none_or(|before| (before.engine, before.sharing) != (options.engine, options.sharing)) {
            world.prefer(|preferences| {
                preferences.engine = Some(options.engine);
                preferences.sharing = options.sharing;
            });
        }
        if before.is_none_or(|before| before.shows_activity != options.shows_activity) {
            world.show_activity(options.shows_activity)?;
        }
        Ok(())
    }

    fn accept(&mut self, QueuedRequest { request, seen }: QueuedRequest) {
        let info = request.info();
        if seen.is_some_and(|seen| !seen.matches(self.place())) {
            let resting_on_it = self.inbox.take_dropped(info.moved_from.is_some(), true);
            self.report_dropped(Some(info), resting_on_it, "the world is no longer the one that was on show");
            return self.job(None, |_, _| Ok(()));
        }
        self.inbox.head_for(self.destination(&request));
        self.job(Some(info), |worker, watch| {
            worker.configure()?;
            worker.carry_out(request, watch)
        });
    }

    fn carry_out(&mut self, request: Request, watch: Watch) -> Result<()> {
        if matches!(request, Request::Lend(_)) {
            self.inbox.pause();
            self.player.set_speed(None);
            self.options = None;
        }
        request.carry_out(&mut self.context, watch)?;
        if self.inbox.options().sharing == Sharing::Hidden {
            // Applying the preferences again frees the memo that the work has made.
            self.context.session.world.prefer(|_| ());
        }
        // A world that ran on could destroy what the census found before anybody has looked at it.
        let is_unsettled =
            matches!(self.context.events.last(), Some(Event::Counted(census)) if census.unsettled_cells > 0);
        if is_unsettled && self.inbox.is_running() {
            self.inbox.pause();
            self.context.events.push(Event::Note("Paused, because the world has not settled.".to_owned()));
        }
        Ok(())
    }

    /// Where a request will leave the world. One that opens another shows the old one until it is done.
    fn destination(&self, request: &Request) -> RunPosition {
        let present = self.place();
        let history = self.context.session.world.history();
        let command = if let Request::Time(request) = request { request.command(history).ok() } else { None };
        let after = command.and_then(|command| history.after(&command).ok());
        after.map_or(present, |after| RunPosition { run: RunId(history.root_of(after.tip)), generation: after.now })
    }

    /// Runs the job that the inbox has under way, reports how it went, and ends it.
    fn job(&mut self, info: Option<RequestInfo>, work: impl FnOnce(&mut Self, Watch) -> Result<()>) {
        let inbox = self.inbox.clone();
        let outcome = work(self, &|fraction| inbox.progress(fraction));
        let is_cancelled = outcome.as_ref().is_err_and(|error| error.is::<Cancelled>());
        let has_failed = outcome.is_err() && !is_cancelled;
        // A replay that is stopped stays where it has got to, but quitting must leave the journal as it is.
        if outcome.is_err() && !inbox.is_closed() && self.context.gpu.check().is_ok() {
            let stayed = self.context.session.world.stay();
            self.report(stayed);
        }

        let moved_from = info.as_ref().and_then(|info| info.moved_from);
        let dropped = inbox.take_dropped(has_failed, moved_from.is_some());
        let is_lost = is_cancelled || (has_failed && self.context.gpu.check().is_err());
        let lost = info.filter(|info| is_lost && info.effect.keeps());
        self.report(outcome);
        self.report_dropped(lost, dropped, if has_failed { "what came before failed" } else { "the work was stopped" });
        // This comes last, because the cells are still where the first of the moves found them.
        self.context.events.extend(moved_from.filter(|_| has_failed).map(Event::NotMoved));
        self.publish();
        inbox.end_job();
        (self.context.outbox.wake)();
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome
            && !error.is::<Cancelled>()
            && self.context.gpu.check().is_ok()
        {
            self.context.events.push(Event::Error(format!("{error:#}")));
        }
    }

    fn report_dropped(&mut self, first: Option<RequestInfo>, others: Vec<Request>, reason: &str) {
        let dropped: Vec<_> = first.into_iter().chain(others.iter().map(Request::info)).collect();
        if !dropped.is_empty() {
            let list = list_of(dropped.iter().map(|info| info.label.clone()));
            self.context.events.push(Event::Dropped {
                message: format!("not done, because {reason}: {list}"),
                loses_work: dropped.iter().any(|info| info.effect.keeps()),
            });
            self.context.events.extend(dropped.iter().find_map(|info| info.moved_from).map(Event::NotMoved));
        }
    }

    /// Does the work that nobody asked for, and says how long it is until there is more.
    fn tick(&mut self) -> Duration {
        let wait = match self.step_and_count() {
            Ok(wait) => wait,
            Err(error) if error.is::<Cancelled>() => Duration::ZERO,
            Err(error) => {
                self.inbox.pause();
                self.player.set_speed(None);
                self.report(Err(error));
                Duration::MAX
            }
        };
        self.publish();
        wait
    }

    fn step_and_count(&mut self) -> Result<Duration> {
        let inbox = self.inbox.clone();
        let started = Instant::now();
        let give_way = |lines_can_wait| if inbox.is_pressing(lines_can_wait) { Err(Cancelled) } else { Ok(()) };
        self.configure()?;
        let options = inbox.options();
        let speed = self.player.speed();
        let step = speed.map_or(1, |speed| speed.step);
        if let Some(rate) = speed.and_then(|speed| speed.steps_per_second()) {
            self.context
                .monitor
                .before_steps(&mut self.context.session.world, rate * step as f64, &|_| give_way(false))?;
        }
        // Finding a period takes samples at generations that a longer step is meant to hide.
        let looks_for_a_period = step == 1 || options.pauses_when_settled;
        let limit = self.context.monitor.step_limit(self.context.session.world.generation(), looks_for_a_period);
        let cue = self.cues.next(self.context.session.world.history());
        if let Some(left) = self.cues.pause_left(self.context.session.world.history(), speed.is_some()) {
            // Stopping the clock keeps it from making up for the pause afterwards.
            self.player.set_speed(None);
            return Ok(left);
        }
        let limit = cue.map_or(limit, |(generation, _)| limit.min(generation - self.place().generation));
        // One step of HashLife can take minutes, so it also gives way to a pause or to another speed.
        let is_wanted = || {
            let now = inbox.options();
            let is_same = (now.speed, now.engine, now.is_suspended) == (options.speed, options.engine, false);
            (inbox.is_running() && is_same) || (step > 1 && started.elapsed() < LONGEST_UNSEEN)
        };
        let wait = self.player.step(&mut self.context.session, limit, &|_| {
            if is_wanted() { give_way(started.elapsed() < LONGEST_LINE_WAIT) } else { Err(Cancelled) }
        })?;
        if let Some((_, cue)) = cue.filter(|&(generation, _)| generation == self.place().generation) {
            self.follow(cue)?;
        }
        let is_still_asked = |_| {
            if inbox.options().forecast_request == options.forecast_request { give_way(false) } else { Err(Cancelled) }
        };
        let RequestContext { session, gpu, .. } = &mut self.context;
        self.forecaster.update(
            &mut session.world,
            gpu,
            options.forecast_request.as_ref(),
            speed.is_some(),
            &is_still_asked,
        )?;
        let fate =
            self.context.monitor.update(&mut self.context.session.world, self.player.speed(), &|_| give_way(false))?;
        self.probe.update(
            &mut self.context.session.world,
            options.pointed_at,
            options.selection,
            self.player.speed().is_some(),
        )?;
        if let Some(fate) = fate
            && self.player.speed().is_some()
            && inbox.options().pauses_when_settled
        {
            self.pause_at_onset(fate);
            return Ok(Duration::ZERO);
        }
        Ok(wait.min(self.renew_picture(&|_| give_way(false))?))
    }

    fn follow(&mut self, cue: Cue) -> Result<()> {
        let world = &mut self.context.session.world;
        match cue {
            Cue::Loop => world.apply(Command::Seek(world.history().start()), UNWATCHED)?,
            Cue::Stop => {
                self.inbox.pause();
                self.context.events.push(Event::Note("Paused, as the pattern asks.".to_owned()));
            }
            Cue::Pause => {}
        }
        Ok(())
    }

    /// Renews the bookmark's picture if that is due. Returns how soon to call again.
    fn renew_picture(&mut self, watch: Watch) -> Result<Duration> {
        if self.context.session.journal_path().is_none() {
            return Ok(Duration::MAX);
        }
        self.bookmarks.renew_picture(
            &mut self.context.session.world,
            self.context.monitor.count(),
            &self.inbox.options(),
            watch,
        )
    }

    fn pause_at_onset(&mut self, fate: Fate) {
        self.inbox.pause();
        self.inbox.begin_search("finding where it settled");
        self.inbox.head_for(self.place());
        (self.context.outbox.wake)();
        self.job(None, |worker, watch| {
            let world = &mut worker.context.session.world;
            seek_onset(world, fate, watch)?;
            worker.context.monitor.settling.rewind(world);
            worker
                .context
                .events
                .push(Event::Note(format!("Settled at generation {}: {fate}.", grouped(world.generation()))));
            Ok(())
        });
    }

    fn publish(&mut self) {
        let run = self.place().run;
        let world = &self.context.session.world;
        // What was measured of one soup or file says nothing of the next.
        if self.context.monitor.run != run {
            self.context.monitor = Monitor::new(run);
        }
        self.context.monitor.settling.forget_if_outdated(world.history().moment());
        let mut status = Status {
            pace: Pace {
                is_running: self.inbox.is_running(),
                generations_per_second: self.player.generations_per_second(),
                hyper_stride: self.player.hyper_stride(),
            },
            measured: Measured {
                count: self.context.monitor.count(),
                present_count: self.context.monitor.count_at(world.history().moment()),
                populations: self.context.monitor.populations.clone(),
                fate: self.context.monitor.settling.fate(),
                followed: self.context.monitor.followed,
                pointed_at: self.probe.state,
                selected: self.probe.population,
                forecast: self.forecaster.latest.clone(),
            },
            files: FilesInUse {
                own: self.context.files.own.as_ref().map(|file| file.path.clone()),
                opened_name: self.context.files.opened_name.clone(),
                has_changes: self.context.files.has_changes(world.history()),
                rule_file: self.context.files.file_of(world.info().rule),
                journal: self.context.session.journal_path().map(Into::into),
                journal_trouble: None,
            },
            ..Status::of(world, self.stage)
        };
        status.time.edits = self.edits.of(world.history());
        self.bookmarks.keep(&self.context.session, &status, &self.inbox.options(), self.context.files.own.as_ref());
        if self.context.outbox.publish(status, &mut self.context.events) || world.slot().is_undrawn() {
            (self.context.outbox.wake)();
        }
    }
}
