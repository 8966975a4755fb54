//! The runner's loop: requests first, then the steps that are owed, then counting and reporting.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use anyhow::Result;

use super::clock::Speed;
use super::edits::copied_file;
use super::edits::{Brush, apply_change, copy_cells, float, load_document, read_clipboard};
use super::event::Event;
use super::files::Files;
use super::inbox::{Inbox, Place, Waiting, list_of};
use super::looking::{identify_target, next_hot_spot};
use super::monitor::Monitor;
use super::outbox::{Marks, Outbox};
use super::placing::{advance_selection, restart};
use super::player::Player;
use super::probe::{Probe, state_at};
use super::request::{Asked, Options, Request};
use super::status::{RunId, Status};
use crate::analysis::{Fate, HotSpotTour, seek_onset, start_following, take_census, verify};
use crate::engine::Preference;
use crate::export::save_census;
use crate::export::save_csv;
use crate::formats::RuleFinder;
use crate::formats::{library, open_picture};
use crate::gpu::Gpu;
use crate::journal::Session;
use crate::support::{Cancelled, Input, UNWATCHED, Watch, grouped, interruptibly};
use crate::world::selection;
use crate::world::{Change, Command};

/// A pass may go on for this long while a line waits, so that drawing does not stop a running world.
const LONGEST_LINE_WAIT: Duration = Duration::from_millis(100);

/// How a runner begins.
pub(crate) struct Launch {
    pub session: Session,
    /// For exports. A fault in it ends the runner.
    pub gpu: Arc<Gpu>,
    /// The file that the world was read from.
    pub input: Option<Input>,
    pub rules: RuleFinder,
    pub options: Options,
    pub is_running: bool,
}

pub(super) struct Worker {
    session: Session,
    gpu: Arc<Gpu>,
    inbox: Arc<Inbox>,
    outbox: Arc<Outbox>,
    /// The options that are in force.
    options: Option<Options>,
    /// They go out with the next status.
    events: Vec<Event>,
    player: Player,
    monitor: Monitor,
    files: Files,
    brush: Brush,
    tour: HotSpotTour,
    marks: Marks,
    probe: Probe,
}

impl Worker {
    pub fn new(Launch { session, gpu, input, rules, .. }: Launch, inbox: Arc<Inbox>, outbox: Arc<Outbox>) -> Self {
        let monitor = Monitor::new(RunId { journal: 0, root: session.world.history().root() });
        let (player, brush, tour, marks, probe) = Default::default();
        let files = Files::new(input, rules);
        Self {
            session,
            gpu,
            inbox,
            outbox,
            options: None,
            events: Vec::new(),
            player,
            monitor,
            files,
            brush,
            tour,
            marks,
            probe,
        }
    }

    /// Until the inbox is closed. After a fault the window starts another runner on a new device.
    pub fn run(mut self) -> Session {
        self.session.world.prefer(Preference::ShareWithFrames);
        self.job(None, |worker, watch| {
            if worker.session.world.playhead().at().is_none() {
                worker.session.reload(UNWATCHED)?;
            }
            worker.configure()?;
            worker.replay(watch)
        });
        while !self.inbox.is_closed() && self.gpu.check().is_ok() {
            let mut was_a_line = false;
            if let Some(waiting) = self.inbox.take() {
                was_a_line = matches!(waiting.request, Request::Draw(_));
                self.accept(waiting);
            }
            if !self.inbox.is_pressing(was_a_line) {
                let wait = self.tick();
                self.inbox.sleep(wait);
            }
        }
        self.inbox.close();
        self.report_dropped(None, self.inbox.take_dropped(false, false), "the world was closed");
        if self.gpu.check().is_ok() {
            self.configure().ok();
        }
        self.publish();
        (self.outbox.wake)();
        self.session
    }

    fn place(&self) -> Place {
        let history = self.session.world.history();
        Place {
            run: RunId { journal: self.files.journals_left, root: history.root() },
            generation: history.timeline().now,
        }
    }

    fn configure(&mut self) -> Result<()> {
        let options = self.inbox.options();
        self.player.set_speed((self.inbox.is_running() && !options.is_suspended).then_some(options.speed));
        let before = self.options.replace(options);
        if before.and_then(|before| before.camera) != options.camera {
            self.files.camera = options.camera;
        }
        self.session.world.set_keyframe_budget(options.keyframe_budget);
        if before.is_none_or(|before| before.engine != options.engine) {
            self.session.world.prefer(Preference::Engine(options.engine));
        }
        if before.is_none_or(|before| before.shows_activity != options.shows_activity) {
            self.session.world.show_activity(options.shows_activity)?;
        }
        Ok(())
    }

    fn accept(&mut self, Waiting { request, seen }: Waiting) {
        let asked = Asked::of(&request);
        if seen.is_some_and(|seen| !seen.matches(self.place())) {
            let resting_on_it = self.inbox.take_dropped(asked.moved_from.is_some(), true);
            self.report_dropped(Some(asked), resting_on_it, "the world is no longer the one that was on show");
            return self.job(None, |_, _| Ok(()));
        }
        self.inbox.head_for(self.destination(&request));
        self.job(Some(asked), |worker, watch| {
            worker.configure()?;
            worker.handle(request, watch)
        });
    }

    /// Where a request will leave the world. One that opens another shows the old one until it is done.
    fn destination(&self, request: &Request) -> Place {
        let (present, history) = (self.place(), self.session.world.history());
        let after = match request {
            Request::Apply(Command::Change(_)) => None,
            Request::Apply(command) => history.after(command).ok(),
            Request::StepBack => history.after(&self.step_back()).ok(),
            _ => None,
        };
        after.map_or(present, |after| Place {
            run: RunId { root: history.root_of(after.tip), ..present.run },
            generation: after.now,
        })
    }

    fn step_back(&self) -> Command {
        let history = self.session.world.history();
        Command::Seek(history.timeline().now.saturating_sub(1).max(history.start()))
    }

    fn handle(&mut self, request: Request, watch: Watch) -> Result<()> {
        let step_back = self.step_back();
        let (world, events) = (&mut self.session.world, &mut self.events);
        let rules = || self.files.rules.clone();
        let rule = world.position().rule;
        match request {
            Request::Apply(Command::Change(change)) => apply_change(world, change, events, watch)?,
            Request::Apply(command) => {
                let steps = world.history().after(&command)?.now.saturating_sub(world.generation());
                if steps > 1 {
                    self.monitor.before_steps(world, steps as f64, watch)?;
                }
                let selected = world.history().selection_after(&command);
                world.apply(command, watch)?;
                events.extend(selected.map(Event::Selected));
            }
            Request::StepBack => world.apply(step_back, watch)?,
            Request::Draw(line) => self.brush.draw(world, &line)?,
            Request::Copy(rect) => events.push(copy_cells(world, rect, watch)?),
            Request::Cut(rect) => {
                events.push(copy_cells(world, rect, watch)?);
                world.apply(Change::clear(rect).into(), watch)?;
            }
            Request::Float(text) => float(read_clipboard(text, rules().knowing(rule), watch)?, rule, events)?,
            Request::OpenFile(path) => self.files.open(world, path, events, watch)?,
            // A file manager copies a file as its path.
            Request::OpenText(text) if let Some(path) = copied_file(&text) => {
                self.files.open(world, path, events, watch)?
            }
            Request::OpenText(text) => {
                load_document(world, read_clipboard(text, rules().knowing(rule), watch)?, events, watch)?;
                events.push(Event::Replaced);
            }
            Request::OpenLibraryPattern(index) => {
                load_document(world, library::ENTRIES[index].document.clone(), events, watch)?
            }
            Request::UseRule(text) => {
                let rules = rules();
                apply_change(world, Change::SetRule(interruptibly(watch, move || rules.find(&text))??), events, watch)?
            }
            Request::ReloadRule(path) => self.files.reload_rule(world, &path, events, watch)?,
            Request::Pick(cell) => events.push(Event::Picked(state_at(world, cell)?)),
            Request::Lift(rect) => events.push(Event::Lifted(rect, selection(world.cells(), rect, watch)?)),
            Request::Place(placing) => {
                placing.change(world.cells(), watch).and_then(|change| world.apply(change.into(), watch))?
            }
            Request::AdvanceSelection(rect) => events.push(Event::Selected(advance_selection(world, rect, watch)?)),
            Request::ShrinkSelection(rect) => events.push(Event::Selected(
                world.cells().count(Some(rect), watch)?.bounds.context("the selection has no cells")?,
            )),
            Request::Restart => restart(world, watch).and_then(|change| world.apply(change.into(), watch))?,
            Request::Resume(path) => {
                self.publish();
                self.files.resume(&mut self.session, &path, &mut self.events, watch)?;
                self.inbox.go_on_to_replay();
                self.replay(watch)?;
            }
            Request::Save(path, selection) => self.files.save(world, path, selection, events, watch)?,
            Request::SavePopulations(path) => events
                .push(self.files.save_table(&path, |output| save_csv(output, self.monitor.populations.rows(), watch))?),
            Request::SaveFrameTimes(path, frames) => {
                events.push(self.files.save_table(&path, |output| save_csv(output, frames, watch))?)
            }
            Request::Export(export, scene) => events.push(self.files.export(&self.gpu, world, &export, scene, watch)?),
            Request::NextHotSpot(here) => events.extend(next_hot_spot(&mut self.tour, world, here, watch)?),
            Request::Identify(target) => events.push(identify_target(world, target, watch)?),
            Request::Census(within) => {
                let census = take_census(world.cells(), within, watch)?;
                // Otherwise what was found could be gone before anybody has looked at it.
                if census.unsettled_cells > 0 && self.inbox.is_running() {
                    self.inbox.pause();
                    events.push(Event::Note("Paused, because the world has not settled.".to_owned()));
                }
                events.push(Event::Counted(Arc::new(census)));
            }
            Request::SaveCensus(path, census) => {
                events.push(self.files.save_table(&path, |output| save_census(output, &census, watch))?)
            }
            Request::ReadPicture(path) => {
                events.push(Event::Picture(Arc::new(interruptibly(watch, move || open_picture(&path))??)))
            }
            Request::Follow(rect) => {
                self.monitor.followed = rect.map(|rect| start_following(world.cells(), rect, watch)).transpose()?
            }
            Request::Verify => events.push(Event::Verified(verify(world, watch)?)),
        }
        Ok(())
    }

    /// Brings a world that was opened to its present.
    fn replay(&mut self, watch: Watch) -> Result<()> {
        self.inbox.head_for(self.place());
        self.publish();
        self.session.world.catch_up(watch)
    }

    /// Runs the job that the inbox has under way, reports how it went, and ends it.
    fn job(&mut self, asked: Option<Asked>, work: impl FnOnce(&mut Self, Watch) -> Result<()>) {
        let inbox = self.inbox.clone();
        let outcome = work(self, &|fraction| inbox.progress(fraction));
        let is_cancelled = outcome.as_ref().is_err_and(|error| error.is::<Cancelled>());
        let has_failed = outcome.is_err() && !is_cancelled;
        // A replay that is stopped stays where it has got to, but quitting must leave the journal as it is.
        if outcome.is_err() && !inbox.is_closed() && self.gpu.check().is_ok() {
            let stayed = self.session.world.stay();
            self.report(stayed);
        }

        let moved_from = asked.as_ref().and_then(|asked| asked.moved_from);
        let dropped = inbox.take_dropped(has_failed, moved_from.is_some());
        let is_lost = is_cancelled || (has_failed && self.gpu.check().is_err());
        let lost = asked.filter(|asked| is_lost && asked.effect.keeps());
        self.report(outcome);
        self.report_dropped(lost, dropped, if has_failed { "what came before failed" } else { "the work was stopped" });
        // This comes last, because the cells are still where the first of the moves found them.
        self.events.extend(moved_from.filter(|_| has_failed).map(Event::NotMoved));
        self.publish();
        inbox.end_job();
        (self.outbox.wake)();
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome
            && !error.is::<Cancelled>()
            && self.gpu.check().is_ok()
        {
            self.events.push(Event::Error(format!("{error:#}")));
        }
    }

    fn report_dropped(&mut self, first: Option<Asked>, others: Vec<Request>, reason: &str) {
        let dropped: Vec<_> = first.into_iter().chain(others.iter().map(Asked::of)).collect();
        if !dropped.is_empty() {
            let list = list_of(dropped.iter().map(|asked| asked.label.clone()));
            self.events.push(Event::Dropped {
                message: format!("not done, because {reason}: {list}"),
                loses_work: dropped.iter().any(|asked| asked.effect.keeps()),
            });
            self.events.extend(dropped.iter().find_map(|asked| asked.moved_from).map(Event::NotMoved));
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
        let (inbox, started) = (self.inbox.clone(), Instant::now());
        let give_way = |lines_can_wait| if inbox.is_pressing(lines_can_wait) { Err(Cancelled) } else { Ok(()) };
        self.configure()?;
        if let Some(rate) = self.player.speed().and_then(Speed::rate) {
            self.monitor.before_steps(&mut self.session.world, rate, &|_| give_way(false))?;
        }
        let limit = self.monitor.step_limit(self.session.world.generation());
        // One step of HashLife can take minutes, so it also gives way to a pause or to another speed.
        let options = inbox.options();
        let is_wanted = || {
            let now = inbox.options();
            inbox.is_running() && (now.speed, now.engine, now.is_suspended) == (options.speed, options.engine, false)
        };
        let wait = self.player.step(&mut self.session, limit, &|_| {
            if is_wanted() { give_way(started.elapsed() < LONGEST_LINE_WAIT) } else { Err(Cancelled) }
        })?;
        let fate = self.monitor.update(&mut self.session.world, self.player.speed(), &|_| give_way(false))?;
        self.probe.update(
            &mut self.session.world,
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
        Ok(wait)
    }

    fn pause_at_onset(&mut self, fate: Fate) {
        self.inbox.pause();
        self.inbox.begin_search("finding where it settled");
        self.inbox.head_for(self.place());
        (self.outbox.wake)();
        self.job(None, |worker, watch| {
            let world = &mut worker.session.world;
            seek_onset(world, fate, watch)?;
            worker.monitor.settling.rewind(world);
            worker.events.push(Event::Note(format!("Settled at generation {}: {fate}.", grouped(world.generation()))));
            Ok(())
        });
    }

    fn publish(&mut self) {
        let (run, world) = (self.place().run, &self.session.world);
        // What was measured of one soup or file says nothing of the next.
        if self.monitor.run != run {
            self.monitor = Monitor::new(run);
        }
        self.monitor.settling.forget_if_outdated(world.history().moment());
        let status = Status {
            marks: self.marks.of(world.history(), run),
            run,

            is_running: self.inbox.is_running(),
            generations_per_second: self.player.generations_per_second(),
            step: self.player.step_exponent(),
            count: self.monitor.count(),
            populations: self.monitor.populations.clone(),
            fate: self.monitor.settling.fate(),
            followed: self.monitor.followed,
            pointed_at: self.probe.state,
            selected: self.probe.population,
            rule_file: self.files.file_of(world.position().rule),
            journal: self.session.journal_path().map(Into::into),
            ..Status::of(world)
        };
        self.files.keep_bookmark(&self.session, &status);
        if self.outbox.publish(status, &mut self.events) || world.slot().is_undrawn() {
            (self.outbox.wake)();
        }
    }
}
