//! Decides which engine gets each world and each change.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::contest::Contest;
use super::pair::Pair;
use super::settings::EngineSettings;
use crate::engine::contract::{Engine, Inspect};
use crate::engine::frame::{Frame, FrameSlot};
use crate::engine::hashlife::HashLife;
use crate::engine::messages::{
    Contents, Count, Details, Edit, EngineChoice, EngineKind, HotSpot, Keyframe, Position, Preference, Stepped,
    TooLarge,
};
use crate::engine::shape::Trial;
use crate::engine::sifted::SiftedTile;
use crate::engine::texture::{ShapeRecords, TextureEngine};
use crate::gpu::Gpu;
use crate::life::Conversion;
use crate::life::{Cells, Density, Point, Quadtree, Rect, Span};
use crate::support::{Cancelled, UNWATCHED, Watch};

/// A pattern with at least so many cells, and this share of its bounds alive, starts on the GPU, as a soup does.
const CHAOTIC: (u128, f64) = (100_000, 0.02);

pub(crate) struct AutoEngine {
    pair: Pair,
    choice: EngineChoice,
    contest: Contest,
}

impl AutoEngine {
    /// `open_gpu` is called when the GPU is first needed, if it ever is.
    pub fn new(settings: EngineSettings, open_gpu: impl FnMut() -> Result<TextureEngine> + Send + 'static) -> Self {
        let pair = Pair::new(HashLife::new(settings.hashlife_bytes()), Box::new(open_gpu));
        Self { pair, choice: settings.choice, contest: Contest::default() }
    }

    /// With a tuner that starts from `records`.
    pub fn on(
        settings: EngineSettings,
        mut gpu: impl FnMut() -> Result<Arc<Gpu>> + Send + 'static,
        records: fn() -> ShapeRecords,
    ) -> Self {
        Self::new(settings, move || Ok(TextureEngine::new(gpu()?, settings.tuning)?.with_tuner(records())))
    }

    /// Does not wait until the GPU is needed.
    pub fn with_gpu_open(mut self) -> Result<Self> {
        self.pair.get(EngineKind::Gpu)?;
        Ok(self)
    }

    /// The engine that a world must have, unless either will do.
    fn required_for(&self, Position { grid, rule, .. }: Position) -> Option<EngineKind> {
        match self.choice {
            _ if rule.range() > 1 => Some(EngineKind::Gpu),
            EngineChoice::Auto if grid.is_open() => None,
            EngineChoice::HashLife if grid.is_open() => Some(EngineKind::HashLife),
            _ => Some(EngineKind::Gpu),
        }
    }

    fn is_free(&self) -> bool {
        self.required_for(self.position()).is_none()
    }

    fn move_to_required(&mut self, watch: Watch) -> Result<()> {
        if self.required_for(self.position()) == Some(self.pair.idle()) { self.pair.switch(watch) } else { Ok(()) }
    }

    /// What one engine cannot do, the other may, as when a plane outgrows the GPU.
    fn on_either<T>(&mut self, watch: Watch, work: impl Fn(&mut dyn Engine) -> Result<T>) -> Result<T> {
        match work(self.pair.engine_mut()) {
            Err(error) if self.is_free() && !error.is::<Cancelled>() => match self.pair.switch(watch) {
                Ok(()) => work(self.pair.engine_mut()).map_err(|second| self.more_telling(error, second)),
                Err(cancelled) if cancelled.is::<Cancelled>() => Err(cancelled),
                Err(_) => Err(error),
            },
            outcome => outcome,
        }
    }

    /// When both have failed, HashLife's error is the one that says what to do, since its limits are the wider.
    fn more_telling(&self, first: anyhow::Error, second: anyhow::Error) -> anyhow::Error {
        if self.pair.active() == EngineKind::HashLife || second.is::<Cancelled>() { second } else { first }
    }
}

fn first_guess(contents: &Contents) -> EngineKind {
    let is_chaotic = match contents {
        Contents::Soup(soup, _) => soup.density != Density::EMPTY,
        Contents::Cells(Cells::Tree { .. }, _) => false,
        Contents::Cells(cells, _) => cells.bounds().is_some_and(|bounds| {
            cells.population() >= CHAOTIC.0 && cells.population() as f64 >= CHAOTIC.1 * bounds.area() as f64
        }),
        // Only the GPU writes a snapshot in parts.
        Contents::Patterns { .. } => true,
    };
    if is_chaotic { EngineKind::Gpu } else { EngineKind::HashLife }
}

impl Inspect for AutoEngine {
    fn position(&self) -> Position {
        self.pair.engine().position()
    }

    fn details(&self) -> Details {
        Details { compiling: self.pair.compiling(), ..self.pair.engine().details() }
    }

    fn frame(&self) -> Frame {
        self.pair.engine().frame()
    }

    fn count(&mut self, within: Option<Rect>, watch: Watch) -> Result<Count> {
        self.pair.engine_mut().count(within, watch)
    }

    fn read(&mut self, within: Rect, watch: Watch, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()> {
        self.pair.engine_mut().read(within, watch, sink)
    }

    fn tree(&mut self, within: Option<Rect>, watch: Watch) -> Result<Quadtree> {
        self.pair.engine_mut().tree(within, watch)
    }

    fn mark_activity(&mut self, watch: Watch) -> Result<()> {
        self.pair.engine_mut().mark_activity(watch)
    }

    fn hot_spots(&mut self, watch: Watch) -> Result<Vec<HotSpot>> {
        self.pair.engine_mut().hot_spots(watch)
    }

    fn sift(
        &mut self,
        within: Option<Rect>,
        watch: Watch,
        sink: &mut dyn FnMut(SiftedTile) -> Result<()>,
    ) -> Result<()> {
        self.pair.engine_mut().sift(within, watch, sink)
    }

    fn warm_up(&mut self, generations: u64) -> Result<()> {
        self.pair.engine_mut().warm_up(generations)
    }

    fn tune(&mut self, watch: Watch) -> Result<Vec<Trial>> {
        self.pair.engine_mut().tune(watch)
    }

    fn finish(&mut self) -> Result<()> {
        self.pair.engine_mut().finish()
    }
}

impl Engine for AutoEngine {
    fn reset(&mut self, position: Position, mut contents: Contents, watch: Watch) -> Result<()> {
        let required = self.required_for(position);
        let first = required.unwrap_or_else(|| first_guess(&contents));
        let lacks_gpu = required.is_none() && self.pair.get(first).is_err();
        let mut enter = |kind| self.pair.enter(kind, |engine| engine.reset(position, contents.again(), watch));
        match enter(first) {
            // Parts can be read only once, but a GPU that is missing or too small has read none.
            Err(error) if required.is_none() && first == EngineKind::Gpu && (error.is::<TooLarge>() || lacks_gpu) => {
                enter(EngineKind::HashLife).map_err(|second| if second.is::<Cancelled>() { second } else { error })?
            }
            outcome => outcome?,
        }
        self.contest.restart();
        Ok(())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        let after = edit.position_after(self.position());
        if matches!(edit, Edit::SetGrid(_) | Edit::SetRule(_)) && self.required_for(after) == Some(self.pair.idle()) {
            let tree = self.tree(None, UNWATCHED)?.converted(Conversion::between(self.position().rule, after.rule));
            let cells = if let Edit::SetGrid(grid) = edit { tree.inside(grid.rect()) } else { tree }.into();
            return self.pair.enter(self.pair.idle(), |engine| {
                engine.reset(after, Contents::Cells(&cells, Point::default()), UNWATCHED)
            });
        }
        self.on_either(UNWATCHED, |engine| engine.edit(edit))
    }

    fn step(&mut self, limit: u64, watch: Watch) -> Result<Stepped> {
        self.move_to_required(watch)?;
        if self.is_free() {
            self.contest.hold_if_due(&mut self.pair, limit, watch)?;
        }
        let (started, compiled) = (Instant::now(), self.pair.compiling());
        let stepped = self.on_either(watch, |engine| engine.step(limit, watch))?;
        self.contest.note_step(stepped.generations, started.elapsed().saturating_sub(self.pair.compiling() - compiled));
        Ok(stepped)
    }

    fn keep(&mut self, unwanted: Option<Keyframe>) -> Result<Keyframe> {
        self.pair.engine_mut().keep(unwanted)
    }

    fn restore(&mut self, keyframe: &Keyframe) -> Result<()> {
        let kind = if HashLife::made(keyframe) { EngineKind::HashLife } else { EngineKind::Gpu };
        self.pair.enter(kind, |engine| engine.restore(keyframe))?;
        // If it cannot move, the next step says why.
        self.move_to_required(UNWATCHED).ok();
        Ok(())
    }

    fn prefer(&mut self, preference: Preference) {
        match preference {
            Preference::Engine(choice) => {
                self.choice = choice;
                // If it cannot move, the next step says why.
                self.move_to_required(UNWATCHED).ok();
            }
            _ => self.pair.prefer(preference),
        }
        self.contest.is_in_view |= matches!(preference, Preference::ShareWithFrames);
    }

    fn show_in(&mut self, slot: Option<Arc<FrameSlot>>) {
        self.pair.show_in(slot);
    }
}
