//! Saves the view as a PNG of any size, or a range of generations as a GIF or numbered PNGs.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::images::{encode_gif, encode_image, encode_png, save_png};
use crate::engine::Frame;
use crate::gpu::Gpu;
use crate::life::{Generation, LAST_GENERATION};
use crate::support::{FileFormat, Input, Output, Watch, grouped, is_stream, names_gzip};
use crate::view::{Canvas, Renderer, Resolution, Scene};
use crate::world::Excursion;

/// A larger picture is drawn in tiles, and has no ages or trails.
const LARGEST_WHOLE: u32 = 4096;
const TILE: [u32; 2] = [2048, 512];
const MOST_FRAMES: u64 = 10_000;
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
    /// For a GIF.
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
}

impl Export {
    pub fn new(path: &Path, resolution: Resolution, frames: Frames) -> Result<Self> {
        let format = match FileFormat::named_by(path) {
            Some(format @ (FileFormat::Png | FileFormat::Gif)) if !names_gzip(path) => format,
            None if is_stream(path) => {
                if frames.first == frames.last {
                    FileFormat::Png
                } else {
                    FileFormat::Gif
                }
            }
            _ => bail!("{} names no image format; end it in .png or .gif", path.display()),
        };
        let Frames { first, last, every, per_second } = frames;
        ensure!(first <= last, "the range of generations ends at {last}, before its start at {first}");
        ensure!(last <= LAST_GENERATION, "no generation comes after {LAST_GENERATION}");
        ensure!(every > 0, "frames must be at least one generation apart");
        ensure!((1..=50).contains(&per_second), "a GIF plays from 1 to 50 frames a second");
        let count = frames.count();
        ensure!(
            count <= MOST_FRAMES,
            "{} frames are more than the limit of {}; draw fewer generations",
            grouped(count),
            grouped(MOST_FRAMES)
        );
        let export = Self { path: path.to_owned(), frames, format, resolution };
        ensure!(
            export.is_whole() || (count == 1 && !export.is_gif()),
            "an animation is at most {LARGEST_WHOLE} pixels a side, not {resolution}"
        );
        Ok(export)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn resolution(&self) -> Resolution {
        self.resolution
    }

    pub fn is_gif(&self) -> bool {
        self.format == FileFormat::Gif
    }

    /// Checks every file that it would write, before any is written.
    pub fn outputs(&self, input: Option<&Input>) -> Result<Vec<Output>> {
        let Frames { first, every, .. } = self.frames;
        let files = if self.is_numbered() { self.frames.count() } else { 1 };
        (0..files)
            .map(|number| Output::new(&self.frame_path(first + number * every), self.format)?.sparing(input))
            .collect()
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
        let Frames { first, last, every, per_second } = self.frames;
        ensure!(
            first >= excursion.history.start(),
            "the run starts at generation {}, after {first}",
            excursion.history.start()
        );
        let size = if self.is_whole() { self.resolution } else { Resolution(TILE) };
        let canvas = Canvas::new(gpu.clone(), size)?;
        let renderer = Renderer::new(gpu.clone(), Canvas::FORMAT)?;
        let mut exporter =
            Exporter { excursion, canvas, renderer, scene: Scene { resolution: self.resolution, blend: 1.0, ..scene } };
        if !self.is_whole() {
            let frame = exporter.frame_at(first, &|_| watch(0.0))?;
            return outputs[0]
                .write(watch, |out| encode_png(out, self.resolution, |out| exporter.write_tiles(&frame, out, watch)));
        }

        for generation in lead_in(&scene, first, exporter.excursion.earliest_within_reach()) {
            exporter.draw(generation, &|fraction| watch(if first == last { fraction } else { 0.0 }))?;
        }
        let images = (0..self.frames.count()).map(|number| {
            let generation = first + number * every;
            exporter.draw(generation, &|fraction| watch((number as f64 + fraction) / self.frames.count() as f64))?;
            exporter.canvas.image()
        });
        if self.is_numbered() {
            return images.zip(outputs).try_for_each(|(image, output)| save_png(output, &image?, watch));
        } else if !self.is_gif() {
            return outputs[0].write(watch, |out| images.into_iter().try_for_each(|image| encode_image(out, &image?)));
        }
        outputs[0].write(watch, |out| encode_gif(out, self.resolution, per_second, images))
    }

    fn is_whole(&self) -> bool {
        self.resolution.0.iter().all(|&side| side <= LARGEST_WHOLE)
    }

    /// Whether each frame gets a file of its own. A stream takes them one after another.
    fn is_numbered(&self) -> bool {
        !self.is_gif() && self.frames.first != self.frames.last && !is_stream(&self.path)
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
            cells.mark_activity(watch)?;
        }
        Ok(cells.frame())
    }

    fn draw(&mut self, generation: Generation, watch: Watch) -> Result<()> {
        let frame = self.frame_at(generation, watch)?;
        self.canvas.draw(&mut self.renderer, &frame, &self.scene, &|_| watch(1.0))
    }

    /// Holds one row of tiles in memory at a time.
    fn write_tiles(&mut self, frame: &Frame, out: &mut dyn Write, watch: Watch) -> Result<()> {
        let [width, height] = self.scene.resolution.0;
        for top in (0..height).step_by(TILE[1] as usize) {
            let mut tiles = Vec::new();
            for left in (0..width).step_by(TILE[0] as usize) {
                self.renderer.forget();
                let scene = Scene { tile: [left, top], ..self.scene };
                self.canvas.draw(&mut self.renderer, frame, &scene, &|_| watch(f64::from(top) / f64::from(height)))?;
                tiles.push((self.canvas.image()?, (width - left).min(TILE[0])));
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
