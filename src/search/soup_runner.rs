//! Examines soups, and runs those that no GPU has. What it finds for a soup is the result that every engine must give.

use super::escapes::Escapes;
use super::growth;
use super::layout::SoupLayout;
use super::quiet::{STRIDE, seems_settled};
use super::records;
use super::soups::Soups;
use crate::analysis::{AshLimits, Classifier, Clusters, Placed, Unsettled, ash_of};
use crate::engine::SmallWorld;
use crate::life::{Cell, CellList, Generation, Rect};
use crate::support::{Cancelled, Watch};

/// A soup that has not settled by this generation is tried as one that grows.
const FIRST_LIMIT: Generation = 32_768;
/// At this generation it is given a name in any case.
const LAST_LIMIT: Generation = 65_536;
/// A soup is also given a name after this much work, which takes about a second. Work is counted in passes over a tile
/// of Life.
const MAX_WORK: usize = 3_000_000;
/// The ships that are leaving are taken out this often, and less often as a soup ages.
const ESCAPES_INTERVAL: u64 = 768;
/// The shift that puts a small soup in the middle of one of the CPU engine's tiles.
const CENTRING: i32 = 16;

/// What is left to run of a soup that has been examined.
pub(super) struct Remainder {
    pub cells: CellList,
    pub generation: Generation,
    pub escapes: Escapes,
    /// There is no use in trying it as ash before this.
    pub next_try: Generation,
}

pub(super) enum Outcome {
    Settled(Vec<Placed>, Generation),
    Unsettled(Remainder),
}

/// Where and when an object is first there for good.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Appearance {
    pub generation: Generation,
    pub bounds: Rect,
}

/// How a run has gone so far.
#[derive(Default)]
pub(super) struct SoupProgress {
    /// The population at each stride, with the ships that have left.
    pub populations: Vec<u128>,
    pub work: usize,
}

pub(crate) struct SoupRunner {
    pub(super) classifier: Classifier,
    soups: Soups,
    layout: SoupLayout,
    clusters: Clusters,
}

impl SoupRunner {
    pub fn new(soups: &Soups) -> Self {
        let classifier = Classifier::new(soups.rule);
        let layout = SoupLayout::of(soups.symmetry);
        Self { classifier, soups: soups.clone(), layout, clusters: Clusters::default() }
    }

    fn soup(&self, number: u64) -> CellList {
        self.layout.soup(&self.soups.seed(number))
    }

    fn beginning(&self, number: u64) -> Remainder {
        Remainder {
            cells: self.soup(number).shifted([CENTRING; 2]),
            generation: 0,
            escapes: Escapes::NONE,
            next_try: 0,
        }
    }

    /// The species of each object that a soup leaves.
    pub(super) fn census(&mut self, number: u64, watch: Watch) -> Result<Vec<usize>, Cancelled> {
        let mut remainder = self.beginning(number);
        let mut progress = SoupProgress::default();
        for limit in [FIRST_LIMIT, LAST_LIMIT] {
            remainder = match self.run(remainder, limit, MAX_WORK, &mut progress, watch)? {
                Outcome::Settled(ash, generation) => return self.species_in(number, &ash, generation, watch),
                Outcome::Unsettled(remainder) => remainder,
            };
            let mut cells = remainder.cells.to_vec();
            remainder.escapes.put_back(&mut cells, remainder.generation, self.soups.rule);
            self.clusters.divide(&cells, self.classifier.joins_corners);
            let is_last = limit == LAST_LIMIT || progress.work > MAX_WORK;
            if let Some(species) =
                growth::census(&self.clusters, &mut self.classifier, is_last.then_some(&progress.populations), watch)?
            {
                return Ok(species);
            }
        }
        unreachable!("the last try always names it")
    }

    /// The species of a soup's ash, and any record that it has set. At `generation` the soup was that ash.
    pub(super) fn species_in(
        &mut self,
        number: u64,
        ash: &[Placed],
        generation: Generation,
        watch: Watch,
    ) -> Result<Vec<usize>, Cancelled> {
        let mut species = Vec::with_capacity(2 * ash.len());
        species.extend(ash.iter().flat_map(|placed| &placed.shape.parts).map(|part| part.species));
        let codes = records::codes(&self.classifier, &species, generation, || self.soup(number), watch)?;
        species.extend(codes.iter().map(|code| self.classifier.species_of(code, 1, &CellList::default())));
        Ok(species)
    }

    /// Whether a soup is still at work after a part of the most that it would get.
    pub(super) fn explodes(&mut self, number: u64, watch: Watch) -> Result<bool, Cancelled> {
        let most_work = MAX_WORK / 4;
        let mut progress = SoupProgress::default();
        self.run(self.beginning(number), FIRST_LIMIT, most_work, &mut progress, watch)?;
        Ok(progress.work > most_work)
    }

    /// Runs a soup until it is ash, or has reached a limit.
    fn run(
        &mut self,
        mut rest: Remainder,
        limit: Generation,
        most_work: usize,
        progress: &mut SoupProgress,
        watch: Watch,
    ) -> Result<Outcome, Cancelled> {
        loop {
            let mut world = SmallWorld::alone(&rest.cells, self.soups.rule, rest.generation);
            let first = progress.populations.len();
            let due = limit.min(rest.generation + ESCAPES_INTERVAL + rest.generation / 8);
            let escaped: usize = rest.escapes.ships.iter().map(|ship| ship.outline().cells.len()).sum();
            let is_quiet = loop {
                let count = world.advance(STRIDE).count();
                progress.populations.push(count.population + escaped as u128);
                progress.work += 2 * world.effort_of_a_step();
                if count.generation >= rest.next_try && seems_settled(&progress.populations[first..]) {
                    break true;
                }
                let is_fenced_in = count.bounds.is_none_or(|bounds| rest.escapes.fence.contains(bounds));
                if !is_fenced_in || count.generation >= due || progress.work > most_work {
                    break false;
                }
            };
            watch(0.0)?;
            let generation = world.generation();
            let is_over = world.generation() >= limit || progress.work > most_work;
            let limits = is_quiet.then_some(if is_over { AshLimits::GENEROUS } else { AshLimits::USUAL });
            match self.examine(&mut world.cells().to_vec(), generation, &rest.escapes, limits) {
                Outcome::Unsettled(next) if !is_over => {
                    rest = Remainder { next_try: next.next_try.max(rest.next_try), ..next }
                }
                outcome => return Ok(outcome),
            }
        }
    }

    /// Decides whether cells in reading order are ash, and otherwise takes out the ships that are leaving. With no
    /// `limits` it does only the second.
    pub(super) fn examine(
        &mut self,
        cells: &mut Vec<Cell>,
        generation: Generation,
        escapes: &Escapes,
        limits: Option<AshLimits>,
    ) -> Outcome {
        escapes.put_back(cells, generation, self.soups.rule);
        let as_ash = |limits: AshLimits| {
            self.clusters.divide(cells, self.classifier.joins_corners);
            ash_of(&self.clusters, &mut self.classifier, limits)
        };
        let wait = match limits.map(as_ash) {
            Some(Ok(ash)) => return Outcome::Settled(ash, generation),
            Some(Err(Unsettled::Active)) => 2 * STRIDE + generation / 8,
            Some(Err(Unsettled::MayCollide(soonest))) => soonest.saturating_add(2 * STRIDE),
            None => 0,
        };
        let (escapes, cells) = Escapes::among(cells, generation, &mut self.clusters, &mut self.classifier);
        Outcome::Unsettled(Remainder { cells, generation, escapes, next_try: generation.saturating_add(wait) })
    }

    /// Where and when the first object with some code appears in a soup, unless the soup does not settle.
    pub fn appearance(&mut self, number: u64, apgcode: &str, watch: Watch) -> Result<Option<Appearance>, Cancelled> {
        let outcome = self.run(self.beginning(number), LAST_LIMIT, MAX_WORK, &mut SoupProgress::default(), watch)?;
        let Outcome::Settled(ash, end) = outcome else { return Ok(None) };
        let mut parts = ash.iter().flat_map(|placed| placed.shape.parts.iter().map(move |part| (placed.origin, part)));
        let Some((origin, part)) = parts.find(|(_, part)| *self.classifier.species[part.species].apgcode == *apgcode)
        else {
            return Ok(None);
        };
        let outline = &part.outline;
        let origin = part.origin.offset(origin.x - CENTRING, origin.y - CENTRING);
        let period = outline.period as u64;
        let mut world = SmallWorld::alone(&self.soup(number), self.soups.rule, 0);
        let mut first = None;
        for periods_left in (0..=end / period).rev() {
            watch(0.0)?;
            let generation = end - periods_left * period;
            let by =
                [(origin.x, 0), (origin.y, 1)].map(|(at, axis)| at as i32 - periods_left as i32 * outline.shift[axis]);
            let expected = outline.cells.shifted(by);
            let bounds = expected.bounds().expect("an object has cells");
            let present = world.advance(generation - world.generation()).cells();
            let is_there = present.filtered(|cell| bounds.holds(cell.point())).holds_all(&expected);
            first = first.or(Some(Appearance { generation, bounds })).filter(|_| is_there);
        }
        Ok(first)
    }
}
