//! Keeps a GPU supplied with soups, and has threads examine those that come back from it.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::{Result, ensure};
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use rustc_hash::FxHashMap;

use super::arena::{Arena, ResumedSoup, ReturnedSoup};
use super::escapes::Escapes;
use super::ledger::{Ledger, PendingCounts};
use super::soup_runner::{Outcome, SoupRunner};
use super::soups::Soups;
use crate::analysis::AshLimits;
use crate::life::Generation;
use crate::support::working_cores;

/// The words of results that a thread takes at a time.
const BATCH_WORDS: usize = 1 << 16;
/// The CPU runs the first few soups again, and then one in so many, to find out a GPU that goes wrong.
const FIRST_CHECKED: u64 = 16;
const CHECK_INTERVAL: u64 = 8192;
const IDLE_WAIT: Duration = Duration::from_millis(2);

/// What the host keeps of a soup that it has sent back to the GPU.
struct HostRecord {
    generation: Generation,
    escapes: Escapes,
    /// Where the arena's first cell lies in the soup.
    corner: [i32; 2],
}

#[derive(Default)]
struct Batch {
    words: Vec<u32>,
    kept: FxHashMap<u64, HostRecord>,
}

pub(super) fn search_on_gpu(soups: &Soups, arena: Arena, ledger: &Ledger) -> Result<()> {
    let (to_examine, batches) = bounded(4 * working_cores());
    let (to_resume, resumed) = unbounded();
    std::thread::scope(|scope| {
        let examiner = |_| {
            let batches = batches.clone();
            let to_resume = to_resume.clone();
            scope.spawn(move || {
                examine(soups, &batches, &to_resume, ledger).inspect_err(|_| ledger.is_stopped.store(true, SeqCst))
            })
        };
        let examiners = Vec::from_iter((0..working_cores()).map(examiner));
        drop(batches);
        let fed = feed(arena, to_examine, &resumed, ledger);
        ledger.is_stopped.store(true, SeqCst);
        let outcomes =
            examiners.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        // The others are cancelled by the one that fails.
        outcomes
            .chain([fed])
            .find(|outcome| outcome.as_ref().is_err_and(|error| !error.is::<crate::support::Cancelled>()))
            .unwrap_or(Ok(()))
    })
}

fn feed(
    mut arena: Arena,
    to_examine: Sender<Batch>,
    resumed: &Receiver<Vec<(ResumedSoup, HostRecord)>>,
    ledger: &Ledger,
) -> Result<()> {
    let mut waiting = VecDeque::new();
    let mut kept = FxHashMap::default();
    let mut rounds = VecDeque::new();
    // The soups before the first of these may be begun, and those before the second have been.
    let mut allowed = ledger.wanted.start;
    let mut begun = ledger.wanted.start;
    let mut running = 0;
    let mut is_over = false;
    while !(is_over && ledger.is_balanced()) {
        ledger.watch()?;
        while !is_over && allowed - begun < arena.slots() {
            match ledger.next_lot() {
                Some(lot) if lot.is_empty() => break,
                Some(lot) => allowed = lot.end,
                None => is_over = true,
            }
        }
        let is_idle = running == 0 && allowed == begun && waiting.is_empty() && rounds.is_empty();
        let awaited = if is_idle { resumed.recv_timeout(IDLE_WAIT).ok() } else { None };
        for (task, known) in awaited.into_iter().chain(resumed.try_iter()).flatten() {
            kept.insert(task.soup, known);
            waiting.push_back(task);
        }
        // One round is always on its way while the last is being read.
        let has_work = running > 0 || allowed > begun || !waiting.is_empty();
        while has_work && rounds.len() < 2 {
            rounds.push_back(arena.start_round(begun..allowed, &mut waiting)?);
        }
        let Some(round) = rounds.pop_front() else { continue };
        let mut batches = vec![Batch::default()];
        let mut returned = 0;
        let taken = arena.finish_round(round, &mut waiting, |soup| {
            if batches.last().is_some_and(|batch| batch.words.len() > BATCH_WORDS) {
                batches.push(Batch { words: Vec::with_capacity(2 * BATCH_WORDS), ..Batch::default() });
            }
            let batch = batches.last_mut().expect("there is one");
            batch.words.extend_from_slice(soup.0);
            batch.kept.extend(soup.was_resumed().then(|| kept.remove_entry(&soup.number())).flatten());
            returned += 1;
        })?;
        running = running + (taken.begun - begun) + taken.tasks - returned;
        begun = taken.begun;
        for batch in batches.into_iter().filter(|batch| !batch.words.is_empty()) {
            if to_examine.send(batch).is_err() {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn examine(
    soups: &Soups,
    batches: &Receiver<Batch>,
    to_resume: &Sender<Vec<(ResumedSoup, HostRecord)>>,
    ledger: &Ledger,
) -> Result<()> {
    let mut runner = SoupRunner::new(soups);
    let mut pending = PendingCounts::default();
    let mut cells = Vec::new();
    let watch = &|_| ledger.watch();
    for Batch { words, mut kept } in batches {
        let mut resumed = Vec::new();
        let mut too_much = Vec::new();
        for soup in ReturnedSoup::all_in(&words) {
            let number = soup.number();
            let known =
                kept.remove(&number).unwrap_or(HostRecord { generation: 0, escapes: Escapes::NONE, corner: [0; 2] });
            soup.read_cells(known.corner, &mut cells);
            let generation = known.generation + soup.generations();
            let limits = soup.is_quiet().then_some(AshLimits::USUAL);
            match runner.examine(&mut cells, generation, &known.escapes, limits) {
                Outcome::Settled(ash, generation) => {
                    let mut species = runner.species_in(number, &ash, generation, watch)?;
                    if number - ledger.wanted.start < FIRST_CHECKED || number.is_multiple_of(CHECK_INTERVAL) {
                        let mut expected = runner.census(number, watch)?;
                        species.sort_unstable();
                        expected.sort_unstable();
                        ensure!(species == expected, "the GPU and the CPU disagree on soup {number}; use --engine cpu");
                    }
                    pending.add(number, &species, ledger);
                }
                Outcome::Unsettled(rest) => match ResumedSoup::of(number, &rest) {
                    Some((task, corner)) => {
                        resumed.push((task, HostRecord { generation, escapes: rest.escapes, corner }))
                    }
                    None => too_much.push(number),
                },
            }
        }
        to_resume.send(resumed).ok();
        for number in too_much {
            pending.add(number, &runner.census(number, watch)?, ledger);
        }
        pending.enter_in(ledger, &runner.classifier);
        ledger.watch()?;
    }
    Ok(())
}
