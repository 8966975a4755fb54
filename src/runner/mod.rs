//! The thread that owns the world, so that no frame ever waits for a step, a file or a read-back.

mod clock;
mod jobs;
mod request;
mod status;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use crate::engine::FrameSlot;
use crate::gpu::Gpu;
use crate::journal::Session;
use worker::Worker;

pub(crate) use clock::Speed;
pub(crate) use request::{Event, Ink, Options, Request};
pub(crate) use status::Status;

/// What both threads see.
struct Shared {
    status: Mutex<Status>,
    /// Called when there is something new to draw.
    wake: Box<dyn Fn() + Send + Sync>,
    waiting_urgent: AtomicUsize,
    waiting_seeks: AtomicUsize,
    /// Work that was asked for before this last rose is called off.
    cancellations: AtomicUsize,
    is_quitting: AtomicBool,
}

impl Shared {
    fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// How a runner begins.
pub(crate) struct Launch {
    pub session: Session,
    pub gpu: Arc<Gpu>,
    pub options: Options,
    pub is_running: bool,
}

pub(crate) struct Runner {
    pub slot: Arc<FrameSlot>,
    shared: Arc<Shared>,
    requests: Sender<(Request, usize)>,
    events: Receiver<Event>,
    thread: JoinHandle<Session>,
}

impl Runner {
    pub fn start(launch: Launch, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let slot = launch.session.world.slot().clone();
        let shared = Arc::new(Shared {
            status: Mutex::new(Status::of(&launch.session.world)),
            wake: Box::new(wake),
            waiting_urgent: AtomicUsize::new(0),
            waiting_seeks: AtomicUsize::new(0),
            cancellations: AtomicUsize::new(0),
            is_quitting: AtomicBool::new(false),
        });
        let ((requests, inbox), (outbox, events)) = (channel(), channel());
        let theirs = shared.clone();
        let thread = std::thread::spawn(move || Worker::run(launch, theirs, &inbox, outbox));
        Self { slot, shared, requests, events, thread }
    }

    pub fn send(&self, request: Request) {
        self.shared.waiting_urgent.fetch_add(request.is_urgent().into(), SeqCst);
        self.shared.waiting_seeks.fetch_add(request.is_seek().into(), SeqCst);
        self.requests.send((request, self.shared.cancellations.load(SeqCst))).ok();
    }

    /// Calls off the long work that is under way or waiting.
    pub fn cancel(&self) {
        self.shared.cancellations.fetch_add(1, SeqCst);
    }

    pub fn status(&self) -> Status {
        self.shared.status().clone()
    }

    pub fn events(&self) -> impl Iterator<Item = Event> + '_ {
        self.events.try_iter()
    }

    /// Lets waiting edits and saves finish, and gives the world back.
    pub fn stop(self) -> Session {
        self.shared.is_quitting.store(true, SeqCst);
        drop(self.requests);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
