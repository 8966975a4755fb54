//! A search on threads of its own, which keeps its state in a file as it goes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use parking_lot::Mutex;

use crate::export::SearchReport;
use crate::search::{Next, Searcher, Soups, Tally, check_rule_settles, search};
use crate::support::{Background, Cancelled, FileFormat, Output, UNWATCHED};

const SHOWING_INTERVAL: Duration = Duration::from_millis(400);
const SAVING_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Shared {
    latest: Mutex<Option<SearchReport>>,
    is_stopped: AtomicBool,
}

/// A running search. Dropping this stops it.
pub(super) struct Job {
    pub searcher: Searcher,
    shared: Arc<Shared>,
    thread: Option<Background<Result<()>>>,
}

impl Job {
    /// Starts a search. It goes on from `so_far`, or from the folder's state for these soups if that is further on.
    pub fn start(soups: Soups, so_far: Option<SearchReport>, searcher: Searcher, folder: Option<PathBuf>) -> Self {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let their_searcher = searcher.clone();
        let thread = Background::start(move || work(&soups, so_far, &their_searcher, folder.as_deref(), &theirs));
        Self { searcher, shared, thread: Some(thread) }
    }

    pub fn stop(&self) {
        self.shared.is_stopped.store(true, SeqCst);
    }

    pub fn is_stopping(&self) -> bool {
        self.shared.is_stopped.load(SeqCst)
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(Background::is_finished)
    }

    /// The latest report, if there is a new one since the last call.
    pub fn take_report(&self) -> Option<SearchReport> {
        self.shared.latest.lock().take()
    }

    /// Stops the search, and waits until its state is saved.
    pub fn end(mut self) -> Result<()> {
        self.stop();
        self.thread
            .take()
            .map_or(Ok(()), Background::result)
            .or_else(|error| if error.is::<Cancelled>() { Ok(()) } else { Err(error) })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.stop();
    }
}

fn work(
    soups: &Soups,
    so_far: Option<SearchReport>,
    searcher: &Searcher,
    folder: Option<&Path>,
    shared: &Shared,
) -> Result<()> {
    let watch = |_| if shared.is_stopped.load(SeqCst) { Err(Cancelled) } else { Ok(()) };
    check_rule_settles(soups, &watch)?;
    let state = folder.map(|folder| state_in(folder, soups)).transpose()?;
    let stored = state.as_ref().map(Output::path).filter(|path| path.exists()).map(SearchReport::read).transpose()?;
    let earlier = stored.into_iter().chain(so_far).max_by_key(|report| report.soups);
    let (mut tally, seconds) =
        earlier.map_or(Ok((Tally::default(), 0.0)), |report| anyhow::Ok((report.search()?.1, report.seconds)))?;

    let mut started = None;
    let mut shown = Instant::now() - SHOWING_INTERVAL;
    let mut saved = Instant::now();
    let mut publish = |tally: &Tally, is_last: bool| -> Result<()> {
        let time = started.get_or_insert_with(Instant::now).elapsed();
        if is_last || shown.elapsed() >= SHOWING_INTERVAL {
            let report = SearchReport::of(soups, tally, seconds + time.as_secs_f64());
            *shared.latest.lock() = Some(report.clone());
            shown = Instant::now();
            if let Some(state) =
                state.as_ref().filter(|_| tally.soups > 0 && (is_last || saved.elapsed() >= SAVING_INTERVAL))
            {
                report.save(state, UNWATCHED)?;
                saved = Instant::now();
            }
        }
        Ok(())
    };
    let outcome = search(soups, searcher, &mut tally, u64::MAX, &mut |tally| {
        publish(tally, false).map(|()| if watch(0.0).is_ok() { Next::GoOn } else { Next::Stop })
    });
    outcome.and(publish(&tally, true))
}

/// A root can be any text, so the file is named by a hash.
fn state_in(folder: &Path, Soups { rule, symmetry, root }: &Soups) -> Result<Output> {
    use sha2::Digest;
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let digest = sha2::Sha256::digest(format!("{rule} {symmetry} {root}"));
    let name = String::from_iter(digest[..8].iter().map(|byte| format!("{byte:02x}")));
    Output::new(&folder.join(name + ".json"), FileFormat::Json)
}

/// The states in a folder, the latest first.
pub(super) fn earlier_searches(folder: &Path) -> Vec<SearchReport> {
    let mut files = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten());
    files.sort_by_cached_key(|file| std::cmp::Reverse(file.metadata().and_then(|metadata| metadata.modified()).ok()));
    files.iter().filter_map(|file| SearchReport::read(&file.path()).ok()).collect()
}
