//! Keeps one copy of each large rule for as long as the program runs, so that a rule can be copied freely.
//! A world's history would keep every rule that it has had in any case.

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::LazyLock;

use parking_lot::Mutex;

pub(super) struct Interner<T: 'static>(LazyLock<Mutex<HashSet<&'static T>>>);

impl<T: Eq + Hash> Interner<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    pub fn find(&self, is_wanted: impl Fn(&T) -> bool) -> Option<&'static T> {
        self.0.lock().iter().copied().find(|known| is_wanted(known))
    }

    pub fn intern(&self, value: T) -> &'static T {
        let mut known = self.0.lock();
        let kept = known.get(&value).copied().unwrap_or_else(|| Box::leak(Box::new(value)));
        known.insert(kept);
        kept
    }
}
