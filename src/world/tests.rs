use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use proptest::test_runner::TestRunner;

use super::*;
use crate::engine::testing::{board_of, test_engine, tuned_engine};
use crate::engine::{Skipping, Tuning};
use crate::formats::{Overrides, library};
use crate::gpu::testing::gpu;
use crate::life::reference::Board;
use crate::life::testing::{random_board, seeded};
use crate::life::{Edges, Generation, Grid, GridSize, Pattern, Point, Rect, Rule, Soup, Stroke, Transform};
use crate::support::{Cancelled, UNWATCHED};

pub(crate) fn soup(size: &str, seed: u64) -> Change {
    Change::Soup {
        grid: Grid::torus(size.parse().unwrap()),
        rule: Rule::life(),
        soup: Soup { seed, density: "0.35".parse().unwrap() },
    }
}

pub(crate) fn paint(x: i64, y: i64, continues: bool) -> Change {
    Change::Paint {
        stroke: Stroke { from: Point::new(x, y), to: Point::new(x + 9, y + 4), brush: 2 },
        erases: false,
        continues,
    }
}

pub(crate) fn load(name: &str, size: &str, edges: Edges) -> Change {
    let document = library::ENTRIES.iter().find(|entry| entry.name() == name).unwrap().document.clone();
    Change::Load(
        document.place(Overrides { size: Some(size.parse().unwrap()), rule: None, edges: Some(edges) }).unwrap().0,
    )
}

pub(crate) fn world(first: Change) -> World {
    let mut world = World::new(test_engine());
    world.begin(first, UNWATCHED).unwrap();
    world
}

impl World {
    pub(crate) fn count_at(&mut self, generation: Generation) -> crate::engine::Count {
        self.apply(Command::Seek(generation), UNWATCHED).unwrap();
        self.cells().count(None, UNWATCHED).unwrap()
    }
}

/// A run as plainly as it can be held: the cells of every generation.
#[derive(Clone)]
struct ModelRun {
    states: Vec<(Grid, Rule, Arc<Board>)>,
    now: usize,
}

impl ModelRun {
    fn go_to(&mut self, generation: usize) {
        while self.states.len() <= generation {
            let (grid, rule, board) = self.states.last().unwrap();
            self.states.push((*grid, *rule, Arc::new(board.step(*rule, grid.wraps(), self.states.len() as u64 - 1))));
        }
        self.now = generation;
    }

    fn change(&mut self, change: &Change) {
        let (mut grid, mut rule, board) = self.states[self.now].clone();
        let places = |grid: Grid| {
            (0..grid.size.cells() as u32)
                .map(move |i| grid.rect().corner().offset(i % grid.size.width(), i / grid.size.width()))
        };
        let mut cells: HashMap<_, _> =
            places(grid).map(|cell| (cell.x, cell.y)).zip(board.cells.iter().copied()).collect();
        let mut set = |grid: Grid, cell: Point, state: &dyn Fn(Point) -> u8| {
            grid.locate(cell).map(|cell| cells.insert((cell.x, cell.y), state(cell)));
        };
        let inside = |rect: Rect| {
            (0..rect.width * rect.height).map(move |i| rect.corner().offset(i % rect.width, i / rect.width))
        };
        let each = |pattern: &Pattern, at: Point| {
            pattern
                .spans()
                .flat_map(move |run| (run.x..run.end()).map(move |x| (at.offset(x, run.y), run.state)))
                .collect::<Vec<_>>()
        };
        match change {
            Change::Soup { grid: new_grid, rule: new_rule, soup } => {
                (grid, rule, self.now) = (*new_grid, *new_rule, 0);
                places(grid).for_each(|cell| set(grid, cell, &|cell| soup.is_live(cell).into()));
            }
            Change::Fill { rect, soup } => {
                inside(*rect).for_each(|cell| set(grid, cell, &|cell| soup.is_live(cell).into()))
            }
            Change::Paint { stroke, erases, .. } => {
                each(&Stroke::cells(&[*stroke], grid), grid.rect().corner())
                    .into_iter()
                    .for_each(|(cell, _)| set(grid, cell, &|_| (!erases).into()));
            }
            &Change::Move { rect, transform, to } => {
                inside(rect).for_each(|cell| set(grid, cell, &|_| 0));
                for (cell, [x, y]) in inside(rect).map(|cell| (cell, grid.index(cell))) {
                    let (left, top) = (cell.x - rect.x, cell.y - rect.y);
                    let (right, bottom) = (rect.end().x - 1 - cell.x, rect.end().y - 1 - cell.y);
                    let (across, down) = match transform {
                        None => (left, top),
                        Some(Transform::FlipLeftRight) => (right, top),
                        Some(Transform::FlipTopBottom) => (left, bottom),
                        Some(Transform::Clockwise) => (bottom, left),
                        Some(Transform::Anticlockwise) => (top, right),
                    };
                    if board.get(x, y) > 0 {
                        set(grid, to.offset(across, down), &|_| board.get(x, y));
                    }
                }
            }
            Change::Paste { pattern, at } => {
                each(pattern, *at).into_iter().for_each(|(cell, state)| set(grid, cell, &|_| state));
            }
            Change::SetGrid(new_grid) => grid = *new_grid,
            Change::SetRule(new_rule) => {
                cells.retain(|_, state| *state == 1 || new_rule.states() == rule.states());
                rule = *new_rule;
            }
            Change::Load(_) => unreachable!(),
        }
        let cells = places(grid).map(|cell| cells.get(&(cell.x, cell.y)).copied().unwrap_or(0)).collect();
        self.states.truncate(self.now);
        self.states.push((grid, rule, Arc::new(Board { width: grid.size.width(), height: grid.size.height(), cells })));
    }
}

fn random_command(random: &mut fastrand::Rng, world: &World, sizes: [&str; 2]) -> Command {
    let grid = world.details().extent;
    let mut cell = || {
        grid.rect()
            .corner()
            .offset(random.i64(-9..i64::from(grid.size.width()) + 9), random.i64(-9..i64::from(grid.size.height()) + 9))
    };
    let (from, to) = (cell(), cell());
    let rect = Rect::new(from, random.u32(1..150), random.u32(1..40));
    let soup = Soup { seed: random.u64(..), density: ["0", "0.4"][random.usize(..2)].parse().unwrap() };
    let size: GridSize = sizes[random.usize(..2)].parse().unwrap();
    match random.u8(..23) {
        0..5 => Command::Advance(random.u64(..40)),
        5..9 => Command::Seek(random.u64(..world.history().timeline().end + 5)),
        9..11 => Command::Undo,
        11..13 => Command::Redo,
        13 => Change::Fill { rect, soup }.into(),
        14 | 15 => Change::Paint {
            stroke: Stroke { from, to, brush: random.u16(1..4) },
            erases: random.bool(),
            continues: false,
        }
        .into(),
        16 => {
            let pattern = Arc::new(random_board(20, 9, world.position().rule.states(), random.u64(..)).pattern());
            Change::Paste { pattern, at: to }.into()
        }
        17 => Change::SetRule(["Life", "Life", "Star Wars"][random.usize(..3)].parse().unwrap()).into(),
        18 => Change::SetGrid(Grid { size, edges: [Edges::Wrap, Edges::Dead][random.usize(..2)] }).into(),
        19..22 => {
            use Transform::{Anticlockwise, Clockwise, FlipLeftRight, FlipTopBottom};
            let transform = [FlipLeftRight, FlipTopBottom, Clockwise, Anticlockwise].get(random.usize(..5)).copied();
            let rect = grid.clip(Rect::new(from, rect.width.min(41), rect.height)).unwrap_or(Rect::new(
                Point::default(),
                9,
                5,
            ));
            Change::Move { rect, transform, to }.into()
        }
        _ => Change::Soup { grid: Grid::torus(size), rule: Rule::life(), soup }.into(),
    }
}

fn assert_follows_the_model(cases: u32, sizes: [&str; 2], skipping: Skipping) {
    let world = std::cell::RefCell::new(World::new(tuned_engine(gpu(), Tuning { skipping, ..Tuning::default() })));
    let outcome = TestRunner::new(seeded(cases)).run(&(0..u64::MAX, 0..3usize), |(seed, budget)| {
        let (world, mut random) = (&mut *world.borrow_mut(), fastrand::Rng::with_seed(seed));
        let first =
            Change::Soup { grid: Grid::torus(sizes[0].parse().unwrap()), rule: Rule::life(), soup: Soup::EMPTY };
        world.begin(first, UNWATCHED).unwrap();
        world.playhead.keyframes.spacing = keyframes::Spacing { effort: 5.0, time: Duration::ZERO };
        world.set_keyframe_budget([0, 3, 1000][budget] * world.details().keyframe_bytes);
        world.show_activity(seed % 2 == 0).unwrap();
        let mut run = ModelRun {
            states: vec![(world.details().extent, Rule::life(), Arc::new(board_of(world.cells())))],
            now: 0,
        };
        let (mut undo, mut redo) = (Vec::new(), Vec::new());

        for number in 0..50 {
            let command =
                if number == 0 { paint(0, 0, false).into() } else { random_command(&mut random, world, sizes) };
            match (world.apply(command.clone(), UNWATCHED), &command) {
                (Ok(()), Command::Advance(steps)) => run.go_to(run.now + *steps as usize),
                (Ok(()), Command::Seek(generation)) => run.go_to(*generation as usize),
                (Ok(()), Command::Undo) => redo.push(std::mem::replace(&mut run, undo.pop().unwrap())),
                (Ok(()), Command::Redo) => undo.push(std::mem::replace(&mut run, redo.pop().unwrap())),
                (Ok(()), Command::Change(change)) => {
                    undo.push(run.clone());
                    redo.clear();
                    run.change(change);
                }
                (Err(_), Command::Undo) => assert!(undo.is_empty()),
                (Err(_), Command::Redo) => assert!(redo.is_empty()),
                (Err(error), _) => assert!(error.to_string().contains("over the edge"), "{error:#}"),
            }
            let (grid, rule, board) = &run.states[run.now];
            board_of(world.cells()).assert_same(board, &format!("command {number}, {command:?}"));
            let found = (
                world.details().extent,
                world.position().rule,
                world.generation() as usize,
                world.history().timeline().end as usize,
            );
            assert_eq!(found, (*grid, *rule, run.now, run.states.len() - 1));
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn random_commands_follow_a_plain_model() {
    assert_follows_the_model(12, ["161x47", "290x41"], Skipping::Never);
}

#[test]
fn random_commands_follow_it_while_tiles_sleep() {
    assert_follows_the_model(3, ["420x130", "513x98"], Skipping::Always);
}

#[test]
fn one_undo_takes_back_a_whole_drag() {
    let mut world = world(soup("64", 1));
    let before = world.count_at(4);
    for command in [paint(0, 0, false).into(), Command::Advance(2), paint(9, 4, true).into(), Command::Undo] {
        world.apply(command, UNWATCHED).unwrap();
    }
    assert_eq!((world.cells().count(None, UNWATCHED).unwrap(), world.history().can_undo()), (before, false));
}

#[test]
fn a_cancelled_seek_stays_where_it_got_to() {
    let mut world = world(soup("256", 1));
    world.set_keyframe_budget(0);
    let end = world.count_at(20_000);
    let stop = |fraction| if fraction > 0.2 { Err(Cancelled) } else { Ok(()) };
    assert!(world.apply(Command::Seek(19_999), &stop).unwrap_err().is::<Cancelled>());
    let Timeline { now, end: last, .. } = world.history().timeline();
    assert!(now == world.generation() && now < 19_999 && last == 20_000);
    assert_eq!(world.count_at(20_000), end);
}

#[test]
fn a_step_back_replays_from_a_keyframe() {
    let mut world = world(soup("512", 1));
    world.playhead.keyframes.spacing.time = Duration::ZERO;
    (1..=30).for_each(|hundreds| _ = world.count_at(hundreds * 100));
    let (slot, earliest) = (world.slot().clone(), Cell::new(u64::MAX));
    let watch = |_| {
        earliest.set(earliest.get().min(slot.draw(|frame| frame.generation)));
        Ok(())
    };
    world.apply(Command::Seek(2899), &watch).unwrap();
    assert!((2500..2899).contains(&earliest.get()), "{earliest:?}");
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut world = world(load("Acorn", "64", Edges::Dead));
    let before = world.count_at(10);
    let wide = Arc::new(random_board(100, 3, 2, 1).pattern());
    for (change, cause) in [
        (Change::SetRule("B03/S23".parse().unwrap()), "wrapped edges"),
        (Change::SetGrid(Grid::torus("2000000".parse().unwrap())), "choose a smaller"),
        (soup("2000000", 1), "choose a smaller"),
        (Change::Paste { pattern: wide, at: Point::default() }, "too large for the 64x64"),
        (Change::Move { rect: world.details().extent.rect(), transform: None, to: Point::default() }, "over the edge"),
    ] {
        assert!(world.apply(change.into(), UNWATCHED).unwrap_err().to_string().contains(cause));
        assert_eq!((world.cells().count(None, UNWATCHED).unwrap(), world.history().can_undo()), (before, false));
    }
}

#[test]
fn an_open_plane_grows_the_same_way_however_it_is_stepped() {
    let (mut at_once, mut in_pieces) =
        (world(load("R-pentomino", "64", Edges::Open)), world(load("R-pentomino", "64", Edges::Open)));
    let expected = at_once.count_at(1103);
    (0..1103).step_by(37).chain([400]).for_each(|generation| _ = in_pieces.count_at(generation));
    assert_eq!((in_pieces.count_at(1103), in_pieces.details().extent), (expected, at_once.details().extent));
    assert_eq!(expected.bounds.map(|bounds| (bounds.width, bounds.height)), Some((501, 525)));

    at_once.apply(paint(3000, -20, false).into(), UNWATCHED).unwrap();
    assert_eq!(at_once.cells().count(None, UNWATCHED).unwrap().bounds.unwrap().end().x, 3010);
}

#[test]
fn an_open_plane_that_cannot_grow_stops_and_says_so() {
    let widest = u64::from(gpu().limits.max_texture_dimension_2d) * 128;
    let Change::Load(start) = load("Lightweight spaceship", &format!("{widest}x300"), Edges::Open) else {
        unreachable!()
    };
    let mut world = world(Change::Load(crate::formats::Start { at: Point::new(200 - widest as i64 / 2, 0), ..start }));
    let error = world.apply(Command::Advance(1000), UNWATCHED).unwrap_err();
    assert!(error.to_string().contains("cannot grow"), "{error:#}");
    assert_eq!((world.generation(), world.cells().count(None, UNWATCHED).unwrap().population), (192, 9));
}
