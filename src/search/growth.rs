//! Names what keeps a soup from settling, by the way that its population grows.

use md5::{Digest, Md5};

use crate::analysis::{AshLimits, Classifier, Clusters, Trend, gap_between, place};
use crate::engine::SmallWorld;
use crate::life::{CellList, Rect, Rule};
use crate::support::{Cancelled, Watch};

/// What is this near to an active cluster may be a part of the same gun or puffer.
const REACH: i64 = 48;
/// With more active clusters, or with more cells in one group of them, a soup is chaos.
const MAX_ACTIVE: usize = 256;
const LARGEST_GROUP: usize = 3000;
/// The search for names ends when so many groups have got none.
const MAX_FAILURES: usize = 4;
/// The longest period of growth, as in apgsearch.
const LONGEST_PERIOD: usize = 4800;
/// The most work for each group, in passes over a tile of Life.
const MAX_WORK: usize = 1_500_000;

/// The species of each object of a soup that has not settled, such as a puffer and its trail so far. That is `None` while
/// something in it has no name, unless the soup's `populations` are given to name that by.
pub(super) fn census(
    clusters: &Clusters,
    classifier: &mut Classifier,
    populations: Option<&Vec<u128>>,
    watch: Watch,
) -> Result<Option<Vec<usize>>, Cancelled> {
    let mut periodic = Vec::new();
    let mut active = Vec::new();
    for cluster in clusters.iter() {
        watch(0.0)?;
        let is_worth_trying = active.len() <= MAX_ACTIVE && cluster.shape.len() <= LARGEST_GROUP;
        match is_worth_trying.then(|| classifier.classify(cluster.shape, AshLimits::USUAL.longest_period)).flatten() {
            Some(shape) => periodic.push((cluster, shape)),
            None => active.push(cluster),
        }
    }
    let mut failures = if active.len() > MAX_ACTIVE { MAX_FAILURES } else { 0 };
    let mut species = Vec::new();
    let mut grows_linearly = false;
    while let Some(first) = active.pop().filter(|_| failures < MAX_FAILURES) {
        let mut group = vec![first];
        let is_near = |group: &[Rect], other: Rect| group.iter().any(|&member| gap_between(member, other) <= REACH);
        let mut bounds = vec![first.bounds()];
        while let Some(index) = active.iter().position(|other| is_near(&bounds, other.bounds())) {
            bounds.push(active[index].bounds());
            group.push(active.swap_remove(index));
        }
        group.extend(periodic.extract_if(.., |(other, _)| is_near(&bounds, other.bounds())).map(|(other, _)| other));
        let cells = CellList::from_iter(group.iter().flat_map(|cluster| cluster.cells()));
        if cells.len() > LARGEST_GROUP {
            failures += 1;
        } else if let Some(code) = linear_code(&cells, classifier.rule, watch)? {
            species.push(classifier.species_of(&code, 1, &cells));
            grows_linearly = true;
        } else if let Some(whole) = place(&cells, classifier, AshLimits::GENEROUS.longest_period) {
            species.extend(whole.shape.parts.iter().map(|part| part.species));
        } else {
            failures += 1;
        }
        if failures > 0 && populations.is_none() {
            return Ok(None);
        }
    }
    if failures > 0 || !grows_linearly {
        let Some(populations) = populations else { return Ok(None) };
        let code = Some(code_by_slope(populations))
            .filter(|code| !(grows_linearly && matches!(*code, "PATHOLOGICAL" | "zz_LINEAR")));
        let is_a_failure = |code: &&str| failures > 0 || *code != "PATHOLOGICAL";
        species.extend(code.filter(is_a_failure).map(|code| classifier.species_of(code, 1, &CellList::default())));
    }
    species.extend(periodic.iter().flat_map(|(_, shape)| &shape.parts).map(|part| part.species));
    Ok(Some(species))
}

/// The `yl` code of cells whose population gains the same in every period.
pub(super) fn linear_code(cells: &CellList, rule: Rule, watch: Watch) -> Result<Option<String>, Cancelled> {
    let mut world = SmallWorld::alone(cells, rule, 0);
    let mut populations = Vec::new();
    let mut work = 0;
    while populations.len() < 8 * LONGEST_PERIOD && work < MAX_WORK {
        watch(0.0)?;
        populations.push(world.advance(1).population() as i64);
        work += world.effort_of_a_step();
        if populations.len() >= 4096
            && populations.len().is_power_of_two()
            && let Some(Trend { period, growth, onset }) = Trend::of(&populations)
        {
            return Ok((growth > 0.0 && period < LONGEST_PERIOD).then(|| spell(&populations[onset..], period)));
        }
    }
    Ok(None)
}

fn spell(populations: &[i64], period: usize) -> String {
    let gain = |at: usize, lag: usize| i128::from(populations[at + lag] - populations[at]);
    let least =
        (1..period).find(|&least| (0..period).all(|at| gain(at, period) == gain(at + least, period))).unwrap_or(period);
    let sum = |power: u32| (0..period).map(|at| gain(at, least).pow(power)).sum::<i128>();
    let digest = Md5::digest(format!("{}#{}", sum(2), sum(3)));
    format!("yl{period}_{least}_{}_{}", sum(1), String::from_iter(digest.iter().map(|byte| format!("{byte:02x}"))))
}

/// apgsearch's name for unruly growth, by the power of the time that the summed population grows as.
fn code_by_slope(populations: &[u128]) -> &'static str {
    let summed = |strides: usize| populations[..strides.max(1)].iter().sum::<u128>().max(1) as f64;
    match (summed(populations.len()) / summed(populations.len() / 8)).log(8.0) {
        ..1.15 => "PATHOLOGICAL",
        ..1.65 => "zz_REPLICATOR",
        ..2.1 => "zz_LINEAR",
        ..2.9 => "zz_EXPLOSIVE",
        _ => "zz_QUADRATIC",
    }
}
