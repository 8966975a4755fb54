//! The first half of drawing: reads the cells of a frame, and makes a coloured sample for each cell or pixel.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::camera::{Camera, Resolution};
use super::lattice::Lattice;
use super::overview::Overview;
use super::picture::{Picture, SamplingContext};
use super::pipelines::{Features, Pipelines, Shaders, Stage};
use super::placement::Placement;
use super::rule_look::{palette_for, rule_look};
use super::scene::Scene;
use super::square_picture::SquarePicture;
use super::theme::Palette;
use crate::engine::{Frame, FrameCells};
use crate::gpu::Gpu;
use crate::life::{Grid, Point};

/// The minimap reads the whole grid, so it does not do so on every frame.
const MINIMAP_INTERVAL: Duration = Duration::from_millis(250);

/// In pixels, how far a draft reaches beyond each side of its view.
const OVERSCAN: u32 = 96;
/// A draft of a far view has one sample for so many pixels each way.
const COARSENESS: u32 = 3;

/// One picture to take of a frame: the main one or the minimap.
#[derive(Clone, Copy)]
struct Shot {
    scene: Scene,
    pixels: [u32; 2],
    placement: Placement,
}

impl Shot {
    fn new(gpu: &Gpu, frame: &Frame, scene: &Scene, pixels: [u32; 2], features: Features) -> Self {
        let has_textures = matches!(frame.cells, FrameCells::Textures(_));
        let scene = Scene { origin: if has_textures { frame.area.middle() } else { Point::default() }, ..*scene };
        let placement = if has_textures {
            Placement::new(gpu, &scene, pixels, frame.extent)
        } else {
            Placement::on_tree(gpu, &scene, pixels)
        };
        Self { scene, pixels, placement: if features.coloured.is_some() { placement.coloured() } else { placement } }
    }

    fn reads_the_overview(&self) -> bool {
        self.placement.stage == Stage::Blocks
    }
}

/// The scene to sample in the place of one that is moving, with its pixels; and the size of the picture that holds it.
fn draft(scene: Scene, pixels: [u32; 2]) -> ((Scene, [u32; 2]), [u32; 2]) {
    let zoom = scene.camera.zoom;
    // Cells that are magnified leave part of the picture unused, and only that is filled with more.
    let unused = (f64::from(pixels[0].min(pixels[1])) * (zoom - 1.0) / 2.0) as u32;
    let (overscan, coarseness) = if zoom < 1.0 { (OVERSCAN, COARSENESS) } else { (OVERSCAN.min(unused), 1) };
    let [resolution, sampled] =
        [scene.resolution.0, pixels].map(|sides| sides.map(|side| (side + 2 * overscan).div_ceil(coarseness)));
    let camera = Camera { zoom: zoom / f64::from(coarseness), ..scene.camera };
    (
        (Scene { camera, resolution: Resolution(resolution), ..scene }, sampled),
        if zoom < 1.0 { sampled } else { pixels },
    )
}

/// How far the overview is behind the cells.
#[derive(Default)]
struct Sweep {
    has_just_ended: bool,
    is_under_way: bool,
    is_stale: bool,
}

/// A texture of samples, and where in the world they lie. It holds until its sampler is used again.
#[derive(Clone)]
pub(crate) struct Samples {
    pub(super) view: wgpu::TextureView,
    /// The scene that was sampled. It has square cells, even if they are to be drawn in another shape.
    pub(super) scene: Scene,
    pub(super) placement: Placement,
    pub(super) extent: Grid,
    pub(super) palette: Palette,
    pub(super) lattice: Lattice,
    /// The whole grid, in the top-left of a texture that is one texel larger each way.
    pub minimap: Option<wgpu::TextureView>,
    /// Whether anything differs from the samples before.
    pub is_new: bool,
}

pub(crate) struct Sampler {
    gpu: Arc<Gpu>,
    pub(super) pipelines: Pipelines,
    /// The latest tree of a grid that has edges. Only textures are drawn with those.
    uploaded: Option<Frame>,
    overview: Option<Overview>,
    picture: Option<Picture>,
    minimap: Option<Picture>,
    minimap_refreshed: Option<Instant>,
    /// The colours that the last style gave to states.
    state_colours: [Option<crate::formats::Rgb>; 256],
    /// How soon sampling again would show more, even if nothing changes.
    wants_frame_in: Option<Duration>,
}

impl Sampler {
    pub fn new(gpu: Arc<Gpu>, shaders: Arc<Shaders>) -> Self {
        let pipelines = Pipelines::new(shaders);
        Self {
            gpu,
            pipelines,
            uploaded: None,
            overview: None,
            picture: None,
            minimap: None,
            minimap_refreshed: None,
            state_colours: [None; 256],
            wants_frame_in: None,
        }
    }

    /// From now on it compiles on another thread what other zooms and looks will need.
    pub fn compile_ahead(&mut self) {
        self.pipelines.compiles_ahead = true;
    }

    /// Drops the ages and trails, which belong to another run.
    pub fn forget(&mut self) {
        if let Some(picture) = &mut self.picture {
            picture.forget();
        }
    }

    pub fn wants_frame_in(&self) -> Option<Duration> {
        self.wants_frame_in
    }

    /// `pixels` is the size of the target, which may be one tile of the scene.
    pub fn sample(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        scene: &Scene,
        pixels: [u32; 2],
        minimap: Option<Resolution>,
    ) -> Result<Samples> {
        let gpu = &*self.gpu.clone();
        let earlier = self.uploaded.take();
        if matches!(frame.cells, FrameCells::Tree { .. }) && !frame.extent.is_open() {
            self.uploaded = Some(frame.in_textures(gpu, earlier)?);
        }
        let frame = &self.uploaded.as_ref().unwrap_or(frame).clone();
        let scene = Scene { camera: scene.camera.on(frame.extent), ..*scene };
        let features = Features::of(frame, &scene);
        let lattice = scene.look.lattice(frame.rule, frame.extent);
        let SquarePicture { scene: square, pixels: capacity, .. } = SquarePicture::of(lattice, &scene, pixels);
        let (main, capacity) = if scene.is_draft { draft(square, capacity) } else { ((square, capacity), capacity) };
        let main = Shot::new(gpu, frame, &main.0, main.1, features);
        let minimap = minimap.map(|size| {
            let whole = Scene::new(Camera::fitting(frame.area, size.pixels()), size, scene.look);
            Shot::new(gpu, frame, &whole, size.0, features)
        });
        let is_old = |when: Instant| when.elapsed() >= MINIMAP_INTERVAL && !scene.is_draft;
        let is_minimap_due = self.minimap_refreshed.is_none_or(is_old);

        let palette = palette_for(&scene.look, frame.rule, features.coloured.is_some());
        let rule_look = &gpu.uniform(&rule_look(frame, &palette, &scene.look.style));
        // The colours of states are summed into all of these.
        if std::mem::replace(&mut self.state_colours, scene.look.style.states) != self.state_colours {
            self.overview = None;
            self.picture = None;
            self.minimap = None;
        }
        self.overview.take_if(|overview| overview.size != frame.extent.size);
        let sweep = if main.reads_the_overview() || minimap.is_some_and(|shot| shot.reads_the_overview()) {
            let is_wanted_afresh = main.reads_the_overview()
                || (is_minimap_due && !self.overview.as_ref().is_some_and(Overview::is_sweeping));
            self.sweep_overview(encoder, frame, features.for_counting(), rule_look, is_wanted_afresh)?
        } else {
            Sweep::default()
        };

        // In an endless direction the world goes on beyond the grid that it has grown so far.
        let outside = if frame.extent.can_grow() { palette.ground } else { palette.outside };
        let mut context = SamplingContext {
            gpu,
            pipelines: &mut self.pipelines,
            frame,
            overview: self.overview.as_ref(),
            palette: &gpu.uniform(&Palette { outside, ..palette }),
            rule_look,
            features,
        };
        let picture = Picture::sized(&mut self.picture, gpu, capacity)?;
        let mut is_new = picture.update(&mut context, encoder, &main.scene, main.placement)?;
        let view = picture.view.clone();
        let is_fading = picture.is_fading();
        let mut small_picture = None;
        if let Some(shot) = minimap {
            let picture = small_picture.insert(Picture::sized(&mut self.minimap, gpu, shot.pixels)?);
            if is_minimap_due || sweep.has_just_ended {
                is_new |= picture.update(&mut context, encoder, &shot.scene, shot.placement)?;
                self.minimap_refreshed = Some(Instant::now());
            }
        }
        let is_minimap_stale = small_picture.as_ref().is_some_and(|picture| !picture.shows(frame, scene.look));
        let minimap = small_picture.map(|picture| picture.view.clone());

        let is_compiling = self.pipelines.compile_ahead(&self.gpu, frame, &scene)?;
        self.wants_frame_in = match frame.is_steady {
            true if sweep.is_under_way || is_fading => Some(Duration::ZERO),
            true if sweep.is_stale || is_minimap_stale || is_compiling => Some(MINIMAP_INTERVAL),
            _ => None,
        };
        Ok(Samples {
            view,
            scene: main.scene,
            placement: main.placement,
            extent: frame.extent,
            palette,
            lattice,
            minimap,
            is_new,
        })
    }

    /// Counts the next band of the overview, after starting a new sweep if that is wanted and the cells have changed.
    fn sweep_overview(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        features: Features,
        rule_look: &wgpu::Buffer,
        is_wanted_afresh: bool,
    ) -> Result<Sweep> {
        let FrameCells::Textures(textures) = &frame.cells else { return Ok(Sweep::default()) };
        let overview = self.overview.take().map_or_else(|| Overview::new(&self.gpu, textures), Ok)?;
        let overview = self.overview.insert(overview);
        if !frame.is_steady {
            return Ok(Sweep::default());
        }
        if is_wanted_afresh {
            overview.invalidate(frame, features);
        }
        let was_under_way = overview.is_sweeping();
        overview.sweep(&self.gpu, &mut self.pipelines, encoder, textures, rule_look)?;
        let is_under_way = overview.is_sweeping();
        Ok(Sweep {
            has_just_ended: was_under_way && !is_under_way,
            is_under_way,
            is_stale: !overview.is_fresh(frame, features),
        })
    }
}
