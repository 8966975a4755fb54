//! Soups end in any order, but a tally is always of the first so many. So they are counted in lots, which join it in turn.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::tally::{Find, Tally};
use crate::analysis::Classifier;
use crate::support::Cancelled;

/// While one soup holds up its lot, no more than this many others are begun, which bounds the memory.
const MAX_LOTS_AHEAD: u64 = 1024;

/// Hands out the soups, and adds up what they leave. All the threads of a search share it.
pub(super) struct Ledger {
    /// The numbers of the soups that are wanted.
    pub wanted: Range<u64>,
    pub lot_size: u64,
    /// The first soup that no thread has been given.
    next: AtomicU64,
    /// The tally, and what has been counted of each later lot, by its first soup.
    books: Mutex<(Tally, BTreeMap<u64, Tally>)>,
    /// No more soups are begun.
    pub is_winding_down: AtomicBool,
    /// The soups that have been begun are dropped too.
    pub is_stopped: AtomicBool,
}

impl Ledger {
    pub fn new(so_far: Tally, goal: u64, lot_size: u64) -> Self {
        Self {
            wanted: so_far.soups..goal.max(so_far.soups),
            lot_size,
            next: so_far.soups.into(),
            books: Mutex::new((so_far, BTreeMap::new())),
            is_winding_down: false.into(),
            is_stopped: false.into(),
        }
    }

    /// The numbers of the next soups to run, or `None` once there will be no more. They are empty while too many are
    /// under way.
    pub fn next_lot(&self) -> Option<Range<u64>> {
        let books = self.books.lock();
        let start = self.next.load(SeqCst);
        if start == self.wanted.end || self.is_winding_down.load(SeqCst) {
            return None;
        }
        let size = if start - books.0.soups > MAX_LOTS_AHEAD * self.lot_size { 0 } else { self.lot_size };
        self.next.store(start.saturating_add(size).min(self.wanted.end), SeqCst);
        Some(start..self.next.load(SeqCst))
    }

    pub fn watch(&self) -> Result<(), Cancelled> {
        if self.is_stopped.load(SeqCst) { Err(Cancelled) } else { Ok(()) }
    }

    pub fn tally(&self) -> Tally {
        self.books.lock().0.clone()
    }

    /// Whether every soup that has been begun is in the tally.
    pub fn is_balanced(&self) -> bool {
        self.books.lock().0.soups == self.next.load(SeqCst)
    }

    fn lot_of(&self, soup: u64) -> u64 {
        soup - (soup - self.wanted.start) % self.lot_size
    }

    fn enter(&self, lot: u64, part: Tally) {
        let (tally, lots) = &mut *self.books.lock();
        lots.entry(lot).or_default().add(part);
        while let Some(first) = lots.first_entry()
            && *first.key() == tally.soups
            && first.get().soups == self.lot_size.min(self.wanted.end - tally.soups)
        {
            tally.add(first.remove());
        }
    }
}

/// What one thread has counted and not yet entered: for each lot, its soups and the finds of each species.
#[derive(Default)]
pub(super) struct PendingCounts(FxHashMap<u64, (u64, FxHashMap<usize, Find>)>);

impl PendingCounts {
    pub fn add(&mut self, soup: u64, species: &[usize], ledger: &Ledger) {
        let (soups, finds) = self.0.entry(ledger.lot_of(soup)).or_default();
        *soups += 1;
        for &species in species {
            finds.entry(species).or_default().note(soup);
        }
    }

    pub fn enter_in(&mut self, ledger: &Ledger, classifier: &Classifier) {
        for (lot, (soups, finds)) in self.0.drain() {
            let named = |(species, find): (usize, Find)| (classifier.species[species].apgcode.clone(), find);
            ledger.enter(lot, Tally { soups, finds: finds.into_iter().map(named).collect() });
        }
    }
}
