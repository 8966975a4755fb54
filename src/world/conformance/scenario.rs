//! The kinds of world that an engine is tried on, and the random commands that it gets.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::Result;
use proptest::test_runner::TestRunner;

use super::model::{Listed, Model, Run, State, cells_of};
use crate::engine::{Engine, EngineChoice, Inspect, WorldInfo};
use crate::formats::Start;
use crate::life::testing::{random_board, seeded};
use crate::life::{Axis, Edges, Generation, Grid, Point, Rect, Soup, Stroke};
use crate::support::{Cancelled, UNWATCHED, Watch};
use crate::world::command::{Change, Command};
use crate::world::keyframes::Spacing;
use crate::world::world::World;

const ROUNDS: u32 = 40;

pub(super) struct Scenario {
    cases: u32,
    sizes: [&'static str; 2],
    /// A world starts with the first edges, and each case with the next rule.
    edges: &'static [Edges],
    rules: &'static [&'static str],
    /// The density of new soups.
    density: &'static str,
}

pub(super) fn small_grids() -> Scenario {
    let edges = &[Edges::Wrap, Edges::Dead];
    let rules = &["Life", "Life", "Star Wars"];
    Scenario { cases: 6, sizes: ["161x47", "290x41"], edges, rules, density: "0.4" }
}

/// Large enough, and still enough, for an engine to skip parts.
pub(super) fn mostly_empty_grids() -> Scenario {
    Scenario { cases: 3, sizes: ["420x130", "513x98"], density: "0.03", ..small_grids() }
}

pub(super) fn open_planes() -> Scenario {
    let edges = &[Edges::Open, Edges::Open, Edges::Open, Edges::Wrap];
    let rules = &["Life", "Life", "23/3/4"];
    Scenario { cases: 3, sizes: ["400x100", "30x20"], edges, rules, density: "0.03" }
}

/// For HashLife alone, with a rule of each kind that it steps in its own way.
pub(super) fn only_planes() -> Scenario {
    Scenario {
        edges: &[Edges::Open],
        rules: &["Life", "Life", "23/3/4", "HighLife", "tlife", "AntiLife", "WireWorld", "LifeHistory"],
        ..open_planes()
    }
}

/// Rules that are stepped a generation at a time, on twisted grids too.
pub(super) fn tables_and_surfaces() -> Scenario {
    let edges = &[Edges::Klein(Axis::X, true), Edges::Cross, Edges::Dead];
    Scenario {
        cases: 2,
        sizes: ["520x130", "161x47"],
        edges,
        rules: &["WireWorld", "LifeHistory", "Life"],
        density: "0.05",
    }
}

pub(super) fn tori_of_every_family() -> Scenario {
    let rules = &["tlife", "HighLife", "B2/S34H", "B2/S013V", "B2-a/S12/5", "LifeHistory", "LifeSuper"];
    Scenario { cases: 3, edges: &[Edges::Wrap], rules, ..small_grids() }
}

/// Rules that HashLife cannot run, beside those that it can.
pub(super) fn planes_of_every_family() -> Scenario {
    let rules = &["Langtons-Ant", "LifeSuper", "R2,C0,M1,S6..9,B7..7,NM", "Life"];
    Scenario { cases: 2, sizes: ["60x40", "30x20"], edges: &[Edges::Open], rules, density: "0.03" }
}

pub(super) fn rules_with_b0() -> Scenario {
    // The first leaves lone cells alone in even generations, and kills them in odd ones.
    let rules = &["B01234567/S", "B01245/S0125", "AntiLife"];
    Scenario { edges: &[Edges::Wrap, Edges::Dead], rules, ..mostly_empty_grids() }
}

/// Rules that can tell odd cells or odd generations. One size has its corner at an odd cell, and the other at an even one.
pub(super) fn blocks_and_triangles() -> Scenario {
    let rules = &["Billiard Balls", "Critters", "B456/S34L", "B3/S23|B/S12345678"];
    Scenario { cases: 4, sizes: ["386x98", "516x100"], edges: &[Edges::Wrap, Edges::Dead], rules, density: "0.03" }
}

pub(super) fn weights_on_any_plane() -> Scenario {
    let rules = &[
        "R2,C0,S9-16,B10-12,NL",
        "R1,C4,S5-7,B4,NW111101111,0210",
        "Marine",
        "R2,C0,S3-9,B0-20,NM",
        "R2,C0,S2-3,B3,NF|R2,C0,S3,B3,NF",
        "LifeInvestigator",
        "Critters",
    ];
    Scenario {
        cases: 7,
        sizes: ["62x40", "32x20"],
        edges: &[Edges::Open, Edges::Open, Edges::Dead],
        rules,
        density: "0.03",
    }
}

impl Scenario {
    pub fn assert_followed_by(&self, engine: Box<dyn Engine>) {
        let world = RefCell::new(World::new(engine));
        let case = Cell::new(0);
        let outcome = TestRunner::new(seeded(self.cases)).run(&(0..u64::MAX), |seed| {
            let mut run = ModelRun::begin(self, &world, seed, case.replace(case.get() + 1));
            for _ in 0..ROUNDS {
                run.round();
            }
            assert!(run.cancellations > 0, "nothing was cancelled");
            Ok(())
        });
        outcome.unwrap();
    }
}

/// A world and its model, side by side.
struct ModelRun<'a> {
    scenario: &'a Scenario,
    world: std::cell::RefMut<'a, World>,
    model: Model,
    random: fastrand::Rng,
    /// What a journal would be told.
    recorded: Receiver<Command>,
    cancellations: u32,
}

/// A watch that cancels once it has been called so often.
fn cancelling_after(calls: u64) -> impl Fn(f64) -> Result<(), Cancelled> {
    let left = Cell::new(calls);
    move |_| if left.replace(left.get().saturating_sub(1)) == 0 { Err(Cancelled) } else { Ok(()) }
}

impl<'a> ModelRun<'a> {
    fn begin(scenario: &'a Scenario, world: &'a RefCell<World>, seed: u64, case: usize) -> Self {
        let mut world = world.borrow_mut();
        let grid = Grid { size: scenario.sizes[0].parse().unwrap(), edges: scenario.edges[0] };
        let rule = scenario.rules[case % scenario.rules.len()].parse().unwrap();
        world.begin(Change::uniform_soup(grid, rule, Soup::EMPTY), UNWATCHED).unwrap();
        world.playhead.keyframes.spacing = Spacing { effort: 5.0, time: Duration::ZERO };
        let budget = [0, 3, 1000][case % 3] * world.details().keyframe_bytes;
        world.set_keyframe_budget(budget);
        world.show_activity(case % 2 == 1).unwrap();
        let (recorder, recorded) = channel();
        world.set_listener(Some(Box::new(move |command, _| recorder.send(command.clone()).unwrap())));
        let model = Model::empty(grid, rule);
        let random = fastrand::Rng::with_seed(seed);
        let mut run = Self { scenario, world, model, random, recorded, cancellations: 0 };
        run.apply(crate::world::tests::paint(0, 0, false).into(), UNWATCHED);
        run
    }

    fn round(&mut self) {
        let is_cancelled = self.random.u8(..5) < 2;
        let most_calls = 1 << self.random.u8(..6);
        let watch = &cancelling_after(if is_cancelled { self.random.u64(..=most_calls) } else { u64::MAX });
        // Whole multiples of six generations leave an engine relying on what has settled.
        let step_on = |run: &mut Self| {
            if is_cancelled {
                run.apply(Command::Advance(6), UNWATCHED);
            }
        };
        step_on(self);
        // Only an engine that has a choice heeds this.
        let engine = self
            .random
            .choice([EngineChoice::Auto, EngineChoice::Gpu, EngineChoice::Cpu, EngineChoice::HashLife])
            .unwrap();
        self.world.prefer(|preferences| preferences.engine = Some(engine));
        match self.random.u8(..10) {
            0 => self.look(watch),
            1 => self.draw(),
            _ => {
                let command = self.command();
                self.apply(command, watch);
            }
        }
        step_on(self);
    }

    fn apply(&mut self, command: Command, watch: Watch) {
        let outcome = self.world.apply(command.clone(), watch);
        let recorded: Vec<_> = self.recorded.try_iter().collect();
        match (outcome, &command) {
            (Ok(()), _) => self.model.apply(&command),
            (Err(error), _) if error.is::<Cancelled>() => {
                self.cancellations += 1;
                assert!(recorded.is_empty() || !matches!(command, Command::Change(_)));
                for part in &recorded {
                    self.model.apply(part);
                }
            }
            (Err(_), Command::Undo) => assert!(self.model.undo.is_empty()),
            (Err(_), Command::Redo) => assert!(self.model.redo.is_empty()),
            (Err(error), _) => {
                assert!(
                    ["over the edge", "too large for"].iter().any(|cause| error.to_string().contains(cause)),
                    "{error:#}"
                );
            }
        }
        self.check(&format!("{command:?}"));
    }

    /// A line of several strokes, made in one go.
    fn draw(&mut self) {
        let strokes = [(); 3].map(|()| self.stroke());
        let state = self.random.u16(..self.model.present().rule.states()) as u8;
        self.world.paint(&strokes, state, false).unwrap();
        for command in self.recorded.try_iter() {
            self.model.apply(&command);
        }
        self.check("a line");
    }

    /// Searches and reads another generation, which must leave the present alone.
    fn look(&mut self, watch: Watch) {
        let generation = self.random.u64(..self.model.run.states.len() as u64 + 9);
        let expected = self.model.run.clone().go_to(generation).clone();
        let outcome = self.world.excursion(UNWATCHED, |excursion| {
            let cells = excursion.visit(excursion.history.moment_at(generation), watch)?;
            crate::analysis::hot_spots(cells, watch)?;
            assert_holds(cells, &expected, generation, watch, "an excursion")
        });
        assert!(outcome.err().is_none_or(|error| error.is::<Cancelled>()));
        self.check("after an excursion");
    }

    fn check(&mut self, context: &str) {
        let Run { states, now } = &self.model.run;
        assert_holds(self.world.cells(), self.model.present(), *now as u64, UNWATCHED, context).unwrap();
        let timeline = self.world.history().timeline();
        assert_eq!((timeline.now as usize, timeline.end as usize), (*now, states.len() - 1), "{context}");
    }

    /// A cell of the grid, or just beyond it.
    fn cell(&mut self) -> Point {
        let rect = self.model.present().grid.rect().padded(9);
        rect.corner().offset(self.random.i64(0..rect.width), self.random.i64(0..rect.height))
    }

    fn stroke(&mut self) -> Stroke {
        let from = self.cell();
        Stroke {
            from,
            to: from.offset(self.random.i64(-40..40), self.random.i64(-20..20)),
            brush: self.random.u16(1..4),
        }
    }

    fn command(&mut self) -> Command {
        use crate::life::Transform::{Anticlockwise, Clockwise, FlipLeftRight, FlipTopBottom};
        let from = self.cell();
        let to = self.cell();
        let stroke = self.stroke();
        let State { grid, rule, .. } = self.model.present();
        let Scenario { sizes, edges, rules, density, .. } = self.scenario;
        let random = &mut self.random;
        let rect = Rect::new(from, random.u32(1..150), random.u32(1..40));
        let soup = |density: &str, seed| Soup { seed, density: density.parse().unwrap() };
        let new_size = if random.u8(..3) == 0 { random.choice(sizes).unwrap().parse().unwrap() } else { grid.size };
        let new_grid = Grid { size: new_size, edges: *random.choice(*edges).unwrap() };
        let pattern = random_board(20, 9, rule.states(), random.u64(..)).pattern().into();
        let change = match random.u8(..27) {
            0..4 => return Command::Advance(random.u64(..40)),
            4..8 => return Command::Seek(random.u64(..self.model.run.states.len() as u64 + 5)),
            8..11 => return Command::Undo,
            11..13 => return Command::Redo,
            13 => Change::clear(rect),
            14 => Change::Fill { rect, soup: soup("0.4", random.u64(..)) },
            15 => Change::paint(stroke, random.u8(..2), false),
            16 => Change::paste(pattern, to),
            17 => Change::Paste { pattern, at: to, cleared: vec![rect] },
            26 if let Some(rect) = grid.possible_part(rect) => Change::ClearOutside(rect),
            18 => Change::SetRule(random.choice(*rules).unwrap().parse().unwrap()),
            19 => Change::SetGrid(new_grid),
            20..23 => {
                let transform =
                    [FlipLeftRight, FlipTopBottom, Clockwise, Anticlockwise].get(random.usize(..5)).copied();
                let rect = grid.possible_part(Rect { width: rect.width.min(41), ..rect });
                Change::Move { rect: rect.unwrap_or(Rect::new(Point::default(), 9, 5)), transform, to }
            }
            23 | 24 => Change::uniform_soup(new_grid, *rule, soup(density, random.u64(..))),
            _ => {
                let at = Point::new(-10, -5);
                let about = Arc::default();
                Change::Load(Start {
                    grid: new_grid,
                    rule: *rule,
                    generation: 0,
                    at,
                    pattern,
                    about,
                    has_another_copy: false,
                })
            }
        };
        change.into()
    }
}

fn assert_holds(
    cells: &mut dyn Inspect,
    state: &State,
    generation: Generation,
    watch: Watch,
    context: &str,
) -> Result<()> {
    assert_eq!(cells.info(), WorldInfo { grid: state.grid, rule: state.rule, generation }, "{context}");
    let extent = cells.details().area;
    let found = cells_of(&cells.pattern(extent, watch)?, extent.corner());
    let lacking = |a: &Listed, b: &Listed| {
        Vec::from_iter(a.clone().into_iter().filter(|(at, cell)| b.get(at) != Some(cell)).take(9))
    };
    assert!(
        found == *state.cells,
        "{context}: {:?} has {:?} and lacks {:?}, under {}",
        cells.details().engine,
        lacking(&found, &state.cells),
        lacking(&state.cells, &found),
        state.rule
    );
    let count = cells.count(None, watch)?;
    assert_eq!(
        (count.generation, count.population, count.bounds),
        (generation, found.values().filter(|&&cell| state.rule.is_counted(cell)).count() as u128, state.bounds()),
        "{context}"
    );
    Ok(())
}
