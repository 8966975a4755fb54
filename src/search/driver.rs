//! Starts the threads of a search, and reports its tally as that grows.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use anyhow::{Result, ensure};
use crossbeam_channel::{RecvTimeoutError, bounded};

use super::arena::Arena;
use super::feeder::search_on_gpu;
use super::ledger::{Ledger, PendingCounts};
use super::soup_runner::SoupRunner;
use super::soups::Soups;
use super::tally::Tally;
use crate::gpu::Gpu;
use crate::support::{Cancelled, Watch, working_cores};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);
const CPU_LOT: u64 = 128;
/// So many soups are tried, and the rule is refused once so many of them have exploded.
const TRIAL_SOUPS: u64 = 16;
const REFUSING_EXPLOSIONS: u64 = 4;

/// What steps the soups.
#[derive(Clone)]
pub(crate) enum Searcher {
    Cpu,
    Gpu(Arc<Gpu>),
}

/// What a search does after a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Next {
    GoOn,
    /// It finishes the soups that it has begun.
    WindDown,
    Stop,
}

/// Refuses a rule whose soups explode. It tries the same soups whatever the root, so a rule is always refused or never.
pub(crate) fn check_rule_settles(soups: &Soups, watch: Watch) -> Result<()> {
    let mut runner = SoupRunner::new(&Soups { root: "trial".to_owned(), ..soups.clone() });
    let mut explosions = 0;
    for number in 0..TRIAL_SOUPS {
        explosions += u64::from(runner.explodes(number, watch)?);
        ensure!(
            explosions < REFUSING_EXPLOSIONS,
            "the rule {} cannot be searched, because its soups explode: {explosions} of the first {} did not settle",
            soups.rule,
            number + 1
        );
    }
    Ok(())
}

/// Adds to a tally until it has `goal` soups. It is sound however this ends, and `report` hears of it ten times a second.
pub(crate) fn search(
    soups: &Soups,
    searcher: &Searcher,
    tally: &mut Tally,
    goal: u64,
    report: &mut dyn FnMut(&Tally) -> Result<Next>,
) -> Result<()> {
    let arena = match searcher {
        Searcher::Gpu(gpu) if goal > tally.soups => Some(Arena::new(gpu.clone(), soups, goal - tally.soups)?),
        _ => None,
    };
    let ledger = &Ledger::new(tally.clone(), goal, arena.as_ref().map_or(CPU_LOT, Arena::lot_size));
    let (sender, outcome) = bounded(1);
    let outcome = std::thread::scope(|scope| {
        scope.spawn(move || {
            sender.send(arena.map_or_else(|| search_on_cpu(soups, ledger), |arena| search_on_gpu(soups, arena, ledger)))
        });
        loop {
            let next = report(&ledger.tally());
            ledger.is_winding_down.fetch_or(!matches!(next, Ok(Next::GoOn)), SeqCst);
            ledger.is_stopped.fetch_or(!matches!(next, Ok(Next::GoOn | Next::WindDown)), SeqCst);
            next?;
            match outcome.recv_timeout(REPORT_INTERVAL) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) => {}
                // The scope passes its panic on.
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    });
    *tally = ledger.tally();
    outcome.or_else(|error| if error.is::<Cancelled>() { Ok(()) } else { Err(error) })
}

fn search_on_cpu(soups: &Soups, ledger: &Ledger) -> Result<()> {
    let work = || -> Result<(), Cancelled> {
        let mut runner = SoupRunner::new(soups);
        let mut pending = PendingCounts::default();
        while let Some(lot) = ledger.next_lot() {
            if lot.is_empty() {
                std::thread::sleep(REPORT_INTERVAL);
            }
            for number in lot {
                pending.add(number, &runner.census(number, &|_| ledger.watch())?, ledger);
            }
            pending.enter_in(ledger, &runner.classifier);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        for _ in 0..working_cores() {
            scope.spawn(work);
        }
    });
    Ok(())
}
