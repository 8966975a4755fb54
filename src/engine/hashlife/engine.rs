//! The HashLife engine's state. A change makes a new tree, which takes over only once it is whole.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::soup::random_tree;
use super::stepper::Stepper;
use crate::engine::contract::{Abilities, ActivityWait, Engine, Inspect, Preferences};
use crate::engine::frame::{Frame, FrameCells, new_revision};
use crate::engine::messages::{Contents, Count, Details, Edit, EngineKind, Keyframe, Stepped, WorldInfo};
use crate::life::{Cells, Conversion, Density, Edges, Grid, GridSize, Merge, Quadtree, Rect, Rule, Span, TreeBuilder};
use crate::support::{UNWATCHED, Watch, interruptibly, within};

/// A world whose activity takes longer to find is drawn without it.
const LONGEST_MARKING: Duration = Duration::from_millis(200);
/// About how many bytes of a tree are measured for a keyframe in a second.
const MEASURING_RATE: f64 = 2e9;

struct TreeKeyframe {
    tree: Quadtree,
    info: WorldInfo,
}

pub(crate) struct HashLife {
    tree: Quadtree,
    info: WorldInfo,
    stepper: Stepper,
    /// The cells that differ two generations on, if those have been found.
    activity: Option<Quadtree>,
    /// The population at which finding the activity took too long. It is tried again at half of that.
    too_slow_to_mark: Option<u128>,
    /// The memory that the tree took at the last keyframe.
    tree_bytes: u64,
    revision: u64,
    preferences: Preferences,
}

impl HashLife {
    pub const ABILITIES: Abilities = Abilities {
        kind: EngineKind::HashLife,
        check: Self::check,
        start_up: Duration::ZERO,
        loading_time: |population, _| Duration::try_from_secs_f64(population as f64 * 3e-8).ok(),
    };

    /// Starts as an empty plane.
    pub fn new(most_bytes: usize) -> Self {
        Self {
            tree: Quadtree::default(),
            info: WorldInfo::empty_plane(),
            stepper: Stepper::new(most_bytes),
            activity: None,
            too_slow_to_mark: None,
            tree_bytes: 1,
            revision: new_revision(),
            preferences: Preferences::default(),
        }
    }

    fn adopt(&mut self, tree: Quadtree, info: WorldInfo) {
        self.tree = tree;
        self.info = info;
        self.activity = None;
        // A frame without its activity, between two with it, would flicker.
        if self.preferences.shows_activity && self.preferences.slot.is_some() {
            self.mark_if_quick(UNWATCHED).ok();
        }
        self.publish();
    }

    fn publish(&mut self) {
        self.revision = new_revision();
        if let Some(slot) = &self.preferences.slot {
            slot.replace(|| self.frame());
        }
    }

    fn find_activity(&mut self, watch: Watch) -> Result<Quadtree> {
        let later = self.stepper.step_by(&self.tree, self.info.rule, 1, watch)?;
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

    fn area(&self) -> Rect {
        let asked = self.info.grid.rect();
        let root = Quadtree::square_of(self.tree.level());
        if asked.contains(root) || self.tree.outside(asked).population() == 0 { asked } else { root.union(asked) }
    }

    fn check(grid: Grid, rule: Rule) -> Result<()> {
        ensure!(rule.range() == 1, "HashLife cannot run the rule {rule}, whose range is more than 1");
        ensure!(
            rule.time_period() == 1,
            "HashLife cannot run the rule {rule}, which steps odd generations differently"
        );
        ensure!(rule.space_period() == 1, "HashLife cannot run the rule {rule}, whose cells are triangles");
        ensure!(grid.is_open(), "HashLife runs only the open plane, not the {grid}");
        grid.check_rule(rule)
    }
}

impl Inspect for HashLife {
    fn info(&self) -> WorldInfo {
        self.info
    }

    fn details(&self) -> Details {
        let area = self.area();
        Details {
            engine: EngineKind::HashLife,
            extent: Grid { size: GridSize::nearest_to(area), edges: Edges::Open },
            area,
            awake_share: None,
            keyframe_bytes: self.tree_bytes,
            host_bytes: self.stepper.memo().map_or(0, |memo| memo.bytes() as u64),
            compiling: Duration::ZERO,
            shape: None,
        }
    }

    fn frame(&self) -> Frame {
        let WorldInfo { grid, rule, generation } = self.info;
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
        let tree = self.tree(within, watch)?;
        let WorldInfo { rule, generation, .. } = self.info;
        let population = tree.converted(Conversion::between(rule, rule.unmarked())).population();
        Ok(Count { generation, population, bounds: tree.bounds(), hash: tree.hash() })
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

    fn mark_activity(&mut self, wait: ActivityWait, watch: Watch) -> Result<()> {
        match wait {
            _ if self.activity.is_some() => return Ok(()),
            // The world is shown all the same if it cannot be stepped, as at the edge of the plane.
            ActivityWait::IfQuick => _ = self.mark_if_quick(UNWATCHED),
            ActivityWait::Unlimited => self.activity = Some(self.find_activity(watch)?),
        }
        if self.activity.is_some() {
            self.publish();
        }
        Ok(())
    }
}

impl Engine for HashLife {
    fn reset(&mut self, info: WorldInfo, contents: Contents, watch: Watch) -> Result<()> {
        Self::check(info.grid, info.rule)?;
        let tree = match contents {
            Contents::Soup(soup, _) if soup.density == Density::EMPTY => Quadtree::default(),
            Contents::Soup(soup, shape) => {
                let shaped = shape.on(info.grid, soup)?;
                let states = info.rule.soup_states();
                random_tree(shaped.filled, states.ilog2() + 1, |cell| shaped.state(cell, states), watch)?
            }
            Contents::Cells(cells @ Cells::Spans(_), at) if cells.bytes() > 1 << 16 => {
                let cells = cells.clone();
                interruptibly(watch, move || cells.tree_at(at))??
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
        self.stepper.shorten_steps();
        self.too_slow_to_mark = None;
        self.tree_bytes = 1;
        self.adopt(tree, info);
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let old = &self.tree;
        let info = edit.info_after(self.info);
        Self::check(info.grid, info.rule)?;
        let tree = match edit {
            Edit::SetRule(rule) => old.converted(Conversion::between(self.info.rule, rule)),
            Edit::SetGrid(grid) => old.inside(grid.rect()),
            Edit::Fill { rect, soup } if soup.density == Density::EMPTY => old.outside(rect),
            Edit::Fill { rect, soup } => {
                let states = info.rule.soup_states();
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
        self.stepper.shorten_steps();
        self.adopt(tree, info);
        Ok(())
    }

    fn step(&mut self, limit: u64, watch: Watch) -> Result<Stepped> {
        let started = Instant::now();
        let WorldInfo { rule, generation, .. } = self.info;
        let (tree, generations) = self.stepper.step(&self.tree, rule, limit, watch)?;
        self.adopt(tree, WorldInfo { generation: generation + generations, ..self.info });
        // A keyframe costs the measuring of its tree, as a texture's costs about four generations.
        let effort = 4.0 * started.elapsed().as_secs_f64() * MEASURING_RATE / self.tree_bytes as f64;
        Ok(Stepped { generations, effort })
    }

    fn keep(&mut self, _: Option<Keyframe>) -> Result<Keyframe> {
        self.tree_bytes = self.tree.bytes().max(1);
        let contents = Box::new(TreeKeyframe { tree: self.tree.clone(), info: self.info });
        Ok(Keyframe { bytes: self.tree_bytes, engine: EngineKind::HashLife, contents })
    }

    fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        let kept: &TreeKeyframe = keyframe.contents.downcast_ref().context("that keyframe is another engine's")?;
        self.adopt(kept.tree.clone(), kept.info);
        Ok(())
    }

    fn configure(&mut self, preferences: &Preferences) {
        self.stepper.share(preferences.sharing);
        if !std::mem::replace(&mut self.preferences, preferences.clone()).has_the_slot_of(preferences) {
            self.adopt(self.tree.clone(), self.info);
        }
    }
}
