//! The window's end of the runner.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::event::Event;
use super::inbox::Inbox;
use super::options::Options;
use super::outbox::Outbox;
use super::requests::Request;
use super::status::{Backlog, Status};
use super::worker::{Launch, Worker};
use crate::engine::FrameSlot;
use crate::journal::{Health, Session};

/// Half a slice of a software adapter. On a GPU the wait ends far sooner.
const LINE_TIMEOUT: Duration = Duration::from_millis(20);

pub(crate) struct Runner {
    pub slot: Arc<FrameSlot>,
    inbox: Arc<Inbox>,
    outbox: Arc<Outbox>,
    health: Arc<Health>,
    thread: JoinHandle<Session>,
}

impl Runner {
    /// `wake` is called, on any thread, when there is something new to draw.
    pub fn start(launch: Launch, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (slot, health) = (launch.session.world.slot().clone(), launch.session.health().clone());
        let inbox = Arc::new(Inbox::new(launch.is_running, launch.options));
        let outbox = Arc::new(Outbox::new(Status::of(&launch.session.world), Arc::new(wake)));
        let wake = outbox.wake.clone();
        health.observe(move |_| wake());
        let worker = Worker::new(launch, inbox.clone(), outbox.clone());
        Self { slot, inbox, outbox, health, thread: std::thread::spawn(|| worker.run()) }
    }

    /// A line is given a moment to be drawn, so that the frame that sends it can show it too.
    pub fn send(&self, request: Request) {
        let is_line = request.is_line();
        self.inbox.send(request);
        if is_line {
            self.inbox.wait_until_empty(LINE_TIMEOUT);
        }
    }

    pub fn configure(&self, options: Options) {
        self.inbox.configure(options);
    }

    pub fn play_or_pause(&self) {
        self.inbox.play_or_pause();
    }

    /// Calls off the long work that is under way, and drops what waits for it.
    pub fn stop_work(&self) {
        self.inbox.stop();
    }

    pub fn backlog(&self) -> Backlog {
        self.inbox.backlog()
    }

    pub fn status(&self) -> Status {
        self.completed(self.backlog(), self.outbox.status())
    }

    /// The status, and the events since the last call. Once the backlog is empty, none is still to come.
    pub fn poll(&self) -> (Status, Vec<Event>) {
        let backlog = self.backlog();
        let (status, events) = self.outbox.take();
        (self.completed(backlog, status), events)
    }

    /// Adds what changes while the runner's thread is occupied.
    fn completed(&self, backlog: Backlog, mut status: Status) -> Status {
        if backlog.busy.is_some() {
            status.pace.is_running = self.inbox.is_running();
        }
        status.files.journal_trouble = self.health.trouble();
        Status { backlog, ..status }
    }

    /// Gives unfinished work up to `timeout`, drops the rest, and returns the world with the last events.
    pub fn close(self, timeout: Duration) -> (Session, Vec<Event>) {
        let started = Instant::now();
        while !self.backlog().allows_quitting() && started.elapsed() < timeout && !self.thread.is_finished() {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.inbox.close();
        let session = self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        (session, self.outbox.take().1)
    }
}
