use std::sync::Arc;

use super::pipelines::Magnified;
use super::pipelines::{Features, Shaders, Stage};
use super::*;
use crate::engine::testing::{test_engine, tuned_engine};
use crate::engine::{Edit, Engine, FrameCells, HashLife, TextureFrame, Tuning};
use crate::formats::library;
use crate::gpu::testing::{ShaderStruct, assert_translates, gpu};
use crate::gpu::{Gpu, GpuChoice};
use crate::life::reference::Board;
use crate::life::testing::{picture, random_board};
use crate::life::{Edges, Grid, Node, Pattern, Point, Quadtree, Rule, Soup, Span};
use crate::support::UNWATCHED;

const PLAIN: Look = Look { theme: Theme::Dark, activity: false, grid_lines: false, keeps_squares: false };
/// The dark theme's red channel.
const GROUND: f64 = 11.0;
const LIVE: f64 = 238.0;

impl Image {
    fn at(&self, x: u32, y: u32) -> [u8; 3] {
        self.rgb[3 * (y * self.size.0[0] + x) as usize..][..3].try_into().unwrap()
    }

    /// 0 for the ground and 1 for a live cell.
    fn level(&self, x: u32, y: u32) -> f64 {
        (f64::from(self.at(x, y)[0]) - GROUND) / (LIVE - GROUND)
    }

    fn levels(&self) -> impl Iterator<Item = (u32, u32, f64)> + '_ {
        let [width, height] = self.size.0;
        (0..width * height).map(move |i| (i % width, i / width, self.level(i % width, i / width)))
    }
}

fn renderer() -> Renderer {
    Renderer::new(gpu(), Canvas::FORMAT).unwrap()
}

fn shoot(renderer: &mut Renderer, engine: &dyn Engine, scene: &Scene) -> Image {
    shoot_on(gpu(), renderer, engine, scene)
}

fn shoot_on(gpu: Arc<Gpu>, renderer: &mut Renderer, engine: &dyn Engine, scene: &Scene) -> Image {
    let canvas = Canvas::new(gpu, scene.resolution).unwrap();
    canvas.draw(renderer, &engine.frame(), scene, UNWATCHED).unwrap();
    canvas.image().unwrap()
}

fn with_board(board: &Board, rule: Rule) -> Box<dyn Engine> {
    let mut engine = test_engine();
    engine.set_board(board, rule, Edges::Wrap, 0);
    engine
}

fn empty(size: &str) -> Box<dyn Engine> {
    let mut engine = test_engine();
    engine.set_soup(Grid::torus(size.parse().unwrap()), Soup::EMPTY);
    engine
}

/// The live cells under a pixel, each weighted by how much of it is there.
fn cells_under(board: &Board, grid: Grid, scene: &Scene, x: u32, y: u32) -> f64 {
    let [near, far] = [0.0, 1.0].map(|corner| {
        scene.camera.world_at([f64::from(x) + corner, f64::from(y) + corner], scene.resolution).map(|at| at - 0)
    });
    let overlaps = |axis: usize| {
        (near[axis].floor() as i64..far[axis].ceil() as i64)
            .map(move |at| (at, far[axis].min(at as f64 + 1.0) - near[axis].max(at as f64)))
    };
    let weighted =
        overlaps(0).flat_map(|(x, wide)| overlaps(1).map(move |(y, tall)| (grid.index(Point::new(x, y)), wide * tall)));
    weighted.map(|([x, y], area)| f64::from(board.get(x, y)) * area).sum()
}

#[test]
fn each_pixel_shows_the_cells_under_it_at_any_zoom_and_across_the_seam() {
    let board = random_board(2501, 1999, 2, 4);
    let (engine, mut renderer) = (with_board(&board, Rule::life()), renderer());
    for zoom in [64.0, 7.0, 2.6, 1.0, 0.7, 0.25, 0.11, 1.0 / 32.0] {
        let scene = Scene::new(Camera::new([1247.3, -997.9], zoom), Resolution([60, 45]), PLAIN);
        let image = shoot(&mut renderer, &*engine, &scene);
        let seam = scene.camera.pixel_of(Point::new(1251, -999), scene.resolution);
        let mut marked = 0;
        for (x, y, level) in image.levels() {
            let cells = cells_under(&board, engine.grid(), &scene, x, y);
            let density = cells * zoom * zoom;
            let expected = if zoom >= 1.0 { density } else { 0.35 * cells.min(1.0) + 0.65 * density };
            let is_near_seam = (f64::from(x) - seam[0]).abs() <= 1.5 || (f64::from(y) - seam[1]).abs() <= 1.5;
            let is_right = (level - expected).abs() < 0.015;
            assert!(is_right || is_near_seam, "zoom {zoom}, pixel {x},{y}: {level}, not {expected}");
            marked += u32::from(!is_right);
        }
        assert!(!(0.2..10.0).contains(&zoom) || marked > 10, "the seam is not marked at zoom {zoom}");
    }
}

#[test]
fn a_device_that_has_little_to_offer_draws_the_same_picture() {
    let board = random_board(2501, 1999, 2, 4);
    let pictures = |gpu: Arc<Gpu>| {
        let (mut engine, mut renderer) =
            (tuned_engine(gpu.clone(), Tuning::default()), Renderer::new(gpu.clone(), Canvas::FORMAT).unwrap());
        engine.set_board(&board, Rule::life(), Edges::Wrap, 0);
        let scene = |zoom| Scene::new(Camera::new([7.3, -9.9], zoom), Resolution([40, 30]), PLAIN);
        [7.0, 0.3, 0.02].map(|zoom| shoot_on(gpu.clone(), &mut renderer, &*engine, &scene(zoom)).rgb).concat()
    };
    let (expected, opengl) = (pictures(gpu()), cfg!(target_os = "linux").then(|| "gl".to_owned()));
    for choice in
        [GpuChoice { adapter: None, default_limits: true }, GpuChoice { adapter: opengl, default_limits: false }]
    {
        let found = pictures(Gpu::headless(&choice).unwrap());
        assert!(found.iter().zip(&expected).all(|(found, expected)| found.abs_diff(*expected) <= 2), "{choice:?}");
    }
}

#[test]
fn a_whole_torus_has_a_dim_repeat_on_each_side_and_nothing_beyond() {
    let engine = with_board(&random_board(40, 200, 2, 1), Rule::life());
    let scene = Scene::new(Camera::new([0.0; 2], 0.5), Resolution([80, 30]), PLAIN);
    let image = shoot(&mut renderer(), &*engine, &scene);
    for (x, y) in (1..19).flat_map(|x| (0..30).map(move |y| (x, y))) {
        let dimmed = 0.3 * f64::from(image.at(30 + x, y)[0]) + 0.7 * 4.0;
        assert!([10, 50].iter().all(|left| (f64::from(image.at(left + x, y)[0]) - dimmed).abs() < 1.5), "{x},{y}");
        assert_eq!([image.at(x / 2, y)[0], image.at(79 - x / 2, y)[0]], [4, 4]);
    }
}

#[test]
fn from_afar_stripes_are_an_even_grey() {
    let board = Board { width: 3000, height: 3000, cells: (0..9_000_000).map(|i| (i % 2) as u8).collect() };
    let engine = with_board(&board, Rule::life());
    for zoom in [1.0 / 21.7, 1.0 / 47.3] {
        let image =
            shoot(&mut renderer(), &*engine, &Scene::new(Camera::new([0.0; 2], zoom), Resolution([50, 50]), PLAIN));
        assert!(image.levels().all(|(_, _, level)| (level - 0.675).abs() < 0.02));
    }
}

#[test]
fn a_lone_glider_shows_on_a_huge_grid_and_is_steady_at_its_far_corner() {
    let (mut engine, mut renderer) = (empty("65536"), renderer());
    let at = Point::new(32_700, 32_690);
    engine.add(library::pattern("Glider"), at);
    let view = Resolution([640, 480]);
    let scene = Scene::new(Camera::fitting(engine.grid().rect(), [400.0; 2]), view, PLAIN);
    let lit: Vec<_> = shoot(&mut renderer, &*engine, &scene).levels().filter(|pixel| pixel.2 > 0.25).collect();
    let [x, y] = scene.camera.pixel_of(at, view);
    assert!(
        (1..=4).contains(&lit.len())
            && lit.iter().all(|pixel| (f64::from(pixel.0) - x).abs() < 2.0 && (f64::from(pixel.1) - y).abs() < 2.0)
    );

    for nudge in 0..5 {
        let camera = Camera::new([32_701.0, 32_691.0], 64.0).panned([nudge.into(), 0.0]);
        let image = shoot(&mut renderer, &*engine, &Scene::new(camera, view, PLAIN));
        assert_eq!([319, 320, 383, 384].map(|x| image.level(x - nudge, 200)), [0.0, 1.0, 1.0, 0.0]);
    }
}

#[test]
fn every_level_of_the_overview_gives_the_true_density() {
    let mut engine = test_engine();
    engine.set_soup(Grid::torus("9001x8300".parse().unwrap()), Soup { seed: 1, density: "0.2".parse().unwrap() });
    let mut renderer = renderer();
    for cells_a_pixel in [100.0, 300.0, 1100.0, 4100.0] {
        let scene = Scene::new(Camera::new([0.0; 2], 1.0 / cells_a_pixel), Resolution([2, 2]), PLAIN);
        let image = shoot(&mut renderer, &*engine, &scene);
        assert!(image.levels().all(|(_, _, level)| (level - 0.48).abs() < 0.02), "{cells_a_pixel}: {:?}", image.rgb);
    }
}

#[test]
fn an_overview_that_passes_over_sleeping_tiles_is_as_one_made_afresh() {
    let mut engine = tuned_engine(gpu(), Tuning { skipping: crate::engine::Skipping::Always, ..Tuning::default() });
    engine.set_soup(Grid::torus("1500x1100".parse().unwrap()), Soup::EMPTY);
    for (name, x) in [("Glider", -300), ("Lightweight spaceship", 0), ("Pulsar", 400)] {
        engine.add(library::pattern(name), Point::new(x, x));
    }
    let (mut kept, mut fresh) = (renderer(), renderer());
    for round in 0..12 {
        engine.advance(if round == 7 { 61 } else { 120 });
        if round == 4 {
            engine.add(library::pattern("Blinker"), Point::new(-600, 500));
            engine.advance(12);
        }
        let (look, zoom) = (Look { activity: round > 9, ..PLAIN }, [1.0 / 40.0, 1.0 / 260.0][round % 2]);
        let scene = Scene::new(Camera::new([0.0; 2], zoom), Resolution([40, 30]), look);
        assert_eq!(
            matches!(engine.frame().cells, FrameCells::Textures(TextureFrame { wake_log: Some(_), .. })),
            round != 7
        );
        // A world of another size makes it drop its overview.
        shoot(&mut fresh, &*empty("64"), &scene);
        assert!(shoot(&mut kept, &*engine, &scene).rgb == shoot(&mut fresh, &*engine, &scene).rgb, "round {round}");
    }
}

/// The colours in the middle of each cell of the first row, at 16 pixels a cell.
fn first_row(renderer: &mut Renderer, engine: &dyn Engine, look: Look, blend: f32) -> Vec<[u8; 3]> {
    let rect = engine.position().grid.rect();
    let view = Resolution(rect.small_sides().map(|side| side * 16));
    let canvas = Canvas::new(gpu(), view).unwrap();
    let mut encoder = gpu().encoder("test");
    let scene = Scene { blend, ..Scene::new(Camera::fitting(rect, view.pixels()), view, look) };
    renderer.draw(&mut encoder, &engine.frame(), &scene, &canvas.view, None).unwrap();
    gpu().submit([encoder.finish()]);
    let image = canvas.image().unwrap();
    (0..rect.width as u32).map(|x| image.at(x * 16 + 8, 8)).collect()
}

fn lightness([red, green, blue]: [u8; 3]) -> f64 {
    0.21 * f64::from(red) + 0.72 * f64::from(green) + 0.07 * f64::from(blue)
}

#[test]
fn a_bounded_plane_shows_its_edge_and_an_open_one_has_none() {
    for (edges, shows_edge) in [(Edges::Dead, true), (Edges::Open, false)] {
        let mut engine = test_engine();
        engine.set_board(&Board { width: 2, height: 2, cells: vec![0; 4] }, Rule::life(), edges, 0);
        let scene = Scene::new(Camera::new([0.0; 2], 4.0), Resolution([32, 32]), PLAIN);
        let image = shoot(&mut renderer(), &*engine, &scene);
        assert_eq!(image.at(0, 0) != image.at(16, 16), shows_edge, "{edges:?}");
    }
}

#[test]
fn dying_cells_fade() {
    let engine = with_board(&Board { width: 5, height: 1, cells: vec![1, 2, 3, 4, 0] }, "/2/5".parse().unwrap());
    let row = first_row(&mut renderer(), &*engine, PLAIN, 1.0);
    assert!(row.windows(2).all(|pair| lightness(pair[0]) > lightness(pair[1]) + 10.0), "{row:?}");
}

#[test]
fn age_trails_and_activity_can_be_told_apart_by_lightness_alone() {
    let mut engine = with_board(&Board::new(24, 8, &picture("oo.....ooo oo")), Rule::life());
    let (mut renderer, aurora) = (renderer(), Look { theme: Theme::Aurora, ..PLAIN });
    let mut row = Vec::new();
    for _ in 0..100 {
        engine.step(1, UNWATCHED).unwrap();
        row = first_row(&mut renderer, &*engine, aurora, 1.0);
    }
    let (old, newborn, ground) = (row[0], row[7], row[4]);
    engine.step(1, UNWATCHED).unwrap();
    let trail = first_row(&mut renderer, &*engine, aurora, 1.0)[7];
    assert!([newborn, old, trail, ground].map(lightness).windows(2).all(|pair| pair[0] > pair[1] + 20.0));

    engine.add(library::pattern("Glider"), Point::new(4, -4));
    engine.mark_activity(UNWATCHED).unwrap();
    let row = first_row(&mut renderer, &*engine, Look { activity: true, ..PLAIN }, 1.0);
    assert!(row[0] == row[8] && lightness(row[17]) > lightness(row[0]) + 100.0, "{row:?}");
}

#[test]
fn ages_and_trails_show_no_edge_when_the_view_moves() {
    // The same object all over, so every repeat must look alike, in the old view and beyond it.
    let (mut engine, mut renderer) = (empty("800x16"), renderer());
    for x in (-400..400).step_by(16) {
        engine.add(library::pattern("Mold"), Point::new(x, -4));
    }
    let look = Look { theme: Theme::Aurora, ..PLAIN };
    let scene = |x: f64, zoom: f64| Scene::new(Camera::new([x, 0.0], zoom), Resolution([256, 12]), look);
    for (x, zoom) in [(16.0, 2.0), (100.0, 2.0), (0.0, 1.0)] {
        for _ in 0..60 {
            engine.advance(1);
            shoot(&mut renderer, &*engine, &scene(0.0, 2.0));
        }
        let (image, period) = (shoot(&mut renderer, &*engine, &scene(x, zoom)), 16 * zoom as u32);
        assert!(image.levels().all(|(x, y, _)| image.at(x, y) == image.at(x % period, y)), "at {x}, zoom {zoom}");
    }
}

#[test]
fn from_afar_activity_and_ships_outshine_ash_of_any_density() {
    for spacing in [4, 16] {
        let mut engine = empty("512x128");
        let blocks = (0..256).step_by(spacing).flat_map(|x| (0..128).step_by(spacing).map(move |y| (x, y)));
        let spans = blocks.flat_map(|(x, y)| [y, y + 1].map(|y| Span { x, y, length: 2, state: 1 }));
        engine.add(&Pattern::from_unsorted(spans.collect()), Point::new(-256, -64));
        engine.add(library::pattern("Glider"), Point::new(100, 4));
        engine.add(library::pattern("Blinker"), Point::new(196, 4));
        engine.mark_activity(UNWATCHED).unwrap();
        let scene = Scene::new(Camera::new([0.0; 2], 1.0 / 16.0), Resolution([32, 8]), Look::default());
        let image = shoot(&mut renderer(), &*engine, &scene);
        let [ship, ash, blinker, sea] = [22, 8, 28, 25].map(|x| lightness(image.at(x, 4)));
        assert!(ship > ash + 60.0 && ship > blinker + 60.0 && blinker > sea + 10.0, "{ship} {ash} {blinker} {sea}");
        assert!((25.0..70.0).contains(&ash), "{ash}");
    }
}

#[test]
fn softening_damps_a_flashing_rule() {
    let mut engine = with_board(&Board::new(8, 1, &picture("o.o.o.o.")), "B6/S".parse().unwrap());
    let mut renderer = renderer();
    let mut swing = |blend: f32| {
        let mut frame = |_| {
            engine.step(1, UNWATCHED).map(|_| lightness(first_row(&mut renderer, &*engine, PLAIN, blend)[2])).unwrap()
        };
        let levels: Vec<f64> = (0..30).map(&mut frame).collect();
        (levels[28] - levels[29]).abs()
    };
    assert!(swing(1.0) > 200.0 && swing(0.1) < 20.0);
}

#[test]
fn an_edited_shader_is_swapped_in_only_if_it_compiles() {
    let (engine, mut renderer) = (empty("2"), renderer());
    let folder = tempfile::tempdir().unwrap();
    let built_in = include_str!("../../shaders/view/draw.wgsl");
    std::fs::write(
        folder.path().join("draw.wgsl"),
        built_in.replace("#import view/palette", "").replace("vec4f(colour, 1.0)", "vec4f(1.0, 0.0, 0.0, 1.0)"),
    )
    .unwrap();
    renderer.reload(folder.path()).unwrap();
    assert_eq!(first_row(&mut renderer, &*engine, PLAIN, 1.0)[0], [255, 0, 0]);

    std::fs::write(folder.path().join("colour.wgsl"), "// fine\n\nfn broken( {").unwrap();
    assert!(renderer.reload(folder.path()).unwrap_err().to_string().starts_with("colour.wgsl, line 3: "));
    assert_eq!(first_row(&mut renderer, &*engine, PLAIN, 1.0)[0], [255, 0, 0]);
}

/// Users have folders of edited copies of these. Never change them.
#[test]
fn the_shaders_of_the_first_release_still_draw() {
    let (engine, mut edited, mut built_in) =
        (with_board(&random_board(300, 200, 2, 1), Rule::life()), renderer(), renderer());
    edited.reload(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/first-release-shaders").as_ref()).unwrap();
    for zoom in [3.0, 0.5, 0.02] {
        let scene = Scene::new(Camera::new([0.0; 2], zoom), Resolution([40, 30]), PLAIN);
        let [found, expected] = [&mut edited, &mut built_in].map(|renderer| shoot(renderer, &*engine, &scene).rgb);
        assert!(found.iter().zip(&expected).all(|(found, expected)| found.abs_diff(*expected) <= 2), "zoom {zoom}");
    }
}

#[test]
fn the_drawing_shaders_translate_and_share_their_structs() {
    let shaders = Shaders::load(None).unwrap();
    for stage in
        Stage::COMPUTE.into_iter().chain([Magnified::Pixel, Magnified::Square, Magnified::Hexagon].map(Stage::Draw))
    {
        [Features::NONE, Features::ALL]
            .into_iter()
            .for_each(|features| assert_translates(&shaders.source(stage, features).unwrap()));
    }
    exposure::Probing::assert_matches(&shaders.source(Stage::Exposure, Features::NONE).unwrap());
    theme::Palette::assert_matches(&shaders.source(Stage::Draw(Magnified::Square), Features::NONE).unwrap());
    renderer::Drawing::assert_matches(&shaders.source(Stage::Draw(Magnified::Square), Features::NONE).unwrap());
    placement::Sampled::assert_matches(&shaders.source(Stage::Areas, Features::NONE).unwrap());
    placement::Sampling::assert_matches(&shaders.source(Stage::Cells, Features::NONE).unwrap());
    overview::Coarsening::assert_matches(&shaders.source(Stage::Coarsen, Features::NONE).unwrap());
    overview::Refresh::assert_matches(&shaders.source(Stage::Overview, Features::NONE).unwrap());
}

fn on_hashlife(pattern: &Pattern, at: Point, rule: Rule) -> Box<dyn Engine> {
    let mut engine: Box<dyn Engine> = Box::new(HashLife::new(64 << 20));
    engine.edit(Edit::SetRule(rule)).unwrap();
    engine.add(pattern, at);
    engine
}

#[test]
fn a_tree_is_drawn_as_textures_are_at_the_origin_and_at_2_to_the_60() {
    let renderer = &mut renderer();
    for (rule, activity) in [("Life", false), ("Life", true), ("Star Wars", false)] {
        let rule: Rule = rule.parse().unwrap();
        let pattern = random_board(90, 70, rule.states(), 4).pattern();
        let mut textures = test_engine();
        textures.set_board(&Board::new(512, 512, &Pattern::default()), rule, Edges::Open, 0);
        textures.add(&pattern, Point::new(-40, -30));
        textures.mark_activity(UNWATCHED).unwrap();
        for far in [0, 1 << 60] {
            let mut tree = on_hashlife(&pattern, Point::new(far - 40, -far - 30), rule);
            tree.mark_activity(UNWATCHED).unwrap();
            for zoom in [64.0, 2.7, 1.0, 0.6] {
                let scene = |origin| {
                    Scene::new(
                        Camera::near(origin, [3.3, -7.9], zoom),
                        Resolution([150, 90]),
                        Look { activity, ..PLAIN },
                    )
                };
                let expected = shoot(renderer, &*textures, &scene(Point::default()));
                let drawn = shoot(renderer, &*tree, &scene(Point::new(far, -far)));
                let is_alike = drawn.rgb.iter().zip(&expected.rgb).all(|(a, b)| a.abs_diff(*b) <= 1);
                assert!(is_alike && drawn.levels().any(|(_, _, level)| level > 0.1), "{rule} at {far}, zoom {zoom}");
            }
        }
    }
}

#[test]
fn a_tree_shows_its_true_density_from_any_distance() {
    let full = (4..62).fold(Node::leaf(&[[0x1111; 16]]), |square, _| Node::join([(); 4].map(|()| square.clone())));
    let mut engine: Box<dyn Engine> = Box::new(HashLife::new(1 << 20));
    engine.edit(Edit::Add { cells: &Quadtree::new(full).unwrap().into(), at: Point::default(), cleared: &[] }).unwrap();
    for zoom in [0.11, 1e-3, 3e-9, 1e-17] {
        let image =
            shoot(&mut renderer(), &*engine, &Scene::new(Camera::new([0.0; 2], zoom), Resolution([20, 20]), PLAIN));
        assert!(image.levels().all(|(_, _, level)| (level - (0.35 + 0.65 / 4.0)).abs() < 0.01), "{zoom}");
    }
}

#[test]
fn states_keep_their_colours_at_any_zoom_on_both_engines() {
    let rule: Rule = "WireWorld".parse().unwrap();
    let board = Board { width: 2048, height: 512, cells: (0..2048 * 512).map(|at| (at % 2048 / 512) as u8).collect() };
    let mut renderer = renderer();
    for (mut engine, edges) in [(test_engine(), Edges::Wrap), (Box::new(HashLife::new(64 << 20)), Edges::Open)] {
        engine.set_board(&board, rule, edges, 0);
        for (zoom, state) in [8.0, 0.3, 0.02].into_iter().flat_map(|zoom| [1, 2, 3].map(|state| (zoom, state))) {
            let scene =
                Scene::new(Camera::new([f64::from(state) * 512.0 - 768.0, 0.0], zoom), Resolution([8, 8]), PLAIN);
            let (found, expected) = (shoot(&mut renderer, &*engine, &scene).at(4, 4), rule.colour(state).unwrap());
            assert!(
                found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) < 8),
                "{found:?} for state {state} at {zoom} on {edges}"
            );
        }
    }
}

#[test]
fn a_pixel_shows_the_hexagon_that_a_click_there_would_hit() {
    let board = random_board(64, 64, 2, 5);
    let engine = with_board(&board, "B2/S34H".parse().unwrap());
    let scene = Scene::new(Camera::new([3.3, -2.1], 16.0), Resolution([120, 90]), PLAIN);
    let image = shoot(&mut renderer(), &*engine, &scene);
    let is_wrong = |&(x, y, level): &(u32, u32, f64)| {
        let [column, row] = engine.grid().index(hexagon_at(scene.camera, [x.into(), y.into()], scene.resolution));
        (level - f64::from(board.get(column, row))).abs() > 0.9
    };
    assert_eq!(image.levels().filter(is_wrong).count(), 0);
    assert!(image.levels().filter(|&(.., level)| level > 0.9).count() > 2000);
}
