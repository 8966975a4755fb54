//! Says what a pattern is, by running a copy of it alone on an endless plane.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::cycle::{Cycle, speed_text};
use super::fate::{Destiny, MAX_WORK, destiny_of};
use super::names::{gun_name, known, methuselah_name};
use crate::life::{Cell, CellList, Generation, Pattern, Rect, Rule};
use crate::support::{Watch, counted, grouped};

const MAX_CELLS: u64 = 1_000_000;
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
    /// It grows steadily, but could not be shown to be a gun or a puffer. Only its population is known to have a
    /// period.
    Grows {
        cells: i64,
        every: usize,
    },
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
    /// The population, without any boundary cells.
    pub population: u64,
    /// Its width and height. Those of an oscillator hold all its phases.
    pub size: [u32; 2],
    pub period: Option<usize>,
    /// How far it moves in a period.
    pub shift: Option<[i32; 2]>,
    /// The cells that it gains in a period.
    pub growth: Option<i64>,
    pub heat: Option<f64>,
    /// The generations until it is a flipped or turned copy of itself.
    pub modulus: Option<usize>,
    pub activity: Option<Activity>,
    /// For an oscillator, each cell that is ever alive, from the corner of its bounds, and the period of that cell.
    pub cell_periods: Vec<(Cell, usize)>,
}

/// How busy an oscillator is. Its rotor is the cells that change, and its stator the other live ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Activity {
    /// The rotor's share of all its cells. The strict one counts only the cells that have the full period.
    pub volatility: f64,
    pub strict_volatility: Option<f64>,
    /// The heat divided by all its cells, and by those of the rotor.
    pub temperature: f64,
    pub rotor_temperature: f64,
}

pub(crate) fn check_identifiable(population: impl Into<u128>) -> Result<()> {
    let population = population.into();
    ensure!(
        population <= MAX_CELLS.into(),
        "{} cells are too many to identify; the limit is {}",
        grouped(population),
        grouped(MAX_CELLS)
    );
    Ok(())
}

/// Identifies cells that are at `generation` on a plane. Under some rules it matters whether that is odd, and where
/// they are.
pub(crate) fn identify(start: &CellList, rule: Rule, generation: Generation, watch: Watch) -> Result<Identity> {
    identify_briefly(start, rule, generation, MAX_WORK, watch)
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
    let mut identity = Identity::of_nothing(start, rule);
    if start.is_empty() {
        return Ok(identity);
    }
    identity.name = (rule == Rule::life()).then(|| methuselah_name(start)).flatten();
    let nature = match destiny_of(start, rule, generation, most_work, watch)? {
        Destiny::Repeats { after: 0, cycle } => return Ok(Identity::of_cycle(&cycle, rule)),
        Destiny::Repeats { after, cycle } => {
            let periodic = Identity::of_cycle(&cycle, rule);
            let what = periodic.name.clone().or(periodic.apgcode.clone()).unwrap_or_else(|| periodic.to_string());
            Nature::Becomes { after, what }
        }
        Destiny::Grows { trend, source: Some(source) } => {
            let is_a_gun = source.shift == [0; 2];
            identity.name =
                (is_a_gun && rule == Rule::life()).then(|| gun_name(&source.cells, source.period)).flatten();
            identity.period = Some(source.period);
            identity.shift = Some(source.shift);
            identity.growth = Some((trend.growth * source.period as f64 / trend.period as f64).round() as i64);
            if is_a_gun { Nature::Gun } else { Nature::Puffer }
        }
        Destiny::Grows { trend, source: None } => {
            Nature::Grows { cells: trend.growth.round() as i64, every: trend.period }
        }
        Destiny::Dies { after } => Nature::Dies { after },
        Destiny::Settles { after, population } => Nature::Settles { after, population },
        Destiny::Unknown { after } => Nature::Unknown { after },
    };
    Ok(Identity { nature, ..identity })
}

impl Identity {
    fn of_nothing(cells: &CellList, rule: Rule) -> Self {
        Self {
            nature: Nature::Empty,
            name: None,
            apgcode: cells.is_empty().then(|| "xs0_0".to_owned()),
            pattern: Arc::new(cells.pattern_in_phase(rule)),
            population: cells.len() as u64,
            size: cells.bounds().map_or([0; 2], Rect::small_sides),
            period: None,
            shift: None,
            growth: None,
            heat: None,
            modulus: None,
            activity: None,
            cell_periods: Vec::new(),
        }
    }

    fn of_cycle(cycle: &Cycle, rule: Rule) -> Self {
        let apgcode = (rule.states() == 2 && rule.space_period() == 1).then(|| cycle.apgcode(&rule.orientations()));
        let mut identity = Self {
            nature: if cycle.moves() { Nature::Spaceship } else { Nature::StillLife },
            name: apgcode.as_deref().and_then(known).map(|known| known.name.clone()),
            apgcode,
            period: Some(cycle.period()),
            shift: Some(cycle.shift),
            heat: Some(cycle.heat()),
            modulus: (cycle.period() > 1).then(|| cycle.modulus(&rule.orientations())),
            ..Self::of_nothing(&cycle.phases[0], rule)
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
            let all = envelope.len() as f64;
            let heat = identity.heat.unwrap_or_default();
            let rotor = all - cycle.stator() as f64;
            let full = identity.cell_periods.iter().filter(|(_, period)| *period == cycle.period()).count();
            identity.activity = Some(Activity {
                volatility: rotor / all,
                strict_volatility: (!identity.cell_periods.is_empty()).then_some(full as f64 / all),
                temperature: heat / all,
                rotor_temperature: heat / rotor.max(1.0),
            });
        }
        identity
    }

    pub fn speed(&self) -> Option<String> {
        Some(speed_text(self.shift.filter(|&shift| shift != [0; 2])?, self.period?))
    }

    /// The periods that its cells have, from the shortest.
    pub fn distinct_periods(&self) -> Vec<usize> {
        Vec::from_iter(self.cell_periods.iter().map(|(_, period)| *period).collect::<BTreeSet<_>>())
    }

    /// Its figures, each with a label.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let facts = [
            ("apgcode", self.apgcode.clone()),
            ("Population", Some(grouped(self.population))),
            ("Period", self.period.map(|period| grouped(period as u64))),
            ("Mod", self.modulus.map(|modulus| grouped(modulus as u64))),
            ("Speed", self.speed()),
            ("Growth", self.growth.map(|growth| format!("{} a period", counted(growth as u64, "cell")))),
            ("Bounding box", Some(format!("{}x{}", self.size[0], self.size[1]))),
            ("Heat", self.heat.map(|heat| format!("{:.1}", heat))),
            (
                "Volatility",
                self.activity.map(|Activity { volatility, strict_volatility: strict, .. }| {
                    format!(
                        "{volatility:.2}{}",
                        strict.map(|strict| format!("; strict {strict:.2}")).unwrap_or_default()
                    )
                }),
            ),
            (
                "Temperature",
                self.activity.map(|of| format!("{:.2}; rotor {:.2}", of.temperature, of.rotor_temperature)),
            ),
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
            Self::Grows { .. } => "grows",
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
            Nature::Grows { cells, every } => {
                write!(f, "grows steadily, by {} in {}", counted(*cells as u64, "cell"), generations(every))
            }
            Nature::Dies { after } => write!(f, "dies out after {}", generations(after)),
            Nature::Becomes { after, what } => write!(f, "settles after {} into: {what}", generations(after)),
            Nature::Settles { after, population } => {
                write!(f, "seems to settle after {}, at {}", generations(after), counted(*population as u64, "cell"))
            }
            Nature::Unknown { after } => write!(f, "no period within {}", generations(after)),
        }
    }
}
