//! The GPU's side of a search: thousands of slots, each with one soup. `shaders/search/arena.wgsl` has the layouts.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::layout::SoupLayout;
use super::quiet::{LAG_INTERVAL, LONGEST_LAG, SHORTEST_WINDOW, STRIDE};
use super::records::METHUSELAH;
use super::soup_runner::Remainder;
use super::soups::{LONGEST_ROOT, Soups};
use crate::engine::rule_linker;
use crate::gpu::{
    Bound, GROUP, Gpu, Make, Readback, Readbacks, Reservation, ShaderSource, Slot, compute_pass, shader_files,
};
use crate::life::{Cell, Generation, Rule};

/// The side of a tile, in cells.
const TILE: i32 = 16;
/// The side of a slot's arena, in tiles.
const SIDE: usize = 32;
const TILE_WORDS: usize = 8;
/// For each slot: its two layers of tiles, its state, its jobs, and its shares of the inbox and the outbox.
const SLOT_BYTES: [u64; 5] = [(2 * SIDE * SIDE * TILE_WORDS * 4) as u64, 720, (SIDE * SIDE * 4) as u64, 384, 768];
/// The inbox and the outbox have this too, so that each holds the largest soup.
const SPARE_BYTES: u64 = 1 << 16;
/// A job has 15 bits for its slot.
const MAX_SLOTS: u64 = 1 << 15;

/// The strides between two exchanges of soups, and the exchanges in a round.
const STRIDES: usize = 4;
const EXCHANGES: usize = 2;
/// An older soup goes to the CPU, which alone names methuselahs.
const LAST_GENERATION: Generation = METHUSELAH - 8;
/// The GPU writes only the last nine digits of a soup's number.
const BILLION: u64 = 1_000_000_000;

const PREFIX_WORDS: usize = (LONGEST_ROOT + 12).div_ceil(4);
const OUTBOX_HEAD: usize = 4;
const RECORD_HEAD: usize = 5;
const TASK_HEAD: usize = 6;

/// A soup that goes back to the GPU.
pub(super) struct ResumedSoup {
    pub soup: u64,
    words: Vec<u32>,
}

impl ResumedSoup {
    /// Packs a soup for the GPU, and says where the arena's first cell lies in it. `None` if the soup is too large or
    /// too old.
    pub fn of(soup: u64, rest: &Remainder) -> Option<(Self, [i32; 2])> {
        let bounds = rest.cells.bounds()?;
        let fence = rest.escapes.fence;
        let strides_left = Some(LAST_GENERATION.saturating_sub(rest.generation) / STRIDE).filter(|&left| left > 0)?;
        let corner = [bounds.middle().x, bounds.middle().y].map(|middle| middle - i64::from(TILE) * SIDE as i64 / 2);
        // A bit for each column or row of tiles that lies wholly within the fence. The outermost are for growing into.
        let allowed = [0, 1].map(|axis| {
            let [start, end] = fence.along(axis);
            let at = |tile: i64| corner[axis] + i64::from(TILE) * tile;
            (1..SIDE as i64 - 1)
                .filter(|&tile| start <= at(tile) && at(tile + 1) <= end)
                .map(|tile| 1u32 << tile)
                .sum::<u32>()
        });
        // A soup that fills the arena would only come straight back.
        if bounds.longer_side() > i64::from(TILE) * (SIDE as i64 - 5) {
            return None;
        }

        let corner = corner.map(|at| at as i32);
        let first_try = rest.next_try.saturating_sub(rest.generation) / STRIDE;
        let head =
            [(soup % BILLION) as u32, (soup / BILLION) as u32, first_try.min(strides_left) as u32, strides_left as u32];
        let mut words = [&head[..], &allowed, &[0; SIDE]].concat();
        let cells = rest.cells.shifted(corner.map(|at| -at));
        for strip in cells.chunk_by(|a, b| a.y / TILE == b.y / TILE) {
            let row = strip[0].y / TILE;
            let first = words.len();
            let occupied = strip.iter().fold(0u32, |occupied, cell| occupied | 1 << (cell.x / TILE));
            if occupied & !allowed[0] != 0 || (allowed[1] >> row) & 1 == 0 {
                return None;
            }
            words[TASK_HEAD + row as usize] = occupied;
            words.resize(first + TILE_WORDS * occupied.count_ones() as usize, 0);
            for Cell { x, y, .. } in strip {
                let tile = (occupied & !(u32::MAX << (x / TILE))).count_ones() as usize;
                words[first + TILE_WORDS * tile + (y % TILE / 2) as usize] |= 1 << (y % 2 * TILE + x % TILE);
            }
        }
        Some((Self { soup, words }, corner))
    }
}

/// The words of a soup that has come back.
#[derive(Clone, Copy)]
pub(super) struct ReturnedSoup<'a>(pub &'a [u32]);

impl<'a> ReturnedSoup<'a> {
    pub fn all_in(mut words: &'a [u32]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            words.split_off(..RECORD_HEAD + (1 + TILE_WORDS) * *words.get(4)? as usize).map(Self)
        })
    }

    pub fn number(self) -> u64 {
        u64::from(self.0[0]) + BILLION * u64::from(self.0[1])
    }

    /// The generations since it was put in its slot.
    pub fn generations(self) -> Generation {
        STRIDE * u64::from(self.0[2])
    }

    pub fn is_quiet(self) -> bool {
        self.0[3] & 1 != 0
    }

    pub fn was_resumed(self) -> bool {
        self.0[3] & 2 != 0
    }

    /// Replaces `cells` by the soup's, in reading order.
    pub fn read_cells(self, corner: [i32; 2], cells: &mut Vec<Cell>) {
        cells.clear();
        let tiles = self.0[RECORD_HEAD..].as_chunks::<{ 1 + TILE_WORDS }>().0;
        for strip in tiles.chunk_by(|a, b| a[0] / SIDE as u32 == b[0] / SIDE as u32) {
            let top = corner[1] + TILE * (strip[0][0] / SIDE as u32) as i32;
            let mut any = [0; TILE_WORDS];
            for tile in strip {
                for (any, word) in any.iter_mut().zip(&tile[1..]) {
                    *any |= word;
                }
            }
            for row in (0..TILE as usize).filter(|row| (any[row / 2] >> (row % 2 * 16)) as u16 != 0) {
                for tile in strip {
                    let left = corner[0] + TILE * (tile[0] % SIDE as u32) as i32;
                    let mut bits = (tile[1 + row / 2] >> (row % 2 * 16)) as u16;
                    while bits != 0 {
                        cells.push(Cell::live(left + bits.trailing_zeros() as i32, top + row as i32));
                        bits &= bits - 1;
                    }
                }
            }
        }
    }
}

/// One submission.
pub(super) struct Round {
    number: u32,
    /// The billions of the soups that it may begin.
    billions: u64,
    tasks: Vec<ResumedSoup>,
    submission: wgpu::SubmissionIndex,
    readback: Readback,
}

/// What a round has put into slots.
pub(super) struct Taken {
    /// All soups before this one have now been begun.
    pub begun: u64,
    pub tasks: u64,
}

pub(super) struct Arena {
    gpu: Arc<Gpu>,
    slots: u32,
    root: String,
    /// For each layer, the pass that lists its jobs and the one that does them.
    passes: [[Bound; 2]; 2],
    /// The passes that claim places in the outbox and new soups, move the old tiles out, and move the new ones in.
    exchange: [Bound; 3],
    inbox: wgpu::Buffer,
    outbox: wgpu::Buffer,
    readbacks: Readbacks,
    rounds: u32,
    /// The billions of the soup numbers that the GPU is counting through, once it has begun.
    billions: Option<u64>,
    _memory: Reservation,
}

pub(super) fn shader_sources(rule: Rule, make: Make) -> Result<Vec<ShaderSource>> {
    let files = shader_files!["search/arena", "search/exchange", "search/schedule", "search/seed", "search/step"];
    let numbers = [
        ("LONGEST_LAG", LONGEST_LAG),
        ("SHORTEST_WINDOW", SHORTEST_WINDOW),
        ("LAG_INTERVAL", LAG_INTERVAL),
        ("LAST_STRIDE", (LAST_GENERATION / STRIDE) as usize),
        ("PREFIX_WORDS", PREFIX_WORDS),
        ("STAGES", 4),
        ("PAIRS", 15),
        ("TILE_WORDS", TILE_WORDS),
    ];
    let linker = numbers
        .into_iter()
        .fold(rule_linker(rule, make), |linker, (name, value)| linker.with_number(name, value as u32));
    let linker = linker.with_files(&files);
    let slots = [Slot::Uniform, Slot::BufferOut, Slot::BufferOut, Slot::BufferOut, Slot::Buffer, Slot::BufferOut];
    let source = |name: &'static str| anyhow::Ok(ShaderSource::new(name, linker.link(name)?.text, &slots));
    // SAFETY: its loops are over fixed counts and over the jobs, and each job is of a tile that its slot has.
    let step = unsafe { source("search/step")?.unchecked() };
    let exchange = source("search/exchange")?;
    let exchanges = ["claim", "move_out", "move_in"].map(|entry| exchange.clone().entered_at(entry));
    Ok([source("search/schedule")?, step].into_iter().chain(exchanges).collect())
}

impl Arena {
    /// An arena that suits the GPU, and is no larger than `count` soups need.
    pub fn new(gpu: Arc<Gpu>, soups: &Soups, count: u64) -> Result<Self> {
        let useful = match gpu.info.device_type {
            wgpu::DeviceType::DiscreteGpu => gpu.hardware.multiprocessors.map_or(8192, |count| 192 * u64::from(count)),
            wgpu::DeviceType::Cpu => 512,
            _ => 4096,
        };
        let largest_buffer = gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size);
        let fitting = (gpu.memory.free() / 2 / SLOT_BYTES.iter().sum::<u64>()).min(largest_buffer / SLOT_BYTES[0]);
        let slots = useful.min(fitting).min(MAX_SLOTS).min(count.saturating_add(63)).max(64) / 64 * 64;
        let sizes = [0, 1, 2, 3, 4].map(|index| slots * SLOT_BYTES[index] + if index < 2 { 0 } else { SPARE_BYTES });
        let _memory = gpu.memory.reserve(sizes.iter().sum())?;
        let [tiles, states, jobs, inbox, outbox] =
            gpu.attempt(|| sizes.map(|size| gpu.storage_buffer("search", size)))?;
        gpu.queue.write_buffer(&inbox, 0, bytemuck::cast_slice(&sources_of(&SoupLayout::of(soups.symmetry))));

        let programs = shader_sources(soups.rule, gpu.hardware.make)?
            .iter()
            .map(|source| source.compute(&gpu))
            .collect::<Result<Vec<_>>>()?;
        let bound = |program: usize, layer: u32| {
            programs[program]
                .bind(&gpu, &[&gpu.uniform(&[layer, slots as u32, 0, 0]), &tiles, &states, &jobs, &inbox, &outbox])
        };
        Ok(Self {
            slots: slots as u32,
            root: soups.root.clone(),
            passes: [0, 1].map(|layer| [bound(0, layer), bound(1, layer)]),
            exchange: [2, 3, 4].map(|program| bound(program, 0)),
            readbacks: Readbacks::new(gpu.clone()),
            inbox,
            outbox,
            gpu,
            rounds: 0,
            billions: None,
            _memory,
        })
    }

    pub fn slots(&self) -> u64 {
        self.slots.into()
    }

    pub fn lot_size(&self) -> u64 {
        self.slots() / 2
    }

    /// Submits a round. It may begin any of the `allowed` soups that no earlier round has, and take some of the waiting
    /// ones.
    pub fn start_round(&mut self, allowed: Range<u64>, waiting: &mut VecDeque<ResumedSoup>) -> Result<Round> {
        let gpu = &self.gpu;
        let billions = allowed.start / BILLION;
        if self.billions.replace(billions) != Some(billions) {
            gpu.queue.write_buffer(&self.outbox, 0, &((allowed.start % BILLION) as u32).to_le_bytes());
        }
        let mut room = (self.inbox.size() / 4) as usize - SIDE * SIDE - PREFIX_WORDS - 6;
        let has_room = |task: &&ResumedSoup| room.checked_sub(1 + task.words.len()).map(|left| room = left).is_some();
        let count = waiting.iter().take(self.slots as usize / 4).take_while(has_room).count();
        let tasks = Vec::from_iter(waiting.drain(..count));

        self.rounds = self.rounds.wrapping_add(1);
        let prefix = if billions > 0 { format!("{}{billions}", self.root) } else { self.root.clone() };
        let limit = (allowed.end - billions * BILLION).min(BILLION);
        let mut words = vec![
            self.rounds,
            billions as u32,
            limit as u32,
            count as u32,
            prefix.len() as u32,
            if billions > 0 { 9 } else { 1 },
        ];
        let byte = |at: usize| prefix.as_bytes().get(at).copied().unwrap_or(0);
        words.extend((0..PREFIX_WORDS).map(|word| u32::from_le_bytes([0, 1, 2, 3].map(|at| byte(4 * word + at)))));
        words.extend(
            tasks.iter().scan(count, |start, task| Some(std::mem::replace(start, *start + task.words.len()) as u32)),
        );
        for task in &tasks {
            words.extend_from_slice(&task.words);
        }
        gpu.queue.write_buffer(&self.inbox, (4 * SIDE * SIDE) as u64, bytemuck::cast_slice(&words));

        let mut encoder = gpu.encoder("search");
        encoder.clear_buffer(&self.outbox, 4, Some(4 * OUTBOX_HEAD as u64));
        let mut pass = compute_pass(&mut encoder, "search");
        let groups = |each_slot: u32| [self.slots * each_slot / GROUP, 1];
        for _ in 0..EXCHANGES {
            for [schedule, step] in std::iter::repeat_n(&self.passes, STRIDES).flatten() {
                schedule.dispatch(&mut pass, groups(1));
                step.dispatch(&mut pass, groups(if gpu.is_software() { 4 } else { 24 }));
            }
            for (bound, each_slot) in self.exchange.iter().zip([1, SIDE as u32, SIDE as u32]) {
                bound.dispatch(&mut pass, groups(each_slot));
            }
        }
        drop(pass);
        let readback = self.readbacks.buffer(&mut encoder, &self.outbox, self.outbox.size())?;
        Ok(Round { number: self.rounds, billions, tasks, readback, submission: gpu.submit([encoder.finish()]) })
    }

    /// Waits for a round, and hands over each soup that has come back. The waiting soups that found no slot wait again.
    pub fn finish_round(
        &self,
        mut round: Round,
        waiting: &mut VecDeque<ResumedSoup>,
        mut on_return: impl FnMut(ReturnedSoup),
    ) -> Result<Taken> {
        let [begun, number, tasks] = round.readback.inspect(round.submission, |bytes| {
            let words: &[u32] = bytemuck::cast_slice(bytes);
            let records = words[1 + OUTBOX_HEAD..].get(..words[4] as usize).filter(|_| words[1] == round.number);
            records.into_iter().flat_map(ReturnedSoup::all_in).for_each(&mut on_return);
            [words[0], words[1], words[2]]
        })?;
        // Metal reports no failed submission.
        ensure!(number == round.number, self.gpu.fail("the GPU has dropped some work"));
        let tasks = round.tasks.len().min(tasks as usize);
        for task in round.tasks.drain(tasks..).rev() {
            waiting.push_front(task);
        }
        Ok(Taken { begun: round.billions * BILLION + u64::from(begun), tasks: tasks as u64 })
    }
}

/// For each cell of the middle four tiles, the bits of the digest that make it live: each plus one, in ten bits.
fn sources_of(layout: &SoupLayout) -> Vec<u32> {
    let mut sources = vec![0; SIDE * SIDE];
    for &(Cell { x, y, .. }, bit) in &layout.places {
        let source = &mut sources[(y + TILE) as usize * SIDE + (x + TILE) as usize];
        *source = *source << 10 | (u32::from(bit) + 1);
    }
    sources
}
