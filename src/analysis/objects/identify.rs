//! Says what a pattern is, by running a copy of it alone on an endless plane.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cycle::{Cycle, speed_text};
use super::future::future;
use super::growth::{Grown, Trend};
use super::names::{gun_name, known, methuselah_name};
use crate::engine::SmallWorld;
use crate::life::{Cell, CellList, Generation, Pattern, Rect, Rule};
use crate::support::{Watch, counted, grouped};

/// A pattern is run for the first of these many generations, and on to the second while it is large and growing.
const MOST_GENERATIONS: [usize; 2] = [4096, 32_768];
const LARGE: i64 = 1500;
/// The sum of the populations of the generations that are run, which takes some seconds.
const MOST_WORK: usize = 400_000_000;
const MOST_CELLS: u64 = 1_000_000;
/// Beyond this many cells in all its phases, an oscillator gets no map.
const LARGEST_MAP: usize = 1 << 22;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Nature {
    Empty,
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Puffer,
    /// Steadily, but as neither of those.
    Grows,
    Dies {
        after: usize,
    },
    /// It turns into something periodic, which has this name or code.
    Becomes {
        after: usize,
        what: String,
    },
    /// Its population repeats, though ships may be leaving.
    Settles {
        after: usize,
        population: usize,
    },
    Unknown {
        after: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    pub nature: Nature,
    pub name: Option<String>,
    pub apgcode: Option<String>,
    pub pattern: Arc<Pattern>,
    /// Without any boundary cells that the pattern has.
    pub population: u64,
    /// Of an oscillator, the bounds of all its phases.
    pub size: [u32; 2],
    pub period: Option<usize>,
    /// How far it moves in a period.
    pub shift: Option<[i32; 2]>,
    /// The cells that it gains in a period.
    pub growth: Option<i64>,
    pub heat: Option<f64>,
    /// For an oscillator, each cell that is ever alive, from the corner of its bounds, and the period of that cell.
    pub cell_periods: Vec<(Cell, usize)>,
}

pub(crate) fn check_identifiable(population: impl Into<u128>) -> Result<()> {
    let population = population.into();
    ensure!(
        population <= MOST_CELLS.into(),
        "{} cells are too many to identify; the limit is {}",
        grouped(population),
        grouped(MOST_CELLS)
    );
    Ok(())
}

/// The cells are at `generation`, which matters under a rule that strobes.
pub(crate) fn identify(start: &CellList, rule: Rule, generation: Generation, watch: Watch) -> Result<Identity> {
    identify_briefly(start, rule, generation, MOST_WORK, watch)
}

pub(super) fn identify_briefly(
    start: &CellList,
    rule: Rule,
    generation: Generation,
    most_work: usize,
    watch: Watch,
) -> Result<Identity> {
    let walled = start.without_marks(rule);
    let bare = walled.filtered(|cell| rule.is_counted(cell.state));
    let alone = run(&bare, rule.unmarked(), generation, most_work, watch)?;
    if bare.len() == walled.len() || bare.is_empty() {
        return Ok(alone);
    }
    // Boundaries that make no difference should not cost it its name.
    let among_walls = run(&walled, rule, generation, most_work, watch)?;
    let behaviour = |identity: &Identity| (identity.nature.clone(), identity.period, identity.heat);
    let is_same = behaviour(&alone) == behaviour(&among_walls);
    Ok(if is_same { alone } else { Identity { population: alone.population, ..among_walls } })
}

fn run(start: &CellList, rule: Rule, generation: Generation, most_work: usize, watch: Watch) -> Result<Identity> {
    let mut identity = Identity::of_nothing(start);
    let Some(bounds) = start.bounds() else { return Ok(identity) };
    identity.name = (rule == Rule::life()).then(|| methuselah_name(start)).flatten();
    let (mut populations, mut seen, mut work) = (Vec::new(), FxHashMap::default(), 0);
    for (steps, cells) in std::iter::once(start.clone()).chain(future(start, rule, generation)).enumerate() {
        let now = generation + steps as u64;
        if !cells.iter().any(|cell| rule.is_counted(cell.state)) {
            return Ok(Identity { nature: Nature::Dies { after: steps }, ..identity });
        }
        if let Some(after) = seen.insert(shape_hash(&cells, rule.shown_inverted(now)), steps)
            && let Some(cycle) = Cycle::of(rule, if after == 0 { start } else { &cells }, now, steps - after)
        {
            let periodic = Identity::of_cycle(&cycle, rule);
            let what = periodic.name.clone().or(periodic.apgcode.clone()).unwrap_or_else(|| periodic.to_string());
            return Ok(if after == 0 {
                periodic
            } else {
                Identity { nature: Nature::Becomes { after, what }, ..identity }
            });
        }
        populations.push(cells.iter().filter(|cell| rule.is_counted(cell.state)).count() as i64);
        work += cells.len() * SmallWorld::effort_of_a_cell(rule);
        let is_growing = populations[steps] > LARGE.max(populations[steps / 2] * 51 / 50);
        let is_last =
            work > most_work || (steps.is_power_of_two() && steps >= MOST_GENERATIONS[usize::from(is_growing)]);
        // A gun may be filling a lane that ends within the pattern, so growth counts only long after that.
        let is_checked =
            is_last || (steps.is_power_of_two() && steps >= 1024.max(8 * bounds.width.max(bounds.height) as usize));
        match is_checked.then(|| Trend::of(&populations)).flatten() {
            Some(trend) if trend.growth > 0 => {
                return Ok(identity.grown(&Grown { rule, cells: &cells, generation: now, start: bounds, trend }));
            }
            Some(Trend { growth: 0, onset, .. }) if is_last && onset > 0 => {
                return Ok(Identity {
                    nature: Nature::Settles { after: onset, population: populations[onset] as usize },
                    ..identity
                });
            }
            _ if is_last => return Ok(Identity { nature: Nature::Unknown { after: steps }, ..identity }),
            _ => {}
        }
        watch((steps as f64 / MOST_GENERATIONS[1] as f64).max(work as f64 / most_work as f64))?;
    }
    unreachable!("the loop ends at the last generation")
}

/// The same wherever the cells are.
fn shape_hash(cells: &CellList, is_inverted: bool) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    is_inverted.hash(&mut hasher);
    for cell in cells.iter() {
        cell.shifted([-cells[0].x, -cells[0].y]).hash(&mut hasher);
    }
    hasher.finish()
}

impl Identity {
    fn of_nothing(cells: &CellList) -> Self {
        Self {
            nature: Nature::Empty,
            name: None,
            apgcode: cells.is_empty().then(|| "xs0_0".to_owned()),
            pattern: Arc::new(cells.pattern()),
            population: cells.len() as u64,
            size: cells.bounds().map_or([0; 2], Rect::small_sides),
            period: None,
            shift: None,
            growth: None,
            heat: None,
            cell_periods: Vec::new(),
        }
    }

    fn of_cycle(cycle: &Cycle, rule: Rule) -> Self {
        let apgcode = (rule.states() == 2).then(|| cycle.apgcode(&rule.orientations()));
        let mut identity = Self {
            nature: if cycle.moves() { Nature::Spaceship } else { Nature::StillLife },
            name: apgcode.as_deref().and_then(known).map(|known| known.name.clone()),
            apgcode,
            period: Some(cycle.period()),
            shift: Some(cycle.shift),
            heat: Some(cycle.heat()),
            ..Self::of_nothing(&cycle.phases[0])
        };
        let envelope = cycle.envelope();
        if let Some(bounds) = envelope.bounds().filter(|_| cycle.period() > 1 && !cycle.moves()) {
            identity.nature = Nature::Oscillator;
            identity.size = bounds.small_sides();
            if envelope.len() * cycle.period() <= LARGEST_MAP {
                let placed =
                    |(cell, period): (Cell, usize)| (cell.shifted([-bounds.x as i32, -bounds.y as i32]), period);
                identity.cell_periods = cycle.cell_periods().into_iter().map(placed).collect();
            }
        }
        identity
    }

    fn grown(self, grown: &Grown) -> Self {
        let (nature, period, shift, name) = if let Some(phases) = grown.gun() {
            let name = (grown.rule == Rule::life()).then(|| gun_name(&phases)).flatten();
            (Nature::Gun, phases.len(), Some([0; 2]), name)
        } else if let Some((period, shift)) = grown.puffer() {
            (Nature::Puffer, period, Some(shift), None)
        } else {
            (Nature::Grows, grown.trend.period, None, None)
        };
        let growth = Some(grown.trend.growth * period as i64 / grown.trend.period as i64);
        Self { nature, name, period: Some(period), shift, growth, ..self }
    }

    pub fn speed(&self) -> Option<String> {
        Some(speed_text(self.shift.filter(|&shift| shift != [0; 2])?, self.period?))
    }

    /// Those of its cells, from the shortest.
    pub fn distinct_periods(&self) -> Vec<usize> {
        Vec::from_iter(self.cell_periods.iter().map(|(_, period)| *period).collect::<BTreeSet<_>>())
    }

    /// Its figures, each with a label.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let facts = [
            ("apgcode", self.apgcode.clone()),
            ("Population", Some(grouped(self.population))),
            ("Period", self.period.map(|period| grouped(period as u64))),
            ("Speed", self.speed()),
            ("Growth", self.growth.map(|growth| format!("{} a period", counted(growth as u64, "cell")))),
            ("Bounding box", Some(format!("{}x{}", self.size[0], self.size[1]))),
            ("Heat", self.heat.map(|heat| format!("{:.1}", heat))),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}

impl Nature {
    /// One word, for programs.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::StillLife => "still_life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Grows => "grows",
            Self::Dies { .. } => "dies",
            Self::Becomes { .. } | Self::Settles { .. } => "settles",
            Self::Unknown { .. } => "unknown",
        }
    }
}

/// What kind of thing it is, as a phrase.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generations = |count: &usize| counted(*count as u64, "generation");
        match &self.nature {
            Nature::Empty => f.write_str("no live cells"),
            Nature::StillLife => f.write_str("a still life"),
            Nature::Oscillator => f.write_str("an oscillator"),
            Nature::Spaceship => f.write_str("a spaceship"),
            Nature::Gun => f.write_str("a gun"),
            Nature::Puffer => f.write_str("a puffer or a rake"),
            Nature::Grows => f.write_str("grows steadily"),
            Nature::Dies { after } => write!(f, "dies out after {}", generations(after)),
            Nature::Becomes { after, what } => write!(f, "settles after {} into: {what}", generations(after)),
            Nature::Settles { after, population } => {
                write!(f, "seems to settle after {}, at {}", generations(after), counted(*population as u64, "cell"))
            }
            Nature::Unknown { after } => write!(f, "no period within {}", generations(after)),
        }
    }
}
