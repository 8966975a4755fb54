//! The window's own frames, drawn off screen with nobody at the controls: for a picture of it, and to time it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::benchmark::{FrameGoal, WARM_UP};
use super::screen::Screen;
use super::settings::Settings;
use super::tab::{Framing, Resources, WorldTab};
use super::workspace::Workspace;
use crate::analysis::Recording;
use crate::gpu::Gpu;
use crate::journal::Session;
use crate::life::Generation;
use crate::runner::Handover;
use crate::support::Watch;
use crate::view::{Canvas, Image, Look, Resolution, Scene};
use crate::world::{Command, Speed};

const WARM_UP_FRAMES: u32 = 5;

struct OffscreenWindow {
    gpu: Arc<Gpu>,
    workspace: Workspace,
    screen: Screen,
    canvas: Canvas,
    size: Resolution,
    opened: Instant,
}

impl OffscreenWindow {
    /// Opens a session's world off screen. It runs if it is given a speed.
    fn new(
        gpu: &Arc<Gpu>,
        session: Session,
        (size, look): (Resolution, Look),
        framing: Framing,
        speed: Option<Speed>,
    ) -> Result<Self> {
        let resources = Resources::on(gpu.clone());
        let canvas = Canvas::new(gpu.clone(), size)?;
        let screen = Screen::new(gpu.clone(), Canvas::FORMAT, &resources.shaders)?;
        let mut tab =
            WorldTab::start(&resources, Handover::new(session, None, resources.reading.clone(), None), speed.is_some());
        tab.speed = speed.unwrap_or_default();
        tab.navigator.cut_to(framing);
        let mut workspace = Workspace::new(resources, Settings::default(), measure_frames);
        workspace.show_offscreen(tab, look);
        Ok(Self { gpu: gpu.clone(), workspace, screen, canvas, size, opened: Instant::now() })
    }

    fn tab(&self) -> &WorldTab {
        self.workspace.tabs().world().expect("nobody closes it")
    }

    /// Draws a frame and waits for it. Returns whether another is wanted at once.
    fn frame(&mut self) -> Result<bool> {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, self.size.0.map(|side| side as f32).into()));
        let input =
            egui::RawInput { screen_rect, time: Some(self.opened.elapsed().as_secs_f64()), ..Default::default() };
        let drawn = self.screen.draw(input, &mut self.workspace, &self.canvas.view)?;
        self.gpu.wait(Some(drawn.submission))?;
        if let Some(error) = self.workspace.error() {
            bail!("{error}");
        }
        self.workspace.presented(Instant::now());
        Ok(drawn.wants_frame_in.is_zero())
    }

    /// Draws until the cells of a generation are on show, with their count.
    fn show_generation(&mut self, generation: Generation, watch: Watch) -> Result<()> {
        self.tab().send(Command::Seek(generation));
        loop {
            watch(1.0)?;
            self.frame()?;
            let status = &self.tab().status;
            let counted = status.measured.present_count.map(|count| count.generation);
            if status.backlog.is_empty && counted == Some(generation) {
                return Ok(());
            }
        }
    }

    fn close(self) -> Result<Session> {
        Ok(self.workspace.into_world().context("the world is gone")?.close(Duration::ZERO).0.session)
    }
}

/// A picture of the window at the last of `generations`. Each is drawn in turn, so that ages have built up by then.
pub(crate) fn picture_of_window(
    gpu: &Arc<Gpu>,
    session: Session,
    scene: Scene,
    mut generations: impl Iterator<Item = Generation>,
    watch: Watch,
) -> Result<Image> {
    let mut window =
        OffscreenWindow::new(gpu, session, (scene.resolution, scene.look), Framing::Exactly(scene.camera), None)?;
    let mut draw = move |window: &mut OffscreenWindow| {
        window.frame()?;
        generations.try_for_each(|generation| window.show_generation(generation, watch))?;
        // egui measures in the first frames, and a huge grid's overview fills in over several.
        for frame in 0.. {
            watch(1.0)?;
            ensure!(frame < 10_000, "the picture never came to rest");
            if !window.frame()? && frame > 2 {
                break;
            }
        }
        window.canvas.image()
    };
    let image = draw(&mut window);
    window.close().and(image)
}

/// Times frames of the whole grid at 1920x1080 while it steps at full speed. Each has samples of its own.
pub(crate) fn measure_frames(
    gpu: &Arc<Gpu>,
    session: Session,
    goal: FrameGoal,
    watch: Watch,
) -> Result<(Session, Recording)> {
    let look = Look { grid_lines: true, ..Look::default() };
    let mut window = OffscreenWindow::new(gpu, session, (Resolution::FULL_HD, look), Framing::Grid, Some(Speed::FULL))?;
    (goal.onlooker)(&window.canvas.view);
    let mut frame = || window.frame().map(|_| (Instant::now(), window.tab().status.time.timeline.now));
    let mut record = || {
        let warming = Instant::now();
        let mut last = frame()?;
        for _ in (1..).take_while(|&frames| frames < WARM_UP_FRAMES || warming.elapsed() < WARM_UP.min(goal.duration)) {
            last = frame()?;
        }
        let mut recording = Recording::new(last.0, last.1);
        let seconds = goal.duration.as_secs_f64().max(1e-9);
        let share_done = |recording: &Recording| {
            let by_time = recording.seconds() / seconds;
            let by_frames = recording.frames().len() as f64 / goal.fewest.max(1) as f64;
            by_time.min(by_frames.max(by_time / 10.0))
        };
        while share_done(&recording) < 1.0 && !recording.is_full() {
            watch(share_done(&recording))?;
            let (now, generation) = frame()?;
            recording.push(now, generation);
        }
        Ok(recording)
    };
    let recording: Result<_> = record();
    Ok((window.close()?, recording?))
}
