//! Saves the view as a PNG of any size, or a range of generations as a video, a GIF or numbered PNGs.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::camera_motion::{CameraMotion, MovingCamera};
use super::gif::encode_gif;
use super::images::{encode_image, encode_png, save_png};
use super::labels::Labels;
use super::video::{check_ffmpeg, encode_video};
use crate::engine::{ActivityWait, Frame, Inspect};
use crate::gpu::Gpu;
use crate::life::{Generation, LAST_GENERATION};
use crate::support::{FileFormat, Input, Output, Watch, check_apart, grouped, is_stream, names_gzip};
use crate::view::{Camera, Canvas, Image, Renderer, Resolution, Scene};
use crate::world::Excursion;

/// A larger picture is drawn in tiles, and has no ages or trails.
const LARGEST_WHOLE: u32 = 4096;
const TILE: [u32; 2] = [2048, 512];
pub(crate) const MAX_FRAMES: u64 = 10_000;
/// The most frames a second that players show of a GIF.
pub(crate) const FASTEST_GIF: u32 = 50;
/// The longer side of a preview, in pixels.
const PREVIEW_SIDE: f64 = 360.0;
const MAX_PREVIEW_FRAMES: usize = 120;
/// The generations that are drawn unseen before the first frame, to build up ages and trails.
pub(crate) const LEAD_IN: u64 = 48;

/// The generations to draw before `first`, of those from `earliest` on.
pub(crate) fn lead_in(scene: &Scene, first: Generation, earliest: Generation) -> Range<Generation> {
    let needed = if scene.look.theme.has_ages() && scene.camera.zoom >= 1.0 { LEAD_IN } else { 0 };
    first.saturating_sub(needed).max(earliest)..first
}

/// The generations to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frames {
    pub first: Generation,
    pub last: Generation,
    pub every: u64,
    /// The frames a second of a GIF or a video.
    pub per_second: u32,
}

impl Frames {
    pub fn one(generation: Generation) -> Self {
        Self { first: generation, last: generation, every: 1, per_second: 25 }
    }

    fn count(self) -> u64 {
        (self.last - self.first) / self.every + 1
    }
}

/// A request that has been checked, so that no work starts on an impossible one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Export {
    path: PathBuf,
    frames: Frames,
    format: FileFormat,
    resolution: Resolution,
    pub camera_motion: CameraMotion,
    pub labels: Labels,
}

impl Export {
    pub fn new(path: &Path, resolution: Resolution, frames: Frames) -> Result<Self> {
        let format = match FileFormat::named_by(path) {
            Some(format @ (FileFormat::Png | FileFormat::Gif | FileFormat::Mp4 | FileFormat::WebM))
                if !names_gzip(path) =>
            {
                format
            }
            None if is_stream(path) => {
                if frames.first == frames.last {
                    FileFormat::Png
                } else {
                    FileFormat::Gif
                }
            }
            _ => bail!("{} names no image format; end it in .png, .gif, .mp4 or .webm", path.display()),
        };
        let Frames { first, last, every, per_second } = frames;
        ensure!(first <= last, "the range of generations ends at {last}, before its start at {first}");
        ensure!(last <= LAST_GENERATION, "no generation comes after {LAST_GENERATION}");
        ensure!(every > 0, "frames must be at least one generation apart");
        let (kind, most) =
            if matches!(format, FileFormat::Mp4 | FileFormat::WebM) { ("video", 120) } else { ("GIF", FASTEST_GIF) };
        ensure!((1..=most).contains(&per_second), "a {kind} plays from 1 to {most} frames a second");
        let count = frames.count();
        ensure!(
            count <= MAX_FRAMES,
            "{} frames are more than the limit of {}; draw fewer generations",
            grouped(count),
            grouped(MAX_FRAMES)
        );
        let export = Self {
            path: path.to_owned(),
            frames,
            format,
            resolution,
            camera_motion: CameraMotion::default(),
            labels: Labels::default(),
        };
        ensure!(
            export.is_whole() || (count == 1 && !export.is_animation()),
            "an animation is at most {LARGEST_WHOLE} pixels a side, not {resolution}"
        );
        Ok(export)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether all its frames go into one file.
    pub fn is_animation(&self) -> bool {
        self.format != FileFormat::Png
    }

    /// Checks every file that it would write, before any is written.
    pub fn outputs(&self, inputs: &[Input]) -> Result<Vec<Output>> {
        if matches!(self.format, FileFormat::Mp4 | FileFormat::WebM) {
            check_ffmpeg()?;
        }
        let Frames { first, every, .. } = self.frames;
        let files = if self.is_numbered() { self.frames.count() } else { 1 };
        let outputs = (0..files).map(|number| Output::new(&self.frame_path(first + number * every), self.format));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        check_apart(inputs, &outputs)?;
        Ok(outputs)
    }

    /// What it writes, for a message.
    pub fn description(&self) -> String {
        match self.frames.count() {
            count if self.is_numbered() => {
                format!("{count} pictures from {}", self.frame_path(self.frames.first).display())
            }
            _ => self.path.display().to_string(),
        }
    }

    /// Writes to what [`Export::outputs`] gave.
    pub fn run(
        &self,
        outputs: &[Output],
        gpu: &Arc<Gpu>,
        excursion: &mut Excursion,
        scene: Scene,
        watch: Watch,
    ) -> Result<()> {
        let Frames { first, per_second, .. } = self.frames;
        let mut exporter = self.exporter(gpu, excursion, scene)?;
        if !self.is_whole() {
            let frame = exporter.frame_at(first, &|_| watch(0.0))?;
            return outputs[0].write(watch, |out| {
                encode_png(out, self.resolution, |out| exporter.write_tiles(&frame, &self.labels, out, watch))
            });
        }

        let images = self.images(exporter, watch)?;
        if self.is_numbered() {
            return images.zip(outputs).try_for_each(|(image, output)| save_png(output, &image?, watch));
        }
        outputs[0].write(watch, |out| match self.format {
            FileFormat::Png => images.into_iter().try_for_each(|image| encode_image(out, &image?)),
            FileFormat::Gif => encode_gif(out, self.resolution, per_second, images),
            video => encode_video(out, video, self.resolution, per_second, images),
        })
    }

    /// The first frames, small. Nothing is written.
    pub fn preview(&self, gpu: &Arc<Gpu>, excursion: &mut Excursion, scene: Scene, watch: Watch) -> Result<Vec<Image>> {
        let scene = self.shrunk(scene);
        let small = Self { resolution: scene.resolution, ..self.clone() };
        small.images(small.exporter(gpu, excursion, scene)?, watch)?.take(MAX_PREVIEW_FRAMES).collect()
    }

    /// The same framing of the cells as they are.
    pub fn still_preview(&self, gpu: &Arc<Gpu>, cells: &mut dyn Inspect, scene: Scene, watch: Watch) -> Result<Image> {
        let scene = self.shrunk(scene);
        if scene.needs_activity() {
            cells.mark_activity(ActivityWait::IfQuick, watch)?;
        }
        let canvas = Canvas::new(gpu.clone(), scene.resolution)?;
        canvas.draw(&mut Renderer::new(gpu.clone(), Canvas::FORMAT)?, &cells.frame(), &scene, watch)?;
        canvas.image()
    }

    fn shrunk(&self, scene: Scene) -> Scene {
        let [width, height] = self.resolution.pixels();
        let scale = (PREVIEW_SIDE / width.max(height)).min(1.0);
        let resolution = Resolution([width, height].map(|pixels| (pixels * scale).ceil() as u32));
        Scene { camera: Camera { zoom: scene.camera.zoom * scale, ..scene.camera }, resolution, ..scene }
    }

    fn exporter<'a, 'world>(
        &self,
        gpu: &Arc<Gpu>,
        excursion: &'a mut Excursion<'world>,
        scene: Scene,
    ) -> Result<Exporter<'a, 'world>> {
        let first = self.frames.first;
        let start = excursion.history.start();
        ensure!(first >= start, "the run starts at generation {start}, after {first}");
        let canvas = Canvas::new(gpu.clone(), if self.is_whole() { self.resolution } else { Resolution(TILE) })?;
        let renderer = Renderer::new(gpu.clone(), Canvas::FORMAT)?;
        Ok(Exporter { excursion, canvas, renderer, scene: Scene { resolution: self.resolution, blend: 1.0, ..scene } })
    }

    /// The frames, each of which is drawn when it is asked for.
    fn images(&self, mut exporter: Exporter, watch: Watch) -> Result<impl Iterator<Item = Result<Image>>> {
        let Frames { first, last, every, .. } = self.frames;
        let mut moving_camera = MovingCamera::new(self.camera_motion.clone(), exporter.scene.camera);
        for generation in lead_in(&exporter.scene, first, exporter.excursion.earliest_within_reach()) {
            exporter.draw(generation, &|fraction| watch(if first == last { fraction } else { 0.0 }))?;
        }
        Ok((0..self.frames.count()).map(move |number| {
            let generation = first + number * every;
            let watch: Watch = &|fraction| watch((number as f64 + fraction) / self.frames.count() as f64);
            let cells = exporter.excursion.visit(exporter.excursion.history.moment_at(generation), watch)?;
            exporter.scene.camera =
                moving_camera.next(cells, number as f64 / (self.frames.count() - 1).max(1) as f64, every, watch)?;
            exporter.draw(generation, watch)?;
            let mut image = exporter.canvas.image()?;
            self.labels.draw(&mut image, &exporter.scene);
            Ok(image)
        }))
    }

    fn is_whole(&self) -> bool {
        self.resolution.0.iter().all(|&side| side <= LARGEST_WHOLE)
    }

    /// Whether each frame gets a file of its own. A stream takes them one after another.
    fn is_numbered(&self) -> bool {
        !self.is_animation() && self.frames.first != self.frames.last && !is_stream(&self.path)
    }

    fn frame_path(&self, generation: Generation) -> PathBuf {
        if !self.is_numbered() {
            return self.path.clone();
        }
        let digits = self.frames.last.to_string().len().max(6);
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{generation:0digits$}.png"));
        self.path.with_file_name(name)
    }
}

/// Draws generations onto a canvas.
struct Exporter<'a, 'world> {
    excursion: &'a mut Excursion<'world>,
    canvas: Canvas,
    renderer: Renderer,
    scene: Scene,
}

impl Exporter<'_, '_> {
    fn frame_at(&mut self, generation: Generation, watch: Watch) -> Result<Frame> {
        let cells = self.excursion.visit(self.excursion.history.moment_at(generation), watch)?;
        if self.scene.needs_activity() {
            cells.mark_activity(ActivityWait::Unlimited, watch)?;
        }
        Ok(cells.frame())
    }

    fn draw(&mut self, generation: Generation, watch: Watch) -> Result<()> {
        let frame = self.frame_at(generation, watch)?;
        self.canvas.draw(&mut self.renderer, &frame, &self.scene, &|_| watch(1.0))
    }

    /// Holds one row of tiles in memory at a time.
    fn write_tiles(&mut self, frame: &Frame, labels: &Labels, out: &mut dyn Write, watch: Watch) -> Result<()> {
        let [width, height] = self.scene.resolution.0;
        for top in (0..height).step_by(TILE[1] as usize) {
            let mut tiles = Vec::new();
            for left in (0..width).step_by(TILE[0] as usize) {
                self.renderer.sampler.forget();
                let scene = Scene { tile: [left, top], ..self.scene };
                self.canvas.draw(&mut self.renderer, frame, &scene, &|_| watch(f64::from(top) / f64::from(height)))?;
                let mut image = self.canvas.image()?;
                labels.draw(&mut image, &scene);
                tiles.push((image, (width - left).min(TILE[0])));
            }
            for row in 0..(height - top).min(TILE[1]) {
                for (tile, used) in &tiles {
                    out.write_all(&tile.rgb[(3 * row * TILE[0]) as usize..][..3 * *used as usize])?;
                }
            }
        }
        Ok(())
    }
}
