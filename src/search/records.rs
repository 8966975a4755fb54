//! The soups of Life that are counted for themselves, as in apgsearch: the long-lived, the vanishing and the huge.

use crate::analysis::Classifier;
use crate::engine::SmallWorld;
use crate::life::{CellList, Generation, Rule};
use crate::support::{Cancelled, Watch};

pub(super) const METHUSELAH: Generation = 25_000;
const MESSLESS: Generation = 500;
const MEGASIZED: u64 = 3000;

/// The codes that a soup earns for itself, given the objects that it had become by a generation.
pub(super) fn codes(
    classifier: &Classifier,
    species: &[usize],
    generation: Generation,
    soup: impl Fn() -> CellList,
    watch: Watch,
) -> Result<Vec<String>, Cancelled> {
    let mut codes = Vec::new();
    let least = if species.is_empty() { MESSLESS } else { METHUSELAH };
    let is_many = species.len() > 50;
    if (generation < least && !is_many) || classifier.rule != Rule::life() {
        return Ok(codes);
    }
    let objects = || species.iter().map(|&index| &classifier.species[index]);
    let population: u64 = objects().map(|object| object.pattern.population()).sum();
    codes.extend((population >= MEGASIZED).then(|| format!("megasized_{}h", population / 100)));
    if generation >= least {
        let period = objects().fold(1, |period, object| num_integer::lcm(period, object.period as u64).min(METHUSELAH));
        match lifespan(&soup(), generation, period, watch)? {
            lifespan if lifespan < least => {}
            lifespan if species.is_empty() => codes.push(format!("messless_{}h", lifespan / 100)),
            lifespan => codes.push(format!("methuselah_{}k", lifespan / 1000)),
        }
    }
    Ok(codes)
}

/// The generation from which the population has a period, as it is known to by `settled`.
fn lifespan(soup: &CellList, settled: Generation, period: u64, watch: Watch) -> Result<Generation, Cancelled> {
    let mut world = SmallWorld::alone(soup, Rule::life(), 0);
    let mut populations = vec![world.population()];
    for _ in 0..settled + period {
        watch(0.0)?;
        populations.push(world.advance(1).population());
    }
    let last_change = (0..=settled as usize).rfind(|&at| populations[at] != populations[at + period as usize]);
    Ok(last_change.map_or(0, |at| at as u64 + 1))
}
