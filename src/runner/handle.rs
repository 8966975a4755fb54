//! The window's end of the runner.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::beginning::Beginning;
use super::event::Event;
use super::handover::Handover;
use super::inbox::Inbox;
use super::options::Options;
use super::outbox::Outbox;
use super::requests::Request;
use super::status::{Backlog, Status};
use super::worker::Worker;
use crate::gpu::Gpu;
use crate::journal::Health;

pub(crate) struct Runner {
    inbox: Arc<Inbox>,
    outbox: Arc<Outbox>,
    health: Arc<Health>,
    thread: JoinHandle<Handover>,
}

impl Runner {
    /// `wake` is called, on any thread, when there is something new to draw. A fault in `gpu` ends the runner.
    pub fn start(
        handover: Handover,
        gpu: Arc<Gpu>,
        options: Options,
        is_running: bool,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let health = handover.session.health().clone();
        let inbox = Arc::new(Inbox::new(is_running, options, handover.beginning.as_ref().map(Beginning::label)));
        let outbox = Arc::new(Outbox::new(Status::of(&handover.session.world, handover.stage()), Arc::new(wake)));
        let wake = outbox.wake.clone();
        health.observe(move |_| wake());
        let worker = Worker::new(handover, gpu, inbox.clone(), outbox.clone());
        Self { inbox, outbox, health, thread: std::thread::spawn(|| worker.run()) }
    }

    pub fn send(&self, request: Request) {
        self.inbox.send(request);
    }

    pub fn configure(&self, options: Options) {
        self.inbox.configure(options);
    }

    pub fn play_or_pause(&self) {
        self.inbox.play_or_pause();
    }

    pub fn set_running(&self, is_running: bool) {
        self.inbox.set_running(is_running);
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
    pub fn close(self, timeout: Duration) -> (Handover, Vec<Event>) {
        let started = Instant::now();
        while !self.backlog().allows_quitting() && started.elapsed() < timeout && !self.thread.is_finished() {
            std::thread::sleep(Duration::from_millis(10));
        }
        self.inbox.close();
        let handover = self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        (handover, self.outbox.take().1)
    }
}
