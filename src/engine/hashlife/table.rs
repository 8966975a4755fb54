//! A set of entries of a few words each, numbered in the order that they were added. Any number of threads
//! add to it at once, without locks.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use anyhow::{Context, Result};
use memmap2::{MmapMut, MmapOptions};
use zerocopy::FromBytes;

use crate::support::{Cancelled, Watch, byte_size};

/// The number of an entry. Entry 0 is all zeros, and stands for empty space.
pub(super) type Id = u32;

pub(super) const MAX_ENTRIES: usize = 1 << 31;

/// There is no room for another entry.
#[derive(Debug)]
pub(super) struct Full;

/// Entries lie in one array, and are found through an index with open addressing. Of an entry's last word,
/// only the bits of `KEY` tell it from others.
pub(super) struct Table<const WORDS: usize, const KEY: u64> {
    /// The system gives a page memory when it is first written.
    entries: MmapMut,
    /// A slot holds an id, and in the bits that no id needs, more of the entry's hash.
    index: MmapMut,
    capacity: usize,
    /// The ids that have been handed out. Those that were not used have entries of zeros.
    claimed: AtomicU32,
    /// The entries that a new index still lacks.
    unindexed: Range<usize>,
}

fn zeroed(bytes: usize) -> Result<MmapMut> {
    let memory = MmapOptions::new().len(bytes).no_reserve_swap().map_anon();
    let memory = memory.with_context(|| format!("the system has no {} for HashLife", byte_size(bytes as u64)))?;
    // Nearly every access is to another page, so large pages spare many misses in the TLB.
    #[cfg(target_os = "linux")]
    memory.advise(memmap2::Advice::HugePage).ok();
    Ok(memory)
}

/// Linux moves the pages, where a copy would need the memory twice over for a moment.
fn enlarge(memory: &mut MmapMut, bytes: usize) -> Result<()> {
    #[cfg(target_os = "linux")]
    // SAFETY: the mapping is of no file, so all of it can be used, and nothing else borrows it.
    unsafe {
        memory.remap(bytes, memmap2::RemapOptions::new().may_move(true))?;
    }
    #[cfg(not(target_os = "linux"))]
    {
        let old = std::mem::replace(memory, zeroed(bytes)?);
        memory[..old.len()].copy_from_slice(&old);
    }
    Ok(())
}

/// An index is at most two thirds full.
fn index_for(capacity: usize) -> Result<MmapMut> {
    zeroed(capacity * 3 / 2 * size_of::<Id>())
}

impl<const WORDS: usize, const KEY: u64> Table<WORDS, KEY> {
    /// The memory of an entry, with its share of the index.
    pub const ENTRY_BYTES: usize = 8 * WORDS + 6;

    pub fn new(capacity: usize) -> Result<Self> {
        let entries = zeroed(capacity * 8 * WORDS)?;
        Ok(Self { entries, index: index_for(capacity)?, capacity, claimed: AtomicU32::new(1), unindexed: 0..0 })
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn len(&self) -> usize {
        (self.claimed.load(Relaxed) as usize).min(self.capacity)
    }

    pub fn entries(&mut self) -> &mut [[u64; WORDS]] {
        let used = self.len();
        &mut bytemuck::cast_slice_mut(&mut self.entries).as_chunks_mut().0[..used]
    }

    /// Makes room for so many entries in all. [`Table::reindex`] must follow.
    pub fn grow_to(&mut self, capacity: usize) -> Result<()> {
        let used = self.len();
        enlarge(&mut self.entries, capacity * 8 * WORDS)?;
        self.index = index_for(capacity)?;
        self.capacity = capacity;
        self.start_index(used);
        Ok(())
    }

    /// Keeps the first entries, which may have been changed. [`Table::reindex`] must follow.
    pub fn truncate(&mut self, kept: usize) -> Result<()> {
        self.entries()[kept..].fill([0; WORDS]);
        self.index = index_for(self.capacity)?;
        self.start_index(kept);
        Ok(())
    }

    fn start_index(&mut self, entries: usize) {
        self.claimed = AtomicU32::new(entries as u32);
        self.unindexed = 1..entries;
    }

    /// Completes a new index. If it is cancelled, the next call goes on from there.
    pub fn reindex(&mut self, watch: Watch) -> Result<(), Cancelled> {
        /// How many entries ahead their slots are fetched.
        const AHEAD: usize = 16;
        while !self.unindexed.is_empty() {
            watch(0.0)?;
            let batch = self.unindexed.start..self.unindexed.end.min(self.unindexed.start + (1 << 16));
            self.unindexed.start = batch.end;
            let table = self.share();
            let mut coming = [0; AHEAD];
            for id in batch.start..batch.end + AHEAD {
                if id >= batch.start + AHEAD && table.get((id - AHEAD) as Id) != [0; WORDS] {
                    table.place((id - AHEAD) as Id, coming[id % AHEAD]);
                }
                if id < batch.end {
                    coming[id % AHEAD] = table.hash_and_prefetch(table.get(id as Id));
                }
            }
        }
        Ok(())
    }

    pub fn share(&mut self) -> Shared<'_, WORDS, KEY> {
        let entries = &mut self.entries[..self.capacity * 8 * WORDS];
        Shared {
            entries: FromBytes::mut_from_bytes(entries).expect("a mapping starts on a page"),
            index: FromBytes::mut_from_bytes(&mut self.index).expect("a mapping starts on a page"),
            claimed: &self.claimed,
            id_bits: (self.capacity.next_power_of_two() - 1) as u32,
        }
    }
}

/// A table as its threads see it.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a, const WORDS: usize, const KEY: u64> {
    entries: &'a [[AtomicU64; WORDS]],
    index: &'a [AtomicU32],
    claimed: &'a AtomicU32,
    id_bits: u32,
}

#[inline(always)]
fn prefetch<T>(items: &[T], at: usize) {
    let _place = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch reads nothing, whatever its address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_place.cast());
    }
}

impl<'a, const WORDS: usize, const KEY: u64> Shared<'a, WORDS, KEY> {
    #[inline(always)]
    pub fn get(&self, id: Id) -> [u64; WORDS] {
        let entry = &self.entries[id as usize];
        std::array::from_fn(|word| entry[word].load(Relaxed))
    }

    /// The word that holds what is not part of the key.
    #[inline(always)]
    pub fn last_word(&self, id: Id) -> &'a AtomicU64 {
        &self.entries[id as usize][WORDS - 1]
    }

    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        prefetch(self.entries, id as usize);
    }

    /// Hashes a key, and starts fetching its slot.
    #[inline(always)]
    pub fn hash_and_prefetch(&self, mut key: [u64; WORDS]) -> u64 {
        const FACTORS: [u64; 4] =
            [0x9e37_79b9_7f4a_7c15, 0xd1b5_4a32_d192_ed03, 0xaef1_7502_108e_f2d9, 0xf135_7aea_2e62_a9c5];
        key[WORDS - 1] &= KEY;
        let mut hash = 0u64;
        for word in 0..WORDS {
            let product = u128::from(key[word]) * u128::from(FACTORS[word]);
            hash = hash.wrapping_add(product as u64 ^ (product >> 64) as u64);
        }
        prefetch(self.index, self.first_slot(hash));
        hash
    }

    /// Starts fetching the entry that a hash most likely leads to.
    #[inline(always)]
    pub fn prefetch_likely(&self, hash: u64) {
        let found = self.index[self.first_slot(hash)].load(Relaxed);
        self.prefetch(if found & !self.id_bits == self.tag(hash) { found & self.id_bits } else { 0 });
    }

    /// Finds a key that is not all zeros, or adds it. `spare` holds the ids that this thread has claimed.
    #[inline(always)]
    pub fn intern(&self, key: [u64; WORDS], hash: u64, spare: &mut Range<Id>) -> Result<Id, Full> {
        let mut slot = self.first_slot(hash);
        let tag = self.tag(hash);
        loop {
            let found = self.index[slot].load(Acquire);
            if found == 0 {
                if spare.start == spare.end {
                    *spare = self.claim()?;
                }
                self.write(spare.start, key);
                if self.index[slot].compare_exchange(0, tag | spare.start, Release, Relaxed).is_ok() {
                    spare.start += 1;
                    return Ok(spare.start - 1);
                }
                // Another thread took the slot, perhaps for this very key.
                self.write(spare.start, [0; WORDS]);
                continue;
            }
            if found & !self.id_bits == tag {
                let mut entry = self.get(found & self.id_bits);
                entry[WORDS - 1] &= KEY;
                if (0..WORDS).fold(0, |differs, word| differs | entry[word] ^ key[word]) == 0 {
                    return Ok(found & self.id_bits);
                }
            }
            slot = self.next_slot(slot);
        }
    }

    /// Gives back the ids that were not used, if no others have been claimed since.
    pub fn release(&self, spare: &Range<Id>) {
        self.claimed.compare_exchange(spare.end, spare.start, Relaxed, Relaxed).ok();
    }

    /// Each thread fills a run of entries, so that no two write to one cache line.
    #[cold]
    fn claim(&self) -> Result<Range<Id>, Full> {
        let capacity = self.entries.len() as u32;
        let run = (capacity / 256).clamp(1, 256);
        let start = self.claimed.fetch_add(run, Relaxed);
        if start < capacity { Ok(start..capacity.min(start + run)) } else { Err(Full) }
    }

    #[inline(always)]
    fn write(&self, id: Id, key: [u64; WORDS]) {
        for (word, value) in self.entries[id as usize].iter().zip(key) {
            word.store(value, Relaxed);
        }
    }

    /// Indexes an entry, while no other thread is at work.
    fn place(&self, id: Id, hash: u64) {
        let mut slot = self.first_slot(hash);
        while self.index[slot].load(Relaxed) != 0 {
            slot = self.next_slot(slot);
        }
        self.index[slot].store(self.tag(hash) | id, Relaxed);
    }

    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.index.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn next_slot(&self, slot: usize) -> usize {
        if slot + 1 == self.index.len() { 0 } else { slot + 1 }
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.id_bits
    }
}
