//! What would come of a paste: the world some generations after it, worked out on a second engine.

use anyhow::{Result, bail, ensure};

use crate::engine::{Contents, Engine, EngineKind, Inspect, WorldInfo};
use crate::life::{Cells, Edges, Grid, GridSize, Pattern, Point, Rect};
use crate::support::{Watch, grouped};
use crate::world::{Change, perform};

/// A world on the GPU with more cells, or with wider bounds, is not copied whole.
const MAX_COPIED_CELLS: u128 = 100_000;
const LARGEST_COPIED_AREA: u128 = 1 << 26;
/// The side of the part that is forecast: wide for a world that is copied whole, and narrow for any other.
const WIDE_FORECAST: i64 = 1536;
const NARROW_FORECAST: i64 = 256;
/// The longest side of the part of a world that can affect what is foreseen.
const WIDEST_CONE: i64 = 8192;

/// The cells that a world would have some generations after a paste.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ghost {
    /// The part of the world that was foreseen. The cells are counted from its corner.
    pub within: Rect,
    pub cells: Pattern,
}

#[derive(Clone, Copy)]
pub(crate) struct ForecastRange {
    /// Where the paste lies.
    pub frame: Rect,
    pub generations: u64,
}

/// The whole world, if that is quick to copy.
pub(crate) fn quick_copy(world: &mut dyn Inspect, watch: Watch) -> Result<Option<Cells>> {
    let count = world.count(None, watch)?;
    let is_light = count.population <= MAX_COPIED_CELLS && count.bounds.map_or(0, Rect::area) <= LARGEST_COPIED_AREA;
    Ok(if is_light || world.details().engine == EngineKind::HashLife {
        Some(world.tree(None, watch)?.into())
    } else {
        None
    })
}

/// Works out the ghost of `paste`, which must be a [`Change::Paste`]. What `scratch` held is lost.
pub(crate) fn forecast_paste(
    world: &mut dyn Inspect,
    scratch: &mut dyn Engine,
    paste: Change,
    ForecastRange { frame, generations }: ForecastRange,
    watch: Watch,
) -> Result<Ghost> {
    let info @ WorldInfo { grid, rule, generation } = world.info();
    let reach = generations.saturating_mul(rule.range().into()).min(1 << 40) as i64;
    let whole = quick_copy(world, watch)?;
    let side = if whole.is_some() { WIDE_FORECAST } else { NARROW_FORECAST };
    let within = Rect::around(frame.middle(), side, side);
    let within = grid.possible_part(within).unwrap_or(within);
    let cone = grid.with_even_corner(within.padded(reach).union(frame), rule);
    let whole_periods = |side: i64| side + side % i64::from(rule.space_period());
    let cone = Rect::new(cone.corner(), whole_periods(cone.width), whole_periods(cone.height));
    let stays_inside = |cells: &Cells| {
        grid.is_open() || grid.room().contains(cells.bounds().map_or(frame, |bounds| bounds.union(frame)).padded(reach))
    };

    let mut shift = Point::default();
    if let Some(cells) = whole.as_ref().filter(|cells| !rule.fills_empty_space() && stays_inside(cells)) {
        let plane = Grid { edges: Edges::Open, ..grid };
        let [x, y] = rule.realignment(plane.phase_at(shift, generation), grid.phase_at(shift, generation));
        shift = Point::new(x, y);
        scratch.reset(WorldInfo { grid: plane, ..info }, Contents::Cells(cells, shift), watch)?;
    } else if grid.possible_part(cone) == Some(cone) && cone.longer_side() <= WIDEST_CONE && grid.keeps_period_of(rule)
    {
        // Whatever goes wrong at the seams of this torus cannot get to the middle in time.
        let torus = Grid::torus(GridSize::new(cone.width as u64, cone.height as u64)?);
        shift = torus.rect().corner().offset(-cone.x, -cone.y);
        let cells = world.pattern(cone, watch)?.into();
        scratch.reset(WorldInfo { grid: torus, ..info }, Contents::Cells(&cells, torus.rect().corner()), watch)?;
    } else if grid.can_grow() || u128::from(grid.size.cells()) <= LARGEST_COPIED_AREA {
        let area = world.details().area;
        ensure!(whole.is_some() || area.area() <= LARGEST_COPIED_AREA, too_far(generations));
        let cells = whole.map_or_else(|| world.tree(None, watch).map(Cells::from), Ok)?;
        scratch.reset(info, Contents::Cells(&cells, shift), watch)?;
    } else {
        bail!(too_far(generations));
    }

    let Change::Paste { pattern, at, cleared } = paste else { bail!("only a paste can be foreseen") };
    let is_cut_out = scratch.info().grid.wraps() && shift != Point::default();
    let cleared = cleared.into_iter().filter_map(|rect| if is_cut_out { rect.intersection(cone) } else { Some(rect) });
    let cleared = cleared.map(|rect| rect.shifted(shift));
    let paste = Change::Paste { pattern, at: at.offset(shift.x, shift.y), cleared: cleared.collect() };
    perform(scratch, &[paste], watch)?;
    advance(scratch, generation.saturating_add(generations), watch)?;
    Ok(Ghost { within, cells: <dyn Inspect>::pattern(scratch, within.shifted(shift), watch)? })
}

fn too_far(generations: u64) -> String {
    format!("this world is too large to see {} generations ahead here", grouped(generations))
}

pub(super) fn advance(engine: &mut dyn Engine, goal: u64, watch: Watch) -> Result<()> {
    while engine.info().generation < goal {
        watch(0.0)?;
        engine.step(goal - engine.info().generation, watch)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::EngineSettings;
    use crate::formats::library::pattern;
    use crate::gpu::testing::gpu;
    use crate::life::{Density, Rule, Soup};
    use crate::support::UNWATCHED;
    use crate::world::Command;
    use crate::world::tests::world;

    #[test]
    fn the_ghost_is_what_the_world_becomes() {
        let mut scratch = EngineSettings::default().engine_on(gpu());
        for (size, edges, rule, density, at) in [
            ("900", "wrap", "B3/S23", 0.0, [7, -9]),
            ("900", "wrap", "B3/S23", 0.4, [440, 0]),
            ("900", "wrap", "B0123478/S01234678", 0.6, [0, 0]),
            ("100", "wrap", "B3/S23", 0.1, [40, 45]),
            ("700", "dead", "B36/S23", 0.4, [300, -345]),
            ("120", "klein", "345/2/4", 0.2, [10, 45]),
            ("300", "open", "B3/S23", 0.3, [140, 0]),
            ("902", "wrap", "Critters", 0.0, [7, -9]),
            ("902", "wrap", "Billiard Balls", 0.2, [7, -8]),
            ("902x900", "dead", "B456/S34L", 0.3, [8, 8]),
        ] {
            let grid = Grid { size: size.parse().unwrap(), edges: edges.parse().unwrap() };
            let soup = Soup { seed: 4, density: Density::nearest(density) };
            let mut world = world(Change::uniform_soup(grid, rule.parse::<Rule>().unwrap(), soup));
            world.apply(Command::Advance(1), UNWATCHED).unwrap();
            let frame = Rect::new(Point::new(at[0], at[1]), 36, 9);
            let gun = pattern("Gosper glider gun").clone().into();
            let paste = Change::Paste { pattern: gun, at: frame.corner(), cleared: vec![frame] };
            let range = ForecastRange { frame, generations: 45 };
            let ghost = forecast_paste(world.cells(), &mut scratch, paste.clone(), range, UNWATCHED).unwrap();

            world.apply(paste.into(), UNWATCHED).unwrap();
            world.apply(Command::Advance(45), UNWATCHED).unwrap();
            let real = world.cells().pattern(ghost.within, UNWATCHED).unwrap();
            assert!(ghost.cells == real && real.population() > 0, "{size} {edges} {rule}");
        }
    }
}
