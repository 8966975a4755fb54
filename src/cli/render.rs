//! `render`: draws a world with no window.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::args::{GpuArgs, parse};
use super::console::{print_beside, usage};
use super::headless::forward_session;
use super::progress::with_progress;
use super::world_source::WorldSource;
use crate::app::{TEXT_FONT, picture_of_window};
use crate::export::{
    CameraMotion, Export, FASTEST_GIF, Frames, LEAD_IN, Labels, MAX_FRAMES, Subject, lead_in, save_png,
};
use crate::formats::Presentation;
use crate::gpu::Gpu;
use crate::journal::{Opening, Session};
use crate::life::{Edges, Grid, Rect, Tiling};
use crate::support::{Watch, is_stream, printable, quoted};
use crate::view::{Camera, CameraCourse, Canvas, Coordinate, Look, Resolution, Scene, Theme};
use crate::world::{Change, Command, World};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Args {
    /// A .png, .gif, .mp4 or .webm; several PNGs get their generation in their name
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The steps to take before the first frame
    #[arg(long, short, value_name = "N", default_value_t = 0)]
    generations: u64,
    /// Go on drawing frames until N steps have been taken
    #[arg(long, value_name = "N")]
    until: Option<u64>,
    /// The steps between frames [default: 1]
    #[arg(long, value_name = "N", requires = "until")]
    every: Option<u64>,
    /// The frames a second of a GIF or a video [default: 25]
    #[arg(long, value_name = "N", requires = "until")]
    fps: Option<u32>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value_t = Resolution::FULL_HD, value_parser = parse::<Resolution>)]
    resolution: Resolution,
    /// The point in the middle of the picture [default: the middle of the pattern]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = center)]
    center: Option<[Coordinate; 2]>,
    /// Pixels for each cell, up to 64 [default: fit the pattern]
    #[arg(long, value_name = "PIXELS_PER_CELL", value_parser = zoom)]
    zoom: Option<f64>,
    /// The zoom of the last frame, which the camera moves to evenly
    #[arg(long, value_name = "PIXELS_PER_CELL", value_parser = zoom, requires = "until")]
    zoom_to: Option<f64>,
    /// Keep the middle of the pattern in the middle of the picture
    #[arg(long, requires = "until", conflicts_with = "center")]
    follow: bool,
    /// The colours [default: aurora]
    #[arg(long, value_name = "NAME", value_enum, ignore_case = true)]
    theme: Option<Theme>,
    /// Dim the ash and light up what changes
    #[arg(long)]
    activity: bool,
    /// Leave out the grid lines of a close zoom
    #[arg(long)]
    no_grid_lines: bool,
    /// Draw squares even under a rule of hexagons or triangles
    #[arg(long)]
    squares: bool,
    /// Draw the window's controls too
    #[arg(long, conflicts_with = "until")]
    overlay: bool,
    #[command(flatten)]
    source: WorldSource,
}

fn center(text: &str) -> Result<[Coordinate; 2], String> {
    // Far from the origin only a whole number is exact.
    let number = |text: &str| match text.trim().parse::<i64>() {
        Ok(cell) => (cell.unsigned_abs() <= 1 << 61).then(|| Coordinate::of_cell(cell)),
        Err(_) => text.trim().parse::<f64>().ok().filter(|number| number.abs() <= 1e15).map(Coordinate::from),
    };
    let point = text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    point.ok_or_else(|| format!("{} is not a point; write it as 100,-20", quoted(text)))
}

fn zoom(text: &str) -> Result<f64, String> {
    let zoom = text.trim().parse().ok().filter(|zoom| (Camera::FURTHEST..=Camera::CLOSEST).contains(zoom));
    zoom.ok_or_else(|| format!("{} is not a zoom; write a number above 0 and up to 64", quoted(text)))
}

pub(super) fn render(args: Args, gpu: &GpuArgs) -> Result<()> {
    let unread = frames(&args, 0, &Presentation::default());
    let is_animation = Export::new(&args.output, args.resolution, unread).map_err(usage)?.is_animation();
    if is_animation && args.overlay {
        return Err(usage("--overlay draws one picture; name a .png"));
    }
    let (first, reading) = args.source.first_change(gpu)?;
    let mut presentation =
        if let Change::Load(start) = &first { Presentation::of(&start.about) } else { Presentation::default() };
    if !is_animation {
        presentation.stops_at = None;
        presentation.loops_at = None;
        presentation.step = None;
    }
    let frames = frames(&args, first.starts_at().unwrap_or_default(), &presentation);
    let export = Export::new(&args.output, args.resolution, frames).map_err(usage)?;
    let outputs = export.outputs(&reading.inputs)?;

    let choice = gpu.choice();
    let has_begun = std::cell::Cell::new(false);
    let seed = choice.surviving_faults(|| {
        ensure!(!has_begun.get() || !is_stream(&args.output), "the GPU failed, and a stream cannot be written again");
        let device = Gpu::headless(&choice)?;
        let (session, scene, export) =
            prepare(&args, gpu, &device, first.clone(), &presentation, export.clone(), frames)?;
        let seed = session.world.history().soup().map(|soup| format!(" (seed {})", soup.seed)).unwrap_or_default();
        has_begun.set(true);
        with_progress("Drawing", |watch| {
            if args.overlay {
                let generations = lead_in(&scene, frames.first, session.world.generation()).chain([frames.first]);
                save_png(&outputs[0], &picture_of_window(&device, session, scene, generations, watch)?, watch)
            } else {
                session.world.last_excursion(|excursion| export.run(&outputs, &device, excursion, scene, watch))
            }
        })?;
        Ok(seed)
    })?;
    print_beside(outputs.first(), &format!("Wrote {}{seed}", printable(&export.description())))
}

/// The frames to draw. Where no option decides, the pattern's own `[[ ]]` commands do.
fn frames(args: &Args, start: u64, presentation: &Presentation) -> Frames {
    let every = args.every.or(presentation.step).unwrap_or(1);
    let ends = [presentation.stops_at, presentation.loops_at.map(|loops_at| loops_at - 1)];
    let longest = args.generations.saturating_add(every.saturating_mul(MAX_FRAMES - 1));
    let own_end = ends.into_iter().flatten().min().map(|end| end.clamp(args.generations, longest));
    Frames {
        first: start.saturating_add(args.generations),
        last: start.saturating_add(args.until.or(own_end).unwrap_or(args.generations)),
        every,
        per_second: args.fps.or(presentation.steps_per_second.map(|rate| rate.min(FASTEST_GIF))).unwrap_or(25),
    }
}

/// Takes the world to just before the first frame, and aims the camera.
fn prepare(
    args: &Args,
    gpu: &GpuArgs,
    device: &Arc<Gpu>,
    first: Change,
    presentation: &Presentation,
    mut export: Export,
    frames: Frames,
) -> Result<(Session, Scene, Export)> {
    let mut session = forward_session(gpu.settings().engine_on(device.clone()));
    if args.overlay {
        // Making a canvas now refuses a picture that is too large before any stepping.
        Canvas::new(device.clone(), args.resolution)?;
    }
    let is_aimed = args.center.is_some() || args.zoom.is_some() || args.zoom_to.is_some() || args.follow;
    let course = match &first {
        Change::Load(start) if !is_aimed && !presentation.keeps_fitted => {
            let fitted = Camera::framing(start.bounds(), start.grid, args.resolution.pixels());
            CameraCourse::new(presentation.clone().into(), fitted, start.generation)
        }
        _ => None,
    };
    with_progress("Starting", |watch| session.open(Opening::New(first, None), watch))?;
    let world = &mut session.world;
    // Ages and trails need the generations just before the first frame.
    with_progress("Stepping", |watch| world.apply(Command::Advance(args.generations.saturating_sub(LEAD_IN)), watch))?;
    let camera = match &course {
        Some(course) => course.camera_at(frames.first, f64::INFINITY),
        None => with_progress("Stepping", |watch| camera(args, world, frames, watch))?,
    };
    export.camera_motion = CameraMotion {
        course,
        keeps_fitted_in: (presentation.keeps_fitted && !is_aimed).then(|| args.resolution.pixels()),
        zoom_factor: args.zoom_to.map(|last| last / camera.zoom),
        follows: args.follow.then_some(Subject::Everything),
    };
    export.labels =
        Labels { labels: presentation.labels.clone(), corner: world.history().corner_of_file(), font: TEXT_FONT };
    let mut style = if args.theme.is_some() { presentation.style.without_colours() } else { presentation.style };
    style.grid_lines.take_if(|_| args.no_grid_lines);
    let look = Look {
        style,
        theme: args.theme.unwrap_or_default(),
        activity: args.activity,
        grid_lines: !args.no_grid_lines,
        keeps_squares: args.squares,
    };
    Ok((session, Scene::new(camera, args.resolution, look.with_style(style)), export))
}

/// By default the view fits the pattern as it is in the first and the last frame.
fn camera(args: &Args, world: &mut World, frames: Frames, watch: Watch) -> Result<Camera> {
    if let Some((center, zoom)) = args.center.zip(args.zoom) {
        return Ok(Camera { center, zoom });
    }
    let mut whole = None;
    let mut extent = world.details().extent;
    if world.history().soup().is_none() || !world.details().extent.wraps() {
        world.excursion(watch, |excursion| {
            // A camera that moves has no need to hold the last frame from the start.
            for generation in
                [frames.first, if args.follow || args.zoom_to.is_some() { frames.first } else { frames.last }]
            {
                let cells = excursion.visit(excursion.history.moment_at(generation), watch)?;
                whole = whole.into_iter().chain(cells.count(None, watch)?.bounds).reduce(Rect::union);
                extent = cells.details().extent;
            }
            Ok(())
        })?;
    }
    // The window's bars take about 110 pixels.
    let room = [0, 1]
        .map(|axis| (args.resolution.pixels()[axis] - if args.overlay && axis == 1 { 110.0 } else { 0.0 }).max(1.0));
    let lattice = Look { keeps_squares: args.squares, ..Look::default() }.lattice(world.info().rule, extent);
    // Triangles make a grid taller than it is as squares, so it has to be framed as a pattern is.
    let (whole, extent) = match lattice.tiling {
        Tiling::Triangles => (whole.or(Some(extent.rect())), Grid { edges: Edges::Open, ..extent }),
        _ => (whole, extent),
    };
    let whole = whole.map(|whole| lattice.room_for(whole));
    let fitted = Camera::framing(whole, extent, room);
    Ok(Camera { center: args.center.unwrap_or(fitted.center), zoom: args.zoom.unwrap_or(fitted.zoom) })
}
