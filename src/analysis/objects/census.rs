//! Counts the objects of a world, and sorts them into kinds.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::counter::{Counted, MAX_PLACES, ObjectPlace};
use super::courses::Courses;
use super::cycle::travel;
use super::finding::{find_large_objects, find_objects};
use super::names::known;
use crate::engine::{Inspect, WorldInfo};
use crate::life::{Generation, Grid, Pattern, Point, Rect, Rule};
use crate::support::{Cancelled, Watch, grouped};

/// A kind is rare if no more than one object in this many is of it.
const RARE: u64 = 500;
/// The most live cells. No texture holds so many, but HashLife can.
const MAX_CELLS: u64 = 1 << 40;
const MAX_CELLS_TAKEN_WHOLE: u64 = 100_000;

/// All the objects that have one apgcode.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Kind {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub period: usize,
    pub pattern: Arc<Pattern>,
    pub count: u64,
    /// How often it comes in a million objects of Catagolue's census, where that is known.
    pub occurrences: Option<f64>,
    /// Where some or all of them are, from the middle outward.
    pub places: Vec<ObjectPlace>,
}

impl Kind {
    pub fn title(&self) -> &str {
        self.name.unwrap_or(&self.apgcode)
    }

    /// Where one of them is some generations later, if nothing has got in its way.
    pub fn place_after(&self, index: usize, generations: i64) -> Point {
        let ObjectPlace { x, y, shift, .. } = self.places[index];
        let [across, down] = travel(shift, self.period, generations);
        Point::new(x, y).offset(across, down)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Census {
    pub generation: Generation,
    pub population: u64,
    pub objects: u64,
    /// The live cells that are in no object.
    pub unsettled_cells: u64,
    /// The kinds, the commonest first.
    pub kinds: Vec<Kind>,
    courses: Courses,
}

impl Census {
    /// If a later census, at least so many generations on, finds the same objects, then they are there for good.
    /// `None` if that takes more than `longest`, or if something is unsettled or heading for a crash.
    pub fn time_to_be_sure(&self, grid: Grid, longest: u64, watch: Watch) -> Result<Option<u64>, Cancelled> {
        if self.unsettled_cells > 0 {
            return Ok(None);
        }
        // A ship that comes round again may find an oscillator in another phase.
        let with_every_phase = |lap: u64| {
            let mut periods = self.kinds.iter().map(|kind| kind.period as u64);
            periods.try_fold(lap, |lap, period| lap.checked_mul(period / num_integer::gcd(lap, period)))
        };
        Ok(self
            .courses
            .lap(grid, longest, watch)?
            .and_then(|lap| if lap > 1 { with_every_phase(lap) } else { Some(1) }))
    }

    /// Whether a kind is worth pointing out.
    pub fn is_rare(&self, kind: &Kind) -> bool {
        kind.count <= 2 || kind.count * RARE <= self.objects
    }

    /// A row for each kind, for CSV and JSON.
    pub fn rows(&self) -> impl Iterator<Item = impl Serialize> {
        #[derive(Serialize)]
        struct Row<'a> {
            apgcode: &'a str,
            name: Option<&'a str>,
            count: u64,
            period: usize,
            x: i64,
            y: i64,
        }
        self.kinds.iter().map(|Kind { apgcode, name, count, period, places, .. }| Row {
            apgcode,
            name: *name,
            count: *count,
            period: *period,
            x: places[0].x,
            y: places[0].y,
        })
    }

    pub const COLUMNS: [&str; 6] = ["apgcode", "name", "count", "period", "x", "y"];
}

pub(crate) fn check_census_rule(rule: Rule) -> Result<()> {
    ensure!(rule.transitions().is_some(), "the rule {rule} has no census, because it is not Life-like");
    ensure!(rule.unmarked().states() == 2, "the rule {rule} has no census, because it has more than two states");
    ensure!(!rule.has_b0(), "the rule {rule} has no census, because with B0 empty space does not stay empty");
    Ok(())
}

/// Takes the census of a rectangle as if it were alone, or of the whole world.
pub(crate) fn take_census(cells: &mut dyn Inspect, within: Option<Rect>, watch: Watch) -> Result<Census> {
    let WorldInfo { rule, generation, .. } = cells.info();
    check_census_rule(rule)?;
    let count = cells.count(within, &|_| watch(0.0))?;
    ensure!(
        count.population <= MAX_CELLS.into(),
        "a census counts at most {} live cells; select a part",
        grouped(MAX_CELLS)
    );
    let population = count.population as u64;
    let mut found = count.bounds.map_or(Ok(Vec::new()), |bounds| find_objects(cells, within, bounds, watch))?;
    let is_complete = found.iter().map(|found| found.cells).sum::<u64>() >= population;
    if let Some(bounds) = count.bounds.filter(|_| !is_complete && population <= MAX_CELLS_TAKEN_WHOLE) {
        let whole = find_large_objects(cells, within, bounds, watch)?;
        found = whole.filter(|whole| whole.cells == population).map_or(found, |whole| vec![whole]);
    }
    let unsettled_cells = population.saturating_sub(found.iter().map(|found| found.cells).sum());
    let courses = found.iter().flat_map(|found| found.courses.all()).collect();
    let kinds = merged(found.into_iter().flat_map(|found| found.kinds), rule.unmarked());
    let objects = kinds.iter().map(|kind| kind.count).sum();
    Ok(Census { generation, population, objects, unsettled_cells, kinds, courses })
}

fn merged(counted: impl Iterator<Item = Counted>, rule: Rule) -> Vec<Kind> {
    let mut kinds = BTreeMap::new();
    for Counted { apgcode, period, pattern, count, places } in counted.filter(|counted| counted.count > 0) {
        let known = known(&apgcode);
        let name = known.map(|known| &*known.name);
        let occurrences = known.filter(|_| rule == Rule::life()).and_then(|known| known.occurrences);
        let kind = kinds.entry(apgcode.clone()).or_insert(Kind {
            apgcode,
            name,
            period,
            pattern,
            count: 0,
            occurrences,
            places: Vec::new(),
        });
        kind.count += count;
        kind.places.extend(places);
        kind.places.sort_unstable();
        kind.places.truncate(MAX_PLACES);
    }
    let mut kinds: Vec<Kind> = kinds.into_values().collect();
    // Of kinds that were found equally often, the rarer is the one that Catagolue finds less, or else the more intricate.
    kinds.sort_by(|a, b| {
        let intricacy = |kind: &Kind| (kind.period, kind.pattern.population());
        let by_catagolue = b.occurrences.unwrap_or(0.0).total_cmp(&a.occurrences.unwrap_or(0.0));
        b.count.cmp(&a.count).then(by_catagolue).then(intricacy(a).cmp(&intricacy(b)))
    });
    kinds
}
