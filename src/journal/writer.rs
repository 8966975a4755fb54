//! The thread that writes the journal, fed through a bounded queue.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::Store;
use super::entry::Entry;
use super::health::Health;
use super::store::cause;
use crate::life::Generation;
use crate::support::grouped;
use crate::world::{Command, Listener};

const QUEUE_LENGTH: usize = 256;
/// With the time that a write takes, a kill loses less than a second.
const FLUSH_DELAY: Duration = Duration::from_millis(500);
/// Bounds the memory of a snapshot that is on its way.
const MAX_WAITING_PARTS: u32 = 32;

pub(crate) struct Journal {
    /// `None` tells the thread to finish.
    queue: SyncSender<Option<Entry>>,
    thread: Option<JoinHandle<Writer>>,
    path: PathBuf,
    health: Arc<Health>,
}

impl Journal {
    /// `written` is the generation that the store is at, if it holds a world.
    pub fn start(store: Store, written: Option<Generation>, health: Arc<Health>) -> Self {
        Self::spawn(Writer { store, waiting: Vec::new(), written, snapshot_is_spoiled: false, health })
    }

    fn spawn(writer: Writer) -> Self {
        let (queue, entries) = sync_channel(QUEUE_LENGTH);
        let path = writer.store.path().to_owned();
        let health = writer.health.clone();
        Self { queue, thread: Some(std::thread::spawn(move || writer.run(&entries))), path, health }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Waits while the queue is full.
    pub fn send(&self, entry: Entry) {
        self.queue.send(Some(entry)).ok();
    }

    pub fn listener(&self) -> Listener {
        let queue = self.queue.clone();
        Box::new(move |command, generation| drop(queue.send(Some(Entry::Command(command.clone(), generation)))))
    }

    /// Pauses the thread so that the file can be read. Earlier listeners are cut off.
    pub fn lend_store<T>(mut self, read: impl FnOnce(&Store) -> T) -> (Self, T) {
        let writer = self.stop().expect("the writer does not panic");
        let result = read(&writer.store);
        (Self::spawn(writer), result)
    }

    pub fn close(mut self) -> Result<()> {
        self.stop();
        self.health.trouble().map_or(Ok(()), |trouble| Err(anyhow!(trouble)))
    }

    fn stop(&mut self) -> Option<Writer> {
        self.queue.send(None).ok();
        self.thread.take()?.join().ok()
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.stop();
    }
}

struct Writer {
    store: Store,
    waiting: Vec<Entry>,
    /// The generation that the file has reached.
    written: Option<Generation>,
    /// Whether a part of the snapshot under way was lost, so that the rest is not worth writing.
    snapshot_is_spoiled: bool,
    health: Arc<Health>,
}

impl Writer {
    fn run(mut self, entries: &Receiver<Option<Entry>>) -> Self {
        let mut deadline: Option<Instant> = None;
        loop {
            let timeout = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            match entries.recv_timeout(timeout) {
                Ok(Some(entry)) => self.add(entry),
                Err(RecvTimeoutError::Timeout) => {}
                Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
            }
            if deadline.take_if(|deadline| *deadline <= Instant::now()).is_some() {
                self.flush();
            }
            deadline = deadline.or((!self.waiting.is_empty()).then(|| Instant::now() + FLUSH_DELAY));
        }
        self.flush();
        self
    }

    fn add(&mut self, entry: Entry) {
        let last_command = self.waiting.iter_mut().rev().find(|entry| !matches!(entry, Entry::Bookmark(_)));
        match (last_command, entry) {
            (
                Some(Entry::Command(Command::Advance(total), reached)),
                Entry::Command(Command::Advance(steps), generation),
            ) => {
                *total += steps;
                *reached = generation;
            }
            (_, entry @ Entry::Bookmark(_)) => {
                self.waiting.retain(|entry| !matches!(entry, Entry::Bookmark(_)));
                self.waiting.push(entry);
            }
            (_, Entry::SnapshotPart(1.., _) | Entry::Snapshot(_)) if self.snapshot_is_spoiled => {}
            (_, entry @ Entry::SnapshotPart(part, _)) => {
                self.snapshot_is_spoiled = false;
                self.waiting.push(entry);
                if (part + 1).is_multiple_of(MAX_WAITING_PARTS) {
                    self.flush();
                }
            }
            (_, entry) => self.waiting.push(entry),
        }
    }

    /// After a failure the commands wait for the next try, so none is lost if the disk recovers.
    fn flush(&mut self) {
        if self.waiting.is_empty() {
            return;
        }
        let mut outcome = self.store.write(&self.waiting);
        if outcome.is_err() {
            self.snapshot_is_spoiled = true;
            self.waiting.retain(|entry| matches!(entry, Entry::Command(..) | Entry::Bookmark(_)));
            outcome = self.store.write(&self.waiting);
        }
        if outcome.is_ok() {
            for entry in self.waiting.drain(..) {
                if let Entry::Command(_, generation) = entry {
                    self.written = Some(generation);
                }
            }
        }
        self.health.set(outcome.err().map(|error| {
            let holds = self
                .written
                .map_or("nothing yet".to_owned(), |generation| format!("only generation {}", grouped(generation)));
            format!(
                "cannot write the journal {}, which has reached {holds}: {}",
                self.store.path().display(),
                cause(&error)
            )
        }));
    }
}
