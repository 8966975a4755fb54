//! The HashLife engine's state. A change makes a new tree, which takes over only once it is whole.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::sift::sift;
use super::soup::random_tree;
use super::stepper::Stepper;
use crate::engine::contract::{Engine, Inspect};
use crate::engine::frame::{Frame, FrameCells, FrameSlot, new_revision};
use crate::engine::messages::{
    Contents, Count, Details, Edit, EngineKind, HotSpot, Keyframe, Position, Preference, Stepped,
};
use crate::engine::shape::Trial;
use crate::engine::sifted::SiftedTile;
use crate::life::Conversion;
use crate::life::{
    Density, Edges, Grid, GridSize, LEAF_LEVEL, MAX_SIDE, Merge, Quadtree, Rect, Rule, Span, TreeBuilder,
};
use crate::support::{UNWATCHED, Watch, within};

/// A world whose activity takes longer to find is drawn without it.
const LONGEST_MARKING: Duration = Duration::from_millis(200);
/// Hot spots are looked for in 2 to this power regions a side.
const REGION_LEVELS: u8 = 6;
/// About how many bytes of a tree are measured for a keyframe in a second.
const MEASURING_RATE: f64 = 2e9;

struct TreeKeyframe {
    tree: Quadtree,
    position: Position,
}

pub(crate) struct HashLife {
    tree: Quadtree,
    position: Position,
    stepper: Stepper,
    /// The cells that differ two generations on, if those have been found.
    activity: Option<Quadtree>,
    shows_activity: bool,
    /// The population at which finding the activity took too long. It is tried again at half of that.
    too_slow_to_mark: Option<u128>,
    /// Of the last keyframe.
    tree_bytes: u64,
    revision: u64,
    slot: Option<Arc<FrameSlot>>,
}

impl HashLife {
    /// Starts as an empty plane.
    pub fn new(most_bytes: usize) -> Self {
        let grid = Grid { size: GridSize::ONE, edges: Edges::Open };
        Self {
            tree: Quadtree::default(),
            position: Position { grid, rule: Rule::life(), generation: 0 },
            stepper: Stepper::new(most_bytes),
            activity: None,
            shows_activity: false,
            too_slow_to_mark: None,
            tree_bytes: 1,
            revision: new_revision(),
            slot: None,
        }
    }

    pub fn made(keyframe: &Keyframe) -> bool {
        keyframe.contents.is::<TreeKeyframe>()
    }

    fn adopt(&mut self, tree: Quadtree, position: Position) {
        (self.tree, self.position, self.activity) = (tree, position, None);
        // A frame without its activity, between two with it, would flicker.
        if self.shows_activity && self.slot.is_some() {
            self.mark_if_quick(UNWATCHED).ok();
        }
        self.publish();
    }

    fn publish(&mut self) {
        self.revision = new_revision();
        if let Some(slot) = &self.slot {
            slot.replace(|| self.frame());
        }
    }

    fn find_activity(&mut self, watch: Watch) -> Result<Quadtree> {
        let later = self.stepper.step_by(&self.tree, self.position.rule, 1, watch)?;
        Ok(self.tree.merged(&later, Merge::Difference))
    }

    fn mark_if_quick(&mut self, watch: Watch) -> Result<()> {
        let population = self.tree.population();
        if self.too_slow_to_mark.is_none_or(|slow| population < slow / 2) {
            self.too_slow_to_mark = Some(population);
            self.activity = within(LONGEST_MARKING, watch, |watch| self.find_activity(watch))?;
            self.too_slow_to_mark.take_if(|_| self.activity.is_some());
        }
        Ok(())
    }

    /// Without the marks of History and Super.
    fn living(&self, tree: &Quadtree) -> Quadtree {
        tree.converted(Conversion::between(self.position.rule, self.position.rule.unmarked()))
    }

    fn area(&self) -> Rect {
        let asked = self.position.grid.rect();
        let root = Quadtree::square_of(self.tree.level());
        if asked.contains(root) || self.tree.outside(asked).population() == 0 { asked } else { root.union(asked) }
    }

    fn check(Position { grid, rule, .. }: Position) -> Result<()> {
        ensure!(grid.edges == Edges::Open, "HashLife runs only the open plane, not the {grid}");
        ensure!(rule.range() == 1, "HashLife runs only rules of range 1, not {rule}");
        grid.check_rule(rule)
    }
}

impl Inspect for HashLife {
    fn position(&self) -> Position {
        self.position
    }

    fn details(&self) -> Details {
        let area = self.area();
        let [width, height] = area.small_sides().map(|side| side.min(MAX_SIDE).into());
        Details {
            engine: EngineKind::HashLife,
            adapter: "the CPU".into(),
            extent: Grid { size: GridSize::new(width, height).expect("its sides are in range"), edges: Edges::Open },
            area,
            awake_share: None,
            keyframe_bytes: self.tree_bytes,
            memo_bytes: self.stepper.memo().map_or(0, |memo| memo.bytes() as u64),
            compiling: Duration::ZERO,
            shape: None,
        }
    }

    fn frame(&self) -> Frame {
        let Position { grid, rule, generation } = self.position;
        Frame {
            cells: FrameCells::Tree { tree: self.tree.clone(), activity: self.activity.clone().unwrap_or_default() },
            extent: grid,
            area: self.area(),
            rule,
            generation,
            revision: self.revision,
            is_steady: true,
            shows_activity: self.activity.is_some(),
        }
    }

    fn count(&mut self, within: Option<Rect>, watch: Watch) -> Result<Count> {
        let (tree, generation) = (self.tree(within, watch)?, self.position.generation);
        Ok(Count { generation, population: self.living(&tree).population(), bounds: tree.bounds(), hash: tree.hash() })
    }

    fn read(&mut self, within: Rect, watch: Watch, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
        ensure!(
            within.longer_side() <= u32::MAX.into(),
            "{}x{} cells are too many to list",
            within.width,
            within.height
        );
        let mut spans = 0u32;
        self.tree.read(within, &mut |span| {
            if spans.is_multiple_of(1 << 14) {
                watch(f64::from(span.y) / within.height as f64)?;
            }
            spans = spans.wrapping_add(1);
            sink(span)
        })
    }

    fn tree(&mut self, within: Option<Rect>, _: Watch) -> Result<Quadtree> {
        Ok(within.map_or_else(|| self.tree.clone(), |rect| self.tree.inside(rect)))
    }

    fn mark_activity(&mut self, _: Watch) -> Result<()> {
        // The world is shown all the same if it cannot be stepped, as at the edge of the plane.
        if self.activity.is_none() && self.mark_if_quick(UNWATCHED).is_ok() && self.activity.is_some() {
            self.publish();
        }
        Ok(())
    }

    fn hot_spots(&mut self, watch: Watch) -> Result<Vec<HotSpot>> {
        let activity = self.find_activity(watch)?;
        let (Some(bounds), mut spots) = (activity.bounds(), Vec::new()) else { return Ok(Vec::new()) };
        let level = (bounds.longer_side().ilog2() as u8).saturating_sub(REGION_LEVELS).max(LEAF_LEVEL + 3);
        activity.squares(level, bounds, |square, place| {
            let [column, row] =
                [place.end().x - bounds.x, place.end().y - bounds.y].map(|along| (along >> level) as usize);
            let cell = square.as_ref().map(|node| node.any_cell()).unwrap_or_default().offset(place.x, place.y);
            spots.push(HotSpot { region: row << (REGION_LEVELS + 2) | column, cell });
            anyhow::Ok(())
        })?;
        spots.sort_by_key(|spot| spot.region);
        Ok(spots)
    }

    fn sift(
        &mut self,
        within: Option<Rect>,
        watch: Watch,
        sink: &mut dyn FnMut(SiftedTile) -> Result<()>,
    ) -> Result<()> {
        let tree = self.tree(within, watch)?;
        sift(&self.living(&tree), self.position.rule, watch, sink)
    }

    fn warm_up(&mut self, _: u64) -> Result<()> {
        Ok(())
    }

    fn tune(&mut self, _: Watch) -> Result<Vec<Trial>> {
        bail!("HashLife has no kernels to tune")
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Engine for HashLife {
    fn reset(&mut self, position: Position, contents: Contents, watch: Watch) -> Result<()> {
        Self::check(position)?;
        let tree = match contents {
            Contents::Soup(soup, _) if soup.density == Density::EMPTY => Quadtree::default(),
            Contents::Soup(soup, shape) => {
                let (shaped, states) = (shape.on(position.grid, soup)?, position.rule.soup_states());
                random_tree(shaped.filled, states.ilog2() + 1, |cell| shaped.state(cell, states), watch)?
            }
            Contents::Cells(cells, at) => cells.tree_at(at)?,
            Contents::Patterns { parts, .. } => {
                let mut tree = TreeBuilder::default();
                for part in parts {
                    watch(0.0)?;
                    part.and_then(|(pattern, at)| tree.add_pattern(&pattern, at))?;
                }
                tree.finish()
            }
        };
        self.stepper.distrust();
        (self.too_slow_to_mark, self.tree_bytes) = (None, 1);
        self.adopt(tree, position);
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let (old, position) = (&self.tree, edit.position_after(self.position));
        Self::check(position)?;
        let tree = match edit {
            Edit::SetRule(rule) => old.converted(Conversion::between(self.position.rule, rule)),
            Edit::SetGrid(grid) => old.inside(grid.rect()),
            Edit::Fill { rect, soup } if soup.density == Density::EMPTY => old.outside(rect),
            Edit::Fill { rect, soup } => {
                let states = position.rule.soup_states();
                old.outside(rect).merged(
                    &random_tree(rect, states.ilog2() + 1, |cell| soup.state(cell, states), UNWATCHED)?,
                    Merge::Add,
                )
            }
            Edit::Add { cells, at, cleared } => cleared
                .iter()
                .fold(old.clone(), |tree, &rect| tree.outside(rect))
                .merged(&cells.tree_at(at)?, Merge::Add),
            Edit::Erase { pattern, at } => old.merged(&Quadtree::of(pattern, at)?, Merge::Erase),
        };
        self.stepper.distrust();
        self.adopt(tree, position);
        Ok(())
    }

    fn step(&mut self, limit: u64, watch: Watch) -> Result<Stepped> {
        let (started, Position { rule, generation, .. }) = (Instant::now(), self.position);
        let (tree, generations) = self.stepper.step(&self.tree, rule, limit, watch)?;
        self.adopt(tree, Position { generation: generation + generations, ..self.position });
        // A keyframe costs the measuring of its tree, as a texture's costs about four generations.
        let effort = 4.0 * started.elapsed().as_secs_f64() * MEASURING_RATE / self.tree_bytes as f64;
        Ok(Stepped { generations, effort })
    }

    fn keep(&mut self, _: Option<Keyframe>) -> Result<Keyframe> {
        self.tree_bytes = self.tree.bytes().max(1);
        let contents = Box::new(TreeKeyframe { tree: self.tree.clone(), position: self.position });
        Ok(Keyframe { bytes: self.tree_bytes, contents })
    }

    fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        let kept: &TreeKeyframe = keyframe.contents.downcast_ref().context("that keyframe is another engine's")?;
        self.adopt(kept.tree.clone(), kept.position);
        Ok(())
    }

    fn prefer(&mut self, preference: Preference) {
        match preference {
            Preference::ShareWithFrames => self.stepper.leave_a_core(),
            Preference::ShowActivity(shows_activity) => self.shows_activity = shows_activity,
            Preference::Skipping(_) | Preference::KeepShape | Preference::Engine(_) => {}
        }
    }

    fn show_in(&mut self, slot: Option<Arc<FrameSlot>>) {
        self.slot = slot;
        self.adopt(self.tree.clone(), self.position);
    }
}
