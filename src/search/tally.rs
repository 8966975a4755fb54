//! What a search has found.

use std::collections::BTreeMap;
use std::sync::Arc;

/// A find keeps as many sample soups as a haul's file has.
const MAX_SAMPLES: usize = 10;

/// All the objects that have one code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Find {
    pub count: u64,
    /// The numbers of the first soups that left one, in order.
    pub samples: Vec<u64>,
}

impl Find {
    pub(super) fn note(&mut self, soup: u64) {
        self.count += 1;
        self.add_sample(soup);
    }

    pub fn add(&mut self, other: &Self) {
        self.count += other.count;
        for &soup in &other.samples {
            self.add_sample(soup);
        }
    }

    fn add_sample(&mut self, soup: u64) {
        if self.samples.get(MAX_SAMPLES - 1).is_none_or(|&last| soup < last)
            && let Err(place) = self.samples.binary_search(&soup)
        {
            self.samples.insert(place, soup);
            self.samples.truncate(MAX_SAMPLES);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub soups: u64,
    /// The finds, by their codes.
    pub finds: BTreeMap<Arc<str>, Find>,
}

impl Tally {
    pub(super) fn add(&mut self, other: Self) {
        self.soups += other.soups;
        for (code, find) in other.finds {
            self.finds.entry(code).or_default().add(&find);
        }
    }
}
